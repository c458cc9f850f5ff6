"""What a library keeps in its SQLite file. A paper is written within one transaction."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from citance.core.records import Box, Citation, Origin, Paper, Reference, Segment, Sentence, plain_fields
from citance.indexing.embedded import cues
from citance.indexing.embedded.database import Database
from citance.indexing.protocol import Entry, Match
from citance.text.cues import Cooccurrence, cue_texts

# A paper's key is the revision that wrote it, so an index catches up by reading `changes` past its own.
_SCHEMA = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO settings VALUES ('identity', lower(hex(randomblob(16))));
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
_SENTENCE = "n, text, section, page, page_label, boxes"
_JOINED = "FROM papers JOIN sentences ON paper = key"
_OF_PAPER = "ON paper = key WHERE id = ? ORDER BY position"
_CITATIONS = f"SELECT n, marker_start, marker_end, reference, called FROM papers JOIN citations {_OF_PAPER}"
_SEGMENTS = f"SELECT {_SENTENCE} FROM papers JOIN sentences {_OF_PAPER}"
_LISTED = "IN (SELECT value FROM json_each(?))"


class Store(Database):
    def __init__(self, path: Path) -> None:
        super().__init__(path, f"{_SCHEMA};{cues.SCHEMA}")
        self._loose_cues = 0

    def identity(self) -> str:
        return str(self.select("SELECT value FROM settings WHERE name = 'identity'")[0][0])

    def revision(self) -> int:
        return int(self.select("SELECT coalesce(max(revision), 0) FROM changes")[0][0])

    def changed_papers(self, after: int, until: int) -> list[str]:
        sql = "SELECT paper FROM changes WHERE revision > ? AND revision <= ? GROUP BY paper ORDER BY max(revision)"
        return [paper for (paper,) in self.select(sql, after, until)]

    def keys(self, ids: Sequence[str] | None = None) -> list[int]:
        if ids is None:
            return [key for (key,) in self.select("SELECT key FROM papers")]
        return [key for (key,) in self.select(f"SELECT key FROM papers WHERE id {_LISTED}", json.dumps(ids))]

    def texts(self, paper: str) -> tuple[int, str, list[tuple[int, str, str | None]]]:
        """A paper's key and title, and each sentence's number, text and section; no sentences if it is gone."""
        with self.transaction(writes=False) as connection:
            key, title = connection.execute(
                "SELECT key, title FROM papers WHERE id = ?", (paper,)
            ).fetchone() or (0, "")
            sql = "SELECT n, text, section FROM sentences WHERE paper = ? ORDER BY position"
            return key, title, connection.execute(sql, (key,)).fetchall()

    def matches(self, rankings: Iterable[Iterable[tuple[float, int, int]]]) -> list[list[Match]]:
        """Of each ranking's sentences, given as (score, key, n), those that exist."""
        sql = f"SELECT title, id, {_SENTENCE} {_JOINED} WHERE key = ? AND n = ?"
        with self.transaction(writes=False) as connection:
            return [
                [
                    Match(_sentence(*row[1:]), row[0], score)
                    for score, key, n in ranking
                    for row in connection.execute(sql, (key, n))
                ]
                for ranking in rankings
            ]

    def put(self, entries: Sequence[Entry]) -> set[str]:
        refused = set()
        with self.transaction() as connection:
            for entry in entries:
                if (
                    entry.replaces
                    or not connection.execute(f"{_PAPERS} WHERE id = ?", (entry.paper,)).fetchall()
                ):
                    _insert(connection, _retire(connection, entry.paper), entry)
                else:
                    refused.add(entry.paper)
        return refused

    def move(self, paths: Mapping[str, str]) -> None:
        with self.transaction() as connection:
            connection.executemany(
                "UPDATE papers SET path = ? WHERE id = ?", zip(paths.values(), paths, strict=True)
            )

    def remove(self, papers: Sequence[str]) -> None:
        with self.transaction() as connection:
            for paper in papers:
                _retire(connection, paper)

    def papers(self) -> Iterator[Paper]:
        with self.connection() as connection:
            yield from map(_paper, connection.execute(f"{_PAPERS} ORDER BY id"))

    def get_papers(self, ids: Iterable[str]) -> dict[str, Paper]:
        return {
            row[0]: _paper(row) for row in self.select(f"{_PAPERS} WHERE id {_LISTED}", json.dumps(list(ids)))
        }

    def papers_like(self, origins: Sequence[Origin]) -> list[Paper]:
        sql = f"{_PAPERS} WHERE digest = ? OR (path = ? AND record = ?)"
        with self.transaction(writes=False) as connection:
            rows = {row for o in origins for row in connection.execute(sql, (o.digest, o.path, o.record))}
        return [_paper(row) for row in sorted(rows)]

    def entries(self, ids: Sequence[str]) -> list[Entry]:
        with self.transaction(writes=False) as connection:
            rows = [row for name in ids for row in connection.execute(f"{_PAPERS} WHERE id = ?", (name,))]
            return [_entry(connection, _paper(row)) for row in rows]

    def sentences(self, paper: str) -> list[Sentence]:
        return [_sentence(paper, *row) for row in self.select(_SEGMENTS, paper)]

    def references(self) -> Iterator[tuple[str, int, Reference]]:
        sql = "SELECT id, position, fields FROM papers JOIN reference_entries ON paper = key ORDER BY id, position"
        with self.connection() as connection:
            for paper, position, stored in connection.execute(sql):
                yield paper, position, _reference(stored)

    def citations(self, paper: str) -> list[Citation]:
        return [Citation(*row) for row in self.select(_CITATIONS, paper)]

    def add_cues(self, texts: Sequence[str], titles: bool = False) -> int:
        with self.transaction() as connection:
            added = cues.insert(connection, texts, added=True, is_title=titles)
        self._loose_cues += added
        return added

    def compact_cues(self) -> None:
        if self._loose_cues:
            with self.transaction() as connection:
                cues.compact(connection, self._loose_cues)
            self._loose_cues = 0

    def added_cues(self) -> Iterator[tuple[str, bool]]:
        with self.connection() as connection:
            for text, is_title in connection.execute("SELECT text, is_title FROM cues WHERE added"):
                yield text, bool(is_title)

    def added_cues_among(self, texts: Iterable[str]) -> dict[str, bool]:
        rows = self.select(
            f"SELECT text, is_title FROM cues WHERE text {_LISTED} AND +added", json.dumps(list(texts))
        )
        return {text: bool(is_title) for text, is_title in rows}

    def has_cue_corpus(self) -> bool:
        return bool(self.select("SELECT 1 FROM cues WHERE added LIMIT 1"))

    def count_cues(self, pairs: Sequence[tuple[str, str]]) -> list[Cooccurrence]:
        with self.transaction(writes=False) as connection:
            return [cues.count(connection, u, v) for u, v in pairs]


