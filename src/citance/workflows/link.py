"""Linking citing sentences to the sentences that they cite."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from citance.core.arrays import Floats, best_first
from citance.core.errors import UsageError
from citance.core.progress import track
from citance.core.records import Paper, Query
from citance.core.results import Link
from citance.core.scoring import Pool, Probe, Scorer
from citance.indexing.protocol import Index
from citance.retrieval.counts import analysed, paper_pool
from citance.text.analyser import matching_spans
from citance.text.cleaning import clean
from citance.text.markers import strip_markers
from citance.workflows.batch import Failures, check_text
from citance.workflows.lookup import find_paper


def citing_probe(query: Query) -> Probe:
    written = clean(query.text)
    return Probe(strip_markers(written), written, query.marker)


@dataclass(frozen=True, slots=True)
class Linker:
    """With `context`, the citances of one paper are each other's context."""

    scorer: Scorer
    method: str
    k: int
    context: bool = True

    def run(self, index: Index, queries: Sequence[Query], failures: Failures) -> list[Link]:
        named: dict[str, Paper] = {}
        rows: defaultdict[Paper, list[int]] = defaultdict(list)
        for row, query in enumerate(queries):
            with failures.of(query.id):
                check_text(query)
                if not query.paper:
                    raise UsageError("No paper is named. Give the cited paper's id.")
                if query.paper not in named:
                    named[query.paper] = find_paper(index, query.paper)
                rows[named[query.paper]].append(row)
        links: dict[int, list[Link]] = {}
        for paper in track(rows, "Linking"):
            pool = paper_pool(paper, index.sentences(paper.id))
            links.update(
                zip(rows[paper], self.link([queries[row] for row in rows[paper]], pool), strict=True)
            )
        return [link for row in sorted(links) for link in links[row]]

    def link(self, queries: Sequence[Query], pool: Pool) -> list[list[Link]]:
        """The links of each citance of one paper."""
        probes = [citing_probe(query) for query in queries]
        scores = self.scorer.score(probes, replace(pool, citances=probes) if self.context else pool)
        return [list(self._best(*citance, pool)) for citance in zip(queries, probes, scores, strict=True)]

    def _best(self, query: Query, probe: Probe, scores: Floats, pool: Pool) -> Iterator[Link]:
        stems = set(analysed(probe.text))
        if not stems or not scores.any():
            return  # the method found nothing to go on, and any sentence would be a guess
        for rank, position in enumerate(best_first(scores)[: self.k], start=1):
            sentence = pool.sentences[position]
            yield Link(
                **sentence.fields(),
                query=query.id,
                rank=rank,
                score=float(scores[position]),
                method=self.method,
                title=pool.papers[sentence.paper].title,
                highlights=matching_spans(sentence.text, stems),
            )
