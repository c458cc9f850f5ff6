"""A document from a flat run of headings and paragraphs, as text files and Word documents have."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from citance.core.records import Document, Reference
from citance.formats.prose import Paragraph, compose, heads_references, section_path
from citance.text.references import listed_references

COMMON_HEADING = re.compile(
    r"(?:abstract|summary|introduction|background|related work|(?:materials? and )?methods?"
    r"|results(?: and discussion)?|discussion|conclusions?|acknowledge?ments?|references|appendix):?",
    re.IGNORECASE,
)
NUMBERED_HEADING = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.? [A-Z][^.]{1,70}")
TITLE_FIELD = re.compile(r"^title:[ \t]*(.+)", re.IGNORECASE | re.MULTILINE)


class Block(NamedTuple):
    """A paragraph has level 0."""

    text: str
    level: int = 0


def outlined(blocks: Sequence[Block], title: str = "", known: Sequence[Reference] = ()) -> Document:
    """`known` references, such as those of citation fields, take the place of the printed list."""
    if not title and sum(not block.level for block in blocks[1:]) and (title := _title(blocks[0])):
        blocks = blocks[1:]
    paragraphs, entries = [], []
    headings: dict[int, str] = {}
    for text, level in blocks:
        if level:
            kept = {
                d: heading for d, heading in headings.items() if d < level and not heads_references(heading)
            }
            headings = kept | {level: text}
        elif any(map(heads_references, headings.values())):
            entries.append(text)
        else:
            paragraphs.append(Paragraph(text, section_path(headings.values())))
    return compose(Document(title, ()), paragraphs, known or listed_references(entries))


def _title(block: Block) -> str:
    if field := TITLE_FIELD.match(block.text):
        return field[1]
    if COMMON_HEADING.fullmatch(block.text) or NUMBERED_HEADING.fullmatch(block.text):
        return ""
    return (
        block.text
        if block.level or (len(block.text) < 250 and not re.search(r"\.[\W\d¹²³⁰-⁹]*$", block.text))
        else ""
    )
