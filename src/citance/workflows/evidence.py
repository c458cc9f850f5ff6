"""Evidence for a claim: retrieve papers, re-rank their sentences, judge the best."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from citance.core.arrays import best_first
from citance.core.errors import UsageError
from citance.core.records import Paper, Query, Sentence
from citance.core.results import Evidence
from citance.core.scoring import Probe, Scorer
from citance.formats.models import State
from citance.indexing.protocol import Index, IndexQuery
from citance.resources import neural
from citance.retrieval.counts import analysed, paper_pool
from citance.retrieval.search import first_stage
from citance.retrieval.works import distinct_works
from citance.stance.verdicts import VERDICTS, Case, Claim, judge, premise
from citance.text.abbreviations import abbreviations_for, spelled_out
from citance.text.cleaning import clean
from citance.text.markers import Marker, covered_clause, locate, strip_markers
from citance.workflows.batch import Failures, check_text
from citance.workflows.lookup import find_paper

SHORTLIST = 20  # sentences of a paper that the cross-encoder reads
SHOWN = 3
RELEVANT = -2.0  # the cross-encoder's logit under which a sentence is about something else
_MAX_CLAIM_WORDS = 120
_ORDER = {"supports": 0, "contradicts": 1, "unclear": 2}


def claim_of(query: Query) -> Claim:
    """The text without its citations, or the clause that its marker covers."""
    check_text(query)
    text = clean(query.text)
    if not query.marker:
        return Claim(_shortened(strip_markers(text)))
    if marker := locate(text, clean(query.marker)):
        return cited_claim(text, marker)
    raise UsageError(f"The marker {query.marker!r} is not in the text. Copy it as it is written there.")


def cited_claim(text: str, marker: Marker) -> Claim:
    return Claim(_shortened(covered_clause(text, marker)), text, marker)


def _shortened(claim: str) -> str:
    return " ".join(claim.split()[:_MAX_CLAIM_WORDS])


@dataclass(frozen=True, slots=True)
class Candidate:
    """A paper to be weighed against a claim, with the sentences worth reading."""

    claim: Claim
    paper: Paper
    sentences: Sequence[Sentence]
    abbreviations: Mapping[str, str]

    @classmethod
    def shortlisted(
        cls, claim: Claim, paper: Paper, sentences: Sequence[Sentence], scorer: Scorer
    ) -> "Candidate":
        # A paper says "GDT" throughout where the claim says "goal-directed therapy", and no model knows that.
        abbreviations = abbreviations_for(claim.text, (sentence.text for sentence in sentences))
        if len(sentences) > SHORTLIST:
            readable = [replace(s, text=spelled_out(s.text, abbreviations)) for s in sentences]
            scores = scorer.score([Probe(claim.text)], paper_pool(paper, readable))[0]
            sentences = [sentences[position] for position in sorted(best_first(scores)[:SHORTLIST])]
        return cls(claim, paper, sentences, abbreviations)


def rerank(candidates: Sequence[Candidate]) -> list[Case]:
    pairs = [
        (c.claim.text, premise([sentence], c.claim.text, c.abbreviations))
        for c in candidates
        for sentence in c.sentences
    ]
    relevance = np.split(neural.relevance(pairs), np.cumsum([len(c.sentences) for c in candidates]))
    cases = []
    for candidate, scores in zip(candidates, relevance, strict=False):
        order = best_first(scores)
        sentences = tuple(candidate.sentences[position] for position in order)
        cases.append(Case(candidate.claim, sentences, tuple(scores[order]), candidate.abbreviations))
    return cases


def shown_sentences(case: Case) -> tuple[Sentence, ...]:
    relevant = [
        sentence for sentence, score in zip(case.sentences, case.relevance, strict=True) if score > RELEVANT
    ]
    return tuple(relevant[:SHOWN]) or case.sentences[:1]


@dataclass(frozen=True, slots=True)
class EvidenceSearch:
    """`scorer` shortlists each paper's sentences. At most `k` papers are judged for a claim."""

    index: Index
    scorer: Scorer
    method: str
    k: int
    state: State

    def run(self, queries: Sequence[Query], failures: Failures) -> Iterator[Evidence]:
        found: list[list[Candidate]] = [[] for _ in queries]
        for query, candidates in zip(queries, found, strict=True):
            with failures.of(query.id):
                candidates += self._candidates(query)
        reranked = iter(rerank([candidate for candidates in found for candidate in candidates]))
        kept = [
            self._relevant(query, [(candidate.paper, next(reranked)) for candidate in candidates])
            for query, candidates in zip(queries, found, strict=True)
        ]
        judged = iter(judge(self.state, [case for cases in kept for _, case in cases]))
        for query, cases in zip(queries, kept, strict=True):
            rows = []
            for paper, case in cases:
                verdict, probabilities = next(judged)
                named: dict[str, float] = dict(zip(VERDICTS, probabilities.tolist(), strict=True))
                sentences = shown_sentences(case)
                rows.append(
                    Evidence(
                        query.id,
                        paper.id,
                        verdict,
                        named[verdict],
                        sentences,
                        paper.title,
                        case.claim.text,
                        named,
                        self.method,
                    )
                )
            yield from sorted(
                rows, key=lambda row: (_ORDER[row.verdict], -row.confidence * (row.verdict != "unclear"))
            )

    def _candidates(self, query: Query) -> list[Candidate]:
        claim = claim_of(query)
        if query.paper:
            papers = [find_paper(self.index, query.paper)]
        else:
            (matches,) = first_stage(
                self.index, [IndexQuery(analysed(claim.text))], 2 * self.k, by_paper=True
            )
            stored = self.index.get_papers(names := [match.sentence.paper for match in matches])
            papers = distinct_works(stored[name] for name in names if name in stored)
        return [
            Candidate.shortlisted(claim, paper, self.index.sentences(paper.id), self.scorer)
            for paper in papers
        ]

    def _relevant(self, query: Query, cases: list[tuple[Paper, Case]]) -> list[tuple[Paper, Case]]:
        """A paper that was asked about is always judged; one that was retrieved must be on the subject."""
        relevant = [(paper, case) for paper, case in cases if query.paper or case.relevance[0] > RELEVANT]
        return sorted(relevant, key=lambda pair: -pair[1].relevance[0])[: self.k]
