"""The SQLite file that holds a library. Each paper is written in one transaction."""

import json
import sqlite3
import threading
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from citance.core.errors import LibraryError
from citance.core.records import Box, Citation, Document, Origin, Paper, Reference, Sentence
from citance.indexing.embedded import cues
from citance.text.cues import Cooccurrence, cue_texts

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"CTNC")

# A paper's key is the revision that wrote it, so an index catches up by reading `changes` past its own.
_SCHEMA = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE changes (revision INTEGER PRIMARY KEY AUTOINCREMENT, paper TEXT NOT NULL);
CREATE TABLE papers (
    key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, title TEXT NOT NULL, sentence_count INTEGER NOT NULL,
    authors TEXT NOT NULL, year INTEGER, doi TEXT, path TEXT NOT NULL, record TEXT NOT NULL, digest TEXT NOT NULL,
    pmid TEXT, arxiv TEXT
);
CREATE INDEX papers_by_digest ON papers (digest);
CREATE INDEX papers_by_path ON papers (path, record);
CREATE TABLE sentences (
    paper INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE, n INTEGER NOT NULL, position INTEGER NOT NULL,
    text TEXT NOT NULL, section TEXT, page INTEGER, page_label TEXT, boxes TEXT, PRIMARY KEY (paper, n)
) WITHOUT ROWID;
CREATE TABLE reference_entries (
    paper INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE, position INTEGER NOT NULL, fields TEXT NOT NULL,
    PRIMARY KEY (paper, position)
) WITHOUT ROWID;
CREATE TABLE citations (
    paper INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE, position INTEGER NOT NULL, n INTEGER NOT NULL,
    marker_start INTEGER NOT NULL, marker_end INTEGER NOT NULL, reference INTEGER, called TEXT NOT NULL,
    PRIMARY KEY (paper, position)
) WITHOUT ROWID
"""
_PAPERS = (
    "SELECT id, title, sentence_count, authors, year, doi, path, record, digest, pmid, arxiv FROM papers"
)
_SENTENCES = "SELECT id, n, text, section, page, page_label, boxes FROM papers JOIN sentences ON paper = key"
_LISTED = "IN (SELECT value FROM json_each(?))"


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        self._connections: list[sqlite3.Connection] = []
        try:
            self._check_format()
        except LibraryError:
            self.close()
            raise

    def close(self) -> None:
        for connection in self._connections:
            connection.close()
        self._connections.clear()
        self._local = threading.local()

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """This thread's connection, with SQLite's errors turned into ours."""
        try:
            if not hasattr(self._local, "connection"):
                made = sqlite3.connect(self.path, timeout=60, isolation_level=None, check_same_thread=False)
                self._connections.append(made)
                made.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL")
                self._local.connection = made
            yield self._local.connection
        except sqlite3.OperationalError as error:
            raise LibraryError(
                f"Cannot use {self.path}: {error}. Check that the disk has space and that you may write there."
            ) from error
        except sqlite3.DatabaseError as error:
            raise LibraryError(
                f"{self.path} is damaged: {error}. Restore it from a backup, or add the papers to a new library."
            ) from error

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self.connection() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def select(self, sql: str, *parameters: object) -> list[Any]:
        with self.connection() as connection:
            return connection.execute(sql, parameters).fetchall()

    def _check_format(self) -> None:
        if not self.select("SELECT 1 FROM sqlite_master"):
            self._create()
        if self.select("PRAGMA application_id")[0][0] != _APPLICATION_ID:
            raise LibraryError(f"{self.path} is not a Citance library. Choose another folder.")
        if (version := self.select("PRAGMA user_version")[0][0]) > FORMAT_VERSION:
            raise LibraryError(
                f"{self.path} has format version {version}, and this Citance reads up to {FORMAT_VERSION}. "
                "Upgrade Citance; the library was not changed."
            )

    def _create(self) -> None:
        self.select("PRAGMA journal_mode = WAL")
        with self.transaction() as connection:
            if self.select("SELECT 1 FROM sqlite_master"):
                return  # another process created it meanwhile
            for statement in f"{_SCHEMA};{cues.SCHEMA}".split(";"):
                connection.execute(statement)
            connection.execute("INSERT INTO settings VALUES ('identity', ?)", (uuid.uuid4().hex,))
            connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    def identity(self) -> str:
        return str(self.select("SELECT value FROM settings WHERE name = 'identity'")[0][0])

    def revision(self) -> int:
        return int(self.select("SELECT coalesce(max(revision), 0) FROM changes")[0][0])

    def changed_papers(self, after: int) -> list[str]:
        sql = "SELECT paper FROM changes WHERE revision > ? GROUP BY paper ORDER BY max(revision)"
        return [paper for (paper,) in self.select(sql, after)]

    def put(self, paper: str, origin: Origin, document: Document) -> None:
        authors, segments = json.dumps(document.authors), document.segments
        described = (paper, document.title, len(segments), authors, document.year, document.doi)
        with self.transaction() as connection:
            key = _retire(connection, paper)
            connection.execute(
                "INSERT INTO papers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (key, *described, origin.path, origin.record, origin.digest, document.pmid, document.arxiv),
            )
            connection.executemany(
                "INSERT INTO sentences VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                [
                    (key, s.n, i, s.text, s.section, s.page, s.page_label, _packed(s.boxes))
                    for i, s in enumerate(segments)
                ],
            )
            connection.executemany(
                "INSERT INTO reference_entries VALUES (?, ?, ?)",
                [(key, i, json.dumps(asdict(reference))) for i, reference in enumerate(document.references)],
            )
            connection.executemany(
                "INSERT INTO citations VALUES (?, ?, ?, ?, ?, ?, ?)",
                [
                    (key, i, c.n, c.start, c.end, c.reference, c.called)
                    for i, c in enumerate(document.citations)
                ],
            )
            cues.attach(connection, key, cue_texts(document))

    def move(self, paper: str, path: str) -> None:
        with self.transaction() as connection:
            connection.execute("UPDATE papers SET path = ? WHERE id = ?", (path, paper))

    def remove(self, paper: str) -> None:
        with self.transaction() as connection:
            _retire(connection, paper)

    def papers(self) -> Iterator[Paper]:
        with self.connection() as connection:
            yield from map(_paper, connection.execute(f"{_PAPERS} ORDER BY id"))

    def get_papers(self, ids: Iterable[str]) -> dict[str, Paper]:
        return {
            row[0]: _paper(row) for row in self.select(f"{_PAPERS} WHERE id {_LISTED}", json.dumps(list(ids)))
        }

    def papers_like(self, origin: Origin) -> list[Paper]:
        sql = f"{_PAPERS} WHERE digest = ? OR (path = ? AND record = ?) ORDER BY id"
        return [_paper(row) for row in self.select(sql, origin.digest, origin.path, origin.record)]

    def key_and_title(self, paper: str) -> tuple[int, str] | None:
        return next(iter(self.select("SELECT key, title FROM papers WHERE id = ?", paper)), None)

    def ids_by_key(self, keys: Iterable[int]) -> dict[int, str]:
        return dict(self.select(f"SELECT key, id FROM papers WHERE key {_LISTED}", json.dumps(list(keys))))

    def sentences(self, paper: str) -> list[Sentence]:
        return [_sentence(row) for row in self.select(f"{_SENTENCES} WHERE id = ? ORDER BY position", paper)]

    def get_sentences(self, addresses: Iterable[tuple[str, int]]) -> dict[tuple[str, int], Sentence]:
        sql = f"{_SENTENCES} WHERE id = ? AND n = ?"
        with self.connection() as connection:
            return {at: _sentence(row) for at in addresses for row in connection.execute(sql, at)}

    def references(self) -> Iterator[tuple[str, int, Reference]]:
        sql = "SELECT id, position, fields FROM papers JOIN reference_entries ON paper = key ORDER BY id, position"
        with self.connection() as connection:
            for paper, position, stored in connection.execute(sql):
                fields = json.loads(stored)
                yield paper, position, Reference(**fields | {"authors": tuple(fields["authors"])})

    def citations(self, paper: str) -> list[Citation]:
        sql = (
            "SELECT n, marker_start, marker_end, reference, called FROM papers JOIN citations ON paper = key"
        )
        return [Citation(*row) for row in self.select(f"{sql} WHERE id = ? ORDER BY position", paper)]

    def add_cues(self, texts: Sequence[str], titles: bool = False) -> int:
        with self.transaction() as connection:
            return cues.insert(connection, texts, added=True, is_title=titles)

    def has_cue_corpus(self) -> bool:
        return bool(self.select("SELECT 1 FROM cues WHERE added LIMIT 1"))

    def count_cues(self, pairs: Sequence[tuple[str, str]]) -> list[Cooccurrence]:
        with self.connection() as connection:
            return [cues.count(connection, u, v) for u, v in pairs]

    def titles_among(self, phrases: Iterable[str]) -> set[str]:
        with self.connection() as connection:
            return cues.titles_among(connection, phrases)


def _retire(connection: sqlite3.Connection, paper: str) -> int:
    """Delete a paper, if it is there, and return the revision of that change."""
    for (key,) in connection.execute("SELECT key FROM papers WHERE id = ?", (paper,)).fetchall():
        cues.detach(connection, key)
        connection.execute("DELETE FROM papers WHERE key = ?", (key,))
    return connection.execute("INSERT INTO changes (paper) VALUES (?)", (paper,)).lastrowid or 0


def _paper(row: Sequence[Any]) -> Paper:
    paper, title, sentence_count, authors, year, doi, *origin, pmid, arxiv = row
    return Paper(
        paper, title, sentence_count, tuple(json.loads(authors)), year, doi, Origin(*origin), pmid, arxiv
    )


def _packed(boxes: Sequence[Box]) -> str | None:
    return (
        json.dumps([(box.page, box.left, box.top, box.right, box.bottom) for box in boxes]) if boxes else None
    )


def _sentence(row: Sequence[Any]) -> Sentence:
    paper, n, text, section, page, label, boxes = row
    return Sentence(
        paper, n, text, section, page, label, tuple(Box(*box) for box in json.loads(boxes)) if boxes else ()
    )
