"""Blocks of lines in one type, and the order in which a person reads them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from citance.formats.pdf.lines import Font, Line

CAPTION = re.compile(
    r"((?:Supplementary )?(?:Fig(?:ure|\.)?|FIG(?:URE|\.)?|Table|TABLE|Algorithm|Box) ?[A-Z]?[\dIVX]{1,3})"
    r"(?:\s?[:|]|[.—]? [A-Z(]|\.?$)"
)
_LOOK_BACK = 6
_MOST_TO_SORT = 150


@dataclass(slots=True, eq=False)
class Block:
    lines: list[Line]

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def font(self) -> Font:
        return main_font(self.lines)

    @property
    def left(self) -> float:
        return min(line.left for line in self.lines)

    @property
    def right(self) -> float:
        return max(line.right for line in self.lines)


def main_font(lines: Sequence[Line]) -> Font:
    weights: Counter[Font] = Counter()
    for line in lines:
        weights[line.font] += len(line.text)
    return max(weights, key=weights.__getitem__)


def line_spacing(pages: Sequence[list[Line]], body: Font) -> float:
    """The body's distance between baselines, in ems."""
    steps = Counter(
        round((second.baseline - first.baseline) / body.size, 1)
        for lines in pages
        for first, second in pairwise(line for line in lines if line.font == body)
        if not first.text.endswith(".") and 0.8 < (second.baseline - first.baseline) / body.size < 3.2
    )
    return max(steps, key=steps.__getitem__) if steps.total() > 2 else 1.4


def gather(lines: list[Line], spacing: float, body: Font) -> list[Block]:
    blocks: list[Block] = []
    for line in lines:
        # Looking back past the last block untangles columns that are drawn row by row.
        above = (b for b in reversed(blocks[-_LOOK_BACK:]) if _follows(b.lines[-1], line, spacing, body))
        if block := next(above, None):
            block.lines.append(line)
        else:
            blocks.append(Block([line]))
    return blocks


def _follows(above: Line, line: Line, spacing: float, body: Font) -> bool:
    step = (line.baseline - above.baseline) / line.font.size
    if (
        not 0.6 < step < max(1.75 if line.font == above.font else 1.55, spacing + 0.25)
        or line.left > above.right
        or line.right < above.left
    ):
        return False
    if abs(line.font.size - above.font.size) > 0.7:
        return False
    if line.font.name == above.font.name:
        return True
    # A line in another face carries on a sentence, or else it is a heading or follows one.
    if line.text[0].islower() or above.text.endswith(("-", ",")):
        return True
    is_short = above.right < line.right - 3 * line.font.size or len(above.text) < 30
    if above.uniform and above.font != body and (above.font.bold or is_short):
        return CAPTION.match(above.text) is not None
    return not (line.uniform and line.font != body and above.text.endswith((".", ")", "]")))


def in_reading_order(blocks: list[Block]) -> list[Block]:
    """Breuel's (2003) partial order, with the file's own order to break ties.

    A block precedes those below it in its column, and those to its right unless a wider block lies between.
    """
    if not 1 < len(blocks) <= _MOST_TO_SORT:
        return blocks
    left, right, top = np.array([(b.left, b.right, b.lines[0].baseline) for b in blocks]).T
    overlaps = (left[:, None] < right) & (left < right[:, None])
    above = overlaps & (top[:, None] < top)
    separated = (above.astype(np.int32) @ above.astype(np.int32)).T > 0
    before = above | ((right[:, None] <= left) & ~separated)
    np.fill_diagonal(before, False)
    waiting = list(range(len(blocks)))
    ordered = []
    while waiting:
        blockers = before[np.ix_(waiting, waiting)].sum(axis=0)
        ordered.append(blocks[waiting.pop(int(blockers.argmin()))])
    return ordered
