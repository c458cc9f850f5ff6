"""What a PDF's first page, and its often wrong metadata, say the paper is."""

import re
from collections.abc import Mapping, Sequence

from citance.core.records import Document
from citance.formats.pdf.blocks import Block
from citance.formats.pdf.hyphens import Hyphens
from citance.formats.pdf.lines import Font, Line
from citance.text.references import find_arxiv, find_doi, letters

_NAME = re.compile(r"(?:[^\W\d_a-z][^\W\d_]*[.'’-]{0,2} ?|(?:van|von|de|der|da|del) ){2,6}")
_AFFILIATION = re.compile(
    r"(?i)univers|institut|depart|school|college|hospital|cent(?:er|re)|laborat|research|abstract|article"
)
_YEAR = re.compile(r"(?<![\d./:–-])(?:19\d\d|20[0-5]\d)(?![\d–/])")
_DATED = re.compile(r"(?i)©|copyright|published|proceedings|accepted|volume|vol\.|cite this|citation")


def title_block(blocks: Sequence[Block], body: Font) -> Block | None:
    """The largest type on the first page. A word or two there is a journal's name or a logo."""
    first_page = [b for b in blocks if b.lines[0].page == blocks[0].lines[0].page]
    candidates = [
        b for b in first_page if " " in b.text and len(b.text) < 400 and b.font.size > body.size + 1
    ]
    wordy = [block for block in candidates if len(block.text.split()) > 3]
    return max(wordy or candidates, key=lambda block: block.font.size, default=None)


def describe(
    pages: Sequence[list[Line]], metadata: Mapping[str, str], title: Block | None, hyphens: Hyphens
) -> Document:
    printed = [line.text for line in pages[0]]
    declared = metadata.get("Title", "")
    # The file's own title is often a file name, so it counts only if the first page shows it.
    is_shown = len(letters(declared)) > 15 and letters(declared) in letters("".join(printed))
    fallback = hyphens.join([line.text for line in title.lines]) if title else ""
    return Document(
        declared if is_shown and not re.search(r"\d\.\.\d", declared) else fallback,
        (),
        _authors(pages[0], title, metadata.get("Author", "")),
        _year([metadata.get("Subject", "")[:150], *printed]),
        find_doi(metadata.get("Subject", "")) or _own_doi(pages),
        arxiv=next((find_arxiv(text) for text in printed if text.startswith("arXiv:")), None),
    )


def _authors(lines: list[Line], title: Block | None, declared: str) -> tuple[str, ...]:
    """The names in the rows under the title."""
    names: list[str] = []
    if title:
        last = title.lines[-1]
        below = [ln for ln in lines if 0 < ln.baseline - last.baseline < 130 and ln.right > title.left]
        for line in sorted(below, key=lambda line: (round(line.baseline / 4), line.left)):
            parts = [part.strip() for part in re.split(r"[^\w .'’-]|[\d¹²³⁰-⁹]|\b(?:and|AND)\b", line.text)]
            found = [re.sub(r"(?<=\w{3}) [a-z]$", "", part) for part in parts if " " in part]
            if (
                found
                and all(_NAME.fullmatch(name) and " " in name for name in found)
                and not _AFFILIATION.search(line.text)
            ):
                names += [name.title() if name.isupper() else name for name in found]
            elif names and len(line.text) > 12:
                break
    listed = [name.strip() for name in re.split(r";|,| and ", declared) if " " in name.strip()]
    shown = letters("".join(line.text for line in lines))
    return tuple(
        listed if len(listed) >= len(names) and all(letters(name) in shown for name in listed) else names
    )


def _year(texts: Sequence[str]) -> int | None:
    """The year that most of the lines that date the paper give."""
    dated = [
        texts[0],
        *(
            text
            for text in texts
            if _DATED.search(text) or find_doi(text) or re.search(r"\d{4}[,;] ?\d+:", text)
        ),
    ]
    years = [int(year) for text in dated for year in _YEAR.findall(text)]
    return max(years, key=lambda year: (years.count(year), year), default=None)


def _own_doi(pages: Sequence[list[Line]]) -> str | None:
    """The DOI that most of the first pages print, which on a tie is the first."""
    found = [
        doi for lines in pages[:3] for doi in dict.fromkeys(find_doi(line.text) for line in lines) if doi
    ]
    first_page = {find_doi(line.text) for line in pages[0] if not re.match(r"\[?\d+[.\]] ", line.text)}
    return max((doi for doi in found if doi in first_page), key=found.count, default=None)
