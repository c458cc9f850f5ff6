"""The first stage over segments. Every sentence and paper is scored, so the top k is exact."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from citance.indexing.embedded.blocks import Array, hashed
from citance.indexing.embedded.postings import Postings, Weighted
from citance.indexing.embedded.segments import Segment

_TIES = 100  # how many more than k are passed on if they tie, for their papers' ids to decide
_PRESENT = np.float32(1e-20)  # lifts a sentence that has only the phrase, and so no score, above the others


class Scored(NamedTuple):
    score: float
    key: int
    n: int


@dataclass(frozen=True, slots=True)
class Restriction:
    """The keys of the papers that may answer, and the sentences that may, each as key << 32 | position."""

    papers: Sequence[int] | None = None
    sentences: Array | None = None


class _Level:
    """Sentences, or papers, across all segments."""

    def __init__(self, postings: Sequence[Postings]) -> None:
        self._postings = postings
        self.size, self._worded, self.term_count = (sum(int(p.totals[i]) for p in postings) for i in range(3))
        self._weighted = [
            Weighted(p, self.term_count / self._worded if self._worded else 1) for p in postings
        ]

    def bounds(self, found: Sequence[Array]) -> list[Array]:
        return [postings.starts.take(places) for postings, places in zip(self._postings, found, strict=True)]

    def scores(self, found: Sequence[Array], weights: Array) -> Iterator[Array]:
        """A segment at a time, so that each is used while it is in the CPU's cache."""
        bounds = self.bounds(found)
        weights = (weights * np.log((self._worded + 1) / (_frequencies(bounds) + 0.5))).astype(np.float32)
        return (postings.scores(each, weights) for postings, each in zip(self._weighted, bounds, strict=True))


def _frequencies(bounds: Sequence[Array]) -> Array:
    summed: Array = reduce(np.add, bounds)
    return np.asarray(summed[1::2] - summed[::2])


class Ranker:
    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments
        self.sentences = _Level([segment.sentences for segment in segments])
        self._papers = _Level([segment.papers for segment in segments])

    def document_frequency(self, terms: Sequence[str]) -> Array:
        hashes = hashed(terms)
        bounds = self.sentences.bounds([segment.find(hashes) for segment in self.segments])
        return _frequencies(bounds) if bounds else np.zeros(len(terms))

    def rank(
        self, terms: Sequence[str], only: Restriction, k: int, weight: float, by_paper: bool
    ) -> list[Scored]:
        if not self.segments:
            return []
        hashes = hashed(counted := Counter(terms))
        backwards = hashes.argsort()[::-1]
        found = [segment.find(hashes[backwards]) for segment in self.segments]
        repeats = np.array(list(counted.values()))[backwards]
        own, shared = (
            self.sentences.scores(found, weight * repeats),
            self._papers.scores(found, (1 - weight) * repeats),
        )
        # The k best sentences lie in the k papers whose best sentences are best.
        leaders: list[_Leader] = []
        for scores in zip(self.segments, own, shared, strict=True):
            totals = _best(*scores, only)
            if len(leaders) >= k:
                totals *= totals >= leaders[k - 1].total
            leaders += (
                _leader(*scores, paper, totals.item(paper), by_paper) for paper in _top(totals, k).tolist()
            )
            leaders = sorted(leaders, key=attrgetter("total"), reverse=True)[: k + _TIES]
        least = leaders[k - 1].total if len(leaders) >= k else 0
        return _best_sentences([paper for paper in leaders if paper.total >= least], k) if leaders else []


class _Leader(NamedTuple):
    """A paper that may have one of the best sentences, with its sentences' numbers and own scores."""

    total: float
    key: int
    shared: float
    numbers: Array
    own: Array


def _leader(segment: Segment, own: Array, shared: Array, paper: int, total: float, by_paper: bool) -> _Leader:
    start = segment.bounds.item(paper)
    scores = own[start : segment.bounds.item(paper + 1)]
    if scores.item(best := int(scores.argmax())) == 0 or by_paper:  # with no score, its title matched
        start, scores = start + best, scores[best : best + 1] + _PRESENT
    return _Leader(
        total,
        segment.block.keys.item(paper),
        shared.item(paper),
        segment.block.numbers[start:],
        scores.copy(),
    )


def _best_sentences(papers: Sequence[_Leader], k: int) -> list[Scored]:
    sizes, own = [len(paper.own) for paper in papers], np.concatenate([paper.own for paper in papers])
    summed = (own + np.array([paper.shared for paper in papers], np.float32).repeat(sizes)) * (own > 0)
    starts, scored = list(accumulate(sizes, initial=0)), []
    for position in _top(summed, k).tolist():
        paper = papers[at := bisect_right(starts, position) - 1]
        scored.append(Scored(summed.item(position), paper.key, paper.numbers.item(position - starts[at])))
    return scored


def _best(segment: Segment, own: Array, shared: Array, only: Restriction) -> Array:
    """Each paper's score with its best sentence, or 0 if it cannot answer. Sentences that may not are zeroed."""
    keys = segment.block.keys
    if only.sentences is not None:
        here = only.sentences[np.isin(only.sentences >> 32, keys)]
        allowed = segment.bounds[keys.searchsorted(here >> 32)] + (here & 0xFFFFFFFF)
        kept = own[allowed] + _PRESENT
        own[:] = 0
        own[allowed] = kept
    # Scores are never negative, so their bits order as integers do, and integers are compared much faster.
    best: Array = np.maximum.reduceat(own.view(np.int32), segment.bounds[:-1]).view(np.float32)
    totals: Array = best + shared
    if only.sentences is not None:
        totals *= best > 0
    if only.papers is not None:
        totals *= np.isin(keys, only.papers)
    return totals


def _top(scores: Array, k: int) -> Array:
    """The positions of the k best scores above 0, and of some that tie with the last; best first."""
    bits = scores.view(np.int32)
    found = bits.nonzero()[0]
    if len(found) > 8 * k:
        # The k-th best of any sample is a floor, and a cheap one that few scores reach.
        floor = np.sort(bits[found[:: max(1, len(found) // (32 * k))]]).item(-k)
        found = (bits >= floor).nonzero()[0]
    found = found[(-bits[found]).argsort(kind="stable")[: min(k, len(found)) + _TIES]]
    return found[bits[found] >= bits.item(found.item(k - 1))] if len(found) > k else found
