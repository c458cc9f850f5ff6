"""Method expressions, such as `linear(tfidf-1:3, plm(sigma=5), weight=0.7)`. Parsed, never evaluated."""

import re
from collections import deque
from dataclasses import dataclass

from citance.core.errors import UsageError

_TOKEN = re.compile(r"""\s*("[^"]*"|'[^']*'|[(),=]|[^\s(),=]+)""")
_MAX_DEPTH = 10


@dataclass(frozen=True, slots=True)
class Expression:
    name: str
    parts: tuple["Expression", ...] = ()
    parameters: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        settings = (
            f'{key}="{value}"' if re.search(r"[\s(),=]", value) else f"{key}={value}"
            for key, value in self.parameters
        )
        arguments = ", ".join([*map(str, self.parts), *settings])
        return f"{self.name}({arguments})" if arguments else self.name


def parse_method(source: str) -> Expression:
    tokens = deque(_TOKEN.findall(source))
    try:
        expression = _expression(tokens, depth=0)
        if tokens:
            raise ValueError(f"{tokens[0]!r} is out of place")
    except (IndexError, ValueError) as error:
        cause = "it ends too early" if isinstance(error, IndexError) else error
        raise UsageError(
            f"Cannot read the method {source!r}: {cause}. Write it like bm25(k1=1.2) or rrf(bm25, ql)."
        ) from None
    return expression


def _word(tokens: deque[str]) -> str:
    if (token := tokens.popleft()) in "(),=":
        raise ValueError(f"{token!r} is out of place")
    return token.strip("\"'")


def _expression(tokens: deque[str], depth: int) -> Expression:
    if depth > _MAX_DEPTH:
        raise ValueError(f"it nests more than {_MAX_DEPTH} deep")
    name = _word(tokens).lower()
    parts: list[Expression] = []
    parameters: dict[str, str] = {}
    if tokens and tokens[0] == "(":
        tokens.popleft()
        while tokens[0] != ")":
            if (parts or parameters) and tokens.popleft() != ",":
                raise ValueError("a comma is missing")
            if tokens[1] == "=":
                key, _ = _word(tokens), tokens.popleft()
                if key in parameters:
                    raise ValueError(f"{key} is given twice")
                parameters[key] = _word(tokens)
            else:
                parts.append(_expression(tokens, depth + 1))
        tokens.popleft()
    return Expression(name, tuple(parts), tuple(parameters.items()))
