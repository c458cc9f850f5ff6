"""A random forest that scikit-learn fits and JSON keeps."""

from collections.abc import Sequence

import numpy as np

from citance.core.arrays import Floats
from citance.formats.models import State


def fit_forest(features: Floats, labels: Sequence[bool]) -> State:
    from sklearn.ensemble import RandomForestRegressor

    forest = RandomForestRegressor(100, min_samples_leaf=15, max_depth=6, max_features=0.4, random_state=0)
    trees = (estimator.tree_ for estimator in forest.fit(features, labels).estimators_)
    return {
        "trees": [
            [
                [int(tree.feature[n]), float(tree.threshold[n]), int(left), int(tree.children_right[n])]
                if left >= 0
                else round(float(tree.value[n, 0, 0]), 4)
                for n, left in enumerate(tree.children_left)
            ]
            for tree in trees
        ]
    }


def probability(state: State, features: Floats) -> float:
    """A node is (feature, threshold, left, right), and a leaf is its share of positive examples."""
    values, total = features.astype(np.float32).tolist(), 0.0
    for tree in state["trees"]:
        node = tree[0]
        while isinstance(node, list):
            node = tree[node[2] if values[node[0]] <= node[1] else node[3]]
        total += node
    return total / len(state["trees"])
