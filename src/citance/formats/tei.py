"""TEI, as GROBID makes it from a PDF."""

import re
from collections.abc import Iterator
from pathlib import Path

from citance.core.records import Document, Reference
from citance.formats.bibliography import described
from citance.formats.markup import Element, parse_xml
from citance.formats.prose import Paragraph, anchored, compose, section_path
from citance.text.cleaning import clean

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"


def read_tei(path: Path) -> Document:
    root = parse_xml(path)
    header = root.find("teiHeader/fileDesc/sourceDesc/biblStruct")
    own = Reference("") if header is None else _reference(header)
    title = _text(root.find("teiHeader/fileDesc/titleStmt/title")) or own.title
    references = [_reference(entry) for entry in root.iterfind("text//listBibl/biblStruct")]
    document = Document(title, (), own.authors, own.year, own.doi, pmid=own.pmid, arxiv=own.arxiv)
    return compose(document, _paragraphs(root), references)


def _paragraphs(root: Element) -> Iterator[Paragraph]:
    yield from (Paragraph(_text(p), "Abstract") for p in root.iterfind("teiHeader//abstract//p"))
    main = None
    for division in root.iterfind("text//div"):
        head = division.find("head")
        is_sub = head is not None and "." in head.get("n", "").rstrip(".")
        main = main if is_sub or head is None else _text(head)
        section = section_path([main, _text(head) if is_sub else None])
        yield from (Paragraph(_text(paragraph), section) for paragraph in division.iterfind("p"))
    for query, section in (("text//note[@place='foot']", "Footnote"), ("text//figDesc", "Caption")):
        yield from (Paragraph(_text(element), section) for element in root.iterfind(query))


def _reference(entry: Element) -> Reference:
    people = entry.findall("analytic/author/persName") or entry.findall("monogr/author/persName")
    titles = [text for title in entry.iterfind("*/title") if (text := _text(title))] or [""]
    ids = {(idno.get("type") or "").lower(): _text(idno) for idno in entry.iter("idno")}
    return described(
        entry.get(_XML_ID, ""),
        [
            " ".join(_text(part) for part in person if part.tag in ("forename", "surname"))
            for person in people
        ],
        titles[0],
        next((date.get("when") or date.text for date in entry.iter("date")), None),
        *titles[1:2],
        ids.get("arxiv") or ids.get(""),
        doi=ids.get("doi"),
        pmid=ids.get("pmid"),
    )


def _text(element: Element | None) -> str:
    return "" if element is None else clean("".join(_inline(element)))


def _inline(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        inner = "".join(_inline(child))
        if child.tag == "ref" and child.get("type") == "bibr":
            yield anchored(re.findall(r"[^#\s]+", child.get("target", "")), inner)
        else:
            yield f"{inner} " if child.tag == "s" else inner
        yield child.tail or ""
