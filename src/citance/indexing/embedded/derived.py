"""The tantivy indexes of sentences and of papers, kept in step with the store.

A stamp beside them says which revision they reflect. It is written after the commit, and catching up is
idempotent, so a crash at any moment costs only repeated work.
"""

import json
import logging
import shutil
import threading
from dataclasses import dataclass
from pathlib import Path

import tantivy
from filelock import FileLock

from citance.core.errors import LibraryError
from citance.core.progress import track
from citance.indexing.embedded.store import Store
from citance.text.analyser import ANALYSER_VERSION, terms, tokens

logger = logging.getLogger(__name__)

_LAYOUT_VERSION = 1
_WRITER_HEAP = 64_000_000


@dataclass(frozen=True, slots=True)
class Snapshot:
    revision: int
    schema: tantivy.Schema
    sentences: tantivy.Searcher
    papers: tantivy.Searcher


class DerivedIndexes:
    def __init__(self, folder: Path, store: Store) -> None:
        self._folder, self._store = folder, store
        self._snapshot: Snapshot | None = None
        self._thread_lock = threading.Lock()

    def current(self) -> Snapshot:
        """Searchers that reflect the store as it is now."""
        with self._thread_lock:
            if self._snapshot is None or self._snapshot.revision != self._store.revision():
                try:
                    with FileLock(self._folder.with_suffix(".lock")):
                        self._snapshot = self._open_or_rebuild()
                except (OSError, ValueError) as error:
                    raise LibraryError(
                        f"Cannot update the search index in {self._folder}: {error}. The papers are safe; "
                        "check that the disk has space and that you may write there."
                    ) from error
            return self._snapshot

    def _open_or_rebuild(self) -> Snapshot:
        if self._folder.exists():
            try:
                return self._catch_up(self._stamped_revision())
            except (OSError, ValueError):
                logger.info("Rebuilding the search index from the stored papers.")
                shutil.rmtree(self._folder)
        for name in ("sentences", "papers"):
            (self._folder / name).mkdir(parents=True)
            tantivy.Index(_schema(), str(self._folder / name))
        self._stamp(0)
        return self._catch_up(0)

    def _maker(self) -> list[object]:
        return [self._store.identity(), _LAYOUT_VERSION, ANALYSER_VERSION]

    def _file_sizes(self) -> dict[str, int]:
        """Segment files never change, and tantivy panics on one that has."""
        return {path.name: path.stat().st_size for path in self._folder.glob("*/" + "[0-9a-f]" * 32 + ".*")}

    def _stamped_revision(self) -> int:
        match json.loads((self._folder / "stamp.json").read_bytes()):
            case {"maker": maker, "revision": int(revision), "sizes": dict(sizes)}:
                intact = all(sizes.get(name, size) == size for name, size in self._file_sizes().items())
                if intact and maker == self._maker() and revision <= self._store.revision():
                    return revision
        raise ValueError("the index is damaged, or was made from another store or by another version")

    def _stamp(self, revision: int) -> None:
        draft = self._folder / "stamp.draft"
        draft.write_text(
            json.dumps({"maker": self._maker(), "revision": revision, "sizes": self._file_sizes()})
        )
        draft.replace(self._folder / "stamp.json")

    def _catch_up(self, indexed: int) -> Snapshot:
        sentences, papers = (tantivy.Index.open(str(self._folder / name)) for name in ("sentences", "papers"))
        for index in (sentences, papers):
            index.config_reader("manual")
        revision = self._store.revision()
        if indexed < revision:
            writers = sentences.writer(_WRITER_HEAP, 1), papers.writer(_WRITER_HEAP, 1)
            for paper in track(self._store.changed_papers(after=indexed), "Indexing"):
                self._reindex(paper, *writers)
            for index, writer in zip((sentences, papers), writers, strict=True):
                writer.commit()
                writer.wait_merging_threads()
                index.reload()
            self._stamp(revision)
        return Snapshot(revision, sentences.schema, sentences.searcher(), papers.searcher())

    def _reindex(self, paper: str, sentences: tantivy.IndexWriter, papers: tantivy.IndexWriter) -> None:
        sentences.delete_documents_by_term("paper", paper)
        papers.delete_documents_by_term("paper", paper)
        if (found := self._store.key_and_title(paper)) is None:
            return
        key, title = found
        whole = terms(title)
        for sentence in self._store.sentences(paper):
            stems = terms(sentence.text)
            whole += stems
            document = _document(paper, key, stems)
            document.add_unsigned("n", sentence.n)
            document.add_text("tokens", " ".join(tokens(sentence.text)))
            document.add_text("section", " ".join(tokens(sentence.section or "")))
            sentences.add_document(document)
        papers.add_document(_document(paper, key, whole))


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("paper", tokenizer_name="raw", index_option="basic")
    for name in ("terms", "tokens", "section"):
        builder.add_text_field(name, tokenizer_name="whitespace")
    for name in ("key", "n", "length"):
        builder.add_unsigned_field(name, fast=True)
    return builder.build()


def _document(paper: str, key: int, stems: list[str]) -> tantivy.Document:
    document = tantivy.Document()
    document.add_text("paper", paper)
    document.add_text("terms", " ".join(stems))
    document.add_unsigned("key", key)
    document.add_unsigned("length", len(stems))
    return document
