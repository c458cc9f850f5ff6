"""Measures of classifiers that may abstain, and of their confidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from citance.core.arrays import Floats, floats, ratio
from citance.core.records import Row

COVERAGES = tuple(level / 10 for level in range(1, 11))


@dataclass(frozen=True, slots=True)
class Figure(Row):
    KEYS: ClassVar[tuple[str, ...]] = ("method", "measure", "value")

    method: str
    measure: str
    value: float


def accuracy_at_coverage(
    scores: ArrayLike, positive: ArrayLike, topics: ArrayLike, coverages: Sequence[float] = COVERAGES
) -> list[float]:
    """The best accuracy of any threshold on |score| that has at least each coverage (Bar-Haim 2017).

    Both are averaged over topics; a topic with no prediction is left out of the accuracy.
    """
    values = floats(scores)
    member = floats(np.asarray(topics)[:, None] == np.unique(np.asarray(topics)))
    kept = floats(np.abs(values) >= np.unique(np.abs(values))[:, None])
    answered, right = kept @ member, (kept * ((values > 0) == np.asarray(positive))) @ member
    coverage = (answered / member.sum(axis=0)).mean(axis=1)
    accuracy = ratio(right, answered).sum(axis=1) / (answered > 0).sum(axis=1)
    return [float(accuracy[coverage >= level - 1e-9].max()) for level in coverages]


def reliability(confidences: ArrayLike, outcomes: ArrayLike, bins: int = 10) -> Floats:
    """For each bin that is not empty: the mean confidence, the share that came true, and the count."""
    stated, happened = floats(confidences).ravel(), floats(outcomes).ravel()
    which = np.minimum((stated * bins).astype(int), bins - 1)
    return floats(
        [
            (stated[which == b].mean(), happened[which == b].mean(), (which == b).sum())
            for b in np.unique(which)
        ]
    )


def calibration_error(table: Floats) -> float:
    """The expected gap between confidence and outcome, from `reliability`'s table."""
    return float(np.average(np.abs(table[:, 0] - table[:, 1]), weights=table[:, 2]))
