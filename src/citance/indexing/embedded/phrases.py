"""The tantivy index, which knows where words stand: it finds phrases, sections and n-grams.

Queries are built from tokens, never parsed from text.
"""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import tantivy
from tantivy import Occur, Query

from citance.indexing.embedded.blocks import Array
from citance.indexing.protocol import IndexQuery

_WRITER_HEAP = 48_000_000


def create_phrase_index(folder: Path) -> None:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("paper", tokenizer_name="raw", index_option="basic")
    for name in ("terms", "tokens", "section"):
        builder.add_text_field(name, tokenizer_name="whitespace")
    builder.add_unsigned_field("address", fast=True)
    folder.mkdir(parents=True)
    tantivy.Index(builder.build(), str(folder))


def _open(folder: Path) -> tantivy.Index:
    index = tantivy.Index.open(str(folder))
    index.config_reader("manual")
    return index


class PhraseWriter:
    def __init__(self, writer: tantivy.IndexWriter) -> None:
        self._writer = writer

    def remove(self, paper: str) -> None:
        self._writer.delete_documents_by_term("paper", paper)

    def add(
        self, paper: str, address: int, terms: Sequence[str], tokens: Sequence[str], section: str
    ) -> None:
        document = tantivy.Document()
        document.add_text("paper", paper)
        document.add_text("terms", " ".join(terms))
        document.add_text("tokens", " ".join(tokens))
        document.add_text("section", section)
        document.add_unsigned("address", address)
        self._writer.add_document(document)


@contextmanager
def writing_phrases(folder: Path) -> Iterator[PhraseWriter]:
    writer = _open(folder).writer(_WRITER_HEAP, 1)
    try:
        yield PhraseWriter(writer)
        writer.commit()
    finally:
        writer.wait_merging_threads()  # which also gives up tantivy's lock


class Phrases:
    def __init__(self, folder: Path) -> None:
        if not os.access(folder, os.W_OK):  # even to read, tantivy must write a lock file beside the index
            self._links = tempfile.TemporaryDirectory(prefix="citance-")
            for path in folder.absolute().glob("[!.]*"):
                Path(self._links.name, path.name).symlink_to(path)
            folder = Path(self._links.name)
        index = _open(folder)
        self._schema, self._searcher = index.schema, index.searcher()

    def addresses(self, query: IndexQuery) -> Array:
        """The sentences that have the query's phrases and lie in its section."""
        clauses = [self._phrase("tokens", words) for words in query.phrases]
        # A phrase may be made of stop words alone, and is then all there is to match.
        clauses = clauses or [Query.term_set_query(self._schema, "terms", query.terms)]
        if query.section:
            clauses.append(self._phrase("section", query.section))
        together = Query.boolean_query([(Occur.Must, clause) for clause in clauses])
        count = self._count(together)
        hits = self._searcher.search(together, count, False, "address").hits if count else []
        return np.array([address for address, _ in hits], np.int64)

    def document_frequency(self, ngram: str) -> int:
        return self._count(self._phrase("terms", ngram.split()))

    def _count(self, query: Query) -> int:
        return int(self._searcher.search(query, 1).count)  # type: ignore[attr-defined]

    def _phrase(self, field: str, words: Sequence[str]) -> Query:
        if len(words) == 1:
            return Query.term_query(self._schema, field, words[0], "basic")
        return Query.phrase_query(self._schema, field, list(words))
