"""Linking citing sentences to the sentences that they cite."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from citance.core.arrays import Floats, best_first, floats
from citance.core.errors import UsageError
from citance.core.progress import track
from citance.core.records import Paper, Query
from citance.core.results import Link
from citance.core.scoring import Explains, Pool, Probe, Scorer, best_scores
from citance.indexing.protocol import Index
from citance.retrieval.counts import analysed, paper_pool
from citance.retrieval.examples import citing_probe
from citance.retrieval.facets.protocol import Citation, FacetMethod
from citance.text.analyser import matching_spans
from citance.workflows.batch import Failures, check_text
from citance.workflows.lookup import find_paper

FACET_DEPTH = 3  # a facet is told from this many links, whatever k is


@dataclass(frozen=True, slots=True)
class Linker:
    """With `context`, the citances of one paper are each other's context."""

    scorer: Scorer
    method: str
    k: int
    facets: FacetMethod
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
        """The links of each citance of one paper; none for a citance that gives the method nothing to go on."""
        probes = [citing_probe(query) for query in queries]
        if self.context:
            pool = replace(pool, citances=[probe for probe in probes if analysed(probe.text)])
        scores, parts = self._score(probes, pool)
        orders = best_first(scores)
        facets = self.facets.predict(
            [
                Citation(probe.text, [pool.sentences[position] for position in order[:FACET_DEPTH]])
                for probe, order in zip(probes, orders, strict=True)
            ]
        )
        links: list[list[Link]] = []
        for row, (query, probe) in enumerate(zip(queries, probes, strict=True)):
            stems = set(analysed(probe.text))
            # A method that scores sentences against each other gives 0 to one that stands alone.
            alone = len(pool.sentences) == 1 and not stems.isdisjoint(analysed(pool.texts[0]))
            best = orders[row, : self.k if alone or (stems and scores[row].any()) else 0]
            links.append(
                [
                    Link(
                        **pool.sentences[position].fields(),
                        query=query.id,
                        rank=rank,
                        score=float(scores[row, position]),
                        method=self.method,
                        title=pool.papers[pool.sentences[position].paper].title,
                        highlighter=partial(matching_spans, stems=stems),
                        facet=facets[row],
                        parts={name: float(part[row, position]) for name, part in parts.items()},
                    )
                    for rank, position in enumerate(best, start=1)
                ]
            )
        return links

    def _score(self, probes: Sequence[Probe], pool: Pool) -> tuple[Floats, dict[str, Floats]]:
        if isinstance(self.scorer, Explains):
            parts = self.scorer.explain(probes, pool)
            return floats(sum(parts.values())), parts
        return best_scores(self.scorer, probes, pool, max(self.k, FACET_DEPTH)), {}
