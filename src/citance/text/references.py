"""What can be told from the text of a reference: its identifiers, year, first authors and title."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from citance.core.records import Reference

YEAR = re.compile(r"(?<![\d./:–-])((?:1[89]|20)\d\d)([a-z]?)(?![\w–/])")
LABEL = re.compile(r"(?:\[(\d{1,4})\]|\(?(\d{1,3})[.)]?(?= ))\s*")

_DOI = re.compile(r"\b10\.\d{4,9}/ ?[^\s\"<>]*[^\s\"<>.,;)\]}]")
_PMID = re.compile(
    r"(?:\bPMID:?|\bPubMed:|pubmed\.ncbi\.nlm\.nih\.gov/|/pubmed/) ?(\d{1,9})\b", re.IGNORECASE
)
_ARXIV = re.compile(
    r"(?:arxiv(?: preprint)?[:. ]*|abs/|arxiv\.org/pdf/)(\d{4}\.\d{4,5}|[a-z-]+/\d{7})", re.IGNORECASE
)
_SURNAMES_FIRST = re.compile(
    r"(?:[^,.:]{2,40} [A-Z]{1,3}, ){0,40}(?:[\w'’-]{2,40} [A-Z]{1,3}|et al)[.:] (?![A-Z]\w+[,.])"
)
_PARTS = re.compile(r"(?<=[\w)][.?!])(?<!\b[A-Z]\.)(?<!\bvs\.) |[“”\"]|\(?(?:1[89]|20)\d\d[a-z]?[).]+ ")


def find_doi(text: str) -> str | None:
    return match[0].lower().replace(" ", "") if (match := _DOI.search(text)) else None


def find_arxiv(text: str) -> str | None:
    return match[1] if (match := _ARXIV.search(text)) else None


def folded(text: str) -> str:
    """Lower-cased and without accents, so that spellings of one name or title compare equal."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", folded(text))


def surname(name: str) -> str:
    """Of "Ada B. Lee", "Lee, Ada" or "Lee AB"."""
    words = name.partition(",")[0].split()
    return next(
        (word for word in reversed(words) if not re.fullmatch(r"(?:[A-Z]\.?-?){1,3}|Jr\.?", word)), name
    )


def completed(reference: Reference) -> Reference:
    """With whatever the reader did not know filled in from the text."""
    text, year = reference.text, YEAR.search(reference.text)
    return replace(
        reference,
        title=reference.title or _title(text),
        year=reference.year or (int(year[1]) if year else None),
        doi=find_doi(reference.doi or "") or find_doi(text),
        pmid=reference.pmid or (match[1] if (match := _PMID.search(text)) else None),
        arxiv=reference.arxiv or find_arxiv(text),
    )


def _title(text: str) -> str:
    """The first part after the authors that reads as words."""
    authors = _SURNAMES_FIRST.match(text[:2000])
    for part in _PARTS.split(text[authors.end() if authors else 0 : 2000])[not authors :]:
        if len(part.split()) >= 2 and not YEAR.match(part) and not re.search(r"\b[A-Z]\.,|, [A-Z]\.", part):
            return part.strip(" .,")
    return ""


def listed_references(entries: Sequence[str]) -> list[Reference]:
    """From the entries of a printed list, which may each begin with a number."""
    labels = [LABEL.match(entry) for entry in entries]
    is_numbered = 2 * sum(map(bool, labels)) > len(entries)
    return [
        completed(
            Reference(entry[label.end() :], label=label[1] or label[2])
            if label and is_numbered
            else Reference(entry)
        )
        for entry, label in zip(entries, labels, strict=True)
    ]
