"""Telling which papers are one work, and which work a reference means.

A wrong match would check a citation against the wrong paper, so wherever two things that are both known
disagree, there is no match.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from citance.core.records import Paper, Reference
from citance.text.references import folded, letters, surname

_SHORTEST_TITLE = 20  # letters; "Editorial" names no one work
_TITLE_KEY = 12
_NEARLY = 0.93
_PREPRINT_DOI = re.compile(r"10\.(?:48550|1101|2139|21203|31234)/")
_REGISTRATION = re.compile(r"\s*[\[(][A-Z]{3,}\s?\d{5,}[\])]\W*$")


def _identifiers(item: Paper | Reference) -> set[str]:
    return {f"{kind} {value}" for kind in ("doi", "pmid", "arxiv") if (value := getattr(item, kind))}


def _title(item: Paper | Reference) -> str:
    return letters(_REGISTRATION.sub("", item.title))


def _disagree(paper: Paper, other: Paper | Reference) -> bool:
    dois = paper.doi, other.doi
    # A DOI that a line break cut short is the beginning of the whole one.
    published = [letters(doi) for doi in dois if doi and not _PREPRINT_DOI.match(doi)]
    if len(published) == 2 and not published[0].startswith(published[1]):
        return True
    if paper.pmid and other.pmid and paper.pmid != other.pmid:
        return True
    return bool(paper.year and other.year and abs(paper.year - other.year) > 2)


def _shares_an_author(paper: Paper, text: str) -> bool:
    """The first author, or the next two, where a PDF's first name was missed."""
    names = set(re.findall(r"\w+", folded(text)))
    return any(set(re.findall(r"\w+", folded(surname(author)))) <= names for author in paper.authors[:3])


def same_work(paper: Paper, other: Paper) -> bool:
    if paper.id == other.id or _identifiers(paper) & _identifiers(other):
        return True
    if len(_title(paper)) < _SHORTEST_TITLE or _title(paper) != _title(other) or _disagree(paper, other):
        return False
    return not (paper.authors and other.authors) or _shares_an_author(paper, " ".join(other.authors))


def distinct_works(papers: Iterable[Paper]) -> list[Paper]:
    """One paper for each work, in order. A PDF is preferred, for its page numbers."""
    kept: list[Paper] = []
    for paper in papers:
        twin = next((position for position, other in enumerate(kept) if same_work(paper, other)), None)
        if twin is None:
            kept.append(paper)
        elif _is_pdf(paper) and not _is_pdf(kept[twin]):
            kept[twin] = paper
    return kept


def _is_pdf(paper: Paper) -> bool:
    return paper.path.lower().endswith(".pdf")


class Catalogue:
    def __init__(self, papers: Iterable[Paper]) -> None:
        self._papers: defaultdict[str, list[Paper]] = defaultdict(list)
        for paper in papers:
            title = _title(paper)
            for key in (*_identifiers(paper), title[:_TITLE_KEY], title[-_TITLE_KEY:]):
                self._papers[key].append(paper)

    def find(self, reference: Reference) -> Paper | None:
        """By DOI, PMID or arXiv id; else by title, checked against authors and year. None if two works fit."""
        found = [paper for key in sorted(_identifiers(reference)) for paper in self._papers.get(key, ())]
        found = found or list(self._by_title(reference))
        twins = (
            twin
            for paper in found
            for twin in self._papers[_title(paper)[:_TITLE_KEY]]
            if same_work(paper, twin)
        )
        works = distinct_works([*found, *twins])
        if len(works) > 1:
            works = [paper for paper in works if paper.year == reference.year]
        return works[0] if len(works) == 1 else None

    def _by_title(self, reference: Reference) -> Iterator[Paper]:
        # A title runs from one stop to another: one that goes on, or follows "Reply to:", is another paper's.
        parts = [
            letters(part)
            for part in re.split(
                r"[.?!,;“”\"()\[\]]|(?<=\b[A-Z]):|(?<=\b[A-Z]{2}):|(?<=al):", reference.text[:2000]
            )
        ]
        runs = {
            "".join(parts[start:end])
            for start in range(len(parts))
            for end in range(start + 1, min(start + 8, len(parts)) + 1)
        }
        title = _title(reference)
        keys = {run[:_TITLE_KEY] for run in runs} | {title[:_TITLE_KEY], title[-_TITLE_KEY:]}
        for paper in dict.fromkeys(
            paper for key in sorted(keys - {""}) for paper in self._papers.get(key, ())
        ):
            own, by_author = _title(paper), _shares_an_author(paper, reference.text)
            if _disagree(paper, reference) or (paper.authors and not by_author):
                continue
            confirmed = by_author and paper.year == reference.year
            if own == title or own in runs:
                if confirmed or len(own) >= _SHORTEST_TITLE:
                    yield paper
            elif confirmed and _differ_by_a_slip(paper.title, reference.title):
                yield paper


def _differ_by_a_slip(first: str, second: str) -> bool:
    """As a misspelling does, and "Part I" and "Part II" do not."""
    numbers = [re.findall(r"\d+|\b[ivx]+\b", title.lower()) for title in (first, second)]
    return (
        numbers[0] == numbers[1]
        and SequenceMatcher(None, letters(first), letters(second), False).ratio() >= _NEARLY
    )
