"""Cosine of sentence embeddings (Reimers and Gurevych, 2019)."""

from collections.abc import Sequence
from dataclasses import dataclass

from citance.core.arrays import Floats, floats
from citance.core.scoring import Pool, Probe
from citance.resources import neural


@dataclass(frozen=True)
class Dense:
    def score(self, queries: Sequence[Probe], pool: Pool) -> Floats:
        vectors = neural.embed([*(query.text for query in queries), *pool.texts])
        return floats(vectors[: len(queries)] @ vectors[len(queries) :].T)
