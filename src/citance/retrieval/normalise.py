"""Putting each query's scores on a common scale. A row of equal scores becomes zeros."""

import numpy as np

from citance.core.arrays import Floats, floats, ratio


def min_max(scores: Floats) -> Floats:
    return ratio(scores - scores.min(axis=-1, keepdims=True), np.ptp(scores, axis=-1, keepdims=True))


def z_scores(scores: Floats) -> Floats:
    scaled = min_max(scores)
    return ratio(scaled - scaled.mean(axis=-1, keepdims=True), scaled.std(axis=-1, keepdims=True))


def tied_ranks(scores: Floats) -> Floats:
    """Ranks from 1, with equal scores sharing the mean of theirs, so that order in the paper counts for nothing."""
    ordered = np.sort(-scores, axis=-1)
    sums = [
        np.searchsorted(line, -row, "left") + np.searchsorted(line, -row, "right")
        for line, row in zip(ordered, scores, strict=True)
    ]
    return (floats(sums).reshape(scores.shape) + 1) / 2
