"""Searching a library, and re-ranking what is found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from citance.core.arrays import best_first
from citance.core.chunks import chunks
from citance.core.progress import task
from citance.core.records import Query
from citance.core.results import Hit
from citance.core.scoring import Pool, Probe, Scorer
from citance.indexing.protocol import Index, IndexQuery, Match
from citance.retrieval.search import analyse_query, first_stage
from citance.text.analyser import matching_spans
from citance.text.cleaning import clean
from citance.workflows.batch import Failures, check_text
from citance.workflows.lookup import find_paper

FIRST_STAGE = "bm25"
RERANK_DEPTH = 100
_QUERIES_AT_ONCE = 32


@dataclass(frozen=True, slots=True)
class Search:
    """Any method but the first stage's own reorders its top hundred."""

    index: Index
    method: str
    scorer: Scorer | None
    k: int
    by_paper: bool = False
    papers: Sequence[str] | None = None
    section: str | None = None

    def run(self, queries: Sequence[Query], failures: Failures) -> Iterator[Hit]:
        scorer = None if self.method == FIRST_STAGE else self.scorer
        depth = self.k if scorer is None else max(self.k, RERANK_DEPTH)
        with task("Searching", len(queries)) as advance:
            for chunk in chunks(self._analysed(queries, failures), _QUERIES_AT_ONCE):
                found = first_stage(self.index, [analysed for _, analysed in chunk], depth, self.by_paper)
                for (query, analysed), matches in zip(chunk, found, strict=True):
                    if scorer is not None and matches:
                        matches = self._reranked(scorer, query, matches)
                    yield from self._hits(query, analysed, matches[: self.k])
                    advance(1)

    def _analysed(self, queries: Sequence[Query], failures: Failures) -> Iterator[tuple[Query, IndexQuery]]:
        for query in queries:
            with failures.of(query.id):
                check_text(query)
                papers = [find_paper(self.index, query.paper).id] if query.paper else self.papers
                yield query, analyse_query(clean(query.text), papers, self.section)

    def _reranked(self, scorer: Scorer, query: Query, matches: list[Match]) -> list[Match]:
        papers = self.index.get_papers({match.sentence.paper for match in matches})
        matches = [match for match in matches if match.sentence.paper in papers]
        pool = Pool([match.sentence for match in matches], self.index.statistics(), papers)
        scores = scorer.score([Probe(clean(query.text))], pool)[0]
        return [matches[i]._replace(score=float(scores[i])) for i in best_first(scores)]

    def _hits(self, query: Query, analysed: IndexQuery, matches: list[Match]) -> Iterator[Hit]:
        stems = set(analysed.terms or (stem for phrase in analysed.phrases for stem in phrase))
        highlighter = partial(matching_spans, stems=stems)
        for rank, (sentence, title, score) in enumerate(matches, start=1):
            yield Hit(
                **sentence.fields(),
                query=query.id,
                rank=rank,
                score=score,
                method=self.method,
                title=title,
                highlighter=highlighter,
            )
