"""Parsing XML without ever looking outside the file."""

from html.entities import html5
from pathlib import Path
from typing import TypeAlias

from lxml import etree

from citance.core.errors import FileError
from citance.formats.files import read_text
from citance.formats.limits import MAX_NESTING

Element: TypeAlias = etree._Element


def parse_xml(path: Path, text: str | None = None) -> Element:
    """The root, with namespaces dropped from tags. Entities are HTML's, or the file's own plain ones."""
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring((read_text(path) if text is None else text).lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        if "depth" in str(error):
            cause = f"its elements are nested over the limit of {MAX_NESTING} deep"
            raise FileError(path, cause, "Export it again with a flatter structure") from error
        raise FileError(
            path, f"the XML is damaged or cut short ({error.msg})", "Download it again"
        ) from error
    dtd = root.getroottree().docinfo.internalDTD
    declared = {e.name: e.content for e in dtd.iterentities()} if dtd is not None else {}  # type: ignore[union-attr]
    for node in root.iter():
        if isinstance(node, etree._Entity):
            name = str(node.text)[1:]
            own = declared.get(name[:-1]) or ""
            node.tail = html5.get(name, own if len(own) < 200 and "&" not in own else "") + (node.tail or "")
        else:
            node.tag = node.tag.rpartition("}")[2]
    etree.strip_elements(root, etree.Entity, with_tail=False)
    return root
