"""Claims with their cited papers and verdicts, in SciFact's format."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from citance.core.errors import FileError
from citance.core.labels import LabelledCitance, LabelledPaper
from citance.core.records import Document, Query, as_id
from citance.core.results import Verdict
from citance.evaluation.sources import CITATION_INTEGRITY, SCIFACT, not_a_data_set
from citance.formats.collection import read_collection
from citance.formats.files import read_text
from citance.formats.tables import json_records
from citance.text.cleaning import clean

_LABELS: Mapping[str, Verdict] = {"SUPPORT": "supports", "CONTRADICT": "contradicts", "REFUTE": "contradicts"}


@dataclass(frozen=True, slots=True)
class LabelledClaim:
    """By cited paper: its verdict, and the sentences that are its evidence."""

    id: str
    text: str
    verdicts: Mapping[str, Verdict]
    rationales: Mapping[str, frozenset[int]]

    @property
    def marker(self) -> str | None:
        """Citation-Integrity puts a placeholder where the citation in question stood."""
        return next((marker for marker in ("<|cit|>", "<|multi_cit|>") if marker in self.text), None)


def read_claims(folder: Path, split: str) -> list[LabelledClaim]:
    path = folder / f"claims_{split}.jsonl"
    if not path.is_file():
        raise not_a_data_set(folder, path.name, SCIFACT, CITATION_INTEGRITY)
    claims = []
    for line, record in json_records(path, read_text(path)):
        try:
            claims.append(_claim(record))
        except (KeyError, TypeError, AttributeError) as error:
            raise FileError(path, f"line {line} is not a labelled claim (see {error})", SCIFACT) from error
    if not claims:
        raise FileError(path, "it has no claims", SCIFACT)
    return claims


def _claim(record: dict[str, Any]) -> LabelledClaim:
    evidence = {as_id(paper): found for paper, found in record["evidence"].items() if found}
    cited = [as_id(str(paper)) for paper in record["cited_doc_ids"]]
    return LabelledClaim(
        as_id(str(record["id"])),
        clean(record["claim"]),
        {paper: _LABELS[evidence[paper][0]["label"]] if paper in evidence else "unclear" for paper in cited},
        {
            paper: frozenset(n for part in found for n in part["sentences"])
            for paper, found in evidence.items()
        },
    )


def read_corpus(folder: Path, claims: list[LabelledClaim]) -> dict[str, Document]:
    """The papers that these claims cite."""
    path, wanted = folder / "corpus.jsonl", {paper for claim in claims for paper in claim.verdicts}
    corpus = {}
    for record in read_collection(path):
        if isinstance(record, FileError):
            raise record
        if as_id(record.record) in wanted:
            corpus[as_id(record.record)] = record
    if absent := wanted - corpus.keys():
        raise FileError(path, f"the cited paper {min(absent)} is not in it", SCIFACT)
    return corpus


def rationales_as_links(folder: Path, split: str) -> list[LabelledPaper]:
    """Each claim as a citance of its evidence sentences."""
    claims = read_claims(folder, split)
    papers = []
    for name, document in read_corpus(folder, claims).items():
        answered = (claim for claim in claims if name in claim.rationales)
        if citances := [
            LabelledCitance(Query(c.text, f"{name}:{c.id}", name), (c.rationales[name],)) for c in answered
        ]:
            papers.append(LabelledPaper(document.paper(name), document.sentences(name), citances))
    return papers
