"""A piece of LaTeX as plain text."""

import logging
import re
from functools import cache
from typing import Any

from citance.text.cleaning import clean

_TOO_DEEP = re.compile(r"(?:[{\[$][^{}]{0,40}){40}")


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)
    return LatexNodes2Text()


def tex_to_text(source: str) -> str:
    if not re.search(r"[\\{$~`'-]", source):
        return clean(source)
    try:
        if not _TOO_DEEP.search(source):
            return clean(_converter().latex_to_text(re.sub(r"(?<!\\)%", r"\\%", source)))
    except Exception:  # pylatexenc has no one error for a macro that lacks its arguments
        pass
    return clean(re.sub(r"\\[A-Za-z]+|[{}$]", "", source).replace("~", " "))


def argument(source: str, start: int) -> tuple[str, int]:
    """The braced group that opens at `start`, and the offset after it."""
    depth = 0
    for brace in re.compile(r"\\.|[{}]").finditer(source, start, start + 20_000):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth == 0:
            return source[start + 1 : brace.start()], brace.end()
    return "", start + 1
