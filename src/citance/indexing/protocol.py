"""What an engine must do. `tests/indexing/test_contract.py` is the contract."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from citance.core.records import Citation, Document, Origin, Paper, Reference, Sentence
from citance.core.scoring import Statistics
from citance.text.cues import Cooccurrence

K1, B = 1.2, 0.75  # BM25's parameters in the first stage, as in Lucene


@dataclass(frozen=True, slots=True)
class IndexQuery:
    """Analysed text. Any of `terms` scores; every phrase, and each filter that is set, must hold."""

    terms: tuple[str, ...]
    phrases: tuple[tuple[str, ...], ...] = ()
    papers: tuple[str, ...] | None = None
    section: tuple[str, ...] = ()

    @property
    def constrains_sentences(self) -> bool:
        return bool(self.phrases or self.section)


class Match(NamedTuple):
    sentence: Sentence
    title: str
    score: float


class Entry(NamedTuple):
    """A paper to be stored. Unless it `replaces` one, its id must be free."""

    paper: str
    origin: Origin
    document: Document
    replaces: bool = False


def best_matches(matches: Iterable[Match], k: int) -> list[Match]:
    return sorted(matches, key=lambda match: (-match.score, match.sentence.paper, match.sentence.n))[:k]


class Index(Protocol):
    @property
    def location(self) -> str:
        """Where it is, fit to be shown: without any secret."""

    def exists(self) -> bool:
        """False once this handle is known to be of a deleted library, and must be opened again."""

    def close(self) -> None: ...

    def destroy(self) -> None:
        """Delete the library, and nothing else."""

    def writing(self) -> AbstractContextManager[None]:
        """`put`, `move`, `remove` and `add_cues` are called inside this, which tidies up after them."""

    def put(self, entries: Sequence[Entry]) -> set[str]:
        """Store each paper whole or not at all; its `cue_texts` join the cue corpus.

        Returns the ids that were left alone, because they were taken or another writer got there first.
        """

    def move(self, paths: Mapping[str, str]) -> None:
        """Record where these papers' files are now."""

    def remove(self, papers: Sequence[str]) -> None: ...

    def papers(self) -> Iterator[Paper]:
        """Every paper, by id."""

    def get_papers(self, ids: Iterable[str]) -> dict[str, Paper]:
        """Those of the papers that exist."""

    def papers_like(self, origins: Sequence[Origin]) -> list[Paper]:
        """The papers with the digest of one of these, or with its path and record; by id."""

    def entries(self, ids: Sequence[str]) -> list[Entry]:
        """Those of the papers that exist, as they were put."""

    def sentences(self, paper: str) -> list[Sentence]:
        """A paper's sentences in reading order."""

    def references(self) -> Iterator[tuple[str, int, Reference]]:
        """Every paper's references, each with the paper's id and its position in the list."""

    def citations(self, paper: str) -> list[Citation]: ...

    def statistics(self) -> Statistics: ...

    def search(
        self, queries: Sequence[IndexQuery], k: int, weight: float, by_paper: bool = False
    ) -> list[list[Match]]:
        """For each query, the k best sentences, or the best one of each of the k best papers.

        A sentence scores weight · its BM25 + (1 − weight) · the BM25 of its paper's title and text. A paper that
        matches in its title alone is shown by its first sentence, unless the query constrains sentences.
        """

    def add_cues(self, texts: Sequence[str], titles: bool = False) -> int:
        """Add normalised texts, perhaps as titles too, and return how many were new."""

    def added_cues(self) -> Iterator[tuple[str, bool]]:
        """What `add_cues` was given: each text, and whether it is a title."""

    def added_cues_among(self, texts: Iterable[str]) -> dict[str, bool]:
        """Those of the texts that `added_cues` has."""

    def has_cue_corpus(self) -> bool:
        """Whether any text was added, beyond the papers' own."""

    def count_cues(self, pairs: Sequence[tuple[str, str]]) -> list[Cooccurrence]:
        """Exact counts for pairs of normalised phrases."""
