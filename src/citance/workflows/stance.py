"""Stance: of claims that are given, or of the library's sentences on a topic."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from citance.core.arrays import best_first
from citance.core.errors import UsageError
from citance.core.records import Sentence, StanceQuery
from citance.core.results import Stance
from citance.formats.models import State
from citance.indexing.protocol import Index, IndexQuery
from citance.resources import neural
from citance.retrieval.counts import analysed
from citance.retrieval.search import first_stage
from citance.stance.knowledge import Knowledge
from citance.stance.methods import USING_CONTRAST, Judgement, judge_stance
from citance.stance.modular import Debate, read_debate
from citance.stance.topics import Topic, parse_topic
from citance.text.cleaning import clean
from citance.text.markers import strip_markers
from citance.text.overlap import excerpt
from citance.workflows.batch import Failures

logger = logging.getLogger(__name__)

_RETRIEVED = 100
_JUDGED_PER_RESULT = 3
_ON_TOPIC = -6.0  # the cross-encoder's logit; lower than for evidence, as a topic is broad
_LONGEST_CLAIM = 1000
_LONGEST_TOPIC = 500


@dataclass(frozen=True, slots=True)
class StanceSearch:
    """`k` bounds each side of a topic that is looked up in the library. Given claims are all answered."""

    index: Index | None
    state: State
    method: str
    k: int
    min_confidence: float

    def run(self, queries: Sequence[StanceQuery], failures: Failures) -> list[Stance]:
        knowledge = Knowledge(self.index)
        rows: defaultdict[Topic, list[int]] = defaultdict(list)
        answers: dict[int, list[Stance]] = {}
        topics: dict[tuple[object, ...], Topic] = {}
        for row, query in enumerate(queries):
            with failures.of(query.id):
                self._check(query)
                if (key := (query.topic, query.target, query.sentiment)) not in topics:
                    topics[key] = parse_topic(clean(query.topic), clean(query.target or ""), query.sentiment)
                if query.claim is None:
                    answers[row] = list(self._from_library(query, topics[key], knowledge))
                else:
                    rows[topics[key]].append(row)
        for topic, members in rows.items():
            claims = [queries[row].claim or "" for row in members]
            texts = [sentence.text for sentence in self._hits(topic)] or claims
            for row, claim, judged in zip(
                members, claims, self._judge(topic, claims, texts, knowledge), strict=True
            ):
                answers[row] = [self._row(queries[row], clean(claim), judged, knowledge)]
        if answers and self.method in USING_CONTRAST and not knowledge.has_cue_corpus:
            logger.warning(
                "There is no cue corpus, so contrast rests on its other measures; see `citance cues add`."
            )
        return [s for row in sorted(answers) for s in answers[row] if abs(s.score) >= self.min_confidence]

    def _check(self, query: StanceQuery) -> None:
        if (
            not any(map(str.isalpha, query.topic))
            or max(len(query.topic), len(query.target or "")) > _LONGEST_TOPIC
        ):
            raise UsageError(
                'Give the topic as a short statement or question, such as "We should ban boxing".'
            )
        if query.sentiment not in (None, 1, -1):
            raise UsageError("The topic's sentiment must be 1 (for its target) or -1 (against it).")
        if query.claim is not None and not clean(query.claim):
            raise UsageError("The claim is empty. Give a sentence.")
        if query.claim is None and self.index is None:
            raise UsageError("There is no library to look in. Give claims, or add papers first.")

    def _judge(
        self, topic: Topic, claims: Sequence[str], texts: Sequence[str], knowledge: Knowledge
    ) -> list[Judgement]:
        plain = [
            excerpt(strip_markers(clean(claim)) or clean(claim), topic.target, _LONGEST_CLAIM)
            for claim in claims
        ]
        return judge_stance(
            self.state, self.method, read_debate(self.state, Debate(topic, plain, texts), knowledge)
        )

    def _hits(self, topic: Topic) -> list[Sentence]:
        if self.index is None:
            return []
        depth = max(_RETRIEVED, _JUDGED_PER_RESULT * self.k)
        (matches,) = first_stage(self.index, [IndexQuery(analysed(topic.target))], depth)
        return [match.sentence for match in matches]

    def _from_library(self, query: StanceQuery, topic: Topic, knowledge: Knowledge) -> Iterator[Stance]:
        hits = list({hit.text: hit for hit in reversed(self._hits(topic))}.values())[::-1]
        relevance = neural.relevance([(topic.proposition, hit.text) for hit in hits])
        chosen = [
            hits[i] for i in best_first(relevance)[: _JUDGED_PER_RESULT * self.k] if relevance[i] > _ON_TOPIC
        ]
        judged = self._judge(topic, [hit.text for hit in chosen], [hit.text for hit in hits], knowledge)
        rows = [
            self._row(query, hit.text, j, knowledge, hit)
            for hit, j in zip(chosen, judged, strict=True)
            if j.takes_a_side
        ]
        for side in ("pro", "con"):
            yield from sorted((row for row in rows if row.stance == side), key=lambda row: -abs(row.score))[
                : self.k
            ]

    def _row(
        self,
        query: StanceQuery,
        claim: str,
        judged: Judgement,
        knowledge: Knowledge,
        sentence: Sentence | None = None,
    ) -> Stance:
        explanation = judged.explanation | {"cue_corpus": knowledge.has_cue_corpus}
        side: Literal["pro", "con"] = "pro" if judged.score > 0 else "con"
        return Stance(
            query.id, claim, side, judged.score, self.method, explanation, clean(query.topic), sentence
        )
