"""Bibliographies as reference managers export them: BibTeX, RIS and CSL-JSON."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from citance.core.errors import FileError
from citance.core.records import Reference
from citance.formats.files import read_text
from citance.formats.tables import json_records
from citance.formats.tex_text import tex_to_text
from citance.text.cleaning import clean
from citance.text.references import completed

_BIBTEX = re.compile(r"\A(?:\s*%.*\n|\s*This file was .*\n|\s*Encoding: .*\n)*\s*@[A-Za-z]+\s*[{(]")
_RIS = re.compile(r"\ATY  ?- ")
_CSL = re.compile(r'(?s)\A\[\s*\{.*"(?:issued|container-title|DOI|author|file)"\s*:')


@dataclass(frozen=True, slots=True)
class Entry:
    """`files` are the paths of its attachments, as they are written."""

    reference: Reference
    files: Sequence[str] = ()


def is_bibliography(head: str) -> bool:
    return any(pattern.match(head.lstrip()) for pattern in (_BIBTEX, _RIS, _CSL))


def read_bibliography(path: Path) -> list[Entry]:
    return parse_bibliography(path, read_text(path))


def parse_bibliography(path: Path, text: str) -> list[Entry]:
    if text.lstrip().startswith("["):
        return [csl_entry(item) for _, item in json_records(path, text)]
    return list(_ris(path, text) if _RIS.match(text.lstrip()) else _bibtex(path, text))


def described(
    key: str, authors: Sequence[str], title: str, year: object, *rest: object, **ids: Any
) -> Reference:
    """A reference from its fields. Authors are "Given Surname"; `rest` is the venue, addresses and notes."""
    found = re.search(r"\d{4}", str(year))
    names, title = tuple(filter(None, map(clean, authors))), clean(title)
    listed = ", ".join(names[:6]) + (" et al" if len(names) > 6 else "")
    parts = (clean(str(part or "")).rstrip(".") for part in (listed, found and found[0], title, *rest))
    known = {name: clean(str(value)) for name, value in ids.items() if value}
    text = ". ".join(filter(None, parts)) + "." if names or title else key
    year = int(found[0]) if found else None
    return completed(
        Reference(text, title, key, "", names, year, known.get("doi"), known.get("pmid"), known.get("arxiv"))
    )


def _bibtex(path: Path, text: str) -> Iterator[Entry]:
    from pybtex import database, errors, exceptions

    try:
        with errors.capture():
            entries = database.parse_string(text, "bibtex").entries
    except (exceptions.PybtexError, RecursionError) as error:
        raise FileError(path, "the BibTeX cannot be parsed", "Export it again") from error
    for key, entry in entries.items():
        field = entry.fields.get
        people = entry.persons.get("author") or entry.persons.get("editor") or []
        names = [" ".join([*p.first_names, *p.middle_names, *p.prelast_names, *p.last_names]) for p in people]
        reference = described(
            key,
            [tex_to_text(name) for name in names if name != "others"],
            tex_to_text(field("title", "")),
            field("year") or field("date"),
            tex_to_text(field("journal") or field("journaltitle") or field("booktitle", "")),
            field("url"),
            field("note"),
            doi=field("doi", "").replace("\\", ""),
            pmid=field("pmid"),
            arxiv=field("eprint")
            if "arxiv" in f"{field('archiveprefix')} {field('eprinttype')}".lower()
            else None,
        )
        yield Entry(
            reference, [_bibtex_path(item) for item in re.split(r"(?<!\\);", field("file", "")) if item]
        )


def _bibtex_path(item: str) -> str:
    """Zotero and JabRef write "description:path:type", with colons in the path escaped."""
    parts = re.split(r"(?<!\\):(?![\\/])|:(?=/\w[^:]*:)", item)
    return re.sub(r"\\([:;\\_&%#])", r"\1", parts[1] if len(parts) == 3 else item)


def _ris(path: Path, text: str) -> Iterator[Entry]:
    for record in re.split(r"(?m)^ER  ?-.*", text):
        fields: dict[str, list[str]] = {}
        for tag, value in re.findall(r"(?m)^([A-Z][A-Z\d])  ?- (.*)", record):
            fields.setdefault(tag, []).append(value.strip())
        if fields:
            one = {tag: values[0] for tag, values in fields.items()}.get
            names = [
                " ".join(reversed(name.split(",")[:2])) for name in fields.get("AU") or fields.get("A1", [])
            ]
            title, year = one("TI") or one("T1") or "", one("PY") or one("Y1") or one("DA")
            reference = described(
                one("ID") or "", names, title, year, one("T2") or one("JO"), one("UR"), doi=one("DO")
            )
            yield Entry(reference, [*fields.get("L1", []), *fields.get("L2", [])])


def csl_entry(item: Mapping[str, Any]) -> Entry:
    def listed(key: str) -> list[Any]:
        return value if isinstance(value := item.get(key) or [], list) else [value]

    people = (p if isinstance(p, dict) else {"literal": p} for p in listed("author"))
    names = [str(p.get("literal") or f"{p.get('given', '')} {p.get('family', '')}") for p in people]
    title = re.sub(r"</?(?:i|b|sub|sup|span)\b[^<>]*>", "", str(item.get("title") or ""))
    rest = item.get("container-title"), item.get("URL"), item.get("note")
    reference = described(
        str(item.get("id", "")),
        names,
        title,
        item.get("issued"),
        *rest,
        doi=item.get("DOI"),
        pmid=item.get("PMID"),
    )
    files = (
        str(a.get("path", "") if isinstance(a, dict) else a) for a in listed("file") + listed("attachments")
    )
    return Entry(reference, [_bibtex_path(part) for file in files for part in file.split(";")])


def attached_pdf(export: Path, entry: Entry) -> Path | None:
    """The entry's first PDF. A relative path starts at the export."""
    for written in entry.files:
        path = (
            re.sub(r"^file:/*(?=/|[A-Z]:)", "", unquote(written)) if written.startswith("file:") else written
        )
        if path.lower().endswith(".pdf") and "\0" not in path:
            return export.parent / path.replace("\\", "/")
    return None
