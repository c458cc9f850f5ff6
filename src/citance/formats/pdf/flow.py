"""From blocks in reading order to paragraphs under their headings.

Each type size is a flow of its own, so a sentence carries on past a caption or a footnote, into the next
column or page.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from citance.core.records import Box
from citance.formats.pdf.blocks import CAPTION, Block
from citance.formats.pdf.hyphens import Hyphens
from citance.formats.pdf.lines import Font, Line
from citance.formats.prose import Paragraph, Printed, section_path

_FINISHED = re.compile(r"""[.?!]["'”’)\]]*(?: ?\[?\d{1,3}(?:[,–-] ?\d{1,3})*\]?|[¹²³⁰⁴-⁹⁻˒ ]+)?$""")
_ITEM = re.compile(r"[•■▪◦●] ?|(?:\d{1,2}|[a-z]|[ivx]{2,4})\. (?=[A-Z\d])")


@dataclass(slots=True)
class _Draft:
    lines: list[Line]
    section: str | None


def is_prose(block: Block) -> bool:
    """Running text, as opposed to the cells of a table or the labels of a figure."""
    words = re.findall(r"[^\W\d_]{2,}", text := block.text)
    return (
        len(words) >= 5 * len(block.lines) - 2 and len(words) >= 6 and sum(map(len, words)) > 0.45 * len(text)
    )


def paragraphs(placed: Sequence[tuple[Block, str | None]], body: Font, hyphens: Hyphens) -> list[Paragraph]:
    """From blocks with their sections. Captions come last."""
    drafts: list[_Draft] = []
    captions: list[_Draft] = []
    unfinished: dict[float, _Draft] = {}
    for block, section in placed:
        caption = CAPTION.match(block.text)
        if caption and not (
            is_body(block.font, body) and _runs_on(unfinished.get(body.size), block, section)
        ):
            captions.append(_Draft(block.lines, section_path([section, caption[1]])))
            continue
        flow = body.size if is_body(block.font, body) else -block.font.size
        for position, lines in enumerate(_split(block)):
            draft = unfinished.get(flow)
            if draft and position == 0 and _runs_on(draft, block, section):
                draft.lines += lines
            elif is_prose(block) or (flow > 0 and re.search(r"[^\W\d_]{2}", block.text)):
                drafts.append(draft := _Draft(list(lines), section))
                if flow in unfinished and not is_prose(block):
                    continue  # a formula or a label, in the middle of a sentence
            else:
                continue
            unfinished[flow] = draft
            if _FINISHED.search(draft.lines[-1].text[-40:]) and not draft.lines[-1].text.endswith("al."):
                del unfinished[flow]
    return [_paragraph(draft, hyphens) for draft in drafts + captions]


def is_body(font: Font, body: Font) -> bool:
    return abs(font.size - body.size) < 0.35 and (font.name[:5] == body.name[:5] or not font.name)


def _runs_on(draft: _Draft | None, block: Block, section: str | None) -> bool:
    if draft is None:
        return False
    last, first = draft.lines[-1], block.lines[0]
    if first.page > last.page + 3 or _ITEM.match(first.text):
        return False
    is_text = is_prose(block) or _FINISHED.search(block.text[-40:]) is not None
    if first.text[0].islower():
        return is_text
    moved_on = first.page > last.page or first.baseline < last.baseline
    widest = max(line.right - line.left for line in draft.lines[-5:])
    is_full = (
        len(last.text) > 25
        and last.right - last.left > 0.8 * widest
        and len(draft.lines) + len(block.lines) > 2
    )
    dangles = re.search(r"(?:,|\b(?:the|of|in|and|a|to|by|with|for|see|al\.))$", last.text)
    return (
        is_text
        and draft.section == section
        and bool(dangles or (moved_on and is_full and not CAPTION.match(first.text)))
    )


def _split(block: Block) -> Iterator[list[Line]]:
    """A block's paragraphs and list items: a line that stops well short of the margin ends one."""
    right, lines = block.right, [block.lines[0]]
    for above, line in pairwise(block.lines):
        first_word = (line.right - line.left) * (len(line.text.split()[0]) + 6) / len(line.text)
        stops_short = right - above.right > max(first_word, 0.25 * (right - block.left))
        if _ITEM.match(line.text) or (
            stops_short and not line.text[0].islower() and above.text[-1] not in ",-"
        ):
            yield lines
            lines = []
        lines.append(line)
    yield lines


def _paragraph(draft: _Draft, hyphens: Hyphens) -> Paragraph:
    texts = [line.text for line in draft.lines]
    texts[0] = texts[0][item.end() :] if (item := _ITEM.match(texts[0])) else texts[0]
    pieces = hyphens.pieces(texts)
    printed, offset = [], 0
    for line, piece in zip(draft.lines, pieces, strict=True):
        box = Box(
            line.page,
            line.left,
            line.baseline - 0.8 * line.font.size,
            line.right,
            line.baseline + 0.25 * line.font.size,
        )
        printed.append(Printed(offset, offset + len(piece.rstrip()), box, line.page_label))
        offset += len(piece)
    return Paragraph("".join(pieces), draft.section, printed)
