"""Telling headings from text, and so each block's section."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from citance.formats.outline import COMMON_HEADING
from citance.formats.pdf.blocks import CAPTION, Block
from citance.formats.pdf.flow import is_body, is_prose
from citance.formats.pdf.lines import Font
from citance.formats.prose import heads_references, section_path

_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z](?=[. ]))((?:\.\d{1,2})*)\.? +(?=[A-Z])")


def under_headings(blocks: Sequence[Block], body: Font) -> Iterator[tuple[Block, str | None]]:
    """Each block that is not a heading, with its section."""
    headings = _headings(blocks, body)
    main_fonts = {b.font for b in headings if COMMON_HEADING.fullmatch(_NUMBER.sub("", b.text, count=1))}
    main: str | None = None
    sub: str | None = None
    for block in blocks:
        if block not in headings:
            yield block, section_path([main, sub])
            continue
        number = _NUMBER.match(block.text)
        is_main = not number[1] if number else block.font in main_fonts or not main_fonts
        if is_main or heads_references(block.text) or heads_references(main or ""):
            main, sub = block.text, None
        else:
            sub = block.text


def _headings(blocks: Sequence[Block], body: Font) -> set[Block]:
    """Short blocks that stand out, and are followed by prose or by another heading."""
    headings: set[Block] = set()
    for following, block in pairwise(reversed(blocks)):
        text, font = block.text, block.font
        if len(block.lines) > 3 or len(text) > 160 or not re.match(r"(?:[\d.]+ +)?[A-Z]", text):
            continue
        named = COMMON_HEADING.fullmatch(_NUMBER.sub("", text, count=1)) or heads_references(text)
        if named and (heads_references(text) or is_prose(following) or following in headings):
            headings.add(block)
        elif not (CAPTION.match(text) or CAPTION.match(following.text) or text.endswith((".", ","))):
            stands_out = font.size > body.size + 0.4 or (
                font.name != body.name and font.size > body.size - 1.1
            )
            leads = following in headings or (is_prose(following) and is_body(following.font, body))
            opens = not following.text[0].islower() and sum(map(str.isalpha, text)) > 0.6 * len(text)
            if stands_out and leads and opens and all(line.uniform for line in block.lines[:1]):
                headings.add(block)
    return headings
