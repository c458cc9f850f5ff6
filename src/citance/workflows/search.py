"""Searching a library, and re-ranking what is found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from citance.core.arrays import best_first
from citance.core.records import Query, Sentence
from citance.core.results import Hit
from citance.core.scoring import Pool, Probe, Scorer
from citance.indexing.protocol import Index, Match
from citance.retrieval.search import analyse_query, first_stage
from citance.text.analyser import matching_spans
from citance.text.cleaning import clean
from citance.workflows.batch import check_text
from citance.workflows.lookup import find_paper

FIRST_STAGE = "bm25"
RERANK_DEPTH = 100


@dataclass(frozen=True, slots=True)
class Search:
    """Any method but the first stage's own reorders its top hundred."""

    index: Index
    method: str
    scorer: Scorer
    k: int
    by_paper: bool = False
    papers: Sequence[str] | None = None
    section: str | None = None

    def run(self, query: Query) -> Iterator[Hit]:
        check_text(query)
        text = clean(query.text)
        papers = [find_paper(self.index, query.paper).id] if query.paper else self.papers
        analysed = analyse_query(text, papers, self.section)
        reranks = self.method != FIRST_STAGE
        depth = max(self.k, RERANK_DEPTH) if reranks else self.k
        scored = self._with_sentences(first_stage(self.index, analysed, depth, self.by_paper))
        titled = self.index.get_papers({sentence.paper for sentence, _ in scored})
        scored = [(sentence, score) for sentence, score in scored if sentence.paper in titled]
        if reranks and scored:
            pool = Pool([sentence for sentence, _ in scored], self.index.statistics(), titled)
            scores = self.scorer.score([Probe(text)], pool)[0]
            scored = [(pool.sentences[i], float(scores[i])) for i in best_first(scores)]
        stems = set(analysed.terms or (stem for phrase in analysed.phrases for stem in phrase))
        for rank, (sentence, score) in enumerate(scored[: self.k], start=1):
            yield Hit(
                **sentence.fields(),
                query=query.id,
                rank=rank,
                score=score,
                method=self.method,
                title=titled[sentence.paper].title,
                highlights=matching_spans(sentence.text, stems),
            )

    def _with_sentences(self, matches: list[Match]) -> list[tuple[Sentence, float]]:
        stored = self.index.get_sentences((match.paper, match.n) for match in matches)
        return [(stored[paper, n], score) for paper, n, score in matches if (paper, n) in stored]
