"""Sentence splitting for scientific prose, by rule: no model to load, and offsets are kept."""

import re
from collections.abc import Iterator

MAX_SENTENCE_CHARS = 2_000

_NEVER_FINAL = frozenset(
    """
    e.g i.e eg ie cf vs v.s viz approx ca resp dr drs mr mrs prof st mt fig figs eq eqs eqn eqns ref refs
    suppl sect chap vol pp w.r.t a.k.a incl dept univ
    """.split()  # noqa: SIM905
)
_NOT_BEFORE_A_NUMBER = frozenset(
    "no nos p sec tab ch exp ex art ver v cat jan feb mar apr jun jul aug sep sept oct nov dec".split()  # noqa: SIM905
)
_ONLY_BEFORE_AN_OPENER = frozenset("al inc ltd co corp jr sp spp subsp var".split())  # noqa: SIM905
_OPENERS = frozenset(
    """
    A After All Also Although Among An Another As At Because Both But By Each Finally First For From Further
    Furthermore Given He Hence Here However If In It Its Many Moreover Most Next No Note On One Other Our
    Patients Results Second She Since So Some Such That The Their Then There Therefore These They This Those
    Thus To Using We When While With
    """.split()  # noqa: SIM905
)

# A citation set after the full stop, as in "reported.[3]" or "reported.12,13", ends its sentence.
_TRAILING_CITATION = (
    r"(?:\ ?\[[\d,;–\- ]{1,60}\](?=\ [A-Z])|"
    r"\ ?[¹²³⁰⁴-⁹][¹²³⁰⁴-⁹⁻˒\ ]{0,60}(?<!\ )(?=\ [^¹²³⁰⁴-⁹])|"
    r"(?<=[a-z)%][.?!])\d{1,3}(?:[,–-]\d{1,3}){0,20})"
)
_ENDING = re.compile(rf"""[.?!]["'”’)\]]{{0,3}}{_TRAILING_CITATION}?(?=\s+(\S{{1,40}}))""")
_DOTTED = re.compile(r"(?:[A-Za-z]{1,2}\.-?)+[A-Za-z]")
_GENE_LIKE = re.compile(r"[a-z]{1,4}-?[A-Z]|[a-z]+\d|[α-ω]")
_BRACKETS = re.compile(r"\([^()]{1,150}\)|\[[^\[\]]{1,150}\]")


def split_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Start and end offsets of each sentence, without the white space around it."""
    bracketed = bytearray(len(text))
    for match in _BRACKETS.finditer(text):
        bracketed[match.start() : match.end() - 1] = b"\1" * (len(match[0]) - 1)
    start = 0
    for match in _ENDING.finditer(text):
        before = text[max(start, match.start() - 40) : match.start()]
        if not bracketed[match.end() - 1] and _ends_sentence(before, text[match.start()], match[1]):
            yield from _trimmed(text, start, match.end())
            start = match.end()
    yield from _trimmed(text, start, len(text))


def _ends_sentence(before: str, stop: str, following: str) -> bool:
    opening = following.lstrip("\"'“‘([•")
    if opening and not (opening[0].isupper() or opening[0].isdigit() or _GENE_LIKE.match(opening)):
        return False
    if stop != ".":
        return True
    earlier = before.split()
    if not earlier or (len(earlier) == 1 and re.fullmatch(r"\d{1,2}(\.\d+)*", earlier[0])):
        return False  # the number of a list item
    word = earlier[-1].lstrip("\"'“‘([")
    if word.lower() in _NEVER_FINAL and not (len(word) > 1 and word.isupper() and word != "FIG"):
        return False
    if word.lower() in _NOT_BEFORE_A_NUMBER and opening[:1].isdigit():
        return False
    is_initial = len(word) == 1 and word.isupper()
    if is_initial or word.lower() in _ONLY_BEFORE_AN_OPENER or _DOTTED.fullmatch(word):
        return opening.rstrip(",") in _OPENERS
    return True


def _trimmed(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The span without outer white space; a run with no full stop, such as a table, comes in pieces."""
    while start < end:
        cut = end
        if end - start > MAX_SENTENCE_CHARS:
            space = text.rfind(" ", start + 1, start + MAX_SENTENCE_CHARS)
            cut = space if space > 0 else start + MAX_SENTENCE_CHARS
        piece = text[start:cut]
        if stripped := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            yield first, first + len(stripped)
        start = cut
