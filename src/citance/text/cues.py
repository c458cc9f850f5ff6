"""Cue phrases, and what they say of two phrases that stand near each other in a short text.

The paper does not list its 25 cues, so these are model-written.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from citance.core.records import SECTION_SEPARATOR, Document
from citance.text.analyser import words

CONTRASTIVE = (
    *(
        "vs",
        "v",
        "versus",
        "or",
        "against",
        "not",
        "instead of",
        "rather than",
        "compared to",
        "compared with",
    ),
    *("opposed to", "opposite of", "unlike", "alternative to"),
)
CONSISTENT = (
    "and",
    "like",
    "same as",
    "such as",
    "as well as",
    "including",
    "similar to",
    "aka",
    "also",
    "plus",
    "is a",
)
MAX_GAP = 3

_AROUND_CUE = re.compile(
    rf"(?:^| )(\S+) ({'|'.join(sorted(CONTRASTIVE + CONSISTENT, key=len, reverse=True))}) (?:an? |the )?(\S+)"
)


@dataclass(frozen=True, slots=True)
class Cooccurrence:
    """How many texts have two phrases at most three words apart, and how many with a cue between them."""

    near: int = 0
    consistent: int = 0
    contrastive: int = 0

    @property
    def score(self) -> float:
        """P+ if P+ > P−, else −P−, where P± is that count's share of `near`."""
        stronger = self.consistent if self.consistent > self.contrastive else -self.contrastive
        return stronger / self.near if self.near else 0.0


def normalised(text: str) -> str:
    """A cue text or a phrase as it is stored and compared: lower-cased words, unstemmed, with stop words."""
    return " ".join(words(text))


def cue_texts(document: Document) -> list[str]:
    """A paper's title, its headings and its references' titles, normalised."""
    headings = {heading for s in document.segments for heading in (s.section or "").split(SECTION_SEPARATOR)}
    texts = [document.title, *headings, *(reference.title for reference in document.references)]
    return sorted(set(map(normalised, texts)) - {""})


def first_cue(text: str) -> tuple[str, str, str] | None:
    """A normalised text's first cue, its polarity, and the words on either side of it."""
    if (found := _AROUND_CUE.search(text)) is None:
        return None
    left, cue, right = found.groups()
    return cue, "contrastive" if cue in CONTRASTIVE else "consistent", " | ".join(sorted((left, right)))


def cooccurrence(u: str, v: str, texts: Iterable[str]) -> Cooccurrence:
    """Count in normalised texts. The phrases may come in either order, but may not overlap."""
    near = consistent = contrastive = 0
    for text in texts:
        gaps = [*_gaps(f" {text} ", u, v), *_gaps(f" {text} ", v, u)]
        near += bool(gaps)
        consistent += any(f" {cue} " in gap for gap in gaps for cue in CONSISTENT)
        contrastive += any(f" {cue} " in gap for gap in gaps for cue in CONTRASTIVE)
    return Cooccurrence(near, consistent, contrastive)


def _gaps(text: str, first: str, second: str) -> Iterable[str]:
    """What lies between each `first` and each `second` soon after it, with a space at both ends."""
    start = text.find(f" {first} ")
    while start >= 0:
        begin = end = start + len(first) + 1
        for _ in range(MAX_GAP + 1):
            if text.startswith(f" {second} ", end):
                yield text[begin : end + 1]
            if (end := text.find(" ", end + 1)) < 0:
                break
        start = text.find(f" {first} ", start + 1)
