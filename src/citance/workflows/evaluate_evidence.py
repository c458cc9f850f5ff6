"""Evaluating verdicts on claims with known labels, by the path that `evidence --paper` takes."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from citance.core.arrays import Floats
from citance.core.records import Query
from citance.core.results import Results, Verdict
from citance.evaluation.claims import read_claims, read_corpus
from citance.evaluation.measures import Figure, calibration_error, reliability
from citance.evaluation.reports import plot, write_tables
from citance.evaluation.tally import micro_and_macro_f1
from citance.formats.models import State
from citance.retrieval.scorers.bm25 import BM25
from citance.stance.verdicts import VERDICTS, Case, judge
from citance.workflows.evidence import Candidate, claim_of, rerank


@dataclass(frozen=True, slots=True)
class LabelledCases:
    name: str
    cases: list[Case]
    verdicts: list[Verdict]


def read_cases(folder: Path, split: str) -> LabelledCases:
    """A case for each claim and each paper that it cites."""
    claims = read_claims(folder, split)
    corpus = read_corpus(folder, claims)
    candidates, verdicts = [], []
    for claim in claims:
        text = claim_of(Query(claim.text, marker=claim.marker))
        for name, verdict in claim.verdicts.items():
            paper, sentences = corpus[name].paper(name), corpus[name].sentences(name)
            candidates.append(Candidate.shortlisted(text, paper, sentences, BM25()))
            verdicts.append(verdict)
    return LabelledCases(f"{folder.resolve().name} {split}", rerank(candidates), verdicts)


def papers_of(cases: list[Case]) -> list[str]:
    """A name for each case's paper. Citation-Integrity gives each excerpt of a paper its own id, so excerpts
    that share a sentence are taken to be one paper."""
    from scipy.cluster.hierarchy import DisjointSet

    papers = DisjointSet(case.sentences[0].paper for case in cases)
    first_seen: dict[str, str] = {}
    for sentence in (s for case in cases for s in case.sentences if len(s.text) > 80):
        papers.merge(first_seen.setdefault(sentence.text, sentence.paper), sentence.paper)
    return [papers[case.sentences[0].paper] for case in cases]


def evidence_figures(state: State, labelled: LabelledCases) -> tuple[list[Figure], Floats]:
    """The figures, and the reliability table of all three verdicts' probabilities."""
    decided, probabilities = zip(*judge(state, labelled.cases), strict=True)
    table = reliability(np.array(probabilities), np.array(labelled.verdicts)[:, None] == np.array(VERDICTS))
    pairs = list(zip(labelled.verdicts, decided, strict=True))
    values = dict(_measures(pairs)) | {"calibration error": calibration_error(table), "pairs": len(pairs)}
    return [Figure(labelled.name, measure, value) for measure, value in values.items()], table


def _measures(pairs: list[tuple[Verdict, Verdict]]) -> Iterator[tuple[str, float]]:
    sets = [({gold}, {guess}) for gold, guess in pairs]
    accuracy, macro = micro_and_macro_f1(sets, VERDICTS)
    yield from (("macro F1", macro), ("accuracy", accuracy))
    yield from ((f"F1 {verdict}", micro_and_macro_f1(sets, [verdict])[0]) for verdict in VERDICTS)
    supported = [guess for gold, guess in pairs if gold == "supports"]
    yield "supported but called contradicts", supported.count("contradicts") / max(1, len(supported))


def write_evidence_report(folder: Path, figures: Results[Figure], tables: dict[str, Floats]) -> None:
    write_tables(figures, folder)
    with plot(folder / "reliability.png") as axes:
        axes.plot([0, 1], [0, 1], color="0.6", linestyle="--", label="perfectly calibrated")
        for name, table in tables.items():
            (line,) = axes.plot(table[:, 0], table[:, 1], label=name)
            axes.scatter(table[:, 0], table[:, 1], s=4 * np.sqrt(table[:, 2]), color=line.get_color())
        axes.set(
            xlabel="stated probability of a verdict (larger dots hold more cases)",
            ylabel="share that was right",
        )
        axes.legend(frameon=False)
