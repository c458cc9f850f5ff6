"""The first stage on a cluster.

Sentences and papers are ranked in their own indices, and both rankings are read only as deep as it takes to prove
the top k of their sum (Fagin's threshold algorithm). Each query is a generator that yields its next searches and
is sent their hits, so that all the queries of a batch share each round trip.
"""

from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from citance.core.chunks import chunks
from citance.indexing.cluster.clients import Json
from citance.indexing.cluster.documents import UNANALYSED, as_sentence
from citance.indexing.cluster.revisions import LIVE
from citance.indexing.cluster.session import PAGE, Ask, Session
from citance.indexing.cluster.statistics import ClusterStatistics
from citance.indexing.protocol import IndexQuery, Match, best_matches

Steps: TypeAlias = Generator[list[Ask], list[list[Json]], list[Match]]

MAX_TERMS = 900  # Lucene takes 1,024 clauses
_FIRST_DEPTH = 100
_BY_SCORE: list[object] = [{"_score": "desc"}, "paper"]
_ADD_PAPER = "_score + params.papers[doc['revision'].value]"


def search(
    session: Session, queries: Sequence[IndexQuery], k: int, weight: float, by_paper: bool
) -> list[list[Match]]:
    factor = session.client.bm25_factor
    running = {
        position: _Ranking(
            _shortened(session, query), k, factor * weight, factor * (1 - weight), by_paper
        ).steps()
        for position, query in enumerate(queries)
        if query.terms or query.phrases
    }
    found: list[list[Match]] = [[] for _ in queries]
    asked = {position: next(steps) for position, steps in running.items()}
    while asked:
        hits = iter(session.hits([ask for asks in asked.values() for ask in asks]))
        for position, asks in list(asked.items()):
            try:
                asked[position] = running[position].send([next(hits) for _ in asks])
            except StopIteration as done:
                found[position] = done.value
                del asked[position]
    return found


def _shortened(session: Session, query: IndexQuery) -> IndexQuery:
    """Of too many words, the rarest that the library has."""
    if len(distinct := sorted(set(query.terms))) <= MAX_TERMS:
        return query
    counted = zip(ClusterStatistics(session).document_frequency(distinct), distinct, strict=True)
    kept = {term for _, term in sorted(counted, key=lambda pair: (not pair[0], pair))[:MAX_TERMS]}
    return replace(query, terms=tuple(term for term in query.terms if term in kept))


@dataclass(frozen=True, slots=True)
class _Ranking:
    query: IndexQuery
    k: int
    sentence_weight: float
    paper_weight: float
    by_paper: bool

    def steps(self) -> Steps:
        depth = max(_FIRST_DEPTH, 3 * self.k)
        named = [] if self.query.papers is None else [_among("paper", self.query.papers)]
        while True:
            sentences, papers = yield [self._top_sentences(named, depth), self._top_papers(named, depth)]
            bound = sum(hits[-1]["sort"][0] for hits in (sentences, papers) if len(hits) == depth)
            complete = len(sentences) < depth and (len(papers) < depth or self.query.constrains_sentences)
            if unscored := sorted({hit["sort"][1] for hit in sentences} - {hit["sort"][1] for hit in papers}):
                (more,) = yield [
                    self._top_papers([_among("paper", unscored)], len(unscored), must_match=False)
                ]
                papers += more
            found = yield from self._among_papers(papers)
            if complete or (len(found) == self.k and found[-1].score >= bound):
                return found
            depth *= 4

    def _among_papers(self, papers: list[Json]) -> Steps:
        """Only the revisions that the papers name are searched, so no unfinished paper shows."""
        scores = {hit["_source"]["revision"]: hit["sort"][0] for hit in papers}
        groups = yield [
            self._summed({name: scores[name] for name in some}) for some in chunks(scores, PAGE - 1)
        ]
        hits = [hit for group in groups for hit in group]
        found = best_matches((_match(hit["_source"], hit["sort"][0]) for hit in hits), self.k)
        least = found[-1].score if len(found) == self.k else 0
        # A paper that would make the cut on its own score, and has no sentence here, matches in its title alone.
        seen = {hit["_source"]["revision"] for hit in hits}
        titled = [
            hit["_source"]
            for hit in papers
            if hit["sort"][0] > least and hit["_source"]["revision"] not in seen
        ]
        if titled and not self.query.constrains_sentences:
            first = {
                "bool": {
                    "filter": [
                        _among("revision", [paper["revision"] for paper in titled]),
                        {"term": {"position": 0}},
                    ]
                }
            }
            (firsts,) = yield [
                Ask("sentences", {"query": first, "sort": ["revision"], "_source": UNANALYSED}, len(titled))
            ]
            found += (_match(hit["_source"], scores[hit["_source"]["revision"]]) for hit in firsts)
        return best_matches(found, self.k)

    def _top_sentences(self, filters: list[Json], depth: int) -> Ask:
        body = {
            "query": self._sentence_query(filters),
            "sort": [*_BY_SCORE, "n", "revision"],
            "_source": False,
        }
        return Ask("sentences", body, depth, scored=True)

    def _top_papers(self, filters: list[Json], depth: int, must_match: bool = True) -> Ask:
        query = self._scoring(self.paper_weight, [LIVE, *filters], must_match)
        return Ask("papers", {"query": query, "sort": _BY_SCORE, "_source": ["revision"]}, depth, scored=True)

    def _summed(self, papers: dict[str, float]) -> Ask:
        script = {"source": _ADD_PAPER, "params": {"papers": papers}}
        query = {
            "script_score": {
                "query": self._sentence_query([_among("revision", list(papers))]),
                "script": script,
            }
        }
        body = {"query": query, "sort": [*_BY_SCORE, "n"], "_source": UNANALYSED}
        if self.by_paper:
            return Ask(
                "sentences", body | {"collapse": {"field": "paper"}}, min(self.k, len(papers)), scored=True
            )
        return Ask("sentences", body, self.k, scored=True)

    def _sentence_query(self, filters: list[Json]) -> Json:
        held = [{"match_phrase": {"tokens": " ".join(words)}} for words in self.query.phrases]
        if self.query.section:
            held.append({"match_phrase": {"section_tokens": " ".join(self.query.section)}})
        # A phrase may be made of stop words alone, and is then all there is to match.
        return self._scoring(self.sentence_weight, [*filters, *held], must_match=not self.query.phrases)

    def _scoring(self, weight: float, filters: list[Json], must_match: bool) -> Json:
        counted = Counter(self.query.terms).items()
        words = [{"term": {"terms": {"value": term, "boost": weight * count}}} for term, count in counted]
        any_word = {"bool": {"should": words}} if words else {"match_none": {}}
        return {"bool": {"must" if must_match else "should": [any_word], "filter": filters}}


def _among(field: str, values: Sequence[str]) -> Json:
    """One `terms` query takes 65,536 values."""
    return {"bool": {"should": [{"terms": {field: some}} for some in list(chunks(values, 65_000)) or [[]]]}}


def _match(source: Json, score: float) -> Match:
    return Match(as_sentence(source), source["title"], score)
