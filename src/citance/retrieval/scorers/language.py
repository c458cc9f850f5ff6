"""Unigram language models with Dirichlet smoothing (Zhai and Lafferty, 2001): `ql` and `kl`.

p(w|d) = (tf + μ · p(w|C)) / (length + μ). A query word that the collection lacks is ignored.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from citance.core.arrays import Floats, floats, ratio
from citance.core.scoring import Pool, Probe
from citance.retrieval.counts import Counts
from citance.retrieval.parameters import check_range


def known_counts(queries: Sequence[Probe], pool: Pool) -> tuple[Counts, Floats]:
    """Counts of the query words that the collection has, with p(w|C) for each."""
    counts = Counts.of(queries, pool)
    frequency = pool.statistics.collection_frequency(counts.vocabulary)
    known = np.flatnonzero(frequency)
    vocabulary = [counts.vocabulary[column] for column in known]
    kept = Counts(vocabulary, counts.queries[:, known], counts.sentences[:, known], counts.lengths)
    return kept, ratio(frequency[known], pool.statistics.term_count)


def dirichlet(counts: Floats, lengths: Floats, background: Floats, mu: float) -> Floats:
    return floats((counts + mu * background) / (lengths[:, None] + mu))


def negative_divergence(query_counts: Floats, models: Floats) -> Floats:
    """−Σ p(w|q) · ln(p(w|q) / p(w|d)) for each query and each model, with p(w|q) by maximum likelihood."""
    query = ratio(query_counts, query_counts.sum(axis=1, keepdims=True))
    entropy = -(query * np.log(np.where(query > 0, query, 1))).sum(axis=1, keepdims=True)
    return floats(query @ np.log(models).T + entropy)


@dataclass(frozen=True)
class _Dirichlet:
    mu: float = 100.0

    def __post_init__(self) -> None:
        check_range("mu", self.mu, 1e-6, 1e9)

    def _estimate(self, queries: Sequence[Probe], pool: Pool) -> tuple[Floats, Floats]:
        counts, background = known_counts(queries, pool)
        return counts.queries, dirichlet(counts.sentences, counts.lengths, background, self.mu)


class QueryLikelihood(_Dirichlet):
    """Σ over the query's words of ln p(w|d). Unlike Lucene's, a term below the background is not floored."""

    def score(self, queries: Sequence[Probe], pool: Pool) -> Floats:
        query_counts, models = self._estimate(queries, pool)
        return floats(query_counts @ np.log(models).T)


class Divergence(_Dirichlet):
    """Negative KL divergence from the query's model. It ranks as `ql` does, on one scale for all queries."""

    def score(self, queries: Sequence[Probe], pool: Pool) -> Floats:
        return negative_divergence(*self._estimate(queries, pool))
