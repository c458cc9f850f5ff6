"""Running heads, page numbers and line numbers, which are on the page but not in the paper."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from citance.formats.pdf.lines import Line

_MARGIN_ROWS = 3


def without_furniture(pages: Sequence[list[Line]]) -> list[list[Line]]:
    pages = [_without_line_numbers(lines) for lines in pages]
    margins = [_margin_lines(lines) for lines in pages]
    seen: defaultdict[str, list[Line]] = defaultdict(list)
    for line in (line for lines in margins for line in lines):
        seen[_pattern(line)].append(line)
    # Heads often differ between left and right pages, and the first page has its own.
    enough = 2 if len(pages) < 7 else 3

    def is_furniture(line: Line) -> bool:
        twins = {twin.page for twin in seen[_pattern(line)][:40] if abs(twin.baseline - line.baseline) < 4}
        is_sentence = line.text.endswith(".") and not re.search(r"\d|©|al\.|rights", line.text)
        return len(twins) >= enough and not is_sentence

    kept = []
    for lines, margin in zip(pages, margins, strict=True):
        dropped = set(filter(is_furniture, margin))
        remaining = [line for line in lines if line not in dropped]
        # A page of nothing but look-alike lines is a form or a slide, and they are its text.
        kept.append(remaining or [line for line in lines if not line.text.isdecimal()])
    return kept


def _pattern(line: Line) -> str:
    return re.sub(r"\d+", "0", line.text.replace(" ", ""))


def _margin_lines(lines: list[Line]) -> list[Line]:
    """The few rows at the top and at the bottom that a gap sets off from the rest."""
    ordered = sorted(lines, key=lambda line: line.baseline)
    return _outer_rows(ordered) + _outer_rows(ordered[::-1])


def _outer_rows(lines: list[Line]) -> list[Line]:
    rows = count = 0
    for position, (line, following) in enumerate(pairwise(lines), start=1):
        gap = abs(following.baseline - line.baseline)
        rows += gap > 2
        if rows > _MARGIN_ROWS:
            break
        if gap > 1.5 * line.font.size:
            count = position
    return lines[:count]


def _without_line_numbers(lines: list[Line]) -> list[Line]:
    """A manuscript's line numbers: a rising run of numbers in one column, beside most of the text."""
    columns: defaultdict[int, list[tuple[int, Line]]] = defaultdict(list)
    edges = [line for line in lines if len(line.text) > 30]
    for line in lines:
        if match := re.match(r"(\d{1,5})(?: |$)", line.text):
            outside = all(line.left < other.left + 12 for other in edges)
            if outside or all(line.left > other.right for other in edges):
                columns[outside].append((int(match[1]), line))
    numbered: set[Line] = set()
    for column in columns.values():
        numbers = sorted(number for number, _ in column)
        steps = [second - first for first, second in pairwise(numbers)]
        step = max(steps, key=steps.count, default=0)
        if step in (1, 5) and steps.count(step) >= 4 and steps.count(step) * step >= 0.4 * len(edges):
            numbered.update(line for _, line in column)
    stripped = (replace(ln, text=ln.text.partition(" ")[2]) if ln in numbered else ln for ln in lines)
    return [line for line in stripped if line.text]
