"""TREC runs and qrels."""

from collections.abc import Iterable
from typing import TextIO

import numpy as np

from citance.core.records import as_id


def write_run(entries: Iterable[tuple[str, str, float]], tag: str, file: TextIO) -> None:
    """Write (query, document, score), given best first for each query.

    Evaluators sort by score and break ties their own way, so scores are made to fall strictly in float32.
    """
    last: dict[str, tuple[int, np.float32]] = {}
    for query, document, score in entries:
        rank, ceiling = last.get(query, (0, np.float32(np.inf)))
        value = min(np.float32(score), np.nextafter(ceiling, np.float32(-np.inf)))
        last[query] = rank + 1, value
        file.write(f"{as_id(query)} Q0 {document} {rank + 1} {float(value):.9g} {''.join(tag.split())}\n")
