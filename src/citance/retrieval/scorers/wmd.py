"""Negative Word Mover's Distance (Kusner and others, 2015).

The distance is the least total way that one text's words, as unit vectors weighted by their frequency, must
travel to become the other's. It equals gensim's `wmdistance`, except that a text with no known word is at
distance 2, the greatest possible, and not at infinity.
"""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from citance.core.arrays import Floats, floats, unit_rows
from citance.core.scoring import Pool, Probe
from citance.resources.word_vectors import SPACY_VECTORS, Lookup, pretrained_vectors
from citance.retrieval.corpus import Arrays, CorpusModel
from citance.retrieval.parameters import check_range
from citance.text.analyser import content_words

_FARTHEST = 2.0


class _Bag(NamedTuple):
    weights: Floats
    vectors: Floats


def _bag(text: str, lookup: Lookup) -> _Bag | None:
    counts = Counter(content_words(text))
    vectors = {word: vector for word in counts if (vector := lookup(word)) is not None}
    if not vectors:
        return None
    weights = floats([counts[word] for word in vectors])
    return _Bag(weights / weights.sum(), unit_rows(floats(list(vectors.values()))))


def negative_distances(queries: Sequence[Probe], pool: Pool, lookup: Lookup) -> Floats:
    os.environ.setdefault("POT_BACKEND_DISABLE_PYTORCH", "1")  # or POT imports torch
    from ot.lp.emd_wrap import emd_c

    candidates = [_bag(text, lookup) for text in pool.texts]
    distances = np.full((len(queries), len(candidates)), _FARTHEST)
    for row, query in enumerate(_bag(query.text, lookup) for query in queries):
        for column, candidate in enumerate(candidates):
            if query and candidate:
                costs = np.sqrt(np.maximum(2 - 2 * query.vectors @ candidate.vectors.T, 0))
                distances[row, column] = emd_c(query.weights, candidate.weights, costs, 1_000_000, 1)[1]
    return -distances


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
        rows, vectors = self.vocabulary, self.arrays["vectors"]
        return negative_distances(queries, pool, lambda word: vectors[rows[word]] if word in rows else None)


@dataclass(frozen=True)
class PretrainedWordMover:
    """`vectors` is spaCy's pipeline, a word2vec file, or a gensim name such as word2vec-google-news-300."""

    vectors: str = SPACY_VECTORS

    def score(self, queries: Sequence[Probe], pool: Pool) -> Floats:
        return negative_distances(queries, pool, pretrained_vectors(self.vectors))
