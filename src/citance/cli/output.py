"""Printing results in the format asked for, and ending with the right exit code."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from citance.cli import views
from citance.cli.terminal import say
from citance.core.records import Row
from citance.core.results import Addition, Hit, Results
from citance.formats.rows import write_csv, write_json, write_jsonl
from citance.formats.trec import write_run

R = TypeVar("R", bound=Row)


def emit(
    results: Results[R], style: str, view: Callable[[Results[R]], Any], if_empty: str = "No results."
) -> None:
    """`view` shows the results to a person; the other formats are for programs."""
    if style == "json":
        write_json(results.to_dicts(), sys.stdout)
    elif style == "jsonl":
        write_jsonl(results.to_dicts(), sys.stdout)
    elif style == "csv":
        write_csv(results.to_dicts(), results.keys, sys.stdout)
    elif results:
        view(results)
    if not results and not results.failures:
        print(if_empty, file=sys.stdout if style == "table" else sys.stderr)
    for failure in results.failures:
        say(f"Error: {failure}")
    if results.failures:
        sys.exit(1)


def emit_additions(rows: Results[Addition], style: str) -> None:
    emit(rows, style, views.additions, "No papers were found there.")


def emit_hits(hits: Results[Hit], style: str, by_paper: bool) -> None:
    emit(hits, style, partial(print_run, by_paper=by_paper) if style == "trec" else views.hits)


def print_run(hits: Results[Any], by_paper: bool = False) -> None:
    rows: list[Hit] = list(hits)
    write_run(((h.query, h.paper if by_paper else h.id, h.score) for h in rows), rows[0].method, sys.stdout)
