"""RankNet and LambdaRank (Burges and others, 2005 and 2006): a small network trained on pairs."""

import numpy as np

from citance.core.arrays import Floats, floats, sigmoid
from citance.formats.models import State
from citance.retrieval.ltr.lists import Lists

_HIDDEN_UNITS = 10
_STEPS = 300
_RATE = 0.02


def predict(state: State, features: Floats) -> Floats:
    return floats(
        np.tanh(features @ floats(state["hidden"]) + floats(state["bias"])) @ floats(state["output"])
    )


def fit_ranknet(data: Lists, seed: int) -> State:
    """Logistic loss on the difference between the scores of each pair."""
    return _fit(data, seed, by_ndcg=False)


def fit_lambdarank(data: Lists, seed: int) -> State:
    """RankNet's gradient for each pair, times the change in nDCG if the two were swapped."""
    return _fit(data, seed, by_ndcg=True)


def _fit(data: Lists, seed: int, by_ndcg: bool) -> State:
    random, (rows, columns) = np.random.default_rng(seed), data.features.shape
    shapes = {"hidden": (columns, _HIDDEN_UNITS), "bias": (_HIDDEN_UNITS,), "output": (_HIDDEN_UNITS,)}
    model = {name: random.normal(0, 0.3, shape) for name, shape in shapes.items()}
    squares = {name: np.zeros(shape) for name, shape in shapes.items()}
    better, worse = data.pairs()
    ideal = data.per_list(data.labels / np.log2(1 + data.ranks(data.labels)))
    for _ in range(_STEPS):
        hidden = np.tanh(data.features @ model["hidden"] + model["bias"])
        scores = hidden @ model["output"]
        lambdas = sigmoid(scores[worse] - scores[better])
        if by_ndcg:
            discounts = 1 / np.log2(1 + data.ranks(scores))
            lambdas *= np.abs(discounts[better] - discounts[worse]) / ideal[better]
        pull = np.bincount(better, lambdas, rows) - np.bincount(worse, lambdas, rows)
        inner = np.outer(pull, model["output"]) * (1 - hidden**2)
        ascent = {"hidden": data.features.T @ inner, "bias": inner.sum(axis=0), "output": hidden.T @ pull}
        for name, gradient in ascent.items():  # RMSprop
            squares[name] = 0.9 * squares[name] + 0.1 * gradient**2
            model[name] += _RATE * gradient / (np.sqrt(squares[name]) + 1e-8)
    return {name: values.tolist() for name, values in model.items()}
