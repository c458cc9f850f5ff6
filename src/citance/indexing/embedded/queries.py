"""Questions to the tantivy indexes. Queries are built from tokens, never parsed from text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from tantivy import Occur, Query, Schema, Searcher

from citance.core.arrays import Floats, floats
from citance.indexing.embedded.derived import Snapshot
from citance.indexing.protocol import IndexQuery


def phrase(schema: Schema, field: str, words: Sequence[str]) -> Query:
    if len(words) == 1:
        return Query.term_query(schema, field, words[0], "freq")
    return Query.phrase_query(schema, field, list(words))


def translate(schema: Schema, query: IndexQuery, boosts: Mapping[str, float] | None = None) -> Query:
    scoring = []
    for term, count in Counter(query.terms).items():
        clause = phrase(schema, "terms", [term])
        scoring.append((Occur.Should, clause if count == 1 else Query.boost_query(clause, count)))
    filters = [phrase(schema, "tokens", words) for words in query.phrases]
    if query.section:
        filters.append(phrase(schema, "section", query.section))
    if query.papers is not None:
        filters.append(Query.term_set_query(schema, "paper", query.papers))
    if not (filters or boosts):
        return Query.boolean_query(scoring)
    # A phrase may be made of stop words alone, and is then all there is to match.
    clauses = [(Occur.Should if query.phrases else Occur.Must, Query.boolean_query(scoring))]
    clauses += [(Occur.Must, Query.const_score_query(clause, 0.0)) for clause in filters]
    for paper, boost in (boosts or {}).items():
        clauses.append(
            (Occur.Should, Query.const_score_query(Query.term_query(schema, "paper", paper), boost))
        )
    return Query.boolean_query(clauses)


def top(searcher: Searcher, query: Query, limit: int, *fields: str) -> list[tuple[float, list[int]]]:
    """Each hit's score, with its values of these fast fields."""
    if (limit := min(limit, searcher.num_docs)) < 1:
        return []
    hits = searcher.search(query, limit, count=False).hits
    addresses = [address for _, address in hits]
    columns = [searcher.fast_field_values(field, addresses) for field in fields]
    return [(score, [int(column[i] or 0) for column in columns]) for i, (score, _) in enumerate(hits)]


@dataclass(frozen=True)
class IndexStatistics:
    snapshot: Snapshot

    @property
    def sentence_count(self) -> int:
        return self.snapshot.sentences.num_docs

    @cached_property
    def term_count(self) -> int:
        total = self.snapshot.sentences.aggregate(Query.all_query(), {"total": {"sum": {"field": "length"}}})
        return int(total["total"]["value"] or 0)

    def document_frequency(self, terms: Sequence[str]) -> Floats:
        # Searcher.doc_freq would also count removed sentences.
        queries = (phrase(self.snapshot.schema, "terms", term.split()) for term in terms)
        return floats([self.snapshot.sentences.search(query, 1).count for query in queries])  # type: ignore[attr-defined]

    def collection_frequency(self, terms: Sequence[str]) -> Floats:
        """tantivy keeps no such count. A term seldom repeats in a sentence, so the sentences stand for it."""
        return self.document_frequency(terms)
