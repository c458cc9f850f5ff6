"""RankBoost (Freund and others, 2003): boosting thresholds on single features, over pairs."""

import numpy as np

from citance.core.arrays import Floats, floats
from citance.formats.models import State
from citance.retrieval.ltr.lists import Lists

_ROUNDS = 300
_THRESHOLDS = 20


def predict(state: State, features: Floats) -> Floats:
    return floats((features[:, state["features"]] > floats(state["thresholds"])) @ floats(state["weights"]))


def fit(data: Lists, seed: int) -> State:
    levels = np.linspace(data.features.min(axis=0), data.features.max(axis=0), _THRESHOLDS, endpoint=False).T
    columns, thresholds = np.repeat(np.arange(len(levels)), _THRESHOLDS), levels.ravel()
    stumps = floats(data.features[:, columns] > thresholds)
    better, worse = data.pairs()
    importance = np.full(len(better), 1 / len(better))
    weights = np.zeros(len(columns))
    for _ in range(_ROUNDS):
        potential = np.bincount(better, importance, len(stumps)) - np.bincount(worse, importance, len(stumps))
        edges = potential @ stumps
        best = np.abs(edges).argmax()
        step = np.arctanh(np.clip(edges[best], -0.999, 0.999))
        weights[best] += step
        importance *= np.exp(step * (stumps[worse, best] - stumps[better, best]))
        importance /= importance.sum()
    used = np.flatnonzero(weights)
    return {
        "features": columns[used].tolist(),
        "thresholds": thresholds[used].tolist(),
        "weights": weights[used].tolist(),
    }
