"""Plain text and Markdown."""

import re
from collections.abc import Iterator
from pathlib import Path

from citance.core.records import Document
from citance.formats.files import read_text
from citance.formats.prose import Paragraph, heads_references, section_path, segments
from citance.text.cleaning import clean

_FRONT_MATTER = re.compile(r"\A\s*---\n(\w+:.*?)\n(?:---|\.\.\.)\n", re.DOTALL)
_TITLE_FIELD = re.compile(r"^title:[ \t]*(.+)", re.IGNORECASE | re.MULTILINE)
_HASH_HEADING = re.compile(r"(#{1,6}) (.+)")
_CAPITAL_HEADING = re.compile(r"[A-Z][^a-z]{2,200}:")
_NUMBERED_HEADING = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.? [A-Z][^.]{1,70}")
_COMMON_HEADING = re.compile(
    r"(?:abstract|summary|introduction|background|related work|(?:materials and )?methods?"
    r"|results(?: and discussion)?|discussion|conclusions?|acknowledge?ments?):?",
    re.IGNORECASE,
)
_LIST_ITEM = re.compile(r"(?:[-*+•]|\d{1,2}[.)]) (?=\S)")
_RULE = re.compile(r"[-=*_|: ]{3,}")
_INLINE = (
    (re.compile(r"!\[[^\]]{0,500}\]\([^)]{0,2000}\)"), ""),
    (re.compile(r"\[([^\[\]]{1,500})\]\([^)\s]{1,2000}\)"), r"\1"),
    (re.compile(r"(?<![\w*])(\*\*|__|\*|_|`)(?=[^\s*_])(.{1,300}?)(?<=\S)\1(?![\w*])"), r"\2"),
)


def read_plain(path: Path) -> Document:
    text, title = read_text(path), ""
    if front := _FRONT_MATTER.match(text):
        field = _TITLE_FIELD.search(front[1])
        text, title = text[front.end() :], clean(field[1]).strip("\"'") if field else ""
    blocks = list(_blocks(text))
    if not title and len(blocks) > 1 and (title := _title(*blocks[0])):
        del blocks[0]
    paragraphs = []
    headings: dict[int, str] = {}
    for level, block in blocks:
        if level:
            headings = {depth: heading for depth, heading in headings.items() if depth < level} | {
                level: block
            }
        elif not any(map(heads_references, headings.values())):
            paragraphs.append(Paragraph(block, section_path(headings.values())))
    return Document(title, segments(paragraphs))


def _title(level: int, block: str) -> str:
    if field := _TITLE_FIELD.match(block):
        return field[1]
    if _COMMON_HEADING.fullmatch(block) or _NUMBERED_HEADING.fullmatch(block):
        return ""
    return block if level or (len(block) < 250 and not block.endswith(".")) else ""


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """Headings, with their level, and paragraphs, with level 0."""
    for chunk in re.split(r"\n[ \t]*\n", re.sub(r"(?ms)^```.{0,20000}?^```", "\n", text)):
        lines = [line for raw in chunk.split("\n") if (line := clean(raw).removeprefix("> "))]
        if len(lines) > 1 and re.fullmatch("={3,}|-{3,}", lines[1]):
            lines[:2] = [("# " if lines[1][0] == "=" else "## ") + lines[0]]
        pending: list[str] = []
        for line in lines:
            at_a_break = not pending or pending[-1].endswith((".", ":"))
            heading = _heading(line, at_a_break, alone=len(lines) == 1)
            item = _LIST_ITEM.match(line) if at_a_break or line[0] in "-*+•" else None
            if pending and (heading or item or line[0] == "|"):
                yield 0, _unmarked(" ".join(pending))
                pending = []
            if heading:
                yield heading
            elif not _RULE.fullmatch(line):
                pending.append(line[item.end() :] if item else line)
        if pending:
            yield 0, _unmarked(" ".join(pending))


def _heading(line: str, at_a_break: bool, alone: bool) -> tuple[int, str] | None:
    if match := _HASH_HEADING.fullmatch(line):
        return len(match[1]), _unmarked(match[2].rstrip("# "))
    if at_a_break and _CAPITAL_HEADING.fullmatch(line):
        # Text dumps of PubMed Central write the path, as in "BODY.METHODS.PROTOCOL:".
        parts = re.split(r"\.(?=[A-Z])", line.removeprefix("BODY.").rstrip(":"))
        return 1, section_path(part.capitalize() for part in parts) or line
    if at_a_break and (_COMMON_HEADING.fullmatch(line) or heads_references(line)):
        return 1, line.rstrip(":")
    if alone and (match := _NUMBERED_HEADING.fullmatch(line)):
        return 1 + match[1].count("."), line
    return None


def _unmarked(text: str) -> str:
    for pattern, replacement in _INLINE:
        text = pattern.sub(replacement, text)
    return " ".join(text.split())
