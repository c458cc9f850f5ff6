"""Negative Word Mover's Distance (Kusner and others, 2015).

The distance is the least total way that one text's words, as unit vectors weighted by their frequency, must
travel to become the other's. It equals gensim's `wmdistance`, except that a text with no known word is at
distance 2, the greatest possible, and not at infinity.
"""

import os
from bisect import insort
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import ClassVar

import numpy as np

from citance.core.arrays import Floats, floats, unit_rows
from citance.core.scoring import Pool, Probe
from citance.resources.word_vectors import SPACY_VECTORS, Lookup, pretrained_vectors
from citance.retrieval.corpus import Arrays, CorpusModel
from citance.retrieval.parameters import check_range
from citance.text.analyser import content_words

_FARTHEST = 2.0


class _Bags:
    """Texts as weighted words, one text after another. Those with no known word are left out."""

    def __init__(self, texts: Sequence[str], lookup: Lookup) -> None:
        counted = [Counter(content_words(text)) for text in texts]
        known = {
            word: vector for word in dict.fromkeys(chain(*counted)) if (vector := lookup(word)) is not None
        }
        rows = {word: row for row, word in enumerate(known)}
        bags = [{rows[word]: count for word, count in bag.items() if word in rows} for bag in counted]
        self.kept = [position for position, bag in enumerate(bags) if bag]
        self.vectors = unit_rows(floats(list(known.values())))
        self.words = np.fromiter(chain(*bags), np.int64)
        totals = np.repeat([sum(bag.values()) for bag in bags], list(map(len, bags)))
        self.weights = floats([count for bag in bags for count in bag.values()]) / totals
        self.bounds = np.cumsum([0, *(len(bag) for bag in bags if bag)])

    def span(self, bag: int) -> slice:
        return slice(self.bounds[bag], self.bounds[bag + 1])


def negative_distances(queries: Sequence[Probe], pool: Pool, lookup: Lookup, k: int) -> Floats:
    """Only each query's k nearest are exact. The others get a bound, which is farther than those."""
    asked, candidates = _Bags([query.text for query in queries], lookup), _Bags(pool.texts, lookup)
    distances = np.full((len(queries), len(pool.sentences)), _FARTHEST)
    for bag, row in enumerate(asked.kept if candidates.kept else ()):
        cosines = candidates.vectors @ asked.vectors[asked.words[asked.span(bag)]].T
        costs = np.sqrt(np.maximum(2 - 2 * cosines, 0))[candidates.words]
        distances[row, candidates.kept] = _distances(asked.weights[asked.span(bag)], candidates, costs, k)
    return -distances


def _distances(weights: Floats, candidates: _Bags, costs: Floats, k: int) -> Floats:
    """The relaxed distance lets every word of one side go to its nearest word, so it is a lower bound."""
    os.environ.setdefault("POT_BACKEND_DISABLE_PYTORCH", "1")  # or POT imports torch
    from ot.lp.emd_wrap import emd_c

    starts = candidates.bounds[:-1]
    outward = np.minimum.reduceat(costs, starts) @ weights
    distances = floats(np.maximum(outward, np.add.reduceat(costs.min(axis=1) * candidates.weights, starts)))
    exact: list[float] = []
    for bag in distances.argsort():
        if len(exact) >= k and distances[bag] > exact[k - 1] + 1e-9:
            break
        span = candidates.span(bag)
        distances[bag] = emd_c(candidates.weights[span], weights, costs[span], 1_000_000, 1)[1]
        insort(exact, distances[bag])
    return distances


@dataclass(frozen=True)
class WordMover(CorpusModel):
    """With skip-gram vectors that gensim fits on the corpus."""

    KIND: ClassVar[str] = "wmd"

    dimensions: int = 100

    def __post_init__(self) -> None:
        check_range("dimensions", self.dimensions, 2, 1000)

    def learn(self, texts: list[str]) -> Arrays:
        from gensim.models import Word2Vec

        model = Word2Vec(
            [content_words(text) or [""] for text in texts] or [[""]],
            vector_size=self.dimensions,
            sg=1,
            min_count=1 if len(texts) < 50_000 else 2,
            epochs=5,
            seed=self.seed,
            workers=1,  # with more, the result depends on their timing
        )
        return {"vocabulary": np.array(model.wv.index_to_key), "vectors": model.wv.vectors}

    def score(self, queries: Sequence[Probe], pool: Pool) -> Floats:
        return self.score_best(queries, pool, len(pool.sentences))

    def score_best(self, queries: Sequence[Probe], pool: Pool, k: int) -> Floats:
        rows, vectors = self.vocabulary, self.arrays["vectors"]
        return negative_distances(
            queries, pool, lambda word: vectors[rows[word]] if word in rows else None, k
        )


@dataclass(frozen=True)
class PretrainedWordMover:
    """`vectors` is spaCy's pipeline, a word2vec file, or a gensim name such as word2vec-google-news-300."""

    vectors: str = SPACY_VECTORS

    def score(self, queries: Sequence[Probe], pool: Pool) -> Floats:
        return self.score_best(queries, pool, len(pool.sentences))

    def score_best(self, queries: Sequence[Probe], pool: Pool, k: int) -> Floats:
        return negative_distances(queries, pool, pretrained_vectors(self.vectors), k)
