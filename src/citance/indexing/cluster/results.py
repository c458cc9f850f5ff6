"""Results saved in the cluster, for Kibana. Each row is a flat document; the rows of one command share a run."""

import math
import uuid
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from citance.core.errors import UsageError
from citance.core.records import Row
from citance.core.results import Check, Evidence, Link
from citance.indexing.cluster.clients import Json
from citance.indexing.cluster.mappings import FIELDS
from citance.indexing.cluster.session import Session


def save_results(session: Session, rows: Sequence[Row], label: str = "") -> str:
    """Returns the run's name."""
    now = datetime.now(UTC)
    run = f"{now:%Y-%m-%d %H:%M:%S} {label or uuid.uuid4().hex[:6]}"
    documents = [document for row in rows for document in _documents(row)]
    batch = uuid.uuid4().hex
    session.bulk(
        {
            "_index": session.alias(kind),
            "_id": f"{batch}.{position}",
            "_source": {name: fields[name] for name in FIELDS[kind] if fields.get(name) is not None}
            | {"run": run, "saved": now.isoformat(timespec="milliseconds")},
        }
        for position, (kind, fields) in enumerate(documents)
    )
    if kinds := {kind for kind, _ in documents}:
        session.refresh(*kinds)
    return run


def _documents(row: Row) -> Iterator[tuple[str, Json]]:
    fields = row.to_dict()
    if isinstance(row, Link):
        yield "links", fields | {"command": "link"}
    elif isinstance(row, Evidence | Check):
        command, claim = ("evidence", row.claim) if isinstance(row, Evidence) else ("check", row.clause)
        evidence = [f"{sentence.text} [{sentence.place}]" for sentence in row.sentences]
        yield "verdicts", fields | {"command": command, "claim": claim, "evidence": evidence}
    elif "measure" in fields or "f1" in fields:
        figures = {fields["measure"]: fields["value"]} if "measure" in fields else fields
        for measure, value in figures.items():
            if isinstance(value, float) and math.isfinite(value):
                yield "evaluations", fields | {"command": "eval", "measure": measure, "value": value}
    else:
        raise UsageError("Only the results of link, evidence, check and eval can be saved.")
