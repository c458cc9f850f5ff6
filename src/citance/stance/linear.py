"""Linear models over named features, kept as JSON."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from citance.formats.models import State

Features: TypeAlias = Mapping[str, float]


def fit_linear(
    estimator: Any,
    examples: Sequence[Features],
    labels: Sequence[bool],
    weights: Sequence[float] | None = None,
) -> State:
    """Fit a binary linear classifier of scikit-learn's."""
    from sklearn.feature_extraction import DictVectorizer

    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform(examples)
    matrix.indices, matrix.indptr = matrix.indices.astype("int32"), matrix.indptr.astype("int32")
    estimator.fit(matrix, labels, sample_weight=weights)
    named = zip(vectoriser.feature_names_, estimator.coef_[0].round(4).tolist(), strict=True)
    return {"bias": round(float(estimator.intercept_[0]), 4), "weights": {name: w for name, w in named if w}}


def margin(state: State, features: Features) -> float:
    weights = state["weights"]
    return float(state["bias"] + sum(weights.get(name, 0.0) * value for name, value in features.items()))
