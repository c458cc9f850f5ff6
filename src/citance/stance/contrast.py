"""Whether a claim's target is consistent with the topic's or contrasts with it (Bar-Haim 2017, section 7)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from citance.core.arrays import Floats, best_first, floats
from citance.stance.anchors import Anchor, Domain, phrase_anchors, word_anchors
from citance.stance.knowledge import Knowledge
from citance.stance.relatedness import WORD_MEASURES, morphological
from citance.text.cues import Cooccurrence

if TYPE_CHECKING:
    from spacy.tokens import Span

MAX_PAIRS = 3
CUES = "cues"


@dataclass(frozen=True, slots=True)
class Relation:
    """One measure's contrast score, and the anchor pair behind it."""

    score: float = 0.0
    claim_anchor: str | None = None
    topic_anchor: str | None = None


@dataclass(frozen=True, slots=True)
class Contrast:
    """`counts` are those of the cue measure's anchor pair.

    Beyond the paper, `shared` is the share of each target's words that the other has: "proprietary software"
    and "free software" have a perfect anchor pair, and differ in the rest.
    """

    relations: Mapping[str, Relation]
    counts: Cooccurrence
    shared: tuple[float, float]

    def features(self) -> Floats:
        return floats([*(relation.score for relation in self.relations.values()), *self.shared])


def relate(claim: Sequence[Anchor], topic: Sequence[Anchor], relatedness: Floats) -> Relation:
    """p(x_c, a_c) · r(a_c, a_t) · p(x_t, a_t) for the pair that maximises w(u) · |r(u, v)| · w(v).

    The Hungarian method assigns the other anchors, and up to two further pairs can flip the sign.
    """
    from scipy.optimize import linear_sum_assignment

    if not relatedness.any():
        return Relation()
    strength = np.abs(relatedness) * np.outer([a.weight for a in claim], [a.weight for a in topic])
    row, column = divmod(int(strength.argmax()), len(topic))
    score = claim[row].polarity * relatedness[row, column] * topic[column].polarity
    strength[row, :] = strength[:, column] = 0
    rows, columns = linear_sum_assignment(strength, maximize=True)
    for pair in best_first(strength[rows, columns])[: MAX_PAIRS - 1]:
        if strength[rows[pair], columns[pair]] > 0:
            score *= np.sign(relatedness[rows[pair], columns[pair]])
    return Relation(float(score), claim[row].text, topic[column].text)


class TopicContrast:
    """Compares claims' targets with one topic's."""

    def __init__(self, topic: "Span", texts: Sequence[str], knowledge: Knowledge) -> None:
        self._domain, self._knowledge = Domain(texts), knowledge
        self._words = word_anchors(topic, self._domain)
        self._phrases = phrase_anchors(topic, self._domain, knowledge)

    def compare(self, target: "Span") -> Contrast:
        words = word_anchors(target, self._domain)
        relations = {
            name: relate(
                words, self._words, floats([[measure(u.text, v.text) for v in self._words] for u in words])
            )
            for name, measure in WORD_MEASURES.items()
        }
        phrases = phrase_anchors(target, self._domain, self._knowledge)
        pairs = [(u.text, v.text) for u in phrases for v in self._phrases]
        # A phrase beside itself ("man vs man") says nothing about two targets.
        asked = [(u, v) for u, v in pairs if u != v]
        counts = dict(zip(asked, self._knowledge.count(asked), strict=True))
        scores = floats([counts[u, v].score if u != v else 1.0 for u, v in pairs])
        cue = relations[CUES] = relate(
            phrases, self._phrases, scores.reshape(len(phrases), len(self._phrases))
        )
        found = counts.get((cue.claim_anchor or "", cue.topic_anchor or ""), Cooccurrence())
        return Contrast(relations, found, (_share(words, self._words), _share(self._words, words)))


def _share(anchors: Sequence[Anchor], others: Sequence[Anchor]) -> float:
    likeness = (max((morphological(a.text, b.text) for b in others), default=0.0) for a in anchors)
    return sum(likeness) / max(1, len(anchors))
