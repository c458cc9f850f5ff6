"""From files to papers that are ready to be stored. Only what the library does not have yet is read."""

import hashlib
import logging
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias

from citance.core.chunks import chunks
from citance.core.errors import FileError
from citance.core.records import Document, Origin
from citance.formats.bibliography import attached_pdf, read_bibliography
from citance.formats.collection import Collection
from citance.formats.files import NotAPaperError, check_size, opened
from citance.formats.folders import absolute
from citance.formats.limits import MAX_PDF_BYTES
from citance.formats.papers import depends_on_other_files, is_collection, is_export, is_pdf, read_paper
from citance.formats.readers import Readers
from citance.formats.worker import read_or_explain
from citance.indexing.protocol import Index

logger = logging.getLogger(__name__)

_METADATA = ("title", "authors", "year", "doi", "pmid", "arxiv")
_READ_AHEAD = 64
_LOOKED_UP_AT_ONCE = 64
_FEW_FILES = 8  # fewer are read sooner than workers start


@dataclass(frozen=True, slots=True)
class Source:
    """A file, or a line of a collection. `document` is None while it has not been read.

    `metadata` is what a reference manager knows, which replaces what is read off the page.
    """

    file: Path
    origin: Origin
    document: Document | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)
    line: tuple[Collection, int, str] | None = None


@dataclass(frozen=True, slots=True)
class Failure:
    file: Path
    error: FileError


Arrival: TypeAlias = Source | Failure
_Started: TypeAlias = Arrival | tuple[Source, Future[Document]]


class Intake:
    def __init__(self, index: Index, readers: Readers, files: Mapping[str, Path]) -> None:
        """`files` are keyed by their absolute paths."""
        self._index, self._readers, self._files = index, readers, files
        self._attached: set[str] = set()

    def arrivals(self) -> Iterator[Arrival]:
        """In the order of the files, while the workers read ahead."""
        waiting: deque[_Started] = deque()
        for started in self._started():
            waiting.append(started)
            if len(waiting) > _READ_AHEAD:
                yield _finished(waiting.popleft())
        while waiting:
            yield _finished(waiting.popleft())

    def read(self, source: Source) -> Arrival:
        """Read a source that was taken to be known, and turns out to be needed."""
        started = self._start(source)
        return (
            Failure(source.file, FileError(source.file, "it has no text", "Check it"))
            if started is None
            else _finished(started)
        )

    def _started(self) -> Iterator[_Started]:
        run: list[Arrival] = []
        for path, file in self._files.items():
            try:
                if is_collection(file):
                    yield from self._begin(run)
                    run = []
                    yield from self._records(file, path)
                elif is_export(file):
                    run += self._attachments(file)
                elif path not in self._attached:
                    run.append(_whole_file(file, path))
            except FileError as error:
                run.append(Failure(file, error))
            if len(run) >= _LOOKED_UP_AT_ONCE:
                yield from self._begin(run)
                run = []
        yield from self._begin(run)

    def _records(self, file: Path, path: str) -> Iterator[_Started]:
        collection = Collection(file)
        yield from self._begin(
            Source(file, Origin(path, "", _digest(line)), line=(collection, number, line))
            for number, line in collection.lines()
        )
        collection.report_skipped()

    def _attachments(self, export: Path) -> Iterator[Arrival]:
        entries = read_bibliography(export)
        attached = [(pdf, entry.reference) for entry in entries if (pdf := attached_pdf(export, entry))]
        if not attached:
            raise NotAPaperError(
                export, "no entry of this bibliography has a PDF", 'In Zotero, tick "Export Files"'
            )
        if len(attached) < len(entries):
            logger.warning("%s: skipped %d entries without a PDF.", export, len(entries) - len(attached))
        for pdf, reference in attached:
            self._attached.add(path := absolute(pdf))
            metadata = {name: value for name in _METADATA if (value := getattr(reference, name))}
            try:
                yield Source(pdf, Origin(path, "", file_digest(pdf)), metadata=metadata)
            except FileError as error:
                yield Failure(pdf, error)

    def _begin(self, arrivals: Iterable[Arrival]) -> Iterator[_Started]:
        """Start reading those that are new."""
        for chunk in chunks(arrivals, _LOOKED_UP_AT_ONCE):
            known = self._index.papers_like([a.origin for a in chunk if isinstance(a, Source)])
            records = {paper.origin.digest: paper.origin.record for paper in known}
            for arrival in chunk:
                if isinstance(arrival, Failure) or arrival.document:
                    yield arrival
                elif (origin := arrival.origin).digest in records:
                    record = records[origin.digest] if arrival.line else ""
                    yield (
                        replace(arrival, origin=Origin(origin.path, record, origin.digest))
                        if record
                        else arrival
                    )
                elif started := self._start(arrival):
                    yield started

    def _start(self, source: Source) -> _Started | None:
        if source.line:
            collection, number, line = source.line
            outcome = collection.record(number, line)
            return None if outcome is None else _with(source, outcome)
        if len(self._files) > _FEW_FILES or is_pdf(source.file):
            return source, self._readers.submit(source.file, read_paper)
        return _with(source, read_or_explain(source.file, read_paper))


def _finished(started: _Started) -> Arrival:
    if not isinstance(started, tuple):
        return started
    source, reading = started
    try:
        return _with(source, reading.result())
    except FileError as error:
        return Failure(source.file, error)


def _with(source: Source, outcome: Document | Exception) -> Arrival:
    if isinstance(outcome, FileError):
        return Failure(source.file, outcome)
    if isinstance(outcome, Exception):
        raise outcome
    origin = Origin(source.origin.path, outcome.record, source.origin.digest)
    return Source(source.file, origin, replace(outcome, **source.metadata), source.metadata)


def _whole_file(file: Path, path: str) -> Arrival:
    if not depends_on_other_files(file):
        return Source(file, Origin(path, "", file_digest(file)))
    if not isinstance(document := read_or_explain(file, read_paper), Document):
        raise document
    texts = [document.title, *(s.text for s in document.segments), *(r.text for r in document.references)]
    return Source(file, Origin(path, "", _digest("\n".join(texts))), document)


def file_digest(file: Path) -> str:
    with opened(file, regular=True) as content:
        check_size(file, MAX_PDF_BYTES)
        return hashlib.file_digest(content, "sha256").hexdigest()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
