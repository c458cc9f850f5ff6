"""A page's printed lines, with their place and type. The only module that reads text from PDFium."""

import ctypes
import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import compress, pairwise, repeat
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from citance.resources.lexicons import zipf
from citance.text.cleaning import clean
from citance.text.markers import raised

_HYPHEN_MARKS = "\ufffe\x02"  # what PDFium puts for a hyphen that ends a line
_LINE_END_HYPHENS = (*_HYPHEN_MARKS, "\xad")
_PRINTED = re.compile(
    rf"[^\s{_HYPHEN_MARKS}](?:[^\r\n{_HYPHEN_MARKS}]*[^\s{_HYPHEN_MARKS}])?[{_HYPHEN_MARKS}]?"
)
_BOLD = re.compile(r"bold|black|heavy|medi|demi|semi|cmbx|[.-]BI?\b", re.IGNORECASE)
_NUMBERS = re.compile(r"[−–-]?\d+(?:[,–−-] ?\d+| \d+)*")
LIST_LABEL = re.compile(
    r"(?:\[\d{1,3}\]|\(?(?:\d{1,3}(?:\.\d{1,2})*|[a-z]|[ivx]{2,4})[.)]|\d{1,3}(?:\.\d{1,2})*|[•■▪◦●])"
)
_ACCENTS = {"´": "\u0301", "`": "\u0300", "¨": "\u0308", "ˇ": "\u030c", "˜": "\u0303", "¸": "\u0327"}
_ACCENT = re.compile(r" ?([´`¨ˇ˜¸]) ?(?=[^\W\d_])(.)| ?[´¨ˇ˜¸]")
_GUTTER = 1.2  # a gap of this many ems lies between columns or cells, not between words


# The same function, giving a plain number for the object's address.
_text_object = ctypes.cast(
    pdfium.FPDFText_GetTextObject, ctypes.CFUNCTYPE(ctypes.c_void_p, pdfium.FPDF_TEXTPAGE, ctypes.c_int)
)


class Font(NamedTuple):
    name: str
    size: float

    @property
    def bold(self) -> bool:
        return _BOLD.search(self.name) is not None


@dataclass(frozen=True, slots=True)
class Line:
    """Lengths are in points from the top left corner. A `uniform` line is all in its `font`."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    font: Font
    uniform: bool
    page_label: str | None = None


def read_lines(textpage: Any, page: int, bounds: tuple[float, ...], label: str | None) -> list[Line]:
    """The lines in the order in which the file draws them, less those at an angle to the rest."""
    characters = _Characters(textpage)
    lines: list[Line] = []
    for span, turn in characters.spans:
        for start, end in characters.cells(*span) if turn == characters.turn else ():
            line = characters.line(start, end, page)
            if lines and _continues(lines[-1], line):
                lines[-1] = _joined(lines[-1], line)
            elif line.text:
                lines.append(line)
    lines = _without_false_gutters(lines)
    left, top = characters.corner(bounds)
    return [
        Line(ln.text, page, ln.left - left, ln.right - left, ln.baseline - top, ln.font, ln.uniform, label)
        for ln in lines
    ]


def main_turn(textpage: Any) -> int:
    """By how many quarter turns, anticlockwise, most of a page's text is turned."""
    return _Characters(textpage).turn


def _without_false_gutters(lines: list[Line]) -> list[Line]:
    """A wide space in justified text is no gutter: the line above or below runs across it."""
    kept: list[Line] = []
    for position, line in enumerate(lines):
        if kept and abs(kept[-1].baseline - line.baseline) < 1 and line.left > kept[-1].right:
            near = (
                other
                for other in lines[max(0, position - 3) : position + 3]
                if other.font.size == line.font.size
            )
            across = (other for other in near if other.left < kept[-1].right and other.right > line.left)
            if any(abs(other.baseline - line.baseline) < 1.4 * line.font.size for other in across):
                kept[-1] = _joined(kept[-1], line)
                continue
        kept.append(line)
    return kept


def _continues(first: Line, second: Line) -> bool:
    """PDFium breaks a line at a raised or lowered character, and a list's label stands apart from its item."""
    size = max(first.font.size, second.font.size)
    is_label = LIST_LABEL.fullmatch(first.text) and second.text[:1].isalpha()
    gap = second.left - first.right
    return (
        abs(first.baseline - second.baseline) < 0.6 * size and -size < gap < (4 if is_label else 0.9) * size
    )


def _joined(first: Line, second: Line) -> Line:
    if len(first.text) == 1 and first.font.size > 1.8 * second.font.size and second.text[:1].isalpha():
        # A drop cap, which may be a word of its own: "A new", but "In".
        rest = second.text.split()[0]
        space = " " if first.text in "AI" and zipf(rest) > zipf(first.text + rest) else ""
        return replace(second, text=first.text + space + second.text, left=first.left)
    main = max(
        first,
        second,
        key=lambda line: (line.font.size > 1.2 * min(first.font.size, second.font.size), len(line.text)),
    )
    space = " " if second.left - first.right > 0.15 * main.font.size else ""
    texts = [
        raised(ln.text) if ln.baseline < main.baseline - 0.2 * main.font.size else ln.text
        for ln in (first, second)
    ]
    return replace(main, text=space.join(texts).strip(), left=first.left, right=second.right)


