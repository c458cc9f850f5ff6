"""What an engine must do. `tests/indexing/test_contract.py` is the contract."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from citance.core.records import Citation, Document, Origin, Paper, Reference, Sentence
from citance.core.scoring import Statistics
from citance.text.cues import Cooccurrence


@dataclass(frozen=True, slots=True)
class IndexQuery:
    """Analysed text. Any of `terms` scores; every phrase, and each filter that is set, must hold."""

    terms: tuple[str, ...]
    phrases: tuple[tuple[str, ...], ...] = ()
    papers: tuple[str, ...] | None = None
    section: tuple[str, ...] = ()


class Match(NamedTuple):
    paper: str
    n: int
    score: float


class Index(Protocol):
    def close(self) -> None: ...

    def writing(self) -> AbstractContextManager[None]:
        """Be the only writer. `put`, `move`, `remove` and `add_cues` are called inside this."""

    def put(self, paper: str, origin: Origin, document: Document) -> None:
        """Store a paper whole or not at all, in place of any with its id. Its `cue_texts` join the cue corpus."""

    def move(self, paper: str, path: str) -> None:
        """Record that a paper's file is now at `path`."""

    def remove(self, paper: str) -> None: ...

    def papers(self) -> Iterator[Paper]:
        """Every paper, by id."""

    def get_papers(self, ids: Iterable[str]) -> dict[str, Paper]:
        """Those of the papers that exist."""

    def papers_like(self, origin: Origin) -> list[Paper]:
        """The papers with this digest, or with this path and record."""

    def sentences(self, paper: str) -> list[Sentence]:
        """A paper's sentences in reading order."""

    def get_sentences(self, addresses: Iterable[tuple[str, int]]) -> dict[tuple[str, int], Sentence]:
        """Those of the sentences, given as (paper, n), that exist."""

    def references(self) -> Iterator[tuple[str, int, Reference]]:
        """Every paper's references, each with the paper's id and its position in the list."""

    def citations(self, paper: str) -> list[Citation]: ...

    def statistics(self) -> Statistics: ...

    def match_papers(self, query: IndexQuery, limit: int) -> dict[str, float]:
        """The best papers by BM25 over title and text, best first. Phrases and section are not applied."""

    def match_sentences(
        self, query: IndexQuery, limit: int, boosts: Mapping[str, float] | None = None
    ) -> list[Match]:
        """The best sentences by BM25 plus their paper's boost, best first."""

    def add_cues(self, texts: Sequence[str], titles: bool = False) -> int:
        """Add normalised texts, perhaps as titles too, and return how many were new."""

    def has_cue_corpus(self) -> bool:
        """Whether any text was added, beyond the papers' own."""

    def count_cues(self, pairs: Sequence[tuple[str, str]]) -> list[Cooccurrence]:
        """Exact counts for pairs of normalised phrases."""

    def titles_among(self, phrases: Iterable[str]) -> set[str]: ...
