"""What a library holds."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar

SECTION_SEPARATOR = " > "  # between a heading and its subheading


@dataclass(frozen=True, slots=True)
class Row:
    """A record that can be an output row. `KEYS` are its output keys, in order."""

    KEYS: ClassVar[tuple[str, ...]] = ()

    def to_dict(self) -> dict[str, Any]:
        return {key: _plain(getattr(self, key)) for key in self.KEYS}


def plain_fields(record: Any) -> dict[str, Any]:
    """A flat record's fields by name. `dataclasses.asdict` copies deeply, and is many times slower."""
    return {name: getattr(record, name) for name in record.__match_args__}


def _plain(value: object) -> object:
    if isinstance(value, Row):
        return value.to_dict()
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return value


@dataclass(frozen=True, slots=True)
class Box(Row):
    """A printed line's part of a sentence, in points from the top left corner of the page."""

    KEYS: ClassVar[tuple[str, ...]] = ("page", "left", "top", "right", "bottom")

    page: int
    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True, slots=True)
class Sentence(Row):
    """Sentence `n` of a paper.

    In a PDF, `page` is where it begins, counted from 1, and `page_label` is what that page is called in print.
    """

    KEYS: ClassVar[tuple[str, ...]] = ("id", "paper", "n", "text", "section", "page", "page_label", "boxes")

    paper: str
    n: int
    text: str
    section: str | None = None
    page: int | None = None
    page_label: str | None = None
    boxes: tuple[Box, ...] = ()

    @property
    def place(self) -> str:
        """Where to find it, in words."""
        printed = f" (printed {self.page_label})" if self.page_label not in (None, str(self.page)) else ""
        return " · ".join(
            filter(None, [self.id, f"p. {self.page}{printed}" if self.page else "", self.section])
        )

    @property
    def id(self) -> str:
        return f"{self.paper}#{self.n}"

    def fields(self) -> dict[str, Any]:
        """The arguments that build a richer record from this sentence."""
        return {name: getattr(self, name) for name in Sentence.__match_args__}


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a paper was read from. `record` is its id inside a collection file, else empty."""

    path: str = ""
    record: str = ""
    digest: str = ""


@dataclass(frozen=True, slots=True)
class Paper(Row):
    KEYS: ClassVar[tuple[str, ...]] = ("paper", "title", "sentence_count", "authors", "year", "doi", "path")

    id: str
    title: str
    sentence_count: int
    authors: tuple[str, ...] = ()
    year: int | None = None
    doi: str | None = None
    origin: Origin = Origin()
    pmid: str | None = None
    arxiv: str | None = None

    @property
    def paper(self) -> str:
        return self.id

    @property
    def path(self) -> str:
        return self.origin.path

    def document(
        self,
        segments: Iterable["Segment"],
        references: Iterable["Reference"],
        citations: Iterable["Citation"],
    ) -> "Document":
        described = self.authors, self.year, self.doi, self.origin.record
        return Document(
            self.title,
            tuple(segments),
            *described,
            tuple(references),
            tuple(citations),
            self.pmid,
            self.arxiv,
        )


@dataclass(frozen=True, slots=True)
class Segment:
    """A sentence as a reader gives it, before its paper has an id."""

    n: int
    text: str
    section: str | None = None
    page: int | None = None
    page_label: str | None = None
    boxes: tuple[Box, ...] = ()


@dataclass(frozen=True, slots=True)
class Reference:
    """An entry of a paper's reference list. `key` is its name in the file, and `label` its printed number."""

    text: str
    title: str = ""
    key: str = ""
    label: str = ""
    authors: tuple[str, ...] = ()
    year: int | None = None
    doi: str | None = None
    pmid: str | None = None
    arxiv: str | None = None


@dataclass(frozen=True, slots=True)
class Citation:
    """One work that the marker from `start` to `end` of sentence `n` cites.

    `reference` is its position in the reference list, if it was found there; `called` is its number, key or name.
    """

    n: int
    start: int
    end: int
    reference: int | None
    called: str


@dataclass(frozen=True, slots=True)
class Document:
    """A paper as a reader gives it. `record` is its id inside a collection file, else empty."""

    title: str
    segments: tuple[Segment, ...]
    authors: tuple[str, ...] = ()
    year: int | None = None
    doi: str | None = None
    record: str = ""
    references: tuple[Reference, ...] = ()
    citations: tuple[Citation, ...] = ()
    pmid: str | None = None
    arxiv: str | None = None

    def paper(self, paper_id: str, origin: Origin | None = None) -> Paper:
        described = self.title, len(self.segments), self.authors, self.year, self.doi
        return Paper(paper_id, *described, origin or Origin(), self.pmid, self.arxiv)

    def sentences(self, paper_id: str) -> tuple[Sentence, ...]:
        return tuple(
            Sentence(paper_id, s.n, s.text, s.section, s.page, s.page_label, s.boxes) for s in self.segments
        )


@dataclass(frozen=True, slots=True)
class Query:
    """A search, a citing sentence or a claim.

    `paper` is the paper that it is about, and `marker` the citation in `text` that points there.
    """

    text: str
    id: str = "1"
    paper: str | None = None
    marker: str | None = None


@dataclass(frozen=True, slots=True)
class StanceQuery:
    """A claim to be judged on a topic; with no claim, the library's sentences are.

    `target` is what the topic is about, and `sentiment` is 1 if the topic is for that and −1 if against.
    Each is derived from the topic if it is not given.
    """

    topic: str
    claim: str | None = None
    id: str = "1"
    target: str | None = None
    sentiment: int | None = None


@dataclass(frozen=True, slots=True)
class Pair:
    """Two phrases to be counted in the cue corpus."""

    u: str
    v: str
    id: str = "1"


def as_id(name: str) -> str:
    """A name made fit for sentence ids and TREC files, which reserve `#` and white space."""
    return re.sub(r"[\s#]", "-", name)
