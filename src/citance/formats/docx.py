"""Word documents, with their footnotes and Zotero's or Mendeley's citation fields."""

import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from citance.core.errors import FileError
from citance.core.records import Document, Reference
from citance.formats.bibliography import csl_entry
from citance.formats.files import decode
from citance.formats.limits import MAX_TEXT_BYTES, MEGABYTE
from citance.formats.markup import Element, parse_xml
from citance.formats.outline import Block, outlined
from citance.formats.prose import anchor_keys, anchored, around_anchors, heads_references
from citance.text.cleaning import clean
from citance.text.markers import raised

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_UNSEEN = frozenset({"del", "moveFrom", "drawing", "pict", "AlternateContent", "pPr", "rPr"})
_SPACES = {"tab": " ", "br": " ", "noBreakHyphen": "-"}


def is_docx(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return "word/document.xml" in archive.namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return False


def read_docx(path: Path) -> Document:
    reader = _Reader()
    for kind in ("footnote", "endnote"):
        for note in _part(path, f"{kind}s").iterfind(kind):
            reader.notes[kind, note.get(f"{_W}id", "")] = clean(" ".join(map(reader.text, note.iter("p"))))
    styles = {
        style.get(f"{_W}styleId", ""): _value(style, "name")
        for style in _part(path, "styles").iterfind("style")
    }
    blocks = list(_blocks(_part(path, "document"), reader, styles))
    remarks = [note for note in reader.notes.values() if any(map(str.isalpha, around_anchors(note)))]
    return outlined([*blocks, Block("Footnote", 1), *map(Block, remarks)], known=list(reader.cited.values()))


def _part(path: Path, name: str) -> Element:
    try:
        with zipfile.ZipFile(path) as archive:
            if (member := f"word/{name}.xml") not in archive.namelist():
                return parse_xml(path, "<absent/>")
            if archive.getinfo(member).file_size > MAX_TEXT_BYTES:
                raise FileError(
                    path, f"its text is over the limit of {MAX_TEXT_BYTES // MEGABYTE} MB", "Split it"
                )
            return parse_xml(path, decode(archive.read(member)))
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise FileError(path, "the Word file is damaged", "Open it in Word and save it again") from error


def _value(element: Element, query: str) -> str:
    found = element.find(query)
    return "" if found is None else found.get(f"{_W}val", "on")


def _blocks(document: Element, reader: "_Reader", styles: dict[str, str]) -> Iterator[Block]:
    for paragraph in document.iter("p"):
        if any(parent.tag in _UNSEEN for parent in paragraph.iterancestors()) or not (
            text := clean(reader.text(paragraph))
        ):
            continue
        style = (styles.get(name := _value(paragraph, "pPr/pStyle")) or name).lower()
        runs = paragraph.findall("r[t]")
        is_bold = bool(runs) and all(_value(run, "rPr/b") in ("on", "1", "true") for run in runs)
        if heading := re.fullmatch(r"heading ?(\d)|title", style):
            yield Block(text, int(heading[1] or 1))
        elif heads_references(text) or (is_bold and len(text) < 200 and not text.endswith(".")):
            yield Block(text, 1)
        else:
            yield Block(text)


@dataclass
class _Reader:
    notes: dict[tuple[str, str], str] = field(default_factory=dict)
    cited: dict[str, Reference] = field(default_factory=dict)

    def text(self, paragraph: Element) -> str:
        """A field is an instruction, and then the text that it shows."""
        pieces: list[str] = []
        fields: list[tuple[int, list[str]]] = []
        for node, is_raised in _leaves(paragraph):
            step = node.get(f"{_W}fldCharType")
            if step == "begin":
                fields.append((len(pieces), []))
            elif step == "end" and fields:
                start, instruction = fields.pop()
                pieces[start:] = [self._field("".join(instruction), "".join(pieces[start:]))]
            elif node.tag == "instrText" and fields:
                fields[-1][1].append(node.text or "")
            elif node.tag == "fldSimple":
                pieces.append(self._field(node.get(f"{_W}instr", ""), self.text(node)))
            elif node.tag == "t":
                pieces.append(raised(node.text or "") if is_raised else node.text or "")
            elif node.tag.endswith("noteReference"):
                note = self.notes.get((node.tag.removesuffix("Reference"), node.get(f"{_W}id", "")), "")
                pieces.append(self._note_mark(note, node.get(f"{_W}id", "")))
            else:
                pieces.append(_SPACES.get(node.tag, ""))
        return "".join(pieces)

    def _note_mark(self, note: str, number: str) -> str:
        """A note's citations belong to the sentence that calls it."""
        keys = anchor_keys(note)
        return anchored(keys, raised(number)) if keys else ""

    def _field(self, instruction: str, shown: str) -> str:
        if "CSL_CITATION" not in instruction:
            return shown
        try:
            items = json.JSONDecoder(strict=False).raw_decode(instruction[instruction.index("{") :])[0][
                "citationItems"
            ]
            references = [csl_entry(item["itemData"]).reference for item in items]
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            return anchored([], shown)
        # Mendeley numbers the items of each field anew, so the text is the key.
        self.cited |= {reference.text: replace(reference, key=reference.text) for reference in references}
        return anchored([reference.text for reference in references], shown)


def _leaves(element: Element, is_raised: bool = False) -> Iterator[tuple[Element, bool]]:
    for child in element:
        if child.tag in _UNSEEN:
            continue
        if child.tag == "fldSimple" or not len(child):
            yield child, is_raised
        else:
            yield from _leaves(child, _value(child, "rPr/vertAlign") == "superscript")
