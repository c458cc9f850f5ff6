"""Scoring links and facets against CL-SciSumm's annotators."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from citance.core.arrays import Floats, floats
from citance.core.errors import FileError
from citance.core.facets import FACETS, Facet, parse_facets
from citance.core.records import Row
from citance.evaluation.official import score_official
from citance.evaluation.scisumm import Sheet, Topic, answer_sheet, by_citance, offsets, read_sheets
from citance.evaluation.significance import bootstrap_interval, f1_of_counts, paired_p_value
from citance.evaluation.tally import Tally, micro_and_macro_f1, total
from citance.formats.files import read_text
from citance.formats.trec import read_run


@dataclass(frozen=True, slots=True)
class LinkRun:
    """By citance: sentence numbers with scores, best first, and facets. `sheets` are a run's own files."""

    method: str
    facet_method: str = ""
    links: dict[str, list[tuple[int, float]]] = field(default_factory=dict)
    facets: dict[str, frozenset[Facet]] = field(default_factory=dict)
    sheets: Mapping[str, Sheet] | None = None

    def top(self, citance: str, k: int | None) -> list[int]:
        return [n for n, _ in self.links.get(citance, [])[:k]]

    def sheet(self, topic: Topic, k: int | None) -> Sheet:
        if self.sheets is not None:
            return self.sheets.get(topic.id, [])
        return answer_sheet(
            topic, {citance: self.top(citance, k) for citance in topic.ids.values()}, self.facets
        )


@dataclass(frozen=True, slots=True)
class LinkScore(Row):
    """Plain figures, with F1's 95% interval and its p-value against the first run; then the official ones."""

    KEYS: ClassVar[tuple[str, ...]] = (
        *("method", "k", "precision", "recall", "f1", "f1_low", "f1_high", "p_value", "official_f1"),
        *("facets", "facet_micro_f1", "facet_macro_f1", "official_facet_f1"),
    )

    method: str
    k: int | None
    precision: float
    recall: float
    f1: float
    f1_low: float
    f1_high: float
    p_value: float | None
    official_f1: float
    facets: str
    facet_micro_f1: float
    facet_macro_f1: float
    official_facet_f1: float


def score_runs(topics: Sequence[Topic], runs: Sequence[LinkRun], k: int) -> Iterator[LinkScore]:
    """A run in the shared task's CSV is scored on all the sentences that it gives, whatever k is."""
    baseline: Floats | None = None
    for run in runs:
        depth = None if run.sheets is not None else k
        tallies = [_plain(topic, run, depth) for topic in topics]
        counts, plain = floats([(t.hits, t.false_alarms, t.misses) for t in tallies]), total(tallies)
        sentences, facets = zip(*(score_official(t.gold, run.sheet(t, depth)) for t in topics), strict=True)
        labels = [
            (gold, run.facets.get(citance.query.id, frozenset()))
            for topic in topics
            for citance in topic.labelled.citances
            for gold in citance.facets
            if gold
        ]
        yield LinkScore(
            run.method,
            depth,
            plain.precision,
            plain.recall,
            plain.f1,
            *bootstrap_interval(counts, f1_of_counts),
            None if baseline is None else paired_p_value(baseline, counts, f1_of_counts),
            total(sentences).f1,
            run.facet_method,
            *micro_and_macro_f1(labels, FACETS),
            total(facets).f1,
        )
        baseline = counts if baseline is None else baseline


def _plain(topic: Topic, run: LinkRun, k: int | None) -> Tally:
    citances = topic.labelled.citances
    return total(Tally.of(answer, set(run.top(c.query.id, k))) for c in citances for answer in c.answers)


def read_link_run(path: Path, topics: Sequence[Topic]) -> LinkRun:
    """A run made elsewhere: the shared task's files, or a TREC run with our qrels' ids."""
    known = {citance for topic in topics for citance in topic.ids.values()}
    if path.is_dir() or "Reference Offset" in read_text(path)[:4000]:
        run = LinkRun(
            path.name, path.name, sheets={paper: found[0] for paper, found in read_sheets(path).items()}
        )
        for topic in topics:
            for key, row in by_citance(run.sheet(topic, None)).items():
                if citance := topic.ids.get(key):
                    run.links[citance] = [(n, -float(rank)) for rank, n in enumerate(offsets(row))]
                    run.facets[citance] = parse_facets(row.get("Discourse Facet", ""))
    else:
        run = LinkRun(path.name)
        for citance, scores in read_run(path).items():
            own = citance.rpartition(":")[0] + "#"
            numbers = ((sentence.removeprefix(own), score) for sentence, score in scores.items())
            run.links[citance] = [(int(n) if n.isdecimal() else -i, s) for i, (n, s) in enumerate(numbers, 1)]
    if not known & run.links.keys():
        raise FileError(
            path, "it answers none of this data set's citances", "Check that it was made for this set"
        )
    return run
