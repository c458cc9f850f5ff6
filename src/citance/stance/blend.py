"""`combined`: logistic regression over the NLI model's view of a claim and the published model's.

It reads the vectors that the NLI model classifies from, which hold much that its three labels lose. Those
weights fit one model only, so a second set, over probabilities alone, serves any other.
"""

from collections.abc import Sequence

import numpy as np

from citance.core.arrays import Floats, Ints, floats, sigmoid
from citance.formats.models import State
from citance.resources.hub import NLI
from citance.stance.inference import Inference
from citance.stance.modular import Reading

_STRENGTH = 1.0
_FOLDS = 5


def _parts(reading: Reading, inference: Inference, with_vectors: bool) -> dict[str, Floats]:
    rows = inference.vectors if with_vectors else inference.agreement[:, None]
    sentiment = reading.topic.sentiment * reading.targeted.score
    return {
        "nli on the target": inference.towards_target(rows),
        "nli on the topic": rows[0] * (0.4 if with_vectors else 1),
        "sentiment": floats([sentiment]),
        "sentiment and contrast": floats([sentiment * (2 * reading.consistency - 1)]),
    }


def contributions(state: State, reading: Reading, inference: Inference) -> dict[str, float]:
    """Each part's share of the log odds of Pro."""
    with_vectors = state["model"] == NLI.name
    head = state["vectors" if with_vectors else "probabilities"]
    parts = _parts(reading, inference, with_vectors)
    shares = {
        name: float(values @ floats(head["weights"][name]) + head["offsets"][name])
        for name, values in parts.items()
    }
    return shares | {"prior": head["prior"]}


def blended_score(shares: dict[str, float]) -> float:
    """2 · P(Pro) − 1."""
    return float(2 * sigmoid(sum(shares.values())) - 1)


def fit_blend(examples: Sequence[tuple[Reading, Inference]], is_pro: Sequence[bool], topics: Ints) -> State:
    heads = {
        name: _fit_head([_parts(*example, with_vectors) for example in examples], np.array(is_pro), topics)
        for name, with_vectors in (("vectors", True), ("probabilities", False))
    }
    return {"model": NLI.name, **heads}


def _fit_head(examples: Sequence[dict[str, Floats]], is_pro: Ints, topics: Ints) -> State:
    """The log odds are then scaled to be calibrated on topics that the fit has not seen."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GroupKFold, cross_val_predict

    inputs = floats([np.concatenate(list(parts.values())) for parts in examples])
    means = inputs.mean(axis=0)
    model, folds = LogisticRegression(C=_STRENGTH, max_iter=2000), GroupKFold(min(_FOLDS, len(set(topics))))
    held_out = cross_val_predict(
        model, inputs - means, is_pro, groups=topics, cv=folds, method="decision_function"
    )
    scale = float(LogisticRegression(fit_intercept=False).fit(held_out[:, None], is_pro).coef_[0, 0])
    model.fit(inputs - means, is_pro)
    cuts = np.cumsum([len(values) for values in examples[0].values()])[:-1]
    weights = dict(zip(examples[0], np.split((scale * model.coef_[0]).round(5), cuts), strict=True))
    return {
        "weights": {name: values.tolist() for name, values in weights.items()},
        "offsets": {
            name: -float(w @ mean)
            for (name, w), mean in zip(weights.items(), np.split(means, cuts), strict=True)
        },
        "prior": scale * float(model.intercept_[0]),
    }
