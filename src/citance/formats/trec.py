"""TREC runs and qrels."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO, TypeAlias

import numpy as np

from citance.core.errors import FileError
from citance.core.records import as_id
from citance.formats.files import read_text

Run: TypeAlias = dict[str, dict[str, float]]  # by query, the documents best first
Qrels: TypeAlias = dict[str, dict[str, int]]


def strictly_falling(scores: Iterable[float]) -> Iterator[float]:
    """Evaluators sort by score in float32 and break ties their own way, so ties are nudged apart."""
    ceiling = np.float32(np.inf)
    for score in scores:
        ceiling = min(np.float32(score), np.nextafter(ceiling, np.float32(-np.inf)))
        yield float(ceiling)


def write_run(entries: Iterable[tuple[str, str, float]], tag: str, file: TextIO) -> None:
    """Write (query, document, score), given best first for each query."""
    run: Run = {}
    for query, document, score in entries:
        run.setdefault(as_id(query), {}).setdefault(document, score)
    for query, ranking in run.items():
        for rank, (document, score) in enumerate(
            zip(ranking, strictly_falling(ranking.values()), strict=True), 1
        ):
            file.write(f"{query} Q0 {document} {rank} {score:.9g} {''.join(tag.split())}\n")


def write_qrels(qrels: Qrels, file: TextIO) -> None:
    file.writelines(
        f"{q} 0 {document} {grade}\n" for q, grades in qrels.items() for document, grade in grades.items()
    )


def read_run(path: Path) -> Run:
    layout = "Give each line of a run as: query Q0 document rank score tag"
    run: Run = {}
    for line, cells in _lines(path, layout):
        try:
            query, _, document, _, score, _ = cells
            run.setdefault(query, {})[document] = float(score)
        except ValueError:
            raise FileError(path, f"line {line} is not a line of a run", layout) from None
        if math.isnan(run[query][document]):
            raise FileError(path, f"the score on line {line} is not a number", layout)
    return {query: dict(sorted(ranking.items(), key=lambda item: -item[1])) for query, ranking in run.items()}


def read_qrels(path: Path) -> Qrels:
    """TREC's four columns, or BEIR's three under their header."""
    layout = "Give each line of qrels as: query 0 document grade"
    qrels: Qrels = {}
    for position, (line, cells) in enumerate(_lines(path, layout)):
        is_graded = cells[-1].removeprefix("-").isdecimal() and len(cells[-1]) < 10
        if len(cells) in (3, 4) and is_graded:
            qrels.setdefault(as_id(cells[0]), {})[cells[-2]] = int(cells[-1])
        elif position or is_graded or len(cells) not in (3, 4):
            raise FileError(path, f"line {line} is not a judgement", layout)
    if not qrels:
        raise FileError(path, "it has no judgements", layout)
    return qrels


def _lines(path: Path, layout: str) -> list[tuple[int, list[str]]]:
    filled = [
        (n, line.strip()) for n, line in enumerate(read_text(path).split("\n"), start=1) if line.strip()
    ]
    # BEIR's three columns are set off by tabs, and its ids may hold spaces.
    lines = [(n, line.split("\t") if line.count("\t") == 2 else line.split()) for n, line in filled]
    if not lines:
        raise FileError(path, "the file is empty", layout)
    return lines
