"""Learners made of regression trees, by LightGBM: LambdaMART, MART and a random forest."""

from functools import lru_cache
from typing import Any

from citance.core.arrays import Floats, floats
from citance.formats.models import State
from citance.retrieval.ltr.lists import Lists

_TREES = 100


def predict(state: State, features: Floats) -> Floats:
    return floats(_booster(state["trees"]).predict(features, num_threads=1))


@lru_cache(maxsize=8)
def _booster(text: str) -> Any:
    import lightgbm

    return lightgbm.Booster(model_str=text)


def _fit(data: Lists, seed: int, **settings: object) -> State:
    import lightgbm

    common = {"num_leaves": 10, "seed": seed, "deterministic": True, "num_threads": 1, "verbose": -1}
    dataset = lightgbm.Dataset(data.features, data.labels, group=data.sizes)
    return {"trees": lightgbm.train(common | settings, dataset, _TREES).model_to_string()}


def fit_lambdamart(data: Lists, seed: int) -> State:
    """Burges (2010): boosting on pairwise gradients, weighted by the change in nDCG."""
    return _fit(data, seed, objective="lambdarank")


def fit_mart(data: Lists, seed: int) -> State:
    """Friedman (2001): boosting on squared error."""
    return _fit(data, seed, objective="regression")


def fit_forest(data: Lists, seed: int) -> State:
    """Breiman (2001): the mean of trees, each grown on a sample of the rows and of the features."""
    sampling = {"bagging_fraction": 0.632, "bagging_freq": 1, "feature_fraction_bynode": 0.4}
    return _fit(data, seed, objective="regression", boosting="rf", num_leaves=24, **sampling)
