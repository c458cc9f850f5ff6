"""Writing output rows for other programs."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TextIO

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_json(rows: Iterable[Mapping[str, Any]], file: TextIO) -> None:
    file.write(json.dumps(list(rows), ensure_ascii=False, indent=2) + "\n")


def write_jsonl(rows: Iterable[Mapping[str, Any]], file: TextIO) -> None:
    file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def write_csv(rows: Iterable[Mapping[str, Any]], keys: Sequence[str], file: TextIO) -> None:
    """Lists and objects become JSON. Text that a spreadsheet would run as a formula gets a leading `'`."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(keys)
    writer.writerows([_cell(row.get(key)) for key in keys] for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS) else value
