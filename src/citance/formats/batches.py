"""Files of queries, for `--batch`."""

import re
from pathlib import Path

from citance.core.errors import FileError, UsageError
from citance.core.records import Pair, Query, StanceQuery
from citance.formats.files import PathLike
from citance.formats.tables import Columns, read_table
from citance.text.cleaning import clean

ID_ALIASES = {"_id": "id", "qid": "id", "query_id": "id"}
_ALIASES = ID_ALIASES | {"query": "text", "claim": "text", "citance": "text"}
_SENTIMENTS = dict.fromkeys(("1", "+1", "+", "positive", "pro"), 1) | dict.fromkeys(
    ("-1", "-", "negative", "con"), -1
)


def read_queries(path: PathLike, with_paper: bool = False) -> list[Query]:
    """Queries from JSON Lines, CSV, TSV or TREC topics. A row without an id gets its number."""
    required = ("paper", "text") if with_paper else ("text",)
    optional = [column for column in ("id", "paper", "marker") if column not in required]
    headerless = [("id", "paper", "text")] if with_paper else [("id", "text"), ("id", "paper", "text")]
    columns = Columns(required, optional, _ALIASES, headerless)
    return [
        Query(clean(row["text"]), clean(row["id"]) or str(n), row["paper"] or None, row["marker"] or None)
        for n, row in enumerate(read_table(Path(path), columns), start=1)
    ]


def read_stance_queries(path: PathLike) -> list[StanceQuery]:
    """In a file with no claim column, each topic is to be looked up in the library."""
    columns = Columns(
        ("topic",),
        ("id", "claim", "target", "sentiment"),
        ID_ALIASES | {"text": "claim"},
        [("id", "topic", "claim")],
    )
    rows = read_table(Path(path), columns)
    has_claims = any("claim" in row.cells for row in rows)
    queries = []
    for n, row in enumerate(rows, start=1):
        try:
            sentiment = parse_sentiment(row["sentiment"])
        except UsageError:
            raise FileError(
                path, f"the sentiment on line {row.line} is {row['sentiment']!r}", "Write 1 or -1"
            ) from None
        claim = row["claim"] if has_claims else None
        queries.append(
            StanceQuery(row["topic"], claim, clean(row["id"]) or str(n), row["target"] or None, sentiment)
        )
    return queries


def parse_sentiment(text: str) -> int | None:
    spelled = re.sub(r"[.,]0+$", "", text.strip().lower().replace("−", "-"))
    if spelled and spelled not in _SENTIMENTS:
        raise UsageError(f"The sentiment must be 1 (for the target) or -1 (against it), not {text!r}.")
    return _SENTIMENTS.get(spelled)


def read_pairs(path: PathLike) -> list[Pair]:
    rows = read_table(Path(path), Columns(("u", "v"), ("id",), ID_ALIASES, [("id", "u", "v"), ("u", "v")]))
    return [
        Pair(clean(row["u"]), clean(row["v"]), clean(row["id"]) or str(n))
        for n, row in enumerate(rows, start=1)
    ]
