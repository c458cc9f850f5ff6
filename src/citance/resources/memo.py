"""A disk memo of model outputs, so that an evaluation pays for each input once."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar

import numpy as np

from citance.core.arrays import Floats, floats
from citance.core.progress import task
from citance.resources.cache import cache_folder, unwritable

Inputs = Sequence[tuple[str, ...]]

_SAVE_EVERY = 512
_memo: ContextVar[sqlite3.Connection | None] = ContextVar("memo", default=None)


@contextmanager
def remembering() -> Iterator[None]:
    """Keep the model outputs computed inside this block. Only hashes of the texts are written."""
    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(cache_folder() / "outputs.sqlite", timeout=60)
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, value BLOB NOT NULL)"
        )
    except (OSError, sqlite3.Error) as error:
        raise unwritable(error) from error
    token = _memo.set(database)
    with closing(database):
        try:
            yield
        finally:
            _memo.reset(token)


def recall(model: str, inputs: Inputs, compute: Callable[[Inputs], Floats]) -> Floats:
    """`compute(inputs)`, with each distinct input computed once, and not at all if it is remembered."""
    distinct = list(dict.fromkeys(inputs))
    database = _memo.get()
    if database is None:
        rows = dict(zip(distinct, compute(distinct), strict=True))
        return floats([rows[texts] for texts in inputs])
    keys = {
        texts: hashlib.blake2b(ascii((model, texts)).encode(), digest_size=16).digest() for texts in distinct
    }
    rows = {}
    for texts, key in keys.items():
        if found := database.execute("SELECT value FROM outputs WHERE key = ?", (key,)).fetchone():
            rows[texts] = np.frombuffer(found[0], dtype=np.float32)
    missing = sorted((texts for texts in distinct if texts not in rows), key=lambda t: sum(map(len, t)))
    with task("Computing new outputs", len(missing)) as advance:
        for start in range(0, len(missing), _SAVE_EVERY):
            chunk = missing[start : start + _SAVE_EVERY]
            rows.update(zip(chunk, compute(chunk).astype(np.float32), strict=True))
            with database:
                values = [(keys[texts], rows[texts].tobytes()) for texts in chunk]
                database.executemany("INSERT OR REPLACE INTO outputs VALUES (?, ?)", values)
            advance(len(chunk))
    return floats([rows[texts] for texts in inputs])
