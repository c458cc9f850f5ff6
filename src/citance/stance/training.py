"""Fitting every part of the stance model on labelled topics."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from citance.core.arrays import floats
from citance.core.errors import UsageError
from citance.core.labels import LabelledTopic
from citance.core.progress import track
from citance.formats.models import State
from citance.resources.parser import english
from citance.stance.baselines import fit_svms
from citance.stance.blend import fit_blend
from citance.stance.contrast import Contrast, TopicContrast
from citance.stance.forest import fit_forest
from citance.stance.inference import infer_all
from citance.stance.knowledge import Knowledge
from citance.stance.modular import Debate, parse_all, read_debate
from citance.stance.targets import fit_targets
from citance.stance.topics import parse_topic


def debate_of(topic: LabelledTopic, text_only: bool = False) -> Debate:
    """With `text_only`, the topic's target and sentiment are derived, as for a user who types only the topic."""
    claims = [claim.text for claim in topic.claims]
    parsed = parse_topic(topic.text) if text_only else parse_topic(topic.text, topic.target, topic.sentiment)
    return Debate(parsed, claims, claims)


def gold_contrasts(topic: LabelledTopic, knowledge: Knowledge) -> list[tuple[Contrast, bool]]:
    """How each annotated claim target relates to the topic's, and whether it really is consistent."""
    comparer = TopicContrast(english()(topic.target)[:], [claim.text for claim in topic.claims], knowledge)
    annotated = [claim for claim in topic.claims if claim.target and claim.relation]
    targets = parse_all([claim.target for claim in annotated])
    return [
        (comparer.compare(doc[:]), claim.relation > 0) for doc, claim in zip(targets, annotated, strict=True)
    ]


def fit_modular(topics: Sequence[LabelledTopic], knowledge: Knowledge) -> dict[str, Any]:
    examples = []
    for topic in topics:
        annotated, target = [claim for claim in topic.claims if claim.target], english()(topic.target)[:]
        docs = parse_all([claim.text for claim in annotated])
        examples += [(doc, target, claim.target) for doc, claim in zip(docs, annotated, strict=True)]
    contrasts = [
        pair for topic in track(topics, "Relating targets") for pair in gold_contrasts(topic, knowledge)
    ]
    claims = [claim for topic in topics for claim in topic.claims]
    if len(topics) < 5 or len({claim.sentiment for claim in claims} - {0}) < 2 or not contrasts:
        raise UsageError(
            "Fitting needs at least five topics, whose claims have targets, sentiments and relations."
        )
    return {
        "targets": fit_targets(examples, knowledge),
        "contrast": fit_forest(
            floats([c.features() for c, _ in contrasts]), [label for _, label in contrasts]
        ),
        "majority": 1 if 2 * sum(claim.is_pro for claim in claims) >= len(claims) else -1,
    }


def fit_stance(topics: Sequence[LabelledTopic], knowledge: Knowledge) -> State:
    state = fit_modular(topics, knowledge)
    claims = [claim for topic in topics for claim in topic.claims]
    readings = [reading for topic in topics for reading in read_debate(state, debate_of(topic), knowledge)]
    with_sentiment = [
        (r, claim.sentiment > 0) for r, claim in zip(readings, claims, strict=True) if claim.sentiment
    ]
    state |= fit_svms([reading for reading, _ in with_sentiment], [label for _, label in with_sentiment])
    groups = np.repeat(np.arange(len(topics)), [len(topic.claims) for topic in topics])
    examples = list(zip(readings, infer_all(readings), strict=True))
    return state | {"combined": fit_blend(examples, [claim.is_pro for claim in claims], groups)}
