"""Resolving a paper's citation markers to the entries of its reference list."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from citance.core.records import Citation, Reference, Segment
from citance.text.markers import Marker, cited_numbers, find_markers
from citance.text.references import YEAR, folded

_NOT_NAMES = frozenset(
    """
    al also and but cf colleagues e eg et for from g i in others p pp review reviewed see table figure fig the
    january february march april may june july august september october november december
    """.split()  # noqa: SIM905
)
_NAME = re.compile(r"[^\W\d_]+(?:[’'-][^\W\d_]+)*")
_CITED_YEAR = re.compile(r"(?<!\d)((?:1[89]|20)\d\d)([a-z](?:, ?[a-z]\b)*)?(?!\w)")


class Anchor(NamedTuple):
    """Characters of a sentence that the file itself links to the references with these keys."""

    start: int
    end: int
    keys: tuple[str, ...]


def find_citations(
    segments: Sequence[Segment], references: Sequence[Reference], anchors: Mapping[int, Sequence[Anchor]]
) -> tuple[Citation, ...]:
    """A citation for each work that each marker cites. Its reference is None where none could be found.

    The file's own links are trusted. Elsewhere numbers count only in the style that the paper mostly cites in,
    so that "(2)" in a list of steps, or a footnote's mark, is not taken for a citation.
    """
    resolver = _Resolver(references)
    markers = {segment.n: find_markers(segment.text) for segment in segments}
    styles = Counter(_style(marker) for found in markers.values() for marker in found)
    if not resolver.is_numbered:
        del styles["parentheses"], styles["raised"]
    main = max(styles, key=lambda style: styles[style] * (3 if style == "brackets" else 1), default=None)
    citations = []
    for segment in segments:
        linked = list(anchors.get(segment.n, ()))
        for marker in markers[segment.n]:
            inside = [a for a in linked if a.start < marker.end and marker.start < a.end]
            linked = [a for a in linked if a not in inside]
            if inside:
                cited = resolver.by_anchors(inside, marker)
            elif _style(marker) == "names":
                cited = resolver.by_names(
                    marker.text, segment.text[: marker.start], list_unknown=main == "names"
                )
            else:
                cited = resolver.by_numbers(marker.text) if _style(marker) == main else []
            citations += [
                Citation(segment.n, marker.start, marker.end, *work) for work in dict.fromkeys(cited)
            ]
        for anchor in linked:
            shown = Marker(anchor.start, anchor.end, segment.text[anchor.start : anchor.end])
            citations += [
                Citation(segment.n, shown.start, shown.end, *work)
                for work in resolver.by_anchors([anchor], shown)
            ]
    return tuple(citations)


def _style(marker: Marker) -> str:
    numbers = marker.text.rpartition(" al")[2].lstrip(".") if marker.narrative else marker.text
    if YEAR.search(marker.text) or not cited_numbers(numbers):
        return "names"
    return "brackets" if "[" in numbers else "parentheses" if "(" in numbers else "raised"


class _Resolver:
    """Each method gives, for each work cited, its reference's position or None, and how it was called."""

    def __init__(self, references: Sequence[Reference]) -> None:
        self._by_key = {reference.key: i for i, reference in enumerate(references) if reference.key}
        self._by_label = {reference.label: i for i, reference in enumerate(references) if reference.label}
        self.is_numbered = bool(self._by_label)
        self._by_label = self._by_label or {str(i + 1): i for i in range(len(references))}
        self._by_year: defaultdict[int | None, list[tuple[int, str, list[list[str]]]]] = defaultdict(list)
        for position, reference in enumerate(references):
            year = YEAR.search(reference.text)
            self._by_year[reference.year].append((position, year[2] if year else "", _authors(reference)))

    def by_anchors(self, anchors: Sequence[Anchor], marker: Marker) -> list[tuple[int | None, str]]:
        keyed = [(self._by_key.get(key), key) for anchor in anchors for key in anchor.keys]
        found = {position for position, _ in keyed}
        if _style(marker) != "names":
            # Of "[3–6]", only the ends are linked.
            numbered = self.by_numbers(marker.text)
            return numbered if found <= {position for position, _ in numbered} else keyed
        return keyed or self.by_names(marker.text, "", list_unknown=True) or [(None, marker.text)]

    def by_numbers(self, marker: str) -> list[tuple[int | None, str]]:
        return [(self._by_label.get(str(number)), str(number)) for number in cited_numbers(marker)]

    def by_names(self, marker: str, before: str, list_unknown: bool) -> list[tuple[int | None, str]]:
        if not any(map(str.isalpha, _CITED_YEAR.sub("", marker))):  # "Lee's early study (2019)"
            works = list(self._works(f"{' '.join(before.split()[-6:])} {marker}"))
            return [work for work in works if work[0] is not None]
        return [work for work in self._works(marker) if work[0] is not None or list_unknown]

    def _works(self, marker: str) -> Iterator[tuple[int | None, str]]:
        authors, start = "", 0
        for year in _CITED_YEAR.finditer(marker):
            between, start = marker[start : year.start()].rpartition(";")[2].strip(" ,;()[]"), year.end()
            authors = between if _names(between) else authors
            for suffix in re.findall("[a-z]", year[2] or "") or [""]:
                if authors:
                    yield self._best(authors, int(year[1]), suffix), f"{authors} {year[1]}{suffix}"

    def _best(self, written: str, year: int, suffix: str) -> int | None:
        names = _names(written)
        count = (
            3
            if re.search(r"\bet\.? ?al|colleagues|others", written)
            else 2
            if re.search(r" and | & ", written)
            else 1
        )
        lead = names[-2] if count == 2 and len(names) > 1 else names[-1] if names else ""
        fits: dict[int, tuple[bool, ...]] = {}
        for position, own_suffix, authors in self._by_year[year]:
            if authors and set(names) & set(authors[0]):
                everyone = {word for author in authors[:3] for word in author}
                fits[position] = (
                    own_suffix == suffix,
                    lead in authors[0],
                    names[-1] in everyone,
                    min(3, len(authors)) == count,
                )
        best = [position for position, fit in fits.items() if fit == max(fits.values())]
        if suffix and len(best) > 1:  # the list has no letters, so they count in its order
            best = best[ord(suffix) - ord("a") :][:1]
        return best[0] if len(best) == 1 else None


def _names(text: str) -> list[str]:
    capitalised = (re.sub("['’]s$", "", word) for word in _NAME.findall(text) if not word.islower())
    return [
        name
        for word in capitalised
        if len(name := re.sub(r"\W", "", folded(word))) > 1 and name not in _NOT_NAMES
    ]


def _authors(reference: Reference) -> list[list[str]]:
    """The words of each author's name. Initials set off by a comma are no author of their own."""
    before_year = YEAR.split(reference.text[:400])[0]
    printed = re.split(
        r"[,;]| and | & ", before_year.partition(reference.title)[0] if reference.title else before_year
    )
    named = [
        words
        for name in reference.authors or printed
        if (words := _names(re.sub(r"\b[A-Z]{1,2}\b", "", name)))
    ]
    return named + [[]] * 2 * ("et al" in before_year)
