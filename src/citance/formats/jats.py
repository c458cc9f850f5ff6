"""JATS and NLM XML, as PubMed Central and most open-access publishers give it."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from citance.core.errors import FileError
from citance.core.records import Document, Reference
from citance.formats.bibliography import described
from citance.formats.markup import Element, parse_xml
from citance.formats.prose import Paragraph, anchored, compose, section_path
from citance.text.cleaning import clean
from citance.text.markers import raised
from citance.text.references import completed

_FLOATS = frozenset({"fig", "fig-group", "table-wrap", "supplementary-material", "media"})
_BLOCKS = _FLOATS | {"p", "list", "def-list", "boxed-text", "disp-quote"}
_UNREAD = frozenset({"tex-math", "annotation", "object-id", "ref-list", "table", "fn", "disp-formula"})


def read_jats(path: Path) -> Document:
    root = parse_xml(path)
    articles = [root] if root.tag == "article" else root.findall("article")
    if len(articles) != 1:
        raise FileError(path, f"it holds {len(articles)} articles", "Save each article as a file of its own")
    article = articles[0]
    paragraphs: list[Paragraph] = []
    for abstract in article.iterfind("front/article-meta/abstract"):
        paragraphs.extend(_paragraphs(abstract, (_text(abstract.find("title")) or "Abstract",)))
    for part in ("body", "back/app-group", "floats-group", "floats-wrap"):
        for element in article.iterfind(part):
            paragraphs.extend(_paragraphs(element, ()))
    meta = "front/article-meta/"
    years = [int(y) for e in article.iterfind(f"{meta}pub-date/year") if (y := _text(e)[:4]).isdecimal()]
    names = article.iterfind(f"{meta}contrib-group/contrib[@contrib-type='author']/name")
    ids = {e.get("pub-id-type"): _text(e) for e in article.iterfind(f"{meta}article-id")}
    document = Document(
        _text(article.find(f"{meta}title-group/article-title")),
        (),
        tuple(map(_name, names)),
        min(years, default=None),
        ids.get("doi", "").lower() or None,
        pmid=ids.get("pmid"),
    )
    return compose(document, paragraphs, [_reference(ref) for ref in article.iterfind("back//ref")])


def _name(name: Element) -> str:
    return f"{_text(name.find('given-names'))} {_text(name.find('surname'))}".strip()


def _reference(ref: Element) -> Reference:
    label, key = _text(ref.find("label")).strip("[]()., "), ref.get("id", "")
    ids = {e.get("pub-id-type"): _text(e) for e in ref.iter("pub-id")}
    authors = [_name(name) for name in ref.iter("name", "string-name")] or [
        _text(c) for c in ref.iter("collab")
    ]
    title, source, year = (_text(ref.find(f".//{tag}")) for tag in ("article-title", "source", "year"))
    links = [value for link in ref.iter("ext-link") for value in link.values() if "/" in value]
    if title and any(authors):
        reference = described(
            key, authors, title, year, source, *links[:1], doi=ids.get("doi"), pmid=ids.get("pmid")
        )
    else:
        text = clean(" ".join(str(t) for part in ref if part.tag != "label" for t in part.itertext()))
        reference = completed(
            Reference(
                text,
                title,
                key,
                authors=tuple(filter(None, authors)),
                doi=ids.get("doi"),
                pmid=ids.get("pmid"),
            )
        )
    return replace(reference, label=label if label.isdecimal() else "")


def _paragraphs(element: Element, headings: tuple[str, ...]) -> Iterator[Paragraph]:
    if element.tag in _UNREAD:
        return
    if element.tag in ("sec", "app"):
        headings = (*headings, _text(element.find("title")))
    elif element.tag in _FLOATS:
        headings = (*headings, _text(element.find("label")).rstrip(".") or "Caption")
    parent = element.getparent()
    if element.tag == "p" or (element.tag == "title" and parent is not None and parent.tag == "caption"):
        text = _text(element)
        if not text.startswith("DOI:"):
            yield Paragraph(text, section_path(headings))
    for child in element:
        yield from _paragraphs(child, headings)


def _text(element: Element | None) -> str:
    return "" if element is None else clean("".join(_inline(element)))


def _inline(element: Element, is_raised: bool = False) -> Iterator[str]:
    is_raised = is_raised or element.tag == "sup"
    yield raised(element.text or "") if is_raised else element.text or ""
    for child in element:
        if child.tag in _BLOCKS or child.tag in _UNREAD or child.tag == "break":
            yield " "
        elif child.tag == "xref" and child.get("ref-type") == "bibr":
            shown = "".join(_inline(child, is_raised))
            yield anchored(child.get("rid", "").split(), shown) + " " * shown[-1:].isspace()
        else:
            yield from _inline(child, is_raised)
        yield raised(child.tail or "") if is_raised else child.tail or ""
