"""Evaluating search on a test collection."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from citance.core.errors import CitanceError, FileError
from citance.core.records import as_id
from citance.core.results import Results
from citance.evaluation.reports import plot_intervals, write_tables
from citance.evaluation.search import SearchCollection, SearchScore
from citance.formats.files import opened, writing
from citance.formats.trec import Run, strictly_falling, write_qrels, write_run
from citance.indexing.engines import library_location, open_index
from citance.indexing.protocol import Index
from citance.resources.cache import cached_folder
from citance.retrieval.corpus import LibraryCorpus
from citance.retrieval.expressions import parse_method
from citance.retrieval.registry import build_scorer
from citance.workflows.add import add_paths
from citance.workflows.batch import Failures
from citance.workflows.evaluate_link import file_name
from citance.workflows.search import Search


@contextmanager
def index_of(corpus: Path | None, library: str | None) -> Iterator[Index]:
    """A test collection's corpus is indexed once, in the cache, and never touches the user's library."""
    location = library_location(library)
    if corpus is not None:
        with opened(corpus) as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()[:24]
        location = str(cached_folder(f"collections/{digest}", lambda folder: _fill(folder, corpus)))
    with closing(open_index(location)) as index:
        yield index


def _fill(folder: Path, corpus: Path) -> None:
    with closing(open_index(str(folder), create=True)) as index:
        if errors := [row.error for row in add_paths(index, [corpus]) if row.error]:
            raise CitanceError(errors[0])


def search_runs(index: Index, collection: SearchCollection, methods: Sequence[str], k: int) -> dict[str, Run]:
    corpus = LibraryCorpus(index)
    scorers = {str(parse_method(method)): build_scorer(method, corpus) for method in methods}
    queries = [replace(query, id=as_id(query.id)) for query in collection.queries]
    judged = list({q.id: q for q in queries if q.id in collection.qrels and q.text.strip()}.values())
    if not judged:
        raise FileError(
            "the qrels", "no topic has an id that they judge", "Check that the two files belong together"
        )
    runs: dict[str, Run] = {}
    for name, scorer in scorers.items():
        found = Search(index, name, scorer, k, collection.by_paper).run(judged, Failures(strict=True))
        runs[name] = {query.id: {} for query in judged}
        for query_id, grouped in groupby(found, lambda hit: hit.query):
            hits = list(grouped)
            documents = (hit.paper if collection.by_paper else hit.id for hit in hits)
            runs[name][query_id] = dict(
                zip(documents, strictly_falling(hit.score for hit in hits), strict=True)
            )
    return runs


def write_search_report(
    folder: Path, collection: SearchCollection, runs: Mapping[str, Run], scores: Results[SearchScore]
) -> None:
    write_tables(scores, folder)
    first = [(s.method, s.value, s.low, s.high) for s in scores if s.measure == scores[0].measure]
    plot_intervals(first, scores[0].measure, folder / "plot.png")
    with writing(folder / "qrels.txt") as file:
        write_qrels(collection.qrels, file)
    for method, run in runs.items():
        with writing(folder / "runs" / f"{file_name(method)}.trec") as file:
            write_run(
                ((q, d, score) for q, ranking in run.items() for d, score in ranking.items()), method, file
            )
