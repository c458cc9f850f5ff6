"""Collections in JSON Lines, a paper a line: SciFact's, BEIR's and Pyserini's."""

import json
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from citance.core.errors import FileError
from citance.core.records import Document, Segment
from citance.formats.files import HEAD_BYTES, NotAPaperError, as_text, opened
from citance.formats.limits import MAX_TEXT_BYTES, MEGABYTE
from citance.formats.prose import Paragraph, split_paragraphs
from citance.text.cleaning import clean

logger = logging.getLogger(__name__)

_ID_KEYS = ("doc_id", "_id", "id", "docid")
_TEXT_KEYS = ("abstract", "text", "contents")
_LAYOUT = 'Give each line one JSON object, such as {"_id": "a", "title": "...", "text": "..."}'


class Collection:
    """Its lines are read apart from their records, so that a line seen before need not be parsed."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lines = self._strangers = 0
        self._textless: list[int] = []

    def lines(self) -> Iterator[tuple[int, str]]:
        with opened(self._path) as file:
            text = as_text(file, file.peek(HEAD_BYTES))
            for number, line in enumerate(iter(lambda: text.readline(MAX_TEXT_BYTES), ""), start=1):
                if len(line) >= MAX_TEXT_BYTES:
                    cause = f"line {number} is over the limit of {MAX_TEXT_BYTES // MEGABYTE} MB"
                    raise FileError(self._path, cause, _LAYOUT)
                if line := line.strip():
                    self._lines += 1
                    yield number, line

    def record(self, number: int, line: str) -> Document | FileError | None:
        """None for a record without text."""
        try:
            record = _record(line)
            document = _document(record)
        except ValueError as error:
            self._lines -= 1
            return FileError(self._path, f"line {number} {error}", _LAYOUT)
        if document is None:
            self._textless.append(number)
            self._strangers += not any(key in record for key in _TEXT_KEYS)
        return document

    def report_skipped(self) -> None:
        if self._strangers and self._strangers == self._lines:
            raise NotAPaperError(
                self._path, f"no record has a key for its text ({', '.join(_TEXT_KEYS)})", _LAYOUT
            )
        if textless := self._textless:
            lines = ", ".join(map(str, textless[:10])) + (", ..." if len(textless) > 10 else "")
            logger.warning(
                "%s: skipped %d record(s) without text (line %s).", self._path, len(textless), lines
            )


def read_collection(path: Path) -> Iterator[Document | FileError]:
    """Each record's paper, or the error of a line that is not a record."""
    collection = Collection(path)
    yield from filter(None, (collection.record(*line) for line in collection.lines()))
    collection.report_skipped()


def _record(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line.lstrip("\ufeff"), strict=False)
    except RecursionError:
        raise ValueError("is nested too deeply") from None
    except ValueError as error:
        raise ValueError(f"is not valid JSON ({getattr(error, 'msg', error)})") from None
    if not isinstance(record, dict):
        raise ValueError("is not a JSON object")
    return record


def _document(record: dict[str, Any]) -> Document | None:
    bodies = [record[key] for key in _TEXT_KEYS if record.get(key)]
    if len(bodies) == 1 and isinstance(bodies[0], list) and all(isinstance(s, str) for s in bodies[0]):
        found = tuple(Segment(n, text) for n, raw in enumerate(bodies[0]) if (text := clean(raw)))
    elif all(isinstance(body, str) for body in bodies):
        found, _ = split_paragraphs(Paragraph(clean(part)) for body in bodies for part in body.split("\n\n"))
    else:
        raise ValueError("has a text that is neither a string nor a list of strings")
    if not found:
        return None
    name = next((record[key] for key in _ID_KEYS if record.get(key) is not None), "")
    if not isinstance(name, str | int) or not clean(str(name)):
        raise ValueError(f"has no id ({', '.join(_ID_KEYS)})")
    return Document(clean(str(record.get("title") or "")), found, record=clean(str(name)))
