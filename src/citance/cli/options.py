"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from citance.core.errors import UsageError
from citance.core.records import Query
from citance.formats.batches import read_queries


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"


class RankingFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"
    TREC = "trec"


_FORMAT = typer.Option("--format", help="How to print the rows.", case_sensitive=False)

LibraryOption = Annotated[
    str | None,
    typer.Option(
        "--library",
        metavar="DIR_OR_URL",
        help="A folder, or http(s)://host:9200/NAME. Default: CITANCE_LIBRARY, else a folder in your data directory.",
    ),
]
FormatOption = Annotated[Format, _FORMAT]
RankingFormatOption = Annotated[RankingFormat, _FORMAT]
BatchOption = Annotated[
    Path | None, typer.Option("--batch", metavar="FILE", help="Many inputs, as JSON Lines, CSV or TSV.")
]
MethodOption = Annotated[
    str, typer.Option("--method", metavar="METHOD", help="A scorer or a combination; see `citance methods`.")
]
ModelOption = Annotated[
    Path | None,
    typer.Option("--model", metavar="FILE", help="From `citance train`, in place of the shipped one."),
]
TopicsOption = Annotated[
    Path | None, typer.Option("--topics", metavar="FILE", help="Queries, in any form that --batch takes.")
]
QrelsOption = Annotated[
    Path | None, typer.Option("--qrels", metavar="FILE", help="Judgements, as TREC or BEIR writes them.")
]


def examples(*commands: str) -> str:
    """A help page's closing lines. `\\b` keeps them from being refilled."""
    return "\b\nExamples:\n" + "\n".join(f"  citance {command}" for command in commands)


def text_or_batch(text: str | None, batch: Path | None, with_paper: bool = False) -> str | list[Query]:
    if batch is not None and text is None:
        return read_queries(batch, with_paper)
    if batch is not None or text is None:
        raise UsageError(f"Give either {'PAPER and ' if with_paper else ''}TEXT or --batch FILE.")
    return text
