"""The cue corpus, in the store's own file.

SQLite's full-text index finds the few texts that have two phrases near each other, and those are then counted
exactly. It is too slow for ranking sentences, but here it is quick, and it commits together with the texts.
"""

import json
import sqlite3
from collections.abc import Sequence
from itertools import product

from citance.text.cues import MAX_GAP, Cooccurrence, cooccurrence

# `added` marks a text from `cues add`. Any other lasts only as long as some paper has it.
SCHEMA = """
CREATE TABLE cues (
    key INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE, added INTEGER NOT NULL, is_title INTEGER NOT NULL
);
CREATE INDEX added_cues ON cues (added) WHERE added;
CREATE VIRTUAL TABLE cue_words USING fts5(text, content=cues, content_rowid=key, tokenize=ascii, columnsize=0);
CREATE TABLE paper_cues (
    paper INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE, cue INTEGER NOT NULL, PRIMARY KEY (paper, cue)
) WITHOUT ROWID;
CREATE INDEX papers_by_cue ON paper_cues (cue)
"""
_LISTED = "(SELECT value FROM json_each(?))"
_CANDIDATES = "SELECT text FROM cue_words WHERE cue_words MATCH ? AND (+text GLOB ? OR +text GLOB ?)"


def insert(connection: sqlite3.Connection, texts: Sequence[str], added: bool, is_title: bool = False) -> int:
    """Returns how many of the texts are new."""
    last = connection.execute("SELECT coalesce(max(key), 0) FROM cues").fetchone()[0]
    connection.executemany(
        "INSERT INTO cues VALUES (NULL, ?, ?, ?) ON CONFLICT (text) DO UPDATE "
        "SET added = max(added, excluded.added), is_title = max(is_title, excluded.is_title) "
        "WHERE excluded.added > added OR excluded.is_title > is_title",
        [(text, added, is_title) for text in texts],
    )
    sql = "INSERT INTO cue_words (rowid, text) SELECT key, text FROM cues WHERE key > ?"
    return connection.execute(sql, (last,)).rowcount


def attach(connection: sqlite3.Connection, paper: int, texts: Sequence[str]) -> None:
    insert(connection, texts, added=False)
    connection.execute(
        f"INSERT INTO paper_cues SELECT ?, key FROM cues WHERE text IN {_LISTED}", (paper, json.dumps(texts))
    )


def detach(connection: sqlite3.Connection, paper: int) -> None:
    """Delete the texts that only this paper has."""
    own = connection.execute(
        "SELECT key, text FROM paper_cues JOIN cues ON cue = key WHERE paper = :paper AND NOT added "
        "AND NOT EXISTS (SELECT 1 FROM paper_cues other WHERE other.cue = key AND other.paper != :paper)",
        {"paper": paper},
    ).fetchall()
    connection.executemany("INSERT INTO cue_words (cue_words, rowid, text) VALUES ('delete', ?, ?)", own)
    connection.executemany("DELETE FROM cues WHERE key = ?", [(key,) for key, _ in own])


def compact(connection: sqlite3.Connection, added: int) -> None:
    """A large addition leaves the index in many pieces, and each word must be looked up in all of them."""
    if 10 * added > connection.execute("SELECT coalesce(max(key), 0) FROM cues").fetchone()[0]:
        connection.execute("INSERT INTO cue_words (cue_words) VALUES ('optimize')")


def count(connection: sqlite3.Connection, u: str, v: str) -> Cooccurrence:
    """Each phrase is looked up by one long word, which is likely to be rare. Its other words widen the window."""
    words = u.split(), v.split()
    longest = (sorted(set(each), key=lambda word: (-len(word), word))[:2] for each in words)
    first, second = max(product(*longest), key=lambda pair: (pair[0] != pair[1], len(pair[0]) + len(pair[1])))
    near = f'NEAR("{first}" "{second}", {MAX_GAP + sum(map(len, words)) - 2})'
    rows = connection.execute(_CANDIDATES, (near, f"*{u} *{v}*", f"*{v} *{u}*"))
    return cooccurrence(u, v, (text for (text,) in rows))
