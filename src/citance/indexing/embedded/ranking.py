"""The first stage over segments. Every sentence and paper is scored, so the top k is exact."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from citance.indexing.embedded.blocks import Array, hashed
from citance.indexing.embedded.postings import Postings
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
        self._gains = [p.gains(self.term_count / self._worded if self._worded else 1) for p in postings]

    def spans(self, found: Sequence[tuple[Array, Array]]) -> list[tuple[Array, Array]]:
        return [(p.starts[low], p.starts[high]) for p, (low, high) in zip(self._postings, found, strict=True)]

    def scores(self, found: Sequence[tuple[Array, Array]], weights: Array) -> Iterator[Array]:
        spans = self.spans(found)
        frequencies = sum(ends - starts for starts, ends in spans)
        weights = (weights * np.log((self._worded + 1) / (frequencies + 0.5))).astype(np.float32)
        for postings, (starts, ends), gains in zip(self._postings, spans, self._gains, strict=True):
            yield postings.scores(starts, ends, weights, gains)


class Ranker:
    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments
        self.sentences = _Level([segment.sentences for segment in segments])
        self._papers = _Level([segment.papers for segment in segments])
        self._firsts = np.cumsum([0, *(len(segment.block.keys) for segment in segments)])

    def document_frequency(self, terms: Sequence[str]) -> Array:
        hashes = hashed(terms)
        spans = self.sentences.spans([segment.find(hashes) for segment in self.segments])
        return sum((ends - starts for starts, ends in spans), np.zeros(len(terms)))

    def rank(
        self, terms: Sequence[str], only: Restriction, k: int, weight: float, by_paper: bool
    ) -> list[Scored]:
        if not self.segments:
            return []
        counted = Counter(terms)
        hashes, repeats = hashed(counted), np.array(list(counted.values()))
        found = [segment.find(hashes) for segment in self.segments]
        own = list(self.sentences.scores(found, weight * repeats))
        shared = list(self._papers.scores(found, (1 - weight) * repeats))
        totals = np.concatenate(
            [_best(*scores, only) for scores in zip(self.segments, own, shared, strict=True)]
        )
        # The k best sentences lie in the k papers whose best sentences are best.
        chosen = _top(totals, k)
        least = totals[chosen[k - 1]] if len(chosen) >= k else 0
        scored: list[Scored] = []
        for position, at in zip(
            chosen.tolist(), (self._firsts.searchsorted(chosen, "right") - 1).tolist(), strict=True
        ):
            segment, paper = self.segments[at], position - self._firsts[at]
            start, end = segment.bounds[paper : paper + 2]
            scores, key = own[at][start:end], int(segment.block.keys[paper])
            best = scores.argmax()
            summed = scores + shared[at][paper]
            kept = [best] if by_paper or not scores[best] else ((summed >= least) & (scores > 0)).nonzero()[0]
            scored += (Scored(float(summed[i]), key, int(segment.block.numbers[start + i])) for i in kept)
        scored.sort(key=lambda row: -row.score)
        return scored[:k] + [row for row in scored[k : k + _TIES] if row.score == scored[k - 1].score]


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
    found = scores.nonzero()[0]
    if len(found) > k:
        found = found[scores[found] >= np.partition(scores[found], -k)[-k]]
    return found[np.argsort(-scores[found], kind="stable")[: min(k, len(found)) + _TIES]]
