"""Telling a file's format from its content, and handing it to that format's reader."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from citance.core.errors import FileError
from citance.core.records import Document
from citance.formats.bibliography import is_bibliography
from citance.formats.docx import is_docx, read_docx
from citance.formats.files import HEAD_BYTES, NotAPaperError, decode, is_binary, opened, read_text
from citance.formats.jats import read_jats
from citance.formats.latex import read_latex, read_latex_archive
from citance.formats.plain import read_plain
from citance.formats.scisumm import read_scisumm
from citance.formats.tei import read_tei
from citance.formats.tex_sources import is_main_file, project_around
from citance.text.cleaning import clean

_FORMATS = "Citance reads PDF, DOCX, LaTeX, JATS, TEI, CL-SciSumm XML, text, Markdown and JSON Lines; convert it to one"
_ROOT_TAG = re.compile(r"<(?![?!])(?:\w+:)?([\w.-]+)")
_MARKUP = re.compile(r"<(?:\?xml|!doctype|html|article|pmc-articleset|PAPER|TEI)\b", re.IGNORECASE)
_PICTURE = re.compile(r"\\includegraphics\*?(?:\[[^\]]{0,300}\])?\{([^{}]{1,300})\}")
_TEX_PARTS = frozenset({".tex", ".bbl", ".sty", ".cls", ".bst", ".aux", ".blg", ".toc", ".out"})
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_DATA_SUFFIXES = frozenset({".csv", ".tsv", ".bib", ".ris", ".json", ".yaml", ".yml", ".log"})


def is_collection(path: Path) -> bool:
    return re.match(r'\s*\{[ \t]*"', _opening(path)) is not None


def is_pdf(path: Path) -> bool:
    try:
        return _starts_as_pdf(_head(path))
    except FileError:
        return False


def _starts_as_pdf(head: bytes) -> bool:
    return b"%PDF-" in head and re.search(rb"(?:^|[\r\n\0]|\xef\xbb\xbf)\s*%PDF-", head[:1024]) is not None


def is_export(path: Path) -> bool:
    """Whether it is a reference manager's export."""
    return is_bibliography(_opening(path))


def depends_on_other_files(path: Path) -> bool:
    """Whether the paper can change while this file's bytes stay the same."""
    return not is_pdf(path) and _reader(path) is read_latex


def main_tex_files(folder: Path) -> list[Path]:
    found = []
    for path in sorted(folder.glob("*.tex")):
        with suppress(FileError):
            found += [path] * depends_on_other_files(path)
    return found


def figures_of(folder: Path) -> set[str]:
    """The stems of the pictures that the LaTeX documents in a folder include."""
    stems = set()
    for main in main_tex_files(folder):
        with suppress(FileError):
            stems |= {Path(name).stem for name in _PICTURE.findall(project_around(main).flattened())}
    return stems


def read_paper(path: Path) -> Document:
    document = _reader(path)(path)
    if not document.segments:
        raise FileError(path, "no sentence was found in it", "Check that it holds the paper's text")
    return document if document.title else replace(document, title=clean(path.stem))


def _head(path: Path) -> bytes:
    with opened(path, regular=True) as file:
        return file.read(HEAD_BYTES)


def _opening(path: Path) -> str:
    return "" if _starts_as_pdf(head := _head(path)) else decode(head)


def _reader(path: Path) -> Callable[[Path], Document]:
    head = _head(path)
    if not head:
        raise FileError(path, "the file is empty", "Download or export it again")
    if _starts_as_pdf(head):
        from citance.formats.pdf.reader import read_pdf

        return read_pdf
    if head.startswith(b"PK\x03\x04") and is_docx(path):
        return read_docx
    if head.startswith((b"PK\x03\x04", b"\x1f\x8b")) or head[257:262] == b"ustar":
        return read_latex_archive
    text = decode(head)
    if is_binary(text):
        raise FileError(path, "this is a binary file of an unknown format", _FORMATS)
    if _MARKUP.match(markup := _COMMENT.sub("", text).lstrip()):
        return _markup_reader(path, markup)
    if text.lstrip().startswith("Citance Number") or path.suffix.lower() in _DATA_SUFFIXES:
        raise NotAPaperError(path, "this is a table or a data file, not a paper", _FORMATS)
    if is_main_file(text) or (path.suffix == ".tex" and is_main_file(read_text(path))):
        return read_latex
    if path.suffix.lower() in _TEX_PARTS:
        raise NotAPaperError(
            path, "this is a part of a LaTeX project", "Name its main file, the one with \\documentclass"
        )
    return read_plain


def _markup_reader(path: Path, head: str) -> Callable[[Path], Document]:
    root = match[1] if (match := _ROOT_TAG.search(head.rpartition("]>")[2] or head)) else ""
    if root == "PAPER":
        return read_scisumm
    if root in ("article", "pmc-articleset") or re.search(r"<!DOCTYPE\s+article\b", head):
        return read_jats
    if root == "TEI":
        return read_tei
    if root.lower() == "html":
        raise FileError(
            path, "this is a web page, perhaps a publisher's login page", "Download the paper's PDF"
        )
    raise FileError(path, f"this is XML of an unknown kind (<{root}>)", _FORMATS)
