"""Files of queries, for `--batch`."""

from pathlib import Path

from citance.core.records import Query
from citance.formats.files import PathLike
from citance.formats.tables import Columns, read_table
from citance.text.cleaning import clean

ID_ALIASES = {"_id": "id", "qid": "id", "query_id": "id"}
_ALIASES = ID_ALIASES | {"query": "text", "claim": "text", "citance": "text"}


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
