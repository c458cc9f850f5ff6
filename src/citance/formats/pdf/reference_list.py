"""Cutting the printed lines of a reference list into its entries."""

import re
from collections.abc import Sequence

from citance.core.records import Reference
from citance.formats.pdf.blocks import main_font
from citance.formats.pdf.hyphens import Hyphens
from citance.formats.pdf.lines import Line
from citance.text.references import LABEL, YEAR, listed_references

_INDENT = 3.0
_AFTER_THE_LIST = re.compile(
    r"(?:How to c|C)ite this article|Citation:|Received:? \d|Conflict of Interest Statement"
)
_AUTHOR = re.compile(r"(?:[a-z]{2,3} ){0,2}[^\W\d_a-z][\w'’.-]*(?:,? [^\W\d_a-z]|,)")


def read_references(lines: Sequence[Line], hyphens: Hyphens) -> list[Reference]:
    end = next((i for i, line in enumerate(lines) if _AFTER_THE_LIST.match(line.text)), len(lines))
    is_own_doi = (
        0 < end < len(lines) and lines[end - 1].text.startswith("doi:") and lines[end].text.startswith("Cite")
    )
    lines = lines[: end - is_own_doi]
    if not lines:
        return []
    size = main_font(lines).size
    lines = [line for line in lines if abs(line.font.size - size) < 0.6]
    starts = _by_number(lines) or _by_indent(lines) or _by_wording(lines)
    entries = (
        hyphens.join([ln.text for ln in lines[a:b]])
        for a, b in zip(starts, [*starts[1:], len(lines)], strict=True)
    )
    return listed_references([entry for entry in entries if _is_reference(entry)])


def _is_reference(entry: str) -> bool:
    """As opposed to the notices that often follow the list."""
    is_dated = re.search(
        r"(?:1[89]|20)\d\d|in press|n\.d\.|submitted|forthcoming|https?:", entry, re.IGNORECASE
    )
    return bool(LABEL.match(entry) or (is_dated and not re.match("Copyright|©|Published", entry)))


def _by_number(lines: Sequence[Line]) -> list[int]:
    starts: list[int] = []
    for position, line in enumerate(lines):
        if (label := LABEL.match(line.text)) and int(label[1] or label[2]) == len(starts) + 1:
            starts.append(position)
    return starts if starts and starts[0] < 3 else []


def _by_indent(lines: Sequence[Line]) -> list[int]:
    """With a hanging indent, an entry starts at its column's edge."""
    lefts: dict[int, set[int]] = {}
    for line in lines:
        lefts.setdefault(line.page, set()).add(round(line.left))
    indented = [any(_INDENT < line.left - left < 40 for left in lefts[line.page]) for line in lines]
    starts = [position for position, inside in enumerate(indented) if not inside]
    return starts if sum(indented) > len(lines) / 5 else []


def _by_wording(lines: Sequence[Line]) -> list[int]:
    starts = [0]
    for position in range(1, len(lines)):
        so_far = " ".join(line.text for line in lines[max(starts[-1], position - 20) : position])
        if _AUTHOR.match(lines[position].text) and YEAR.search(so_far) and so_far[-1] not in ",:-":
            ahead = " ".join(line.text for line in lines[position : position + 2])
            if YEAR.search(ahead) and re.search(r"\b[A-Z]{1,2}[.,]|\b[A-Z]{1,2} \(", ahead[:40]):
                starts.append(position)
    return starts
