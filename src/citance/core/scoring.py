"""The Scorer protocol, and what a scorer is given."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, runtime_checkable

from citance.core.arrays import Floats
from citance.core.records import Paper, Sentence


class Statistics(Protocol):
    """Counts over a collection of sentences. A term is a stem, or several joined by spaces."""

    @property
    def sentence_count(self) -> int: ...

    @property
    def term_count(self) -> int:
        """The collection's length in stems."""

    def document_frequency(self, terms: Sequence[str]) -> Floats:
        """How many sentences hold each term."""

    def collection_frequency(self, terms: Sequence[str]) -> Floats:
        """How often each term occurs."""


@dataclass(frozen=True, slots=True)
class Probe:
    """A query as scorers see it: clean, and without citation markers if it is a citance."""

    text: str


@dataclass(frozen=True, slots=True, eq=False)
class Pool:
    """Candidate sentences, with the statistics of the collection that they were drawn from.

    `citances` are other citing sentences known to point at the same paper.
    """

    sentences: Sequence[Sentence]
    statistics: Statistics
    papers: Mapping[str, Paper]
    citances: Sequence[Probe] = ()

    @property
    def texts(self) -> list[str]:
        return [sentence.text for sentence in self.sentences]

    def subset(self, positions: Iterable[int]) -> "Pool":
        return replace(self, sentences=[self.sentences[position] for position in positions])


class Scorer(Protocol):
    def score(self, queries: Sequence[Probe], pool: Pool) -> Floats:
        """A finite score for each query (row) and candidate (column); higher is better."""


@runtime_checkable
class Explains(Protocol):
    def explain(self, queries: Sequence[Probe], pool: Pool) -> dict[str, Floats]:
        """Named parts that sum to `score`."""


@runtime_checkable
class Prunes(Protocol):
    def score_best(self, queries: Sequence[Probe], pool: Pool, k: int) -> Floats:
        """As `score` for each query's k best candidates. The others only need to score lower."""


def best_scores(scorer: Scorer, queries: Sequence[Probe], pool: Pool, k: int) -> Floats:
    return scorer.score_best(queries, pool, k) if isinstance(scorer, Prunes) else scorer.score(queries, pool)
