"""Evaluating link and facet methods on CL-SciSumm."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from citance.core.facets import Facet
from citance.core.labels import LabelledPaper
from citance.core.progress import track
from citance.core.results import Link, Results
from citance.core.scoring import Scorer
from citance.evaluation.linking import LinkRun, LinkScore
from citance.evaluation.reports import plot_intervals, write_tables
from citance.evaluation.scisumm import Topic, write_sheet
from citance.formats.files import writing
from citance.formats.trec import write_qrels, write_run
from citance.retrieval.corpus import Corpus, TextCorpus
from citance.retrieval.counts import paper_pool
from citance.retrieval.examples import citing_probe
from citance.retrieval.expressions import parse_method
from citance.retrieval.facets.protocol import Citation, FacetMethod
from citance.retrieval.facets.registry import build_facet_method
from citance.retrieval.facets.rules import AlwaysMethod
from citance.retrieval.registry import build_scorer
from citance.retrieval.training import fitted
from citance.workflows.link import FACET_DEPTH, Linker

Split = tuple[Sequence[LabelledPaper], Sequence[LabelledPaper]]  # to fit on (may be empty), and to answer

RUN_DEPTH = 20


def corpus_of(papers: Sequence[LabelledPaper]) -> TextCorpus:
    """The papers' own sentences; their citances, which are the queries, are left out."""
    return TextCorpus([sentence.text for paper in papers for sentence in paper.sentences])


def link_paper(linker: Linker, paper: LabelledPaper) -> list[list[Link]]:
    queries = [citance.query for citance in paper.citances]
    return linker.link(queries, paper_pool(paper.paper, paper.sentences)) if queries else []


def facet_examples(
    scorer: Scorer, papers: Sequence[LabelledPaper], context: bool = True
) -> tuple[list[Citation], list[frozenset[Facet]]]:
    """Citations with the links that `scorer` finds, not the annotators', since those are what a method will see."""
    linker = Linker(scorer, "", FACET_DEPTH, AlwaysMethod(), context)
    citations, labels = [], []
    for paper in papers:
        for citance, links in zip(paper.citances, link_paper(linker, paper), strict=True):
            for facets in filter(None, citance.facets):
                citations.append(Citation(citing_probe(citance.query).text, links))
                labels.append(facets)
    return citations, labels


@dataclass(frozen=True, slots=True)
class Experiment:
    splits: Sequence[Split]
    corpus: Corpus | None
    k: int = 3
    context: bool = True

    def runs(self, method: str, facet_methods: Sequence[str] = ("learned",)) -> list[LinkRun]:
        """A run for each facet method. They share the links."""
        name = str(parse_method(method))
        scorer = build_scorer(method, self.corpus)
        links: dict[str, list[tuple[int, float]]] = {}
        runs = [LinkRun(name, facet_method, links) for facet_method in facet_methods]
        for training, held_out in self.splits:
            ready = fitted(scorer, training) if training else scorer
            linker = Linker(ready, name, max(self.k, RUN_DEPTH), AlwaysMethod(), self.context)
            citations = {}
            for paper in track(held_out, name):
                for citance, found in zip(paper.citances, link_paper(linker, paper), strict=True):
                    links[citance.query.id] = [(link.n, link.score) for link in found]
                    citations[citance.query.id] = Citation(
                        citing_probe(citance.query).text, found[:FACET_DEPTH]
                    )
            for run, facets in zip(runs, self._facet_methods(facet_methods, ready, training), strict=True):
                predicted = facets.predict(list(citations.values()))
                run.facets.update(zip(citations, (frozenset([facet]) for facet in predicted), strict=True))
        return runs

    def _facet_methods(
        self, names: Sequence[str], scorer: Scorer, training: Sequence[LabelledPaper]
    ) -> list[FacetMethod]:
        methods = [build_facet_method(name) for name in names]
        if all(isinstance(method, AlwaysMethod) for method in methods):
            return methods  # rules have nothing to fit, so the training papers need not be linked
        citations, labels = facet_examples(scorer, training, self.context)
        return [method.fitted(citations, labels) for method in methods] if labels else methods


def file_name(method: str) -> str:
    return re.sub(r"[^\w.=-]+", "_", method).strip("_.")[:120]


def write_link_report(
    folder: Path, topics: Sequence[Topic], runs: Sequence[LinkRun], scores: Results[LinkScore], k: int
) -> None:
    """Tables, a plot, topics and qrels, and each run as TREC and as the shared task's CSV."""
    write_tables(scores, folder)
    intervals = {score.method: (score.method, score.f1, score.f1_low, score.f1_high) for score in scores}
    plot_intervals(list(intervals.values()), "F1", folder / "f1.png")
    citances = [citance for topic in topics for citance in topic.labelled.citances]
    with writing(folder / "qrels.txt") as file:
        write_qrels(
            {c.query.id: {f"{c.query.paper}#{n}": 1 for n in sorted(c.relevant)} for c in citances}, file
        )
    with writing(folder / "topics.tsv") as file:
        file.writelines(f"{c.query.id}\t{c.query.paper}\t{c.query.text}\n" for c in citances)
    for run in runs:
        with writing(folder / "runs" / f"{file_name(run.method)}.trec") as file:
            queries = (citance.query for citance in citances)
            entries = (
                (q.id, f"{q.paper}#{n}", score) for q in queries for n, score in run.links.get(q.id, [])
            )
            write_run(entries, run.method, file)
        for topic in topics:
            name = f"{file_name(run.method)}+{file_name(run.facet_method)}"
            write_sheet(run.sheet(topic, k), folder / "task" / name / f"{topic.id}.csv")
