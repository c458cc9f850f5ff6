"""Plain text, and Markdown with Pandoc's `[@key]` citations."""

import re
from collections.abc import Iterator
from pathlib import Path

from citance.core.records import Document
from citance.formats.bibliography import read_bibliography
from citance.formats.files import read_text
from citance.formats.keyed import KeyedReferences
from citance.formats.outline import COMMON_HEADING, NUMBERED_HEADING, TITLE_FIELD, Block, outlined
from citance.formats.prose import heads_references, section_path
from citance.text.cleaning import clean
from citance.text.references import LABEL

_FRONT_MATTER = re.compile(r"\A\s*---\n(\w+:.*?)\n(?:---|\.\.\.)\n", re.DOTALL)
_HASH_HEADING = re.compile(r"(#{1,6}) (.+)")
_CAPITAL_HEADING = re.compile(r"[A-Z][^a-z]{2,200}:")
_BULLET = re.compile(r"[-*+•] (?=\S)")
_ITEM_NUMBER = re.compile(r"\d{1,2}[.)] (?=\S)")
_NEW_REFERENCE = re.compile(r"[^\W\d_][\w'’-]+(?: [\w'’-]+)?,? [A-Z]{1,3}\b")
_RULE = re.compile(r"[-=*_|: ]{3,}")
_KEY = r"(?<![\w.])@(\w(?:[\w:./-]{0,100}\w)?)"
_CITATION = re.compile(rf"\[[^\[\]]{{0,200}}?{_KEY}[^\[\]]{{0,2000}}\]|{_KEY}")
_INLINE = (
    (re.compile(r"!\[[^\]]{0,500}\]\([^)]{0,2000}\)"), ""),
    (re.compile(r"\[([^\[\]]{1,500})\]\([^)\s]{1,2000}\)"), r"\1"),
    (re.compile(r"(?<![\w*])(\*\*|__|\*|_|`)(?=[^\s*_])(.{1,300}?)(?<=\S)\1(?![\w*])"), r"\2"),
)


def read_plain(path: Path) -> Document:
    whole = read_text(path)
    text, front = (whole[match.end() :], match[1]) if (match := _FRONT_MATTER.match(whole)) else (whole, "")
    title = clean(field[1]).strip("\"'") if (field := TITLE_FIELD.search(front)) else ""
    blocks = list(_blocks(text))
    if not re.search(r"\[[^\[\]]{0,200}(?<![\w.])@\w", text) and "bibliography:" not in front:
        return outlined(blocks, title)
    files = [path.parent / name for name in named_bibliographies(whole)] or sorted(path.parent.glob("*.bib"))
    keyed = KeyedReferences(entry.reference for file in files for entry in read_bibliography(file))

    def cite(citation: re.Match[str]) -> str:
        return keyed.cite(re.findall(_KEY, citation[0]), narrative=citation[0][0] == "@")

    return outlined([Block(_CITATION.sub(cite, text), level) for text, level in blocks], title, keyed.cited())


def named_bibliographies(text: str) -> list[str]:
    """The files that a text's front matter names."""
    front = match[1] if (match := _FRONT_MATTER.match(text)) else ""
    field = re.search(r"(?m)^bibliography:(.*(?:\n\s*- .*)*)", front)
    return re.findall(r"""[^\s,'"\[\]-][^,'"\[\]\n]*\.(?:bib|json|ris)\b""", field[1]) if field else []


def _blocks(text: str) -> Iterator[Block]:
    in_references = False
    for chunk in re.split(r"\n[ \t]*\n", re.sub(r"(?ms)^```.{0,20000}?^```", "\n", text)):
        lines = [line for raw in chunk.split("\n") if (line := clean(raw).removeprefix("> "))]
        if len(lines) > 1 and re.fullmatch("={3,}|-{3,}", lines[1]):
            lines[:2] = [("# " if lines[1][0] == "=" else "## ") + lines[0]]
        pending: list[str] = []
        for line in lines:
            at_a_break = not pending or pending[-1].endswith((".", ":"))
            heading = _heading(line, at_a_break, alone=len(lines) == 1 and not in_references)
            item = _BULLET.match(line) or (
                _ITEM_NUMBER.match(line) if at_a_break and not in_references else None
            )
            entry = in_references and (
                LABEL.match(line) or (_NEW_REFERENCE.match(line) and pending and pending[-1][-1] not in ",&")
            )
            if pending and (heading or item or entry or line[0] == "|"):
                yield Block(_unmarked(" ".join(pending)))
                pending = []
            if heading:
                in_references = heads_references(heading.text)
                yield heading
            elif not _RULE.fullmatch(line):
                pending.append(line[item.end() :] if item else line)
        if pending:
            yield Block(_unmarked(" ".join(pending)))


def _heading(line: str, at_a_break: bool, alone: bool) -> Block | None:
    if match := _HASH_HEADING.fullmatch(line):
        return Block(_unmarked(match[2].rstrip("# ")), len(match[1]))
    if at_a_break and _CAPITAL_HEADING.fullmatch(line):
        # Text dumps of PubMed Central write the path, as in "BODY.METHODS.PROTOCOL:".
        parts = re.split(r"\.(?=[A-Z])", line.removeprefix("BODY.").rstrip(":"))
        return Block(section_path(part.capitalize() for part in parts) or line, 1)
    if at_a_break and (COMMON_HEADING.fullmatch(line) or heads_references(line)):
        return Block(line.rstrip(":"), 1)
    if alone and (match := NUMBERED_HEADING.fullmatch(line)):
        return Block(line, 1 + match[1].count("."))
    return None


def _unmarked(text: str) -> str:
    for pattern, replacement in _INLINE:
        text = pattern.sub(replacement, text)
    return " ".join(text.split())
