"""Abbreviations that a paper defines, as in "goal-directed therapy (GDT)" (after Schwartz and Hearst, 2003)."""

import re
from collections.abc import Iterable, Mapping

from citance.text.analyser import terms

_DEFINED = re.compile(r" \(([A-Za-z][A-Za-z\d-]{1,9})\)")
_TOKEN = re.compile(r"(?<![\w(])[A-Za-z][A-Za-z\d]*(?:-[A-Z\d]+\b)?")


def abbreviations_for(claim: str, texts: Iterable[str]) -> dict[str, str]:
    """Those that the texts define and the claim spells out, each with its long form."""
    asked, used = set(terms(claim)), set(_TOKEN.findall(claim))
    found: dict[str, str] = {}
    for text in texts:
        for match in _DEFINED.finditer(text):
            if (short := match[1]) not in used and sum(map(str.isupper, short)) >= 2:
                long = _long_form(short, text[max(0, match.start() - 120) : match.start()])
                if terms(long) and asked.issuperset(terms(long)):
                    found.setdefault(short, long)
    return found


def spelled_out(text: str, abbreviations: Mapping[str, str]) -> str:
    return _TOKEN.sub(lambda match: abbreviations.get(match[0], match[0]), text) if abbreviations else text


def _long_form(short: str, before: str) -> str:
    """The shortest end of `before` that has the abbreviation's letters in order, the first opening a word."""
    letters, position = re.sub("[^a-z0-9]", "", short.lower()), len(before)
    for remaining, letter in reversed(list(enumerate(letters))):
        position -= 1
        while position >= 0 and (
            before[position].lower() != letter
            or (remaining == 0 and before[position - 1 : position].isalnum())
        ):
            position -= 1
        if position < 0:
            return ""
    return before[position:] if len(before[position:].split()) <= len(letters) + 2 else ""
