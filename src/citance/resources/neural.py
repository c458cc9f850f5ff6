"""What the neural models are asked: entailment, relevance and sentence vectors."""

import json
from collections.abc import Sequence

import numpy as np

from citance.core.arrays import Floats, softmax, unit_rows
from citance.core.errors import ResourceError
from citance.resources import network
from citance.resources.hub import EMBEDDER, NLI, RERANKER, Model, fingerprint
from citance.resources.memo import Inputs, recall

ENTAILMENT, NEUTRAL, CONTRADICTION = range(3)


def infer(pairs: Sequence[tuple[str, str]]) -> Floats:
    """For each (premise, hypothesis), the probabilities of entailment, neutral and contradiction."""
    return infer_with_vectors(pairs)[0] if pairs else np.empty((0, 3))


def infer_with_vectors(pairs: Sequence[tuple[str, str]]) -> tuple[Floats, Floats]:
    """As `infer`, and the vectors that the model classified."""
    rows, columns = outputs(NLI, pairs, "Judging"), _label_columns()
    return softmax(rows[:, columns]), rows[:, len(columns) :]


def relevance(pairs: Sequence[tuple[str, str]]) -> Floats:
    """For each (query, passage), the cross-encoder's logit; above 0 is relevant."""
    return outputs(RERANKER, pairs, "Re-ranking")[:, -1] if pairs else np.empty(0)


def embed(texts: Sequence[str]) -> Floats:
    """A unit vector for each of one or more texts."""
    return unit_rows(outputs(EMBEDDER, [(text,) for text in texts], "Embedding"))


def outputs(model: Model, inputs: Inputs, description: str) -> Floats:
    setting = model.folder(), model.output, model.quantised
    return recall(fingerprint(*setting), inputs, lambda new: network.load(*setting).run(new, description))


def _label_columns() -> list[int]:
    """Models order their labels differently."""
    labels = json.loads((NLI.folder() / "config.json").read_bytes()).get("id2label", {})
    columns = {label.lower()[:6]: int(column) for column, label in labels.items()}
    try:
        return [columns["entail"], columns["neutra"], columns["contra"]]
    except KeyError:
        raise ResourceError(
            f"{NLI.name} has the labels {', '.join(labels.values())}. Set {NLI.variable} to a model with "
            "the labels entailment, neutral and contradiction."
        ) from None
