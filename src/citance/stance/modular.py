"""The published model's reading of a claim: its target, its sentiment, and how the targets relate."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from citance.core.progress import track
from citance.formats.models import State
from citance.resources.parser import english
from citance.stance.contrast import CUES, Contrast, TopicContrast
from citance.stance.forest import probability
from citance.stance.knowledge import Knowledge
from citance.stance.sentiment import Sentiment, analyse_sentiment
from citance.stance.targets import find_target
from citance.stance.topics import Topic

if TYPE_CHECKING:
    from spacy.tokens import Doc


@dataclass(frozen=True, slots=True)
class Debate:
    """Claims about one topic. `texts` show what the topic's vocabulary is."""

    topic: Topic
    claims: Sequence[str]
    texts: Sequence[str]


@dataclass(frozen=True, slots=True)
class Reading:
    """`overall` ignores the target. `consistency` is the probability that the two targets are consistent."""

    claim: str
    topic: Topic
    target: str | None
    overall: Sentiment
    targeted: Sentiment
    contrast: Contrast | None
    consistency: float

    def explanation(self) -> dict[str, Any]:
        explained: dict[str, Any] = {
            "topic": asdict(self.topic),
            "target": self.target,
            "sentiment": self.targeted.score,
            "sentiment_words": sentiment_words(self.targeted),
            "consistency": self.consistency,
            "anchors": None,
        }
        if self.contrast:
            relations = self.contrast.relations
            strongest = max(relations, key=lambda name: abs(relations[name].score))
            measure = CUES if self.contrast.counts.near else strongest
            explained["relatedness"] = {name: relation.score for name, relation in relations.items()}
            if relations[measure].score:
                pair = {"claim": relations[measure].claim_anchor, "topic": relations[measure].topic_anchor}
                explained["anchors"] = pair | {"measure": measure, "cue_counts": asdict(self.contrast.counts)}
        return explained


def sentiment_words(sentiment: Sentiment) -> list[dict[str, Any]]:
    return [asdict(term) | {"shifters": list(term.shifters)} for term in sentiment.terms]


def parse_all(texts: Sequence[str]) -> "list[Doc]":
    return list(english().pipe(texts))


def read_debate(state: State, debate: Debate, knowledge: Knowledge) -> list[Reading]:
    topic = english()(debate.topic.target)[:]
    comparer = TopicContrast(topic, debate.texts, knowledge)
    readings = []
    for doc in track(parse_all(debate.claims), "Reading claims"):
        target = find_target(state["targets"], doc, topic, knowledge)
        contrast = None if target is None else comparer.compare(target)
        readings.append(
            Reading(
                doc.text,
                debate.topic,
                None if target is None else target.text,
                analyse_sentiment(list(doc)),
                analyse_sentiment(list(doc), target),
                contrast,
                0.5 if contrast is None else probability(state["contrast"], contrast.features()),
            )
        )
    return readings
