"""The public facade. Each method mirrors a command.

A method imports its own workflow, so that a search from the command line loads nothing else.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Literal, Self, TypeAlias, TypedDict, Unpack

from citance.core.errors import UsageError, unknown
from citance.core.records import Pair, Paper, Query, Row, Sentence, StanceQuery
from citance.core.results import (
    Addition,
    Check,
    CitedSentence,
    Copied,
    CueAddition,
    CueCount,
    Evidence,
    Hit,
    Link,
    Results,
    Stance,
)
from citance.core.scoring import Scorer
from citance.formats.files import PathLike
from citance.indexing.engines import as_cluster, library_location, open_index
from citance.indexing.protocol import Index
from citance.text.cleaning import clean
from citance.workflows.batch import Failures, check_count
from citance.workflows.lookup import find_paper
from citance.workflows.search import FIRST_STAGE, Search

Batch: TypeAlias = Iterable[Query | str]

SEARCH_METHOD = FIRST_STAGE
LINK_METHOD = "learned"
STANCE_METHOD = "combined"


class StanceOptions(TypedDict, total=False):
    """As the options of `citance stance`."""

    target: str | None
    sentiment: int | None
    method: str
    min_confidence: float
    k: int
    model: PathLike | None


class Library:
    """Papers indexed as sentences.

    A paper is named by its id, its DOI or a part of its title. A method is a name or an expression, as on
    the command line, or any object that is a `Scorer`. One bad query raises an error; in a batch it is
    listed in the result's `failures`, and the rest are done.
    """

    def __init__(self, index: Index) -> None:
        self._index = index

    @classmethod
    def open(cls, location: PathLike | None = None, *, create: bool = False) -> Self:
        """Open the library in a folder or at a URL; else at `CITANCE_LIBRARY`, else in the user's data directory."""
        return cls(open_index(library_location(location), create))

    @property
    def location(self) -> str:
        """The folder, or the URL without any credentials."""
        return self._index.location

    def exists(self) -> bool:
        """Whether the library that was opened has not been deleted since."""
        return self._index.exists()

    def close(self) -> None:
        self._index.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def add(self, *paths: PathLike | Iterable[PathLike]) -> Results[Addition]:
        """Add files and folders. A file that cannot be read gives a `failed` row."""
        rows = list(self.adding(*paths))
        return Results(Addition, rows, [row.error for row in rows if row.error])

    def adding(self, *paths: PathLike | Iterable[PathLike]) -> Iterator[Addition]:
        """As `add`, but yield each row as soon as its paper is stored."""
        from citance.workflows.add import add_paths

        return add_paths(self._index, _flattened(paths))

    def papers(self) -> Results[Paper]:
        return Results(Paper, self._index.papers())

    def paper(self, paper: str) -> Paper:
        return find_paper(self._index, paper)

    def show(self, paper: str) -> Results[Sentence]:
        return Results(Sentence, self._index.sentences(self.paper(paper).id))

    def page(self, paper: str, n: int, *, page: int | None = None) -> bytes:
        """A PNG of the PDF's page on which sentence n begins, or of another page, with that sentence marked."""
        from citance.workflows.pages import page_picture

        return page_picture(self._index, self.paper(paper), n, page)

    def remove(self, *papers: str) -> Results[Paper]:
        """Remove all of these papers or, if any name is wrong, none. Their files are not touched."""
        with self._index.writing():
            found = list(dict.fromkeys(map(self.paper, papers)))
            self._index.remove([paper.id for paper in found])
        return Results(Paper, found)

    def remove_all(self) -> Results[Paper]:
        """Delete the library itself, with its cue corpus and saved results. The papers' files are not touched."""
        papers = self.papers()
        self._index.destroy()
        return papers

    def copy(self, destination: PathLike) -> Results[Copied]:
        """Copy every paper and cue text to a folder or a cluster, and verify them there."""
        from citance.workflows.copy import copy_library

        failures = Failures()
        if not os.fspath(destination):
            raise UsageError("The destination is empty. Give a folder or a URL.")
        with closing(open_index(os.fspath(destination), create=True)) as target:
            return Results(Copied, copy_library(self._index, target, failures), failures)

    def save(self, results: Sequence[Row], *, label: str = "") -> str:
        """Keep results of `link`, `evidence`, `check` or an evaluation in the cluster. Returns the run's name."""
        from citance.indexing.cluster.results import save_results

        return save_results(as_cluster(self._index, "Saving results").session, results, label)

    def kibana(self, url: str | None = None) -> str:
        """The library's dashboards as Kibana imports them. With Kibana's `url`, they are installed there too."""
        from citance.indexing.cluster import dashboards, kibana

        objects = dashboards.saved_objects(as_cluster(self._index, "Kibana").session.name)
        if url:
            kibana.install(url, objects)
        return kibana.as_ndjson(objects)

    def search(
        self,
        text: str | Batch,
        *,
        k: int = 10,
        by: Literal["sentence", "paper"] = "sentence",
        paper: str | Iterable[str] | None = None,
        section: str | None = None,
        method: str | Scorer = SEARCH_METHOD,
    ) -> Results[Hit]:
        """The best sentences, or each paper's best. A method other than `bm25` re-ranks the top hundred."""
        check_count(k)
        if by not in ("sentence", "paper"):
            raise unknown("grouping", by, ("sentence", "paper"))
        name, scorer = (FIRST_STAGE, None) if method == FIRST_STAGE else self._scorer(method)
        only = [self.paper(p).id for p in ([paper] if isinstance(paper, str) else paper)] if paper else None
        search = Search(self._index, name, scorer, k, by == "paper", only, section)
        queries, failures = _batch(text)
        return Results(Hit, search.run(queries, failures), failures)

    def link(
        self,
        paper: str | Iterable[Query],
        text: str | Batch | None = None,
        *,
        k: int = 3,
        method: str | Scorer = LINK_METHOD,
        facets: str = "learned",
        context: bool = True,
    ) -> Results[Link]:
        """The sentences of `paper` that a citing sentence points to.

        Give a paper and one or more texts, or only queries that each name their paper. With `context`, the
        citances of one paper inform each other.
        """
        from citance.retrieval.facets.registry import build_facet_method
        from citance.workflows.link import Linker

        check_count(k)
        name, scorer = self._scorer(method)
        queries, failures = _batch(text or "", paper) if isinstance(paper, str) else _batch(paper)
        linker = Linker(scorer, name, k, build_facet_method(facets), context)
        return Results(Link, linker.run(self._index, queries, failures), failures)

    def evidence(
        self,
        text: str | Batch,
        *,
        paper: str | None = None,
        marker: str | None = None,
        k: int = 5,
        method: str | Scorer = SEARCH_METHOD,
        model: PathLike | None = None,
    ) -> Results[Evidence]:
        """Up to k papers for, against and unclear on a claim; none if nothing is relevant.

        A `marker`, such as "[12]", says that the text is a citing sentence and which citation is meant.
        `method` shortlists the sentences of a long paper for the neural models.
        """
        from citance.formats.models import model_or_shipped
        from citance.workflows.evidence import EvidenceSearch

        check_count(k)
        name, scorer = self._scorer(method)
        queries, failures = _batch(text, paper and self.paper(paper).id, marker)
        search = EvidenceSearch(self._index, scorer, name, k, model_or_shipped(model, "evidence"))
        return Results(Evidence, search.run(queries, failures), failures)

    def check(
        self,
        manuscript: PathLike,
        *,
        method: str | Scorer = LINK_METHOD,
        model: PathLike | None = None,
        report: PathLike | None = None,
    ) -> Results[Check]:
        """Each citation of a manuscript against the cited paper, the doubtful ones first.

        `report` names an HTML page to write as well. The manuscript is not added to the library.
        """
        from citance.formats.models import model_or_shipped
        from citance.formats.report import write_report
        from citance.retrieval.facets.registry import build_facet_method
        from citance.workflows.check import Checker, read_manuscript

        name, scorer = self._scorer(method)
        if report is not None and Path(report).resolve() == Path(manuscript).resolve():
            raise UsageError(
                "The report would overwrite the manuscript. Give it another name, such as check.html."
            )
        document = read_manuscript(Path(manuscript))
        checker = Checker(
            self._index, scorer, name, model_or_shipped(model, "evidence"), build_facet_method("learned")
        )
        rows = checker.run(document)
        if report is not None:
            write_report(rows, document.title, Path(report))
        return Results(Check, rows)

    def cited(self, paper: str, *, k: int = 1, method: str | Scorer = LINK_METHOD) -> Results[CitedSentence]:
        """A paper's sentences by how often the library cites them. Each citation counts for its k best links."""
        from citance.retrieval.facets.registry import build_facet_method
        from citance.workflows.cited import cited_sentences
        from citance.workflows.link import Linker

        check_count(k)
        name, scorer = self._scorer(method)
        linker = Linker(scorer, name, k, build_facet_method("learned"))
        return Results(CitedSentence, cited_sentences(self._index, self.paper(paper), linker))

    def stance(
        self,
        topic: str | Iterable[StanceQuery],
        claims: str | Iterable[str] | None = None,
        **options: Unpack[StanceOptions],
    ) -> Results[Stance]:
        """Pro or Con for each claim; with no claims, the library's sentences that take a side, surest first."""
        return _stances(self._index, topic, claims, **options)

    def add_cues(self, *paths: PathLike | Iterable[PathLike], titles: bool = False) -> Results[CueAddition]:
        """Add files of short texts, plain or gzipped, to the cue corpus; with `titles`, as titles too."""
        from citance.workflows.cues import add_cue_files

        rows = list(add_cue_files(self._index, _flattened(paths), titles))
        return Results(CueAddition, rows, [row.error for row in rows if row.error])

    def count_cues(self, u: str | Iterable[Pair], v: str | None = None) -> Results[CueCount]:
        """How often two phrases, or those of each pair, stand near each other in the cue corpus."""
        from citance.workflows.cues import count_cues

        failures = Failures(strict=isinstance(u, str))
        pairs = [Pair(clean(u), clean(v or ""))] if isinstance(u, str) else list(u)
        return Results(CueCount, count_cues(self._index, pairs, failures), failures)

    def _scorer(self, method: str | Scorer) -> tuple[str, Scorer]:
        from citance.retrieval.corpus import LibraryCorpus
        from citance.retrieval.expressions import parse_method
        from citance.retrieval.registry import build_scorer

        if not isinstance(method, str):
            return type(method).__name__, method
        expression = parse_method(method)
        return str(expression), build_scorer(expression, LibraryCorpus(self._index))


