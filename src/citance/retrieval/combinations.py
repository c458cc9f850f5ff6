"""Scorers made of scorers. Every part sees the same candidates, so no score is ever missing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from citance.core.arrays import Floats, best_first, floats, ranks
from citance.core.errors import UsageError
from citance.core.labels import LabelledPaper
from citance.core.scoring import Pool, Probe, Scorer
from citance.formats.models import State
from citance.retrieval.examples import relevance, task_of
from citance.retrieval.normalise import min_max, tied_ranks
from citance.retrieval.parameters import check_range


def _check_two(name: str, parts: Sequence[Scorer]) -> None:
    if len(parts) != 2:
        raise UsageError(f"{name} combines two methods, as in {name}(bm25, ql); it was given {len(parts)}.")


@dataclass(frozen=True)
class Linear:
    """weight · a + (1 − weight) · b, each scaled to [0, 1] for each query.

    A `weight` that is not given is 0.5 until it is fitted.
    """

    parts: Sequence[Scorer]
    weight: float | None = None
    state: State | None = None

    def __post_init__(self) -> None:
        _check_two("linear", self.parts)
        check_range("weight", self.weight or 0, 0, 1)

    def explain(self, queries: Sequence[Probe], pool: Pool) -> dict[str, Floats]:
        weight = (self.state or {}).get("weight", 0.5 if self.weight is None else self.weight)
        first, second = (min_max(part.score(queries, pool)) for part in self.parts)
        return {"first": weight * first, "second": (1 - weight) * second}

    def score(self, queries: Sequence[Probe], pool: Pool) -> Floats:
        return floats(sum(self.explain(queries, pool).values()))

    def fit(self, papers: Sequence[LabelledPaper]) -> State:
        """The weight, in steps of 0.05, that puts most cited sentences in the top 3."""
        if self.weight is not None:
            return {"weight": self.weight}
        grid = np.arange(21) / 20
        hits = np.zeros(len(grid))
        for paper in papers:
            first, second = (min_max(part.score(*task_of(paper))) for part in self.parts)
            mixed = grid[:, None, None] * first + (1 - grid[:, None, None]) * second
            hits += ((ranks(mixed) <= 3) * relevance(paper)).sum(axis=(1, 2))
        return {"weight": float(grid[hits.argmax()])}


@dataclass(frozen=True)
class Filter:
    """The first method picks the top n, and the second orders them.

    Those score from 1 to 2, by the second method; the rest from −1 to 0, by the first.
    """

    parts: Sequence[Scorer]
    n: int = 20

    def __post_init__(self) -> None:
        _check_two("filter", self.parts)
        check_range("n", self.n, 1, 1e9)

    def score(self, queries: Sequence[Probe], pool: Pool) -> Floats:
        first = self.parts[0].score(queries, pool)
        scores = min_max(first) - 1
        for row, query in enumerate(queries):
            top = np.sort(best_first(first[row])[: self.n])
            scores[row, top] = 1 + min_max(self.parts[1].score([query], pool.subset(top))[0])
        return scores


@dataclass(frozen=True)
class ReciprocalRankFusion:
    """Σ 1 / (k + rank) over the methods (Cormack and others, 2009). Ties share a rank."""

    parts: Sequence[Scorer]
    k: float = 60.0

    def __post_init__(self) -> None:
        if len(self.parts) < 2:
            raise UsageError("rrf combines two or more methods, as in rrf(bm25, dense).")
        check_range("k", self.k, 0, 1e6)

    def score(self, queries: Sequence[Probe], pool: Pool) -> Floats:
        return floats(sum(1 / (self.k + tied_ranks(part.score(queries, pool))) for part in self.parts))
