"""Search test collections (SciFact's and BEIR's folders), and runs scored on them by ir_measures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from citance.core.arrays import Floats, floats
from citance.core.errors import UsageError
from citance.core.records import Query, Row, as_id
from citance.evaluation.claims import read_claims
from citance.evaluation.significance import bootstrap_interval, mean_of_counts, paired_p_value
from citance.evaluation.sources import BEIR, SCIFACT, not_a_data_set
from citance.formats.batches import read_queries
from citance.formats.trec import Qrels, Run, read_qrels

MEASURES = ("nDCG@10", "AP", "RR", "P@3", "R@3", "R@100")


@dataclass(frozen=True, slots=True)
class SearchCollection:
    """`corpus` is None where the papers are in the user's own library."""

    corpus: Path | None
    queries: Sequence[Query]
    qrels: Qrels

    @property
    def by_paper(self) -> bool:
        return not any("#" in document for judged in self.qrels.values() for document in judged)


@dataclass(frozen=True, slots=True)
class SearchScore(Row):
    """A mean over queries, with its 95% interval and its p-value against the first run."""

    KEYS: ClassVar[tuple[str, ...]] = ("method", "measure", "value", "low", "high", "p_value", "queries")

    method: str
    measure: str
    value: float
    low: float
    high: float
    p_value: float | None
    queries: int


def read_search_collection(folder: Path, split: str | None = None) -> SearchCollection:
    corpus = folder / "corpus.jsonl"
    if corpus.is_file() and (folder / "queries.jsonl").is_file():
        judged = read_qrels(folder / "qrels" / f"{split or 'test'}.tsv")
        qrels = {query: {as_id(d): grade for d, grade in grades.items()} for query, grades in judged.items()}
        return SearchCollection(corpus, read_queries(folder / "queries.jsonl"), qrels)
    if corpus.is_file() and any(folder.glob("claims_*.jsonl")):
        claims = read_claims(folder, split or "dev")
        qrels = {claim.id: dict.fromkeys(claim.verdicts, 1) for claim in claims}
        return SearchCollection(corpus, [Query(claim.text, claim.id) for claim in claims], qrels)
    raise not_a_data_set(folder, "corpus.jsonl with claims or queries", SCIFACT, BEIR)


def score_search(qrels: Qrels, runs: Mapping[str, Run], measures: Sequence[str]) -> Iterator[SearchScore]:
    """A judged query that a run does not answer scores 0."""
    import ir_measures

    for name in measures:
        measure = parse_measure(name)
        baseline: Floats | None = None
        for method, run in runs.items():
            values = {row.query_id: row.value for row in ir_measures.iter_calc([measure], qrels, run)}
            units = floats([(values.get(query, 0), 1) for query in qrels])
            p_value = None if baseline is None else paired_p_value(baseline, units, mean_of_counts)
            interval = bootstrap_interval(units, mean_of_counts)
            yield SearchScore(method, str(measure), float(units[:, 0].mean()), *interval, p_value, len(qrels))
            baseline = units if baseline is None else baseline


def parse_measure(name: str) -> Any:
    import ir_measures

    try:
        measure = ir_measures.parse_measure(name)
        ir_measures.evaluator([measure], {"q": {"d": 1}})
    except (ValueError, NameError, AssertionError, SyntaxError) as error:
        raise UsageError(
            f"Unknown measure {name!r}. Spell it as ir_measures does: {', '.join(MEASURES)}."
        ) from error
    return measure
