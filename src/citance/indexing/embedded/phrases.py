"""The tantivy indexes, which know where words stand: they find phrases, sections and n-grams.

Each is a shard of bounded size, because tantivy merges an index in memory that grows with it. Queries are built from
tokens, never parsed from text.
"""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import tantivy
from tantivy import Occur, Query

from citance.indexing.embedded.blocks import Array
from citance.indexing.protocol import IndexQuery

_WRITER_HEAP = 48_000_000


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("paper", tokenizer_name="raw", index_option="basic")
    for name in ("terms", "tokens", "section"):
        builder.add_text_field(name, tokenizer_name="whitespace")
    builder.add_unsigned_field("address", fast=True)
    return builder.build()


_SCHEMA = _schema()


def _open(folder: Path) -> tantivy.Index:
    index = tantivy.Index.open(str(folder))
    index.config_reader("manual")
    return index


def _count(searcher: tantivy.Searcher, query: Query) -> int:
    return int(searcher.search(query, 1).count)  # type: ignore[attr-defined]


def remove_papers(shard: Path, papers: Sequence[str]) -> int:
    """Returns how many sentences are left."""
    index, theirs = _open(shard), Query.term_set_query(_SCHEMA, "paper", papers)
    if removed := _count(searcher := index.searcher(), theirs):
        writer = index.writer(_WRITER_HEAP, 1)
        try:
            writer.delete_documents_by_query(theirs)
            writer.commit()
        finally:
            writer.wait_merging_threads()
    return searcher.num_docs - removed


class PhraseWriter:
    def __init__(self, shard: Path) -> None:
        if not shard.exists():
            shard.mkdir(parents=True)
            tantivy.Index(_SCHEMA, str(shard))
        self._writer = _open(shard).writer(_WRITER_HEAP, 1)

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

    def commit(self) -> None:
        self._writer.commit()

    def close(self) -> None:
        self._writer.wait_merging_threads()  # which also gives up tantivy's lock


class Phrases:
    def __init__(self, shards: Sequence[Path]) -> None:
        self._links: list[tempfile.TemporaryDirectory[str]] = []
        self._searchers = [_open(self._lockable(shard)).searcher() for shard in shards]

    def _lockable(self, shard: Path) -> Path:
        """Even to read, tantivy must write a lock file beside the index."""
        if os.access(shard, os.W_OK):
            return shard
        self._links.append(links := tempfile.TemporaryDirectory(prefix="citance-"))
        for path in shard.absolute().glob("[!.]*"):
            Path(links.name, path.name).symlink_to(path)
        return Path(links.name)

    def addresses(self, query: IndexQuery) -> Array:
        """The sentences that have the query's phrases and lie in its section."""
        clauses = [_phrase("tokens", words) for words in query.phrases]
        # A phrase may be made of stop words alone, and is then all there is to match.
        clauses = clauses or [Query.term_set_query(_SCHEMA, "terms", query.terms)]
        if query.section:
            clauses.append(_phrase("section", query.section))
        together, found = Query.boolean_query([(Occur.Must, clause) for clause in clauses]), []
        for searcher in self._searchers:
            if count := _count(searcher, together):
                found += [address for address, _ in searcher.search(together, count, False, "address").hits]
        return np.array(found, np.int64)

    def document_frequency(self, ngram: str) -> int:
        return sum(_count(searcher, _phrase("terms", ngram.split())) for searcher in self._searchers)


def _phrase(field: str, words: Sequence[str]) -> Query:
    if len(words) == 1:
        return Query.term_query(_SCHEMA, field, words[0], "basic")
    return Query.phrase_query(_SCHEMA, field, list(words))
