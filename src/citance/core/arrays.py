"""Array types, and the few array functions that several stages need."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]


def floats(values: ArrayLike) -> Floats:
    return np.asarray(values, dtype=np.float64)


def best_first(scores: ArrayLike) -> Ints:
    """Indices by falling score along the last axis. Ties keep their order, so the earlier sentence wins."""
    return np.argsort(-floats(scores), axis=-1, kind="stable")


def ranks(scores: ArrayLike) -> Ints:
    """Each score's rank along the last axis, from 1."""
    return np.argsort(best_first(scores), axis=-1) + 1


def ratio(numerator: ArrayLike, denominator: ArrayLike) -> Floats:
    """Element-wise division that gives 0 where the denominator is 0."""
    top, bottom = np.broadcast_arrays(floats(numerator), floats(denominator))
    return floats(np.divide(top, bottom, out=np.zeros(top.shape), where=bottom != 0))


def unit_rows(matrix: Floats) -> Floats:
    return ratio(matrix, np.linalg.norm(matrix, axis=-1, keepdims=True))


def softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return floats(weights / weights.sum(axis=-1, keepdims=True))


def sigmoid(logits: ArrayLike) -> Floats:
    return floats(0.5 * (1 + np.tanh(floats(logits) / 2)))
