"""The API's requests and answers. Rows have the keys that the command line prints."""

from collections.abc import Mapping
from functools import cache
from types import GenericAlias, UnionType
from typing import Annotated, Any, Literal, Self, get_args, get_origin, get_type_hints

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, create_model, model_validator

from citance.core.errors import UsageError
from citance.core.records import Query
from citance.library import LINK_METHOD, SEARCH_METHOD, STANCE_METHOD
from citance.retrieval.expressions import Expression, parse_method
from citance.retrieval.facets.registry import FACET_METHODS
from citance.web.limits import MAX_BATCH, MAX_K, MAX_TEXT

# Other methods' parameters name files, or set the size of a model to be fitted.
_TUNABLE = frozenset(
    {"bm25", "ql", "kl", "plm", "linear", "filter", "rrf", "ltr", "pyserini-bm25", "pyserini-ql"}
)


def _harmless(method: str) -> str:
    def check(part: Expression) -> None:
        if part.name == "trained" or (part.parameters and part.name not in _TUNABLE):
            raise UsageError(
                f"Over HTTP, {part.name} takes no parameters and no files. Use the command line."
            )
        for inner in part.parts:
            check(inner)

    check(parse_method(method))
    return method


def _shipped_facets(name: str) -> str:
    if name not in FACET_METHODS:
        raise UsageError(f"Choose from: {', '.join(FACET_METHODS)}.")
    return name


Method = Annotated[str, Field(max_length=200, examples=["bm25", "rrf(bm25, ql)"]), AfterValidator(_harmless)]
Text = Annotated[str, Field(min_length=1, max_length=MAX_TEXT)]
Name = Annotated[str, Field(min_length=1, max_length=1000)]
Count = Annotated[int, Field(ge=1, le=MAX_K)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class BatchRow(Body):
    id: Name | None = None
    text: Text
    paper: Name | None = None
    marker: Name | None = None


class _Question(Body):
    text: Text | None = None
    paper: Name | None = None
    batch: Annotated[list[BatchRow], Field(min_length=1, max_length=MAX_BATCH)] | None = None

    @model_validator(mode="after")
    def _text_or_batch(self) -> Self:
        if (self.text is None) == (self.batch is None):
            raise ValueError("Give either text or batch.")
        return self

    def queries(self) -> list[Query]:
        rows = enumerate(self.batch or (), start=1)
        return [Query(row.text, row.id or str(n), row.paper or self.paper, row.marker) for n, row in rows]


class LinkRequest(_Question):
    """A citing sentence and the cited paper, or a batch of them."""

    k: Count = 3
    method: Method = LINK_METHOD
    facets: Annotated[Name, AfterValidator(_shipped_facets)] = "learned"
    context: bool = True


class EvidenceRequest(_Question):
    """A factual claim, or a batch of them. With `paper`, only that paper is judged."""

    marker: Name | None = None
    k: Annotated[int, Field(ge=1, le=20)] = 5
    method: Method = SEARCH_METHOD


class StanceRequest(Body):
    """A topic with claims to judge; with none, the library's sentences are sorted."""

    topic: Text
    claims: Annotated[list[Text], Field(max_length=MAX_BATCH)] = []
    target: Name | None = None
    sentiment: Literal[1, -1] | None = None
    method: Name = STANCE_METHOD
    min_confidence: Annotated[float, Field(ge=0, le=1)] = 0
    k: Annotated[int, Field(ge=1, le=30)] = 10


class Problem(BaseModel):
    detail: str


class JobView(BaseModel):
    """`rows` are there once `state` is done; `failures` lists the rows of a batch that could not be done."""

    id: str
    state: Literal["waiting", "running", "done", "failed"]
    title: str
    step: str | None = None
    done: int = 0
    total: int | None = None
    rows: list[dict[str, Any]] | None = None
    failures: list[str] = []
    error: str | None = None


def rows_of(kind: Any) -> Any:
    """The type of a list of such rows, for the OpenAPI document."""
    return GenericAlias(list, _model(kind))


@cache
def _model(kind: Any) -> type[BaseModel]:
    hints = get_type_hints(kind)
    fields: dict[str, Any] = {
        key: (_as_json(hints.get(key) or get_type_hints(getattr(kind, key).fget)["return"]), ...)
        for key in kind.KEYS
    }
    return create_model(kind.__name__, **fields)


def _as_json(hint: Any) -> Any:
    if get_origin(hint) is tuple:
        return GenericAlias(list, _as_json(get_args(hint)[0]))
    if get_origin(hint) is Mapping:
        return GenericAlias(dict, get_args(hint))
    if isinstance(hint, UnionType):
        return _as_json(get_args(hint)[0]) | get_args(hint)[1]
    return _model(hint) if hasattr(hint, "KEYS") else hint
