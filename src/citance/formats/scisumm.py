"""CL-SciSumm's paper files. Many are not well-formed XML, so they are scanned for their few tags."""

import html
import re
from itertools import count
from pathlib import Path

from citance.core.errors import FileError
from citance.core.records import Document, Segment
from citance.formats.files import read_text
from citance.text.cleaning import clean

_TAG = re.compile(r"<(/?)(S|ABSTRACT|SECTION|SUBSECTION|PAPER)(\s[^<>]*)?>")
_SID = re.compile(r"""\bsid\s*=\s*["']?\s*(\d{1,9})""")
_TITLE = re.compile(r'\btitle\s*=\s*"([^"]*)"')


def unescape(text: str) -> str:
    """Much of the corpus was escaped twice."""
    return clean(html.unescape(html.unescape(text)))


def read_scisumm(path: Path) -> Document:
    source = read_text(path)
    if "</PAPER>" not in source:
        raise FileError(path, "the XML is cut short (it has no </PAPER>)", "Download it again")
    tags = list(_TAG.finditer(source))
    found: list[tuple[int | None, str, str | None]] = []
    section = None
    for tag, following in zip(tags, tags[1:], strict=False):  # noqa: RUF007
        closing, name, attributes = tag[1], tag[2], tag[3] or ""
        if closing:
            continue
        if name == "ABSTRACT":
            section = "Abstract"
        elif name == "SECTION":
            section = (unescape(title[1]) or None) if (title := _TITLE.search(attributes)) else None
        elif name == "S" and (text := unescape(source[tag.end() : following.start()])):
            found.append((int(sid[1]) if (sid := _SID.search(attributes)) else None, text, section))
    segments = _numbered(found)
    has_title = segments and segments[0].n == 0
    return Document(segments[0].text if has_title else "", segments)


def _numbered(found: list[tuple[int | None, str, str | None]]) -> tuple[Segment, ...]:
    """A sentence keeps its `sid`. One with none, or a repeated one, gets a number that is not in use."""
    spare = count(max((sid or 0 for sid, _, _ in found), default=0) + 1)
    segments: dict[int, Segment] = {}
    for sid, text, section in found:
        n = next(spare) if sid is None or sid in segments else sid
        segments[n] = Segment(n, text, section)
    return tuple(segments.values())
