"""Okapi BM25 (Robertson and others, 1994), in Lucene's form."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from citance.core.arrays import Floats, floats, ratio
from citance.core.scoring import Pool, Probe
from citance.retrieval.counts import Counts
from citance.retrieval.parameters import check_range


def idf(frequency: Floats, total: int) -> Floats:
    return floats(np.log1p((total - frequency + 0.5) / (frequency + 0.5)))


@dataclass(frozen=True)
class BM25:
    """Σ over the query's words of idf · tf / (tf + k1 · (1 − b + b · length / mean length))."""

    k1: float = 0.9
    b: float = 0.4

    def __post_init__(self) -> None:
        check_range("k1", self.k1, 0, 1000)
        check_range("b", self.b, 0, 1)

    def score(self, queries: Sequence[Probe], pool: Pool) -> Floats:
        counts, statistics = Counts.of(queries, pool), pool.statistics
        relative_length = ratio(counts.lengths * statistics.sentence_count, statistics.term_count)
        saturation = self.k1 * (1 - self.b + self.b * relative_length)
        gains = ratio(counts.sentences, counts.sentences + saturation[:, None])
        weights = idf(statistics.document_frequency(counts.vocabulary), statistics.sentence_count)
        return floats((counts.queries * weights) @ gains.T)