class _Characters:
    def __init__(self, textpage: Any) -> None:
        self._page = textpage.raw
        self._numbers = [ctypes.c_double() for _ in range(4)]
        self._matrix = pdfium.FS_MATRIX()
        self._name = ctypes.create_string_buffer(128)
        self._fonts: dict[int | None, Font] = {}
        self._last_runs: tuple[tuple[int, int], list[tuple[float, float]]] = ((0, 0), [])
        count = textpage.count_chars()
        self.text: str = textpage.get_text_range() if count else ""
        if len(self.text) != count:  # offsets in the text must be PDFium's character numbers
            codes = map(pdfium.FPDFText_GetUnicode, repeat(self._page), range(count))
            self.text = "".join([chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes])
        self.spans = [
            (found.span(), self._quarter_turns(found.start())) for found in _PRINTED.finditer(self.text)
        ]
        weights: Counter[int] = Counter()
        for (start, end), turn in self.spans:
            weights[turn] += end - start
        self.turn = max(weights, key=weights.__getitem__, default=0)

    def _quarter_turns(self, index: int) -> int:
        pdfium.FPDFText_GetMatrix(self._page, index, self._matrix)
        return round(math.atan2(self._matrix.b, self._matrix.a) / (math.pi / 2)) % 4

    def _upright(self, x: float, y: float) -> tuple[float, float]:
        return ((y, x), (-x, y), (-y, -x))[self.turn - 1] if self.turn else (x, -y)

    def corner(self, bounds: tuple[float, ...]) -> tuple[float, float]:
        xs, ys = zip(self._upright(*bounds[:2]), self._upright(*bounds[2:]), strict=True)
        return min(xs), min(ys)

    def _origin(self, index: int) -> tuple[float, float]:
        x, y = self._numbers[:2]
        pdfium.FPDFText_GetCharOrigin(self._page, index, x, y)
        return self._upright(x.value, y.value)

    def _font(self, index: int) -> Font:
        """The characters of one text object share a font, and asking for the object is far cheaper."""
        drawn = _text_object(self._page, index)
        if drawn is None or drawn not in self._fonts:
            self._fonts[drawn] = self._read_font(index)
        return self._fonts[drawn]

    def _read_font(self, index: int) -> Font:
        self._name.value = b""
        pdfium.FPDFText_GetFontInfo(self._page, index, self._name, len(self._name), None)
        pdfium.FPDFText_GetMatrix(self._page, index, self._matrix)
        size = abs(pdfium.FPDFText_GetFontSize(self._page, index)) * math.hypot(
            self._matrix.c, self._matrix.d
        )
        return _named_font(self._name.value, size)

    def _runs(self, start: int, end: int) -> list[tuple[float, float]]:
        """The left and right edge of each run of characters."""
        if self._last_runs[0] == (start, end):
            return self._last_runs[1]
        runs, (left, top, right, bottom) = [], self._numbers
        for run in range(pdfium.FPDFText_CountRects(self._page, start, end - start)):
            pdfium.FPDFText_GetRect(self._page, run, left, top, right, bottom)
            one, other = self._upright(left.value, top.value)[0], self._upright(right.value, bottom.value)[0]
            runs.append((one, other) if one < other else (other, one))
        self._last_runs = (start, end), runs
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
        letters = list(compress(range(start, end), map(str.isalpha, self.text[start:end]))) or [start]
        samples = [letters[(len(letters) - 1) * step // 4] for step in range(5)]
        fonts = [self._font(index) for index in samples]
        font = max(fonts, key=fonts.count)
        left, baseline = self._origin(start)[0], self._origin(samples[fonts.index(font)])[1]
        right = max((edge for _, edge in self._runs(start, end)), default=left)
        text = self._with_superscripts(start, end, baseline - 0.2 * font.size)
        text = f"{text[:-1]}-" if text.endswith(_LINE_END_HYPHENS) else text
        if (
            start + 2 < end
            and self.text[start + 1] == " "
            and self.text[start].islower()
            and self._font(start).name != font.name
        ):
            text = f"•{text[1:]}" if text[2].isupper() else text  # a bullet from a font of symbols
        if not text.isascii() or "`" in text:
            text = _ACCENT.sub(_accented, text).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        return Line(clean(text), page, left, right, baseline, font, len({f.name for f in fonts}) == 1)

    def _with_superscripts(self, start: int, end: int, above: float) -> str:
        def replacement(number: re.Match[str]) -> str:
            pieces, last = [], math.inf
            for index in range(start + number.start(), start + number.end()):
                character, (x, baseline) = self.text[index], self._origin(index)
                if baseline < above:
                    # Some journals part two citations by a space so thin that PDFium leaves it out.
                    is_apart = character.isdigit() and x - last > 0.66 * self._font(index).size
                    last = x if character.isdigit() else math.inf
                    character = " " * is_apart + raised(character)
                pieces.append(character)
            return "".join(pieces)

        return _NUMBERS.sub(replacement, self.text[start:end])


@lru_cache(maxsize=1024)
def _named_font(name: bytes, size: float) -> Font:
    without_subset = re.sub(r"^[A-Z]{6}\+|\+\w\w$", "", name.decode("latin-1"))
    return Font(without_subset, round(size, 1) if 1 <= size < 1000 else 1.0)


def _accented(match: re.Match[str]) -> str:
    """TeX draws an accent apart from its letter. One that has strayed from it is dropped."""
    if match[1] is None:
        return ""
    return (
        match[0]
        if match[1] == "`"
        else " " * (" " in match[0]) + match[2] + _ACCENTS[match[1]] * (" " not in match[0])
    )
