"""Every scoring method by name. The command line, the docs and the contract test all read this table."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from citance.core.errors import UsageError, unknown
from citance.core.records import Row
from citance.core.scoring import Scorer
from citance.retrieval.expressions import Expression, parse_method
from citance.retrieval.scorers.bm25 import BM25
from citance.retrieval.scorers.language import Divergence, QueryLikelihood
from citance.retrieval.scorers.tfidf import TfIdf


@dataclass(frozen=True, slots=True)
class Method:
    """`make`'s arguments that have a number or a string as their default are the method's parameters."""

    summary: str
    make: Callable[..., Scorer]
    fixed: Mapping[str, Any] = field(default_factory=dict)

    def parameters(self) -> dict[str, float | str]:
        arguments = inspect.signature(self.make).parameters.values()
        return {
            a.name: a.default
            for a in arguments
            if isinstance(a.default, int | float | str) and a.name not in self.fixed
        }


METHODS: Mapping[str, Method] = {
    **{
        f"tfidf-{low}:{high}": Method(
            f"cosine of TF-IDF vectors of {low}- to {high}-grams", TfIdf, {"low": low, "high": high}
        )
        for low, high in ((1, 1), (1, 2), (1, 3), (2, 3))
    },
    "bm25": Method("Okapi BM25", BM25),
    "ql": Method("query likelihood with Dirichlet smoothing", QueryLikelihood),
    "kl": Method("negative KL divergence from the query's language model", Divergence),
}


@dataclass(frozen=True, slots=True)
class MethodRow(Row):
    KEYS: ClassVar[tuple[str, ...]] = ("method", "summary", "parameters")

    method: str
    summary: str
    parameters: str


def method_rows() -> Iterator[MethodRow]:
    for name, method in METHODS.items():
        yield MethodRow(name, method.summary, ", ".join(f"{k}={v}" for k, v in method.parameters().items()))


def build_scorer(method: str | Expression) -> Scorer:
    expression = parse_method(method) if isinstance(method, str) else method
    if expression.name not in METHODS:
        raise unknown("method", expression.name, METHODS)
    entry = METHODS[expression.name]
    if expression.parts:
        raise UsageError(f"{expression.name} takes only named parameters, as in name=value.")
    return entry.make(**entry.fixed, **_settings(expression, entry.parameters()))


def _settings(expression: Expression, defaults: Mapping[str, float | str]) -> dict[str, float | str]:
    settings = {}
    for name, value in expression.parameters:
        if name not in defaults:
            raise unknown(f"{expression.name} parameter", name, defaults)
        kind = type(defaults[name])
        try:
            settings[name] = kind(value)
        except ValueError:
            wanted = "a whole number" if kind is int else "a number"
            raise UsageError(f"{name} of {expression.name} must be {wanted}, not {value!r}.") from None
    return settings
