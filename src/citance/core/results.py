"""What the library's methods return."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeAlias, TypeVar, overload

from citance.core.records import Row, Sentence

if TYPE_CHECKING:
    import pandas as pd

Status: TypeAlias = Literal["added", "updated", "unchanged", "failed"]
Verdict: TypeAlias = Literal["supports", "contradicts", "unclear"]
Spans: TypeAlias = tuple[tuple[int, int], ...]
R = TypeVar("R", bound=Row)


@dataclass(frozen=True, slots=True)
class Addition(Row):
    """What `add` did with one paper, or why it could not read a file."""

    KEYS: ClassVar[tuple[str, ...]] = ("path", "paper", "status", "sentence_count", "error")

    path: str
    paper: str | None
    status: Status
    sentence_count: int = 0
    error: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit(Sentence):
    """A ranked sentence. `highlights` are the start and end offsets of the words that match the query."""

    KEYS: ClassVar[tuple[str, ...]] = (
        "query",
        "rank",
        "score",
        *Sentence.KEYS,
        "method",
        "title",
        "highlights",
    )

    query: str
    rank: int
    score: float
    method: str
    title: str
    highlighter: Callable[[str], Spans] | None = field(default=None, repr=False, compare=False)

    @property
    def highlights(self) -> Spans:
        return self.highlighter(self.text) if self.highlighter else ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Link(Hit):
    """A sentence that a citation points to. `parts` sum to the score, for methods that have parts."""

    KEYS: ClassVar[tuple[str, ...]] = (*Hit.KEYS, "facet", "parts")

    facet: str | None = None
    parts: Mapping[str, float] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, slots=True)
class Evidence(Row):
    """One paper's bearing on a claim. `confidence` is the probability of the verdict."""

    KEYS: ClassVar[tuple[str, ...]] = (
        *("query", "paper", "verdict", "confidence", "sentences"),
        *("title", "claim", "probabilities", "method"),
    )

    query: str
    paper: str
    verdict: Verdict
    confidence: float
    sentences: tuple[Sentence, ...]
    title: str
    claim: str
    probabilities: Mapping[str, float] = field(hash=False)
    method: str


@dataclass(frozen=True, slots=True)
class Stance(Row):
    """A claim's side on a topic. `score` is in [−1, 1]; `sentence` is set for a claim found in the library."""

    KEYS: ClassVar[tuple[str, ...]] = (
        "query",
        "claim",
        "stance",
        "score",
        "method",
        "explanation",
        "topic",
        "sentence",
    )

    query: str
    claim: str
    stance: Literal["pro", "con"]
    score: float
    method: str
    explanation: Mapping[str, Any] = field(hash=False)
    topic: str
    sentence: Sentence | None = None


@dataclass(frozen=True, slots=True)
class CueAddition(Row):
    """How many `texts` were read from a file, and how many of them were new."""

    KEYS: ClassVar[tuple[str, ...]] = ("path", "texts", "added", "error")

    path: str
    texts: int
    added: int
    error: str | None = None


@dataclass(frozen=True, slots=True)
class Copied(Row):
    """Of a library's `count` items of one kind, how many had to be written, and how many were read back equal."""

    KEYS: ClassVar[tuple[str, ...]] = ("item", "count", "copied", "verified")

    item: str
    count: int
    copied: int
    verified: int


@dataclass(frozen=True, slots=True)
class CueCount(Row):
    KEYS: ClassVar[tuple[str, ...]] = ("query", "u", "v", "near", "consistent", "contrastive", "score")

    query: str
    u: str
    v: str
    near: int
    consistent: int
    contrastive: int
    score: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Check(Row):
    """One citation of a manuscript against the cited paper.

    `reference` is None for a marker that fits no reference, and `sentence` is empty for a reference that is never
    cited. `doubt` runs from 0, surely supported, to 1, surely contradicted.
    """

    KEYS: ClassVar[tuple[str, ...]] = (
        *("sentence", "marker", "reference", "paper", "verdict", "confidence", "facet", "sentences"),
        *("clause", "cites", "n", "page", "title", "doubt", "method"),
    )

    sentence: str
    marker: str
    reference: str | None
    paper: str | None = None
    verdict: Verdict | Literal["not-in-library"] = "not-in-library"
    confidence: float | None = None
    facet: str | None = None
    sentences: tuple[Sentence, ...] = ()
    clause: str = ""
    cites: str = ""
    n: int | None = None
    page: int | None = None
    title: str | None = None
    doubt: float | None = None
    method: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class CitedSentence(Sentence):
    """A sentence, with the sentences of other papers that cite it."""

    KEYS: ClassVar[tuple[str, ...]] = (*Sentence.KEYS, "citations", "citation_count", "facet", "method")

    citations: tuple[Sentence, ...]
    facet: str | None
    method: str

    @property
    def citation_count(self) -> int:
        return len(self.citations)


class Results(Sequence[R]):
    """Rows of one kind. `failures` has a message for each input of a batch that could not be done."""

    def __init__(self, kind: type[R], rows: Iterable[R], failures: Iterable[str] = ()) -> None:
        self._kind = kind
        self._rows = tuple(rows)
        self.keys = kind.KEYS
        self.failures = tuple(failures)

    @overload
    def __getitem__(self, index: int) -> R: ...
    @overload
    def __getitem__(self, index: slice) -> "Results[R]": ...
    def __getitem__(self, index: int | slice) -> "R | Results[R]":
        return Results(self._kind, self._rows[index]) if isinstance(index, slice) else self._rows[index]

    def __iter__(self) -> Iterator[R]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._rows == tuple(other)

    def __repr__(self) -> str:
        return f"Results({list(self._rows)!r})"

    def to_dicts(self) -> list[dict[str, Any]]:
        """The rows as the command line prints them."""
        return [row.to_dict() for row in self._rows]

    def to_pandas(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.to_dicts(), columns=list(self.keys))
