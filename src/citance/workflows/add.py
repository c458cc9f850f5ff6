"""Adding files and folders to a library."""

import hashlib
import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from citance.core.errors import FileError
from citance.core.progress import task, track
from citance.core.records import Document, Origin, Paper, Reference, as_id
from citance.core.results import Addition
from citance.formats.bibliography import attached_pdf, read_bibliography
from citance.formats.collection import read_collection
from citance.formats.files import NotAPaperError, check_size, opened
from citance.formats.limits import MAX_PDF_BYTES
from citance.formats.papers import depends_on_other_files, figures_of, is_collection, is_export, read_paper
from citance.indexing.protocol import Index
from citance.text.cleaning import clean

logger = logging.getLogger(__name__)

_METADATA = ("title", "authors", "year", "doi", "pmid", "arxiv")
_CLUTTER = (
    "__MACOSX",
    "__pycache__",
    "Thumbs.db",
    "desktop.ini",
    "citance.sqlite",
    "citance-index",
    "citance-writer",
)


def add_paths(index: Index, paths: Iterable[Path]) -> Iterator[Addition]:
    """A row for each paper and each failure. A paper is stored before its row is yielded."""
    named = list(paths)
    files = {_absolute(file): file for path in named for file in files_in(path)}
    explicit = set(named)
    with index.writing(), task("Adding", len(files)) as advance:
        adder = _Adder(index, set(files))
        for file in files.values():
            try:
                yield from adder.add_file(file)
            except FileError as error:
                if isinstance(error, NotAPaperError) and file not in explicit:
                    logger.warning("Skipped %s: %s.", error.path, error.cause)
                else:
                    yield _failure(file, error)
            advance(1)


def files_in(path: Path) -> Iterator[Path]:
    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where it may not look)
        yield path
        return
    unreadable: list[OSError] = []
    figures: dict[str, set[str]] = {}
    for folder, subfolders, names in os.walk(path, onerror=unreadable.append):
        figures[folder] = figures.get(os.path.dirname(folder), set()) | figures_of(Path(folder))  # noqa: PTH120
        names = [name for name in names if Path(name).stem not in figures[folder] or name.endswith(".tex")]
        subfolders[:] = sorted(filter(_is_wanted, subfolders))
        yield from (Path(folder, name) for name in sorted(filter(_is_wanted, names)))
    yield from (Path(error.filename) for error in unreadable)


def _is_wanted(name: str) -> bool:
    return not name.startswith((".", "~$", *_CLUTTER))


def printable(path: Path | str) -> str:
    """File names need not be valid Unicode, but what is stored and printed must be."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def _absolute(path: Path) -> str:
    return printable(os.path.realpath(path))


def _file_digest(file: Path) -> str:
    with opened(file, regular=True) as content:
        check_size(file, MAX_PDF_BYTES)
        return hashlib.file_digest(content, "sha256").hexdigest()


def _digest(document: Document) -> str:
    sentences = (f"{segment.n} {segment.text}" for segment in document.segments)
    content = "\n".join([document.record, document.title, *sentences, *(r.text for r in document.references)])
    return hashlib.sha256(content.encode()).hexdigest()


def _failure(file: Path, error: FileError) -> Addition:
    return Addition(printable(file), None, "failed", error=printable(str(error)))


class _Adder:
    def __init__(self, index: Index, paths: set[str]) -> None:
        self._index, self._paths = index, paths
        self._attached: set[str] = set()

    def add_file(self, file: Path) -> Iterator[Addition]:
        if is_collection(file):
            yield from self._add_records(file)
            return
        if is_export(file):
            yield from self._add_attachments(file)
        elif (path := _absolute(file)) not in self._attached:
            document = read_paper(file) if depends_on_other_files(file) else None
            digest = _file_digest(file) if document is None else _digest(document)
            yield self._add(file, Origin(path, "", digest), document)

    def _add_attachments(self, export: Path) -> Iterator[Addition]:
        entries = read_bibliography(export)
        attached = [(pdf, entry.reference) for entry in entries if (pdf := attached_pdf(export, entry))]
        if not attached:
            raise NotAPaperError(
                export, "no entry of this bibliography has a PDF", 'In Zotero, tick "Export Files"'
            )
        if len(attached) < len(entries):
            logger.warning("%s: skipped %d entries without a PDF.", export, len(entries) - len(attached))
        for pdf, reference in track(attached, f"Reading {export.name}"):
            try:
                self._attached.add(_absolute(pdf))
                yield self._add_described(pdf, reference)
            except FileError as error:
                yield _failure(pdf, error)

    def _add_described(self, pdf: Path, reference: Reference) -> Addition:
        """What the reference manager knows replaces what was read off the page."""
        origin = Origin(_absolute(pdf), "", _file_digest(pdf))
        known = {name: value for name in _METADATA if (value := getattr(reference, name))}
        row = self._add(pdf, origin, None, known)
        (stored,) = self._index.get_papers([row.paper or ""]).values()
        if all(getattr(stored, name) == value for name, value in known.items()):
            return row
        self._index.put(stored.id, stored.origin, replace(read_paper(pdf), **known))
        return replace(row, status="updated")

    def _add_records(self, file: Path) -> Iterator[Addition]:
        path, seen = _absolute(file), set()
        with task(f"Reading {file.name}") as advance:
            for record in read_collection(file):
                if isinstance(record, FileError):
                    yield _failure(file, record)
                elif record.record in seen:
                    cause = f"a second record has the id {record.record!r}, and was left out"
                    yield _failure(file, FileError(file, cause, "Give each record its own id"))
                else:
                    seen.add(record.record)
                    yield self._add(file, Origin(path, record.record, _digest(record)), record)
                advance(1)

    def _add(
        self, file: Path, origin: Origin, document: Document | None, metadata: Mapping[str, Any] | None = None
    ) -> Addition:
        """Store a record, or a file, which is read only if it is new."""
        known = self._index.papers_like(origin)
        here = next((p for p in known if (p.path, p.origin.record) == (origin.path, origin.record)), None)
        twins = [paper for paper in known if paper.origin.digest == origin.digest]
        if same := self._unchanged(origin, here, twins):
            return Addition(printable(file), same.id, "unchanged", same.sentence_count)
        document = document or replace(read_paper(file), **metadata or {})
        paper_id = here.id if here else self._free_id(origin.record or printable(file.stem), origin)
        self._index.put(paper_id, origin, document)
        return Addition(printable(file), paper_id, "updated" if here else "added", len(document.segments))

    def _unchanged(self, origin: Origin, here: Paper | None, twins: list[Paper]) -> Paper | None:
        """The stored paper that this is, with its path brought up to date."""
        if here in twins:
            return here
        for twin in twins:
            # A copy saved over another paper's file changes that paper; a file moved there does not.
            if here is None or not Path(twin.path).exists():
                if twin.path not in self._paths:  # else two copies are being added, and the first keeps it
                    self._index.move(twin.id, origin.path)
                return twin
        return None

    def _free_id(self, name: str, origin: Origin) -> str:
        wanted = as_id(clean(name)) or "paper"
        candidates = [wanted, *(f"{wanted}-{origin.digest[:length]}" for length in (6, 12, 64))]
        taken = self._index.get_papers(candidates)
        return next(candidate for candidate in candidates if candidate not in taken)