def judge_claims(
    topic: str | Iterable[StanceQuery],
    claims: str | Iterable[str] | None = None,
    **options: Unpack[StanceOptions],
) -> Results[Stance]:
    """`Library.stance` for claims that are given, with no library and so no cue corpus."""
    return _stances(None, topic, claims, **options)


def _stances(
    index: Index | None,
    topic: str | Iterable[StanceQuery],
    claims: str | Iterable[str] | None,
    target: str | None = None,
    sentiment: int | None = None,
    method: str = STANCE_METHOD,
    min_confidence: float = 0.0,
    k: int = 10,
    model: PathLike | None = None,
) -> Results[Stance]:
    from citance.formats.models import model_or_shipped
    from citance.retrieval.parameters import check_range
    from citance.stance.methods import check_stance_method
    from citance.workflows.stance import StanceSearch

    check_count(k)
    check_stance_method(method)
    check_range("The least confidence", min_confidence, 0, 1)
    if isinstance(topic, str):
        listed = [claims] if claims is None or isinstance(claims, str) else claims
        queries = [
            StanceQuery(topic, claim, str(n), target, sentiment) for n, claim in enumerate(listed, start=1)
        ]
    else:
        queries = [replace(q, target=q.target or target, sentiment=q.sentiment or sentiment) for q in topic]
    failures = Failures(strict=isinstance(topic, str) and len(queries) == 1)
    search = StanceSearch(index, model_or_shipped(model, "stance"), method, k, min_confidence)
    return Results(Stance, search.run(queries, failures), failures)


def _flattened(paths: Iterable[PathLike | Iterable[PathLike]]) -> list[Path]:
    groups = ([given] if isinstance(given, str | os.PathLike) else given for given in paths)
    return [Path(path) for group in groups for path in group]


def _batch(
    given: str | Batch, paper: str | None = None, marker: str | None = None
) -> tuple[list[Query], Failures]:
    """Queries, numbered where they are plain texts. `paper` and `marker` fill in for those without."""
    items = [given] if isinstance(given, str) else given
    queries = (
        Query(item, str(n)) if isinstance(item, str) else item for n, item in enumerate(items, start=1)
    )
    filled = [Query(q.text, q.id, q.paper or paper, q.marker or marker) for q in queries]
    return filled, Failures(strict=isinstance(given, str))