def _retire(connection: sqlite3.Connection, paper: str) -> int:
    """Delete a paper, if it is there, and return the revision of that change."""
    for (key,) in connection.execute("SELECT key FROM papers WHERE id = ?", (paper,)).fetchall():
        cues.detach(connection, key)
        connection.execute("DELETE FROM papers WHERE key = ?", (key,))
    return connection.execute("INSERT INTO changes (paper) VALUES (?)", (paper,)).lastrowid or 0


def _insert(connection: sqlite3.Connection, key: int, entry: Entry) -> None:
    paper, origin, document, _ = entry
    described = (
        paper,
        document.title,
        len(document.segments),
        json.dumps(document.authors),
        document.year,
        document.doi,
    )
    connection.execute(
        "INSERT INTO papers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (key, *described, origin.path, origin.record, origin.digest, document.pmid, document.arxiv),
    )
    connection.executemany(
        "INSERT INTO sentences VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (key, s.n, i, s.text, s.section, s.page, s.page_label, _packed(s.boxes))
            for i, s in enumerate(document.segments)
        ],
    )
    connection.executemany(
        "INSERT INTO reference_entries VALUES (?, ?, ?)",
        [(key, i, json.dumps(plain_fields(reference))) for i, reference in enumerate(document.references)],
    )
    connection.executemany(
        "INSERT INTO citations VALUES (?, ?, ?, ?, ?, ?, ?)",
        [(key, i, c.n, c.start, c.end, c.reference, c.called) for i, c in enumerate(document.citations)],
    )
    cues.attach(connection, key, cue_texts(document))


def _entry(connection: sqlite3.Connection, paper: Paper) -> Entry:
    references = connection.execute(
        f"SELECT fields FROM papers JOIN reference_entries {_OF_PAPER}", (paper.id,)
    )
    document = paper.document(
        (
            Segment(n, text, section, page, label, _boxes(boxes))
            for n, text, section, page, label, boxes in connection.execute(_SEGMENTS, (paper.id,))
        ),
        (_reference(stored) for (stored,) in references),
        (Citation(*row) for row in connection.execute(_CITATIONS, (paper.id,))),
    )
    return Entry(paper.id, paper.origin, document)


def _paper(row: Sequence[Any]) -> Paper:
    paper, title, sentence_count, authors, year, doi, *origin, pmid, arxiv = row
    return Paper(
        paper, title, sentence_count, tuple(json.loads(authors)), year, doi, Origin(*origin), pmid, arxiv
    )


def _sentence(*row: Any) -> Sentence:
    paper, n, text, section, page, label, boxes = row
    return Sentence(paper, n, text, section, page, label, _boxes(boxes))


def _reference(stored: str) -> Reference:
    fields = json.loads(stored)
    return Reference(**fields | {"authors": tuple(fields["authors"])})


def _packed(boxes: Sequence[Box]) -> str | None:
    return (
        json.dumps([(box.page, box.left, box.top, box.right, box.bottom) for box in boxes]) if boxes else None
    )


def _boxes(packed: str | None) -> tuple[Box, ...]:
    return tuple(Box(*box) for box in json.loads(packed)) if packed else ()
