"""From a reader's paragraphs to numbered sentences."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from citance.core.records import SECTION_SEPARATOR, Segment
from citance.text.sentences import sentence_spans

_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>]*[^\s\"<>.,;)\]]")
_REFERENCES = re.compile(
    r"(?:[\dIVX]{1,4}\.?\s+)?(?:references?(?: list| cited| and notes)?|bibliography|(?:literature|works) cited):?",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Paragraph:
    """Clean text. `pages` holds the offset at which each page begins, with its number."""

    text: str
    section: str | None = None
    pages: tuple[tuple[int, int], ...] = ()


def segments(paragraphs: Iterable[Paragraph]) -> tuple[Segment, ...]:
    """Sentences numbered from 1, each on the page where it begins."""
    return tuple(Segment(n, *sentence) for n, sentence in enumerate(_sentences(paragraphs), start=1))


def _sentences(paragraphs: Iterable[Paragraph]) -> Iterator[tuple[str, str | None, int | None]]:
    for paragraph in paragraphs:
        offsets = [offset for offset, _ in paragraph.pages]
        for start, end in sentence_spans(paragraph.text):
            if any(map(str.isalpha, text := paragraph.text[start:end])):
                page = paragraph.pages[bisect_right(offsets, start) - 1][1] if offsets else None
                yield text, paragraph.section, page


def section_path(headings: Iterable[str | None]) -> str | None:
    return SECTION_SEPARATOR.join(filter(None, headings)) or None


def heads_references(heading: str) -> bool:
    return _REFERENCES.fullmatch(heading) is not None


def find_doi(text: str) -> str | None:
    return match[0].lower() if (match := _DOI.search(text)) else None
