"""Positional language models (Lv and Zhai, 2009)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from citance.core.arrays import Floats, Ints, floats, ratio
from citance.core.errors import UsageError
from citance.core.scoring import Pool, Probe
from citance.retrieval.counts import analysed
from citance.retrieval.parameters import check_choice, check_range
from citance.retrieval.scorers.language import known_counts, negative_divergence
from citance.retrieval.vectors import Sparse

# Each takes x = |i − j| / σ.
KERNELS: Mapping[str, Callable[[Floats], Floats]] = {
    "gaussian": lambda x: np.exp(-(x**2) / 2),
    "triangle": lambda x: np.maximum(1 - x, 0),
    "cosine": lambda x: (1 + np.cos(np.pi * np.minimum(x, 1))) / 2,
    "circle": lambda x: np.sqrt(np.maximum(1 - x**2, 0)),
    "passage": lambda x: floats(x <= 1),
}


@dataclass(frozen=True)
class PositionalModel:
    """A language model at each position i, from counts spread by a kernel k, scored as `kl` is.

    c'(w, i) = Σ_j c(w, j) · k(i, j) and Z_i = Σ_j k(i, j). Dirichlet smoothing gives
    (c' + μ · p(w|C)) / (Z + μ), and Jelinek-Mercer (1 − λ) · c' / Z + λ · p(w|C). A sentence scores its `best`
    position, the mean of its `top` k, or the `mix`: the mean of its best position under each of `sigmas`.
    Positions count words that are not stop words. Beyond the paper, counts may also spread from the
    `neighbours` nearest sentences on each side.
    """

    kernel: str = "gaussian"
    sigma: float = 25.0
    smoothing: str = "dirichlet"
    mu: float = 50.0
    lambda_: float = 0.8
    strategy: str = "best"
    k: int = 3
    sigmas: str = "5:25:inf"
    neighbours: int = 0

    def __post_init__(self) -> None:
        check_choice("kernel", self.kernel, KERNELS)
        check_choice("smoothing", self.smoothing, ("dirichlet", "jelinek-mercer", "jm"))
        check_choice("strategy", self.strategy, ("best", "top", "mix"))
        check_range("mu", self.mu, 1e-6, 1e9)
        check_range("lambda", self.lambda_, 1e-6, 1)
        check_range("k", self.k, 1, 1000)
        check_range("neighbours", self.neighbours, 0, 20)
        for sigma in self._widths():
            check_range("sigma", sigma, 1e-6, np.inf)

    def _widths(self) -> list[float]:
        try:
            return (
                [float(sigma) for sigma in self.sigmas.split(":")] if self.strategy == "mix" else [self.sigma]
            )
        except ValueError:
            raise UsageError(
                f"sigmas must be numbers between colons, as in 5:25:inf, not {self.sigmas!r}."
            ) from None

    def score(self, queries: Sequence[Probe], pool: Pool) -> Floats:
        counts, background = known_counts(queries, pool)
        positions = _Positions(pool, counts.vocabulary, self.neighbours)
        models = ratio(counts.queries, counts.queries.sum(axis=1, keepdims=True))
        # p(w|i) = floor_i · p(w|C) · (1 + lift), and lift is 0 for all but a few words at each position.
        unlifted = negative_divergence(counts.queries, background[None])
        scores = np.zeros((len(queries), len(pool.sentences)))
        for sigma in self._widths() if pool.sentences else ():
            spread, sizes = positions.spread(KERNELS[self.kernel](np.arange(positions.longest + 1) / sigma))
            floors, weights = self._smoothing(sizes)
            spread.data = np.log1p(
                spread.data * weights.repeat(np.diff(spread.indptr)) / background[spread.indices]
            )
            by_position = (spread @ models.T).T + np.outer(models.sum(axis=1), np.log(floors)) + unlifted
            scores += positions.mean_of_best(by_position, self.k if self.strategy == "top" else 1)
        return scores / len(self._widths())

    def _smoothing(self, sizes: Floats) -> tuple[Floats, Floats]:
        """For each position, the background's share, and the weight of a spread count relative to that."""
        if self.smoothing == "dirichlet":
            return self.mu / (sizes + self.mu), np.full(len(sizes), 1 / self.mu)
        return np.full(len(sizes), self.lambda_), ratio(1 - self.lambda_, self.lambda_ * sizes)


class _Positions:
    """Those of all candidates in one row, and for each the query words that can spread to it."""

    def __init__(self, pool: Pool, vocabulary: Sequence[str], neighbours: int) -> None:
        words = {(s.paper, s.n): analysed(s.text) for s in pool.sentences}
        columns = {term: column for column, term in enumerate(vocabulary)}
        found: list[int] = []
        shapes = []
        for s in pool.sentences:
            parts = [words.get((s.paper, s.n + step), ()) for step in range(-neighbours, neighbours + 1)]
            found += [columns.get(term, -1) for part in parts for term in part]
            # A sentence of stop words still needs one position to be scored at.
            shapes.append(
                (sum(map(len, parts[:neighbours])), len(parts[neighbours]) or 1, sum(map(len, parts)))
            )
        before, self._own, windows = np.array(shapes, np.int64).reshape(-1, 3).T
        self._starts, self.longest = self._own.cumsum() - self._own, int(windows.max(initial=0)) + 1
        self._places, self._windows = (
            before.repeat(self._own) + _counting(self._own),
            windows.repeat(self._own),
        )
        self._shape = len(self._places), len(vocabulary)
        matching = np.flatnonzero((terms := np.array(found, np.int64)) >= 0)
        sentences = np.arange(len(windows)).repeat(windows)[matching]
        reach = self._own[sentences]
        self._rows = self._starts[sentences].repeat(reach) + _counting(reach)
        self._columns = terms[matching].repeat(reach)
        self._distances = np.abs(self._places[self._rows] - _counting(windows)[matching].repeat(reach))

    def spread(self, kernel: Floats) -> tuple[Sparse, Floats]:
        """c' and Z, given the kernel's value at each distance."""
        from scipy.sparse import csr_array

        within = np.concatenate([[0], kernel.cumsum()])
        sizes = within[self._places + 1] + within[self._windows - self._places] - kernel[0]
        return csr_array((kernel[self._distances], (self._rows, self._columns)), self._shape), sizes

    def mean_of_best(self, scores: Floats, k: int) -> Floats:
        if k == 1:
            return floats(np.maximum.reduceat(scores, self._starts, axis=1))
        owners = np.broadcast_to(self._starts.repeat(self._own), scores.shape)
        falling = np.take_along_axis(scores, np.lexsort((-scores, owners)), axis=1)
        kept = falling * (_counting(self._own) < k)
        return floats(np.add.reduceat(kept, self._starts, axis=1) / np.minimum(self._own, k))


def _counting(lengths: Ints) -> Ints:
    """0, 1, … up to each length in turn."""
    return np.asarray(np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths))
