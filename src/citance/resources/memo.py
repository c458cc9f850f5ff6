"""A disk memo of slow outputs, so that checking a manuscript again pays only for what has changed.

It holds hashes of the texts, never the texts. If it cannot be read or written, the work is simply done.
"""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress

import numpy as np

from citance.core.arrays import Floats, floats
from citance.core.chunks import chunks
from citance.core.progress import task
from citance.resources.cache import cache_folder
from citance.resources.machine import number_setting

Inputs = Sequence[tuple[str, ...]]

_SAVE_EVERY = 2048
_ROWS = 200_000


def recall(model: str, inputs: Inputs, compute: Callable[[Inputs], Floats]) -> Floats:
    """`compute(inputs)`, with each distinct input computed once, and not at all if it is remembered."""
    kept = number_setting("CITANCE_MEMO_ROWS", _ROWS, least=0)
    keys = {
        texts: hashlib.blake2b(ascii((model, texts)).encode(), digest_size=16).digest() for texts in inputs
    }
    rows = _read(list(keys.values())) if kept else {}
    missing = sorted(
        (texts for texts, key in keys.items() if key not in rows), key=lambda t: sum(map(len, t))
    )
    is_long = len(missing) > _SAVE_EVERY
    with task("Computing new outputs", len(missing)) if is_long else nullcontext(lambda _: None) as advance:
        for chunk in chunks(missing, _SAVE_EVERY):
            new = {
                keys[texts]: row.tobytes()
                for texts, row in zip(chunk, compute(chunk).astype(np.float32), strict=True)
            }
            rows |= new
            if kept:
                _write(new, kept)
            advance(len(chunk))
    return floats([np.frombuffer(rows[keys[texts]], np.float32) for texts in inputs])


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    cache_folder().mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(cache_folder() / "outputs.sqlite", timeout=2)) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, value BLOB NOT NULL)")
        yield database


def _read(keys: Sequence[bytes]) -> dict[bytes, bytes]:
    with suppress(OSError, sqlite3.Error), _database() as database:
        database.execute("BEGIN")
        sql = "SELECT key, value FROM outputs WHERE key = ?"
        return dict(row for key in keys for row in database.execute(sql, (key,)))
    return {}


def _write(rows: Mapping[bytes, bytes], kept: int) -> None:
    with suppress(OSError, sqlite3.Error), _database() as database:
        database.executemany("INSERT OR REPLACE INTO outputs VALUES (?, ?)", rows.items())
        database.execute("DELETE FROM outputs WHERE rowid <= (SELECT max(rowid) FROM outputs) - ?", (kept,))
