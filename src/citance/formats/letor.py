"""LETOR, the format of training data that RankLib and SVMrank read."""

from collections.abc import Iterable, Sequence
from typing import TextIO

from citance.core.arrays import Floats


def write_letor(queries: Iterable[tuple[Floats, Floats, Sequence[str]]], file: TextIO) -> None:
    """Each query is its candidates' features, labels and ids."""
    for number, query in enumerate(queries, start=1):
        for features, label, document in zip(*query, strict=True):
            values = " ".join(f"{column}:{value:.6g}" for column, value in enumerate(features, start=1))
            file.write(f"{label:.0f} qid:{number} {values} # {document}\n")
