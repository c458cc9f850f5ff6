"""Fitting the verdict heads, their calibration and their thresholds."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from citance.core.arrays import Floats, Ints, floats, softmax
from citance.core.errors import UsageError
from citance.core.results import Verdict
from citance.formats.models import State
from citance.resources.hub import NLI
from citance.stance.verdicts import CONTRADICTS, SUPPORTS, VERDICTS, Case, decide, features

_STRENGTH = 0.15
_FOLDS = 5
# Flawed citations are mostly subtle, so their head also learns from claims what a flat contradiction is.
_CLAIMS_AS_CITATIONS = 0.3
_MOST_ACCUSED = 0.08
_THRESHOLDS = list(product((0.4, 0.45, 0.5, 0.55), (0.2, 0.25, 0.3, 0.4, 0.5), (0.45, 0.5, 0.55, 0.6)))


def fit_verdicts(cases: Sequence[Case], verdicts: Sequence[Verdict], groups: Sequence[str]) -> State:
    """Cases of one group, such as a cited paper, stay on one side of each fold."""
    labels = np.array([VERDICTS.index(verdict) for verdict in verdicts])
    if np.bincount(labels, minlength=3).min() < 2 * _FOLDS or len(set(groups)) < 2 * _FOLDS:
        raise UsageError(f"Fitting needs at least {2 * _FOLDS} papers, and as many examples of each verdict.")
    cites = np.array([case.claim.marker is not None for case in cases])
    general, vectors = features(cases)
    kinds = {
        "claim": floats(~cites if not cites.all() else cites),
        "citation": np.where(cites, 1.0, _CLAIMS_AS_CITATIONS if cites.any() else 1.0),
    }
    heads = {
        name: {kind: _fit_head(inputs, labels, weights, np.array(groups)) for kind, weights in kinds.items()}
        for name, inputs in (("vectors", np.hstack([general, vectors])), ("probabilities", general))
    }
    return {"model": NLI.name, **heads}


def _fit_head(inputs: Floats, labels: Ints, weights: Floats, groups: Ints) -> State:
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GroupKFold

    used = weights > 0
    inputs, labels, groups, weights = inputs[used], labels[used], groups[used], weights[used]
    means, held_out = inputs.mean(axis=0), np.zeros((len(labels), 3))
    model = LogisticRegression(C=_STRENGTH, max_iter=2000)
    for fit, rest in GroupKFold(_FOLDS).split(inputs, labels, groups):
        held_out[rest] = model.fit(inputs[fit] - means, labels[fit], weights[fit]).decision_function(
            inputs[rest] - means
        )
    logits, truth = held_out[weights == 1], labels[weights == 1]
    scale = max(
        np.arange(0.5, 1.5, 0.05), key=lambda s: np.log(softmax(s * logits)[range(len(truth)), truth]).sum()
    )
    model.fit(inputs - means, labels, weights)
    coefficients = (scale * model.coef_).round(4)
    return {
        "weights": coefficients.tolist(),
        "bias": (scale * model.intercept_ - coefficients @ means).tolist(),
        "thresholds": max(_THRESHOLDS, key=lambda t: _merit(decide(softmax(scale * logits), t), truth)),
    }


def _merit(decided: Ints, truth: Ints) -> tuple[bool, float]:
    """First, accuse few supported claims; then, macro F1."""
    confusion = np.bincount(3 * truth + decided, minlength=9).reshape(3, 3)
    f1 = 2 * np.diag(confusion) / np.maximum(1, confusion.sum(axis=0) + confusion.sum(axis=1))
    return confusion[SUPPORTS, CONTRADICTS] <= _MOST_ACCUSED * confusion[SUPPORTS].sum(), float(f1.mean())
