"""From a reader's paragraphs to a document: numbered sentences, and the citations in them."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from citance.core.records import SECTION_SEPARATOR, Box, Document, Reference, Segment
from citance.text.citations import Anchor, find_citations
from citance.text.sentences import sentence_spans

_REFERENCES = re.compile(
    r"(?:[\dIVX]{1,4}\.?\s+)?(?:references?(?: list| cited| and notes)?|bibliography|(?:literature|works) cited):?",
    re.IGNORECASE,
)
# Private-use characters carry a citation's keys through a reader's other work on the text.
_OPEN, _NEXT, _SHOW, _CLOSE = "\U000f0000", "\U000f0001", "\U000f0002", "\U000f0003"
_SIGNS = re.compile(f"[{_OPEN}-{_CLOSE}]")
_ANCHORED = re.compile(f"{_OPEN}([^{_OPEN}{_SHOW}]*){_SHOW}([^{_OPEN}{_CLOSE}]*){_CLOSE}")


class Printed(NamedTuple):
    """Where on a page the characters from `start` to `end` of a paragraph stand."""

    start: int
    end: int
    box: Box
    page_label: str | None


@dataclass(frozen=True, slots=True)
class Paragraph:
    """Clean text, perhaps with `anchored` citations in it."""

    text: str
    section: str | None = None
    lines: Sequence[Printed] = ()


def anchored(keys: Iterable[str], shown: str) -> str:
    """Text that is known to cite the references with these keys."""
    encoded = _NEXT.join(key.encode(errors="replace").hex() for key in keys)
    return f"{_OPEN}{encoded}{_SHOW}{unanchored(shown).strip() or '[?]'}{_CLOSE}"


def anchor_keys(text: str) -> list[str]:
    return [key for anchor in _lift_anchors(text)[1] for key in anchor.keys]


def around_anchors(text: str) -> str:
    return _ANCHORED.sub("", text)


def unanchored(text: str) -> str:
    return _SIGNS.sub("", _ANCHORED.sub(r"\2", text))


def compose(
    described: Document, paragraphs: Iterable[Paragraph], references: Sequence[Reference] = ()
) -> Document:
    """`described` with sentences numbered from 1, its references, and its citations of them."""
    segments, anchors = split_paragraphs(paragraphs)
    citations = find_citations(segments, references, anchors)
    title = unanchored(described.title)
    return replace(
        described, title=title, segments=segments, references=tuple(references), citations=citations
    )


def split_paragraphs(paragraphs: Iterable[Paragraph]) -> tuple[tuple[Segment, ...], dict[int, list[Anchor]]]:
    """The sentences, and the anchors in each."""
    segments: list[Segment] = []
    anchors: dict[int, list[Anchor]] = {}
    for paragraph in paragraphs:
        text, found = _lift_anchors(paragraph.text)
        starts, line_starts = [anchor.start for anchor in found], [line.start for line in paragraph.lines]
        section = paragraph.section and unanchored(paragraph.section)
        for start, end in _spans(text, found):
            n = len(segments) + 1
            lines = paragraph.lines[
                max(0, bisect_right(line_starts, start) - 1) : bisect_right(line_starts, end - 1)
            ]
            page, label = (lines[0].box.page, lines[0].page_label) if lines else (None, None)
            segments.append(
                Segment(
                    n, text[start:end], section, page, label, tuple(_part(ln, start, end) for ln in lines)
                )
            )
            if inside := found[bisect_right(starts, start - 1) : bisect_right(starts, end - 1)]:
                anchors[n] = [Anchor(a.start - start, min(a.end, end) - start, a.keys) for a in inside]
    return tuple(segments), anchors


def _lift_anchors(marked: str) -> tuple[str, list[Anchor]]:
    pieces, anchors, length = _ANCHORED.split(marked), [], 0
    for position, piece in enumerate(pieces):
        if position % 3 != 1:
            pieces[position] = piece = _SIGNS.sub("", piece)
            length += len(piece)
        if position % 3 == 2:
            keys = (key for key in pieces[position - 1].split(_NEXT) if re.fullmatch("(?:[0-9a-f]{2})+", key))
            decoded = tuple(bytes.fromhex(key).decode(errors="replace") for key in keys)
            anchors.append(Anchor(length - len(piece), length, decoded))
    return "".join(piece for position, piece in enumerate(pieces) if position % 3 != 1), anchors


def _spans(text: str, anchors: Sequence[Anchor]) -> Iterator[tuple[int, int]]:
    """Sentences. A piece without a letter is dropped, unless it is a citation, which joins the one before."""
    starts = [anchor.start for anchor in anchors]
    held: tuple[int, int] | None = None
    for start, end in sentence_spans(text):
        has_letter = any(map(str.isalpha, text[start:end]))
        if held and has_letter:
            yield held
        if has_letter:
            held = start, end
        elif bisect_right(starts, end - 1) > bisect_right(starts, start - 1):
            held = (held[0] if held else start), end
    if held:
        yield held


def _part(line: Printed, start: int, end: int) -> Box:
    """The part of a line's box that a sentence takes, as if its characters were equally wide."""
    box, step = line.box, (line.box.right - line.box.left) / max(1, line.end - line.start)
    left, right = (box.left + step * (min(max(at, line.start), line.end) - line.start) for at in (start, end))
    return Box(box.page, round(left, 1), round(box.top, 1), round(right, 1), round(box.bottom, 1))


def section_path(headings: Iterable[str | None]) -> str | None:
    return SECTION_SEPARATOR.join(filter(None, headings)) or None


def heads_references(heading: str) -> bool:
    return _REFERENCES.fullmatch(heading) is not None
