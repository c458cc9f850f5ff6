"""The logit of a transformer that reads query and candidate together (Nogueira and Cho, 2019)."""

from collections.abc import Sequence
from dataclasses import dataclass

from citance.core.arrays import Floats
from citance.core.scoring import Pool, Probe
from citance.resources import neural


@dataclass(frozen=True)
class CrossEncoder:
    def score(self, queries: Sequence[Probe], pool: Pool) -> Floats:
        pairs = [(query.text, text) for query in queries for text in pool.texts]
        return neural.relevance(pairs).reshape(len(queries), len(pool.sentences))
