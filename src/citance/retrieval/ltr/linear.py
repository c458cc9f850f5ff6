"""Learners whose model is a weight for each feature: linear regression, ListNet and coordinate ascent."""

import numpy as np

from citance.core.arrays import Floats, best_first, floats, ratio
from citance.formats.models import State
from citance.retrieval.ltr.lists import Lists


def predict(state: State, features: Floats) -> Floats:
    return floats(features @ floats(state["weights"]))


def fit_regression(data: Lists, seed: int) -> State:
    """Least squares on the labels."""
    centred = data.features - data.features.mean(axis=0)
    return {"weights": np.linalg.lstsq(centred, data.labels, rcond=None)[0].tolist()}


def fit_listnet(data: Lists, seed: int) -> State:
    """ListNet (Cao and others, 2007): cross entropy between the top-one probabilities of scores and labels."""
    targets = np.exp(data.labels)
    return {"weights": softmax_regression(data, targets / data.per_list(targets), penalty=0.01).tolist()}


def softmax_regression(data: Lists, targets: Floats, penalty: float) -> Floats:
    """Weights under which each list's softmax is nearest its `targets`, with L2 on standardised features."""
    from scipy.optimize import minimize

    spread = data.features.std(axis=0)
    features = ratio(data.features - data.features.mean(axis=0), spread * (spread > 1e-9))

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        scores = features @ weights
        scores -= np.repeat(np.maximum.reduceat(scores, data.starts), data.sizes)
        log_probabilities = scores - np.log(data.per_list(np.exp(scores)))
        loss = penalty / 2 * weights @ weights - targets @ log_probabilities
        return float(loss), penalty * weights + features.T @ (np.exp(log_probabilities) - targets)

    return ratio(minimize(loss_and_gradient, np.zeros(len(spread)), jac=True, method="L-BFGS-B").x, spread)


def fit_coordinate_ascent(data: Lists, seed: int) -> State:
    """Metzler and Croft (2007): change one weight at a time for as long as mean average precision rises."""
    random, labels = np.random.default_rng(seed), data.padded(data.labels, 0)
    steps = [sign * 0.02 * 2**power for power in range(7) for sign in (1, -1)]

    def quality(weights: Floats) -> float:
        found = np.take_along_axis(labels, best_first(data.padded(data.features @ weights, -np.inf)), axis=1)
        precisions = found * found.cumsum(axis=1) / np.arange(1, found.shape[1] + 1)
        return float(ratio(precisions.sum(axis=1), found.sum(axis=1)).mean())

    directions = np.eye(data.features.shape[1])
    weights = directions.mean(axis=0)
    for _ in range(25):
        before = quality(weights)
        for direction in random.permutation(directions):
            weights = max([weights, *(weights + step * direction for step in steps)], key=quality)
            weights = ratio(weights, np.abs(weights).sum())
        if quality(weights) < before + 1e-4:
            break
    return {"weights": weights.tolist()}
