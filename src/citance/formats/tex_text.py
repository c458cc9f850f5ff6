"""A piece of LaTeX as plain text."""

import logging
import re
from functools import cache
from typing import Any

from citance.text.cleaning import clean


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)
    return LatexNodes2Text()


def _parse(source: str) -> Any:
    """pylatexenc can backtrack without end on brackets that never close, so it gets a budget of steps."""
    from pylatexenc.latexwalker import LatexWalker

    walker, steps = LatexWalker(source), iter(range(100 + 5 * len(source)))
    get_token = walker.get_token

    def counted(*arguments: object, **options: object) -> Any:
        if next(steps, None) is None:
            raise TimeoutError
        return get_token(*arguments, **options)

    walker.get_token = counted
    return walker.get_latex_nodes()[0]


def tex_to_text(source: str) -> str:
    if not re.search(r"[\\{$~`'-]", source):
        return clean(source)
    try:
        return clean(_converter().nodelist_to_text(_parse(re.sub(r"(?<!\\)%", r"\\%", source))))
    except Exception:  # pylatexenc has no one error for a macro that lacks its arguments, or for deep nesting
        return clean(re.sub(r"\\[A-Za-z]+|[{}$]", "", source).replace("~", " "))


def argument(source: str, start: int) -> tuple[str, int]:
    """The braced group that opens at `start`, and the offset after it."""
    depth = 0
    for brace in re.compile(r"\\.|[{}]").finditer(source, start, start + 20_000):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth == 0:
            return source[start + 1 : brace.start()], brace.end()
    return "", start + 1
