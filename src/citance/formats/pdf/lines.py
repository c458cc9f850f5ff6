"""A page's printed lines, with their place and type. The only module that reads text from PDFium."""

import ctypes
import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from citance.text.cleaning import clean

_HYPHEN_MARKS = "\ufffe\x02"  # what PDFium puts for a hyphen that ends a line
_PRINTED = re.compile(
    rf"[^\s{_HYPHEN_MARKS}](?:[^\r\n{_HYPHEN_MARKS}]*[^\s{_HYPHEN_MARKS}])?[{_HYPHEN_MARKS}]?"
)
_BOLD = re.compile(r"bold|black|heavy|medi|demi|semi|cmbx|[.-]BI?\b", re.IGNORECASE)
_GUTTER = 1.2  # a gap of this many ems lies between columns or cells, not between words


class Font(NamedTuple):
    name: str
    size: float

    @property
    def bold(self) -> bool:
        return _BOLD.search(self.name) is not None


@dataclass(frozen=True, slots=True)
class Line:
    """Lengths are in points; `baseline` grows down the page. A `uniform` line is all in its `font`."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    font: Font
    uniform: bool


def read_lines(textpage: Any, page: int) -> list[Line]:
    """The lines in the order in which the file draws them, less those at an angle to the rest."""
    characters = _Characters(textpage)
    spans = [match.span() for match in _PRINTED.finditer(characters.text)]
    turns = [characters.quarter_turns(start) for start, _ in spans]
    weights: Counter[int] = Counter()
    for (start, end), turn in zip(spans, turns, strict=True):
        weights[turn] += end - start
    characters.turn = max(weights, key=weights.__getitem__, default=0)
    lines: list[Line] = []
    for span, turn in zip(spans, turns, strict=True):
        for start, end in characters.cells(*span) if turn == characters.turn else ():
            line = characters.line(start, end, page)
            if lines and _continues(lines[-1], line):
                lines[-1] = _joined(lines[-1], line)
            elif line.text:
                lines.append(line)
    return lines


def _continues(first: Line, second: Line) -> bool:
    """PDFium breaks a line at a raised or lowered character."""
    size = max(first.font.size, second.font.size)
    return (
        abs(first.baseline - second.baseline) < 0.6 * size and -size < second.left - first.right < 0.9 * size
    )


def _joined(first: Line, second: Line) -> Line:
    main = max(first, second, key=lambda line: len(line.text))
    space = " " if second.left - first.right > 0.15 * main.font.size else ""
    return replace(
        main, text=f"{first.text}{space}{second.text}".strip(), left=first.left, right=second.right
    )


class _Characters:
    def __init__(self, textpage: Any) -> None:
        self._page = textpage.raw
        self._numbers = [ctypes.c_double() for _ in range(4)]
        self._matrix = pdfium.FS_MATRIX()
        self._name = ctypes.create_string_buffer(128)
        self.turn = 0
        count = textpage.count_chars()
        self.text: str = textpage.get_text_range() if count else ""
        if len(self.text) != count:  # offsets in the text must be PDFium's character numbers
            codes = (pdfium.FPDFText_GetUnicode(self._page, index) for index in range(count))
            self.text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)

    def quarter_turns(self, index: int) -> int:
        pdfium.FPDFText_GetMatrix(self._page, index, self._matrix)
        return round(math.atan2(self._matrix.b, self._matrix.a) / (math.pi / 2)) % 4

    def _upright(self, x: float, y: float) -> tuple[float, float]:
        return ((x, -y), (y, x), (-x, y), (-y, -x))[self.turn]

    def _origin(self, index: int) -> tuple[float, float]:
        x, y = self._numbers[:2]
        pdfium.FPDFText_GetCharOrigin(self._page, index, x, y)
        return self._upright(x.value, y.value)

    def _font(self, index: int) -> Font:
        self._name.value = b""
        pdfium.FPDFText_GetFontInfo(self._page, index, self._name, len(self._name), None)
        pdfium.FPDFText_GetMatrix(self._page, index, self._matrix)
        size = abs(pdfium.FPDFText_GetFontSize(self._page, index)) * math.hypot(
            self._matrix.c, self._matrix.d
        )
        name = re.sub(r"^[A-Z]{6}\+|\+\w\w$", "", self._name.value.decode("latin-1"))
        return Font(name, round(size, 1) if 1 <= size < 1000 else 1.0)

    def _runs(self, start: int, end: int) -> list[tuple[float, float]]:
        """The left and right edge of each run of characters."""
        runs = []
        for run in range(pdfium.FPDFText_CountRects(self._page, start, end - start)):
            pdfium.FPDFText_GetRect(self._page, run, *self._numbers)
            left, top, right, bottom = (number.value for number in self._numbers)
            edges = self._upright(left, top)[0], self._upright(right, bottom)[0]
            runs.append((min(edges), max(edges)))
        return runs

    def cells(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """The span, cut where it crosses a gutter."""
        runs = self._runs(start, end)
        gutter = _GUTTER * self._font(start).size if len(runs) > 1 else 0.0
        for (_, right), (left, _) in pairwise(runs):
            if abs(left - right) > gutter:
                printed = [i for i in range(start, end) if not self.text[i].isspace()]
                cut = bisect_left(printed, (left + right) / 2, key=lambda i: self._origin(i)[0])
                if 0 < cut < len(printed):
                    yield start, printed[cut - 1] + 1
                    start = printed[cut]
        yield start, end

    def line(self, start: int, end: int, page: int) -> Line:
        letters = [i for i in range(start, end) if self.text[i].isalpha()] or [start]
        samples = [letters[(len(letters) - 1) * step // 4] for step in range(5)]
        fonts = [self._font(index) for index in samples]
        font = max(fonts, key=fonts.count)
        left, baseline = self._origin(start)[0], self._origin(samples[fonts.index(font)])[1]
        right = max((edge for _, edge in self._runs(start, end)), default=left)
        text = re.sub(f"[{_HYPHEN_MARKS}\xad]$", "-", self.text[start:end])
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        return Line(clean(text), page, left, right, baseline, font, len({f.name for f in fonts}) == 1)
