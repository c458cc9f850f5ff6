"""Telling a file's format from its content, and handing it to that format's reader."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from citance.core.errors import FileError
from citance.core.records import Document
from citance.formats.files import HEAD_BYTES, NotAPaperError, decode, is_binary, opened
from citance.formats.plain import read_plain
from citance.formats.scisumm import read_scisumm
from citance.text.cleaning import clean

_FORMATS = (
    "Citance reads PDF, JATS, CL-SciSumm XML, text, Markdown and JSON Lines; convert it to one of those"
)
_ROOT_TAG = re.compile(r"<(?![?!])(?:\w+:)?([\w.-]+)")
_MARKUP = re.compile(r"<(?:\?xml|!doctype|html|article|pmc-articleset|PAPER|TEI)\b", re.IGNORECASE)
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_DATA_SUFFIXES = frozenset({".csv", ".tsv", ".bib", ".ris", ".json", ".yaml", ".yml", ".log"})


def is_collection(path: Path) -> bool:
    return re.match(r'\s*\{[ \t]*"', decode(_head(path))) is not None


def read_paper(path: Path) -> Document:
    document = _reader(path)(path)
    if not document.segments:
        raise FileError(path, "no sentence was found in it", "Check that it holds the paper's text")
    return document if document.title else replace(document, title=clean(path.stem))


def _head(path: Path) -> bytes:
    with opened(path, regular=True) as file:
        return file.read(HEAD_BYTES)


def _reader(path: Path) -> Callable[[Path], Document]:
    head = _head(path)
    if not head:
        raise FileError(path, "the file is empty", "Download or export it again")
    if re.search(rb"(?:^|[\r\n\0]|\xef\xbb\xbf)\s*%PDF-", head[:1024]):
        from citance.formats.pdf.reader import read_pdf

        return read_pdf
    text = decode(head)
    if is_binary(text):
        raise FileError(path, "this is a binary file of an unknown format", _FORMATS)
    if _MARKUP.match(markup := _COMMENT.sub("", text).lstrip()):
        return _markup_reader(path, markup)
    if text.lstrip().startswith("Citance Number") or path.suffix.lower() in _DATA_SUFFIXES:
        raise NotAPaperError(path, "this is a table or a data file, not a paper", _FORMATS)
    return read_plain


def _markup_reader(path: Path, head: str) -> Callable[[Path], Document]:
    root = match[1] if (match := _ROOT_TAG.search(head.rpartition("]>")[2] or head)) else ""
    if root == "PAPER":
        return read_scisumm
    if root in ("article", "pmc-articleset") or re.search(r"<!DOCTYPE\s+article\b", head):
        from citance.formats.jats import read_jats

        return read_jats
    if root.lower() == "html":
        raise FileError(
            path, "this is a web page, perhaps a publisher's login page", "Download the paper's PDF"
        )
    raise FileError(path, f"this is XML of an unknown kind (<{root}>)", _FORMATS)
