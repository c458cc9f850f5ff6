"""JATS and NLM XML, as PubMed Central and most open-access publishers give it."""

from collections.abc import Iterator
from pathlib import Path

from citance.core.errors import FileError
from citance.core.records import Document, Reference
from citance.formats.markup import Element, parse_xml
from citance.formats.prose import Paragraph, section_path, segments
from citance.text.cleaning import clean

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
    return Document(
        title=_text(article.find(f"{meta}title-group/article-title")),
        segments=segments(paragraphs),
        authors=tuple(f"{_text(n.find('given-names'))} {_text(n.find('surname'))}".strip() for n in names),
        year=min(years, default=None),
        doi=_text(article.find(f"{meta}article-id[@pub-id-type='doi']")).lower() or None,
        references=tuple(
            Reference(_text(r), _text(r.find(".//article-title"))) for r in article.iterfind("back//ref")
        ),
    )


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


def _inline(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag in _BLOCKS or child.tag in _UNREAD or child.tag == "break":
            yield " "
        elif _is_superscript_citation(child) and not (element.tag == "sup" or element.tag == "xref"):
            # Flattened, "risk" with a raised 12 would become the word "risk12".
            yield f" [{''.join(_inline(child)).strip('[]() ')}]"
        else:
            yield from _inline(child)
        yield child.tail or ""


def _is_superscript_citation(element: Element) -> bool:
    if element.tag == "sup":
        return element.find("xref[@ref-type='bibr']") is not None
    return element.tag == "xref" and element.get("ref-type") == "bibr" and element.find("sup") is not None
