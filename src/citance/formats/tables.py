"""Tables as people save them: JSON Lines, JSON, or values separated by commas, tabs or semicolons."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from citance.core.errors import FileError
from citance.formats.files import read_text
from citance.formats.limits import MAX_TEXT_BYTES

_HEADER_WITHIN = 20


@dataclass(frozen=True, slots=True)
class Columns:
    """What to read. `aliases` maps other headings to a column; `headerless` are the layouts of TSV without one."""

    required: Sequence[str]
    optional: Sequence[str] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)
    headerless: Sequence[Sequence[str]] = ()

    def positions(self, headings: Sequence[str]) -> dict[str, int]:
        """Where each column is among `headings`. Its own name beats an alias."""
        folded = [_fold(heading) for heading in headings]
        names = [*self.aliases.items(), *((name, name) for name in (*self.required, *self.optional))]
        return {column: folded.index(_fold(name)) for name, column in names if _fold(name) in folded}

    def remedy(self) -> str:
        optional = f" (optional: {', '.join(self.optional)})" if self.optional else ""
        return f"Give it the columns {', '.join(self.required)}{optional}, as CSV, TSV or JSON Lines"


@dataclass(frozen=True, slots=True)
class TableRow:
    line: int
    cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")


def read_table(path: Path, columns: Columns) -> list[TableRow]:
    text = re.sub(r"(?m)^```\w*$", "", read_text(path))  # as when it was pasted from a chat or a README
    is_json = re.match(r'(?:\s*(?:#|//).*\n){0,9}\s*(?:\[\s*)?\{\s*"', text)
    rows = list(_json_rows(path, text, columns) if is_json else _delimited_rows(path, text, columns))
    if not rows:
        raise FileError(path, "it has no rows", columns.remedy())
    return rows


def json_records(path: Path, text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """The objects of a JSON list or of JSON Lines, each with its position or line."""
    is_list = text.lstrip().startswith("[")
    remedy = "Give each line one JSON object"
    for line, source in enumerate([text] if is_list else text.split("\n"), start=1):
        if not source.strip():
            continue
        try:
            parsed = json.loads(source, strict=False)
        except (ValueError, RecursionError) as error:
            where = getattr(error, "lineno", line) if is_list else line
            raise FileError(path, f"line {where} is not valid JSON", remedy) from error
        for number, record in enumerate(parsed, start=1) if is_list else [(line, parsed)]:
            if not isinstance(record, dict):
                raise FileError(path, f"record {number} is not a JSON object", remedy)
            yield number, record


def _fold(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading).casefold()


def _json_rows(path: Path, text: str, columns: Columns) -> Iterator[TableRow]:
    seen: set[str] = set()
    for line, record in json_records(path, text):
        values = list(record.values())
        cells = {column: values[i] for column, i in columns.positions(list(record)).items()}
        if nested := [column for column, value in cells.items() if isinstance(value, list | dict)]:
            raise FileError(path, f"the {nested[0]} on line {line} is not text", columns.remedy())
        seen.update(cells)
        yield TableRow(
            line, {column: str(value).strip() for column, value in cells.items() if value is not None}
        )
    if missing := [column for column in columns.required if column not in seen]:
        raise FileError(path, f"no record has the key {missing[0]!r}", columns.remedy())


def _delimited_rows(path: Path, text: str, columns: Columns) -> Iterator[TableRow]:
    csv.field_size_limit(MAX_TEXT_BYTES)
    lines = text.split("\n")
    for start, line in enumerate(lines[:_HEADER_WITHIN]):
        # The separator that finds most columns wins: a one-column reading of "id;text" finds none.
        headers = {d: next(csv.reader([line], delimiter=d, skipinitialspace=d != "\t"), []) for d in "\t,;|"}
        delimiter = max(headers, key=lambda d: len(columns.positions(headers[d])))
        positions = columns.positions(headers[delimiter])
        if all(column in positions for column in columns.required):
            return _body(path, lines, start + 1, delimiter, len(headers[delimiter]), positions)
    filled = [(number, line.split("\t")) for number, line in enumerate(lines, start=1) if line.strip()]
    widths = {len(cells) for _, cells in filled}
    if names := next((layout for layout in columns.headerless if {len(layout)} == widths), None):
        return (TableRow(n, dict(zip(names, map(str.strip, cells), strict=True))) for n, cells in filled)
    if re.match(r'"[^"]*[,;]""', text.lstrip()):
        cause = "each row is wrapped in quotes as one cell, as when a spreadsheet opens it with the wrong separator"
        raise FileError(
            path, cause, "Use the original file, or import it with commas as the separator and save again"
        )
    if not filled:
        raise FileError(path, "the file is empty", columns.remedy())
    raise FileError(path, f"no header row names {' and '.join(columns.required)}", columns.remedy())


def _body(
    path: Path, lines: list[str], start: int, delimiter: str, width: int, positions: dict[str, int]
) -> Iterator[TableRow]:
    for line, cells in _split_rows(path, lines, start, delimiter):
        if any(cell.strip() for cell in cells[width:]):
            cause = f"line {line} has {len(cells)} cells but the header has {width}"
            raise FileError(path, cause, f"Put double quotes around a cell that contains {delimiter!r}")
        if any(cell.strip() for cell in cells):
            yield TableRow(line, {name: cells[i].strip() for name, i in positions.items() if i < len(cells)})


def _split_rows(path: Path, lines: list[str], start: int, delimiter: str) -> list[tuple[int, list[str]]]:
    source = io.StringIO("\n".join(lines[start:]))
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True)
    rows: list[tuple[int, list[str]]] = []
    try:
        for cells in reader:
            rows.append((start + reader.line_num, cells))
    except csv.Error as error:
        if delimiter == "\t":  # programs write TSV without quoting, so there a quote is just a character
            return [(number, line.split("\t")) for number, line in enumerate(lines[start:], start + 1)]
        cause = f"the quotes do not pair up in the row on line {(rows[-1][0] if rows else start) + 1}"
        raise FileError(path, cause, 'Close the quote, and write a quote inside a cell as ""') from error
    return rows
