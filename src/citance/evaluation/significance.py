"""How far a figure could move with other papers or queries. Seeded, so a rerun prints the same."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from citance.core.arrays import Floats, floats, ratio

# From sums over units (papers or queries), along the last axis, to a measure.
Measure: TypeAlias = Callable[[Floats], Floats]

_ROUNDS = 10_000
_AT_ONCE = 500


def f1_of_counts(sums: Floats) -> Floats:
    """Columns: hits, false alarms, misses."""
    return ratio(2 * sums[..., 0], sums[..., 0] + sums.sum(axis=-1))


def mean_of_counts(sums: Floats) -> Floats:
    """Columns: value, 1."""
    return ratio(sums[..., 0], sums[..., 1])


def bootstrap_interval(units: Floats, measure: Measure) -> tuple[float, float]:
    """The 95% percentile interval, from resampling the rows of `units`."""
    random, chances = np.random.default_rng(0), np.full(len(units), 1 / len(units))
    draws = (random.multinomial(len(units), chances, _AT_ONCE) for _ in range(_ROUNDS // _AT_ONCE))
    low, high = np.percentile([measure(floats(draw @ units)) for draw in draws], [2.5, 97.5])
    return float(low), float(high)


def paired_p_value(first: Floats, second: Floats, measure: Measure) -> float:
    """A two-sided randomisation test: how often swapping the two systems' rows gives as large a difference."""
    random, totals = np.random.default_rng(0), (first.sum(axis=0), second.sum(axis=0))
    observed = abs(measure(totals[0]) - measure(totals[1]))
    as_large = 0
    for _ in range(_ROUNDS // _AT_ONCE):
        moved = random.integers(0, 2, (_AT_ONCE, len(first))) @ (second - first)
        as_large += int(
            (abs(measure(totals[0] + moved) - measure(totals[1] - moved)) >= observed - 1e-12).sum()
        )
    return (as_large + 1) / (_ROUNDS + 1)
