"""Positional language models (Lv and Zhai, 2009)."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from citance.core.arrays import Floats, floats, ratio
from citance.core.errors import UsageError
from citance.core.scoring import Pool, Probe
from citance.retrieval.counts import analysed
from citance.retrieval.parameters import check_choice, check_range
from citance.retrieval.scorers.language import dirichlet, known_counts, negative_divergence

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
        columns = {term: column for column, term in enumerate(counts.vocabulary)}
        kept = self.k if self.strategy == "top" else 1
        scores = np.zeros((len(queries), len(pool.sentences)))
        for sentence, (window, own) in enumerate(self._windows(pool)):
            occurrences = np.array([columns.get(term, -1) for term in window])[:, None] == np.arange(
                len(columns)
            )
            distances = np.abs(np.array(own)[:, None] - np.arange(len(window)))
            for sigma in self._widths():
                spread = KERNELS[self.kernel](distances / sigma)
                models = self._smoothed(spread @ occurrences, spread.sum(axis=1), background)
                by_position = np.sort(negative_divergence(counts.queries, models), axis=1)
                scores[:, sentence] += by_position[:, -kept:].mean(axis=1)
        return scores / len(self._widths())

    def _smoothed(self, counts: Floats, lengths: Floats, background: Floats) -> Floats:
        if self.smoothing == "dirichlet":
            return dirichlet(counts, lengths, background, self.mu)
        return floats((1 - self.lambda_) * ratio(counts, lengths[:, None]) + self.lambda_ * background)

    def _windows(self, pool: Pool) -> Iterator[tuple[list[str], range]]:
        """For each sentence, the words that can spread into it, and which positions are its own."""
        words = {(s.paper, s.n): analysed(s.text) for s in pool.sentences}
        for s in pool.sentences:
            before = [term for n in range(s.n - self.neighbours, s.n) for term in words.get((s.paper, n), ())]
            after = [
                term for n in range(1, self.neighbours + 1) for term in words.get((s.paper, s.n + n), ())
            ]
            own = words[s.paper, s.n]
            # A sentence of stop words still needs one position to be scored at.
            yield [*before, *own, *after], range(len(before), len(before) + max(1, len(own)))
