"""Features of how well a sentence's words match a citance's."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from citance.core.arrays import Floats, floats, ratio, softmax
from citance.core.scoring import Pool, Probe
from citance.resources.lexicons import rarity
from citance.retrieval.counts import Counts, analysed
from citance.retrieval.normalise import tied_ranks, z_scores
from citance.retrieval.scorers.bm25 import BM25
from citance.retrieval.scorers.language import QueryLikelihood
from citance.retrieval.vectors import Sparse, bags, dot_rows, smooth_idf, unit_weighted
from citance.text.analyser import content_words, ngrams, numbers, stem, tokens

_WINDOW = 5


def _character_grams(text: str) -> list[str]:
    """Across word boundaries, so that they survive a word broken or run together in a PDF."""
    letters = "".join(content_words(text))
    return [letters[start : start + 5] for start in range(len(letters) - 4)]


def _word_grams(text: str) -> list[str]:
    return ngrams(tokens(text), 2, 3)


def _sublinear(counts: Sparse) -> Sparse:
    counts.data = 1 + np.log(counts.data)
    return counts


def rarity_cosines(left: Sequence[str], right: Sequence[str]) -> Floats:
    """Weighted by rarity in English, since within one paper the words of its own subject look common."""
    vocabulary: dict[str, int] = {}
    counts = _sublinear(bags(map(analysed, [*left, *right]), vocabulary, grow=True))
    rarities: dict[str, float] = {}
    for word in {word for text in [*left, *right] for word in content_words(text)}:
        rarities[stem(word)] = min(rarity(word), rarities.get(stem(word), np.inf))
    vectors = unit_weighted(counts, [rarities[term] for term in vocabulary])
    return dot_rows(vectors[: len(left)], vectors[len(left) :])


class Matches:
    """Each feature is an array with a row for each citance and a column for each sentence."""

    def __init__(self, queries: Sequence[Probe], pool: Pool) -> None:
        self._queries, self._pool = queries, pool
        self._texts = [query.text for query in queries]
        self._counts = Counts.of(queries, pool)
        self._bm25 = BM25().score(queries, pool)
        self._characters = self._cosines(_character_grams)

    def _cosines(self, features: Callable[[str], list[str]]) -> Floats:
        vocabulary: dict[str, int] = {}
        size = len(self._pool.sentences)
        counts = _sublinear(bags(map(features, [*self._pool.texts, *self._texts]), vocabulary, grow=True))
        frequency = floats(np.bincount(counts[:size].indices, minlength=len(vocabulary)))
        vectors = unit_weighted(counts, smooth_idf(frequency, size))
        return dot_rows(vectors[size:], vectors[:size])

    @cached_property
    def _shares(self) -> Floats:
        """Each term's share of a citance's rarity."""
        columns = {term: column for column, term in enumerate(self._counts.vocabulary)}
        weights = np.zeros(self._counts.queries.shape)
        for row, text in enumerate(self._texts):
            for word in content_words(text):
                weights[row, columns[stem(word)]] = rarity(word)
        return ratio(weights, weights.sum(axis=1, keepdims=True))

    @cached_property
    def _coverage(self) -> Floats:
        return floats(self._shares @ (self._counts.sentences > 0).T)

    @cached_property
    def overall(self) -> Floats:
        return floats(sum(map(z_scores, (self._bm25, self._characters, self._coverage)))) / 3

    def words(self) -> dict[str, Floats]:
        likelihood = QueryLikelihood().score(self._queries, self._pool)
        ranked = {
            "bm25": self._bm25,
            "ql": likelihood,
            "characters": self._characters,
            "coverage": self._coverage,
        }
        return {
            **{f"{name} rank": -np.log(tied_ranks(scores)) for name, scores in ranked.items()},
            **{name: z_scores(ranked[name]) for name in ("bm25", "characters", "coverage")},
            "share covered": self._coverage,
            "phrase rank": -np.log(tied_ranks(self._cosines(_word_grams))),
            "numbers": self._cosines(numbers),
        }

    def neighbours(self) -> dict[str, Floats]:
        """How well the sentences around match, since a citation often covers a passage."""
        columns = {(s.paper, s.n): column for column, s in enumerate(self._pool.sentences)}
        padded = np.pad(self.overall, ((0, 0), (0, 1)))
        shifted = {
            step: padded[:, [columns.get((s.paper, s.n + step), -1) for s in self._pool.sentences]]
            for step in range(-_WINDOW, _WINDOW + 1)
            if step
        }
        return {
            "previous": shifted[-1],
            "next": shifted[1],
            "passage": floats(sum(shifted.values())) / len(shifted),
        }


def context_features(queries: Sequence[Probe], pool: Pool) -> dict[str, Floats]:
    """What the paper's other citances point to. With few of them, the features shrink towards 0."""
    citances = list(dict.fromkeys(pool.citances))
    others = floats([[citance != query for citance in citances] for query in queries])
    count = others.sum(axis=1, keepdims=True)
    matches = Matches(citances, pool).overall
    alike = others * rarity_cosines([query.text for query in queries], [citance.text for citance in citances])
    return {
        "mean match": others @ matches / (count + 2),
        "best matches": np.log1p(20 * (others @ softmax(1.5 * matches)) / (count + 2)),
        "similar citances": alike @ matches / (alike.sum(axis=1, keepdims=True) + 0.3),
    }
