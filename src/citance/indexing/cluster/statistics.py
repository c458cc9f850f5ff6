"""Term statistics, counted by the cluster over all shards."""

from collections.abc import Sequence
from functools import cached_property

from citance.core.arrays import Floats, floats
from citance.core.chunks import chunks
from citance.indexing.cluster.clients import Json
from citance.indexing.cluster.revisions import LIVE
from citance.indexing.cluster.session import Ask, Session

_TERMS_AT_ONCE = 100


class ClusterStatistics:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._frequencies: dict[str, int] = {}

    @cached_property
    def _totals(self) -> Json:
        sums = {name: {"sum": {"field": name}} for name in ("sentence_count", "term_count")}
        (answer,) = self._session.answers([Ask("papers", {"query": LIVE, "aggs": sums})])
        return {name: int(answer["aggregations"][name]["value"]) for name in sums}

    @property
    def sentence_count(self) -> int:
        return int(self._totals["sentence_count"])

    @property
    def term_count(self) -> int:
        return int(self._totals["term_count"])

    def document_frequency(self, terms: Sequence[str]) -> Floats:
        groups = list(chunks(set(terms) - self._frequencies.keys(), _TERMS_AT_ONCE))
        for group, answer in zip(groups, self._session.answers(map(_counting, groups)), strict=True):
            buckets = answer["aggregations"]["terms"]["buckets"]
            self._frequencies.update((term, buckets[term]["doc_count"]) for term in group)
        # Sentences of a paper that is still being written are counted too, but not in the total.
        return floats([min(self._frequencies[term], self.sentence_count) for term in terms])

    def collection_frequency(self, terms: Sequence[str]) -> Floats:
        """Term vectors give this for one shard only. A term seldom repeats in a sentence, so sentences stand in."""
        return self.document_frequency(terms)


def _counting(terms: list[str]) -> Ask:
    each = {term: {"match_phrase": {"terms": term}} for term in terms}
    any_term = {"bool": {"should": list(each.values())}}
    return Ask("sentences", {"query": any_term, "aggs": {"terms": {"filters": {"filters": each}}}})
