"""Checking a manuscript's citations against the library."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from citance.core.errors import FileError
from citance.core.progress import track
from citance.core.records import Citation, Document, Paper, Segment
from citance.core.results import Check
from citance.core.scoring import Scorer
from citance.formats.models import State
from citance.formats.papers import is_pdf, main_tex_files, read_paper
from citance.formats.readers import read_apart
from citance.indexing.protocol import Index
from citance.retrieval.facets import protocol
from citance.retrieval.works import Catalogue
from citance.stance.verdicts import VERDICTS, Claim, judge
from citance.text.markers import marker_at
from citance.workflows.evidence import Candidate, cited_claim, rerank, shown_sentences

_ORDER = ("contradicts", "unclear", "supports")


def read_manuscript(path: Path) -> Document:
    if not path.is_dir():
        return read_apart(path, read_paper) if is_pdf(path) else read_paper(path)
    if len(mains := main_tex_files(path)) != 1:
        raise FileError(path, f"this folder has {len(mains)} LaTeX documents", "Name the manuscript's file")
    return read_paper(mains[0])


def claim_made(segment: Segment, citation: Citation) -> Claim:
    return cited_claim(segment.text, marker_at(segment.text, citation.start, citation.end))


@dataclass(frozen=True, slots=True)
class Checker:
    """`scorer` shortlists the sentences of each cited paper."""

    index: Index
    scorer: Scorer
    method: str
    state: State
    facets: protocol.FacetMethod

    def run(self, manuscript: Document) -> list[Check]:
        """The doubtful citations first; then those that could not be checked, in the manuscript's order."""
        catalogue = Catalogue(self.index.papers())
        papers = [catalogue.find(reference) for reference in manuscript.references]
        segments = {segment.n: segment for segment in manuscript.segments}
        matched: list[tuple[Check, Claim, Paper]] = []
        rows: list[Check] = []
        for citation in manuscript.citations:
            segment, position = segments[citation.n], citation.reference
            claim = claim_made(segment, citation)
            row = Check(
                sentence=segment.text,
                marker=segment.text[citation.start : citation.end],
                reference=None if position is None else manuscript.references[position].text,
                cites=citation.called,
                clause=claim.text,
                n=segment.n,
                page=segment.page,
            )
            if paper := None if position is None else papers[position]:
                matched.append((row, claim, paper))
            else:
                rows.append(row)
        cited = {citation.reference for citation in manuscript.citations}
        for position, (reference, paper) in enumerate(zip(manuscript.references, papers, strict=True)):
            if position not in cited:
                row = Check(sentence="", marker="", reference=reference.text)
                rows.append(
                    replace(row, paper=paper.id, title=paper.title, verdict="unclear") if paper else row
                )
        return (
            sorted(self._judged(matched), key=lambda row: (_ORDER.index(row.verdict), -(row.doubt or 0)))
            + rows
        )

    def _judged(self, matched: list[tuple[Check, Claim, Paper]]) -> Iterator[Check]:
        cases = rerank(
            [
                Candidate.shortlisted(claim, paper, self.index.sentences(paper.id), self.scorer)
                for _, claim, paper in track(matched, "Linking")
            ]
        )
        facets = self.facets.predict([protocol.Citation(case.claim.text, case.sentences) for case in cases])
        for (row, _, paper), case, facet, (verdict, chances) in zip(
            matched, cases, facets, judge(self.state, cases), strict=True
        ):
            named = dict(zip(VERDICTS, chances.tolist(), strict=True))
            yield replace(
                row,
                paper=paper.id,
                title=paper.title,
                verdict=verdict,
                confidence=named[verdict],
                doubt=(1 + named["contradicts"] - named["supports"]) / 2,
                facet=facet,
                sentences=shown_sentences(case),
                method=self.method,
            )
