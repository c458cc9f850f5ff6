"""What a claim entails about a topic, by the NLI model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from citance.core.arrays import Floats, floats
from citance.resources import neural
from citance.stance.modular import Reading
from citance.stance.topics import Topic

# Opposite hypotheses about the topic's target; the difference cancels what the model makes of the wording.
_OPPOSITES = (
    ("{Target} has positive effects.", "{Target} has negative effects."),
    ("{Target} is good.", "{Target} is bad."),
    ("We should support {target}.", "We should oppose {target}."),
)


def hypotheses(topic: Topic) -> list[str]:
    """The topic itself, then each pair of opposites."""
    names = {"target": topic.target, "Target": topic.target[:1].upper() + topic.target[1:]}
    return [topic.proposition, *(template.format(**names) for pair in _OPPOSITES for template in pair)]


@dataclass(frozen=True, slots=True)
class Inference:
    """A row for each of `hypotheses`: the three probabilities, and the vector that the model judged from."""

    topic: Topic
    probabilities: Floats
    vectors: Floats

    @property
    def agreement(self) -> Floats:
        return floats(self.probabilities[:, neural.ENTAILMENT] - self.probabilities[:, neural.CONTRADICTION])

    def towards_target(self, rows: Floats) -> Floats:
        """Of one row for each hypothesis, the mean difference between opposites, signed so that more is Pro."""
        return floats(self.topic.sentiment * (rows[1::2] - rows[2::2]).mean(axis=0) / 2)

    @property
    def score(self) -> float:
        return float(self.agreement[0] + 3 * self.towards_target(self.agreement)) / 4

    @property
    def engagement(self) -> float:
        """Near 0 for a sentence that takes no side. Contradiction alone is no sign: the model finds it in much
        that is only unrelated."""
        effects = abs(self.agreement[1] - self.agreement[2]) / 2
        return float(max(effects, self.probabilities[:, neural.ENTAILMENT].max()))

    def explanation(self) -> list[dict[str, str | float]]:
        labels = ("entailment", "neutral", "contradiction")
        rows = zip(hypotheses(self.topic), self.probabilities.round(4).tolist(), strict=True)
        return [{"hypothesis": text, **dict(zip(labels, row, strict=True))} for text, row in rows]


def infer_all(readings: Sequence[Reading]) -> list[Inference]:
    pairs = [(reading.claim, hypothesis) for reading in readings for hypothesis in hypotheses(reading.topic)]
    if not pairs:
        return []
    probabilities, vectors = (np.split(rows, len(readings)) for rows in neural.infer_with_vectors(pairs))
    return [
        Inference(reading.topic, *rows)
        for reading, *rows in zip(readings, probabilities, vectors, strict=True)
    ]
