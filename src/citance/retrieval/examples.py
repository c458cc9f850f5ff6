"""Citances as scorers see them, and labelled papers as arrays."""

from dataclasses import replace

from citance.core.arrays import Floats, floats
from citance.core.labels import LabelledPaper
from citance.core.records import Query
from citance.core.scoring import Pool, Probe
from citance.retrieval.counts import paper_pool
from citance.text.cleaning import clean
from citance.text.markers import strip_markers


def citing_probe(query: Query) -> Probe:
    return Probe(strip_markers(clean(query.text)))


def task_of(paper: LabelledPaper) -> tuple[list[Probe], Pool]:
    """A paper's citances, and its sentences with those citances as context."""
    probes = [citing_probe(citance.query) for citance in paper.citances]
    return probes, replace(paper_pool(paper.paper, paper.sentences), citances=probes)


def relevance(paper: LabelledPaper) -> Floats:
    """1 where any annotator linked the citance (row) to the sentence (column)."""
    cited = [citance.relevant for citance in paper.citances]
    return floats([[sentence.n in numbers for sentence in paper.sentences] for numbers in cited])
