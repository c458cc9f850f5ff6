"""The one analyser. Engines index its tokens and scorers count them, so they agree."""

import re
import threading
import unicodedata
from collections.abc import Container, Sequence
from functools import lru_cache

import Stemmer

from citance.text.stopwords import STOP_WORDS

# Stored search indexes record this, and rebuild when it changes. Raise it with any change to `tokens`.
ANALYSER_VERSION = 1

_WORD = re.compile(r"[^\W_¹²³⁰⁴-⁹]+")  # a raised citation is no part of the word before it
_OPERATORS = frozenset({"AND", "OR", "NOT"})
_STEMMER = Stemmer.Stemmer("english")
_STEMMER_LOCK = threading.Lock()


def words(text: str) -> list[str]:
    """Lower-cased words, unstemmed, with stop words."""
    return _WORD.findall(text.lower())


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """A word without case, accents or ending."""
    if not word.isascii():
        word = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word))) or word
    with _STEMMER_LOCK:
        return str(_STEMMER.stemWord(word.casefold()))


def tokens(text: str) -> list[str]:
    """Every word's stem. Stop words stay, so that phrases match exactly."""
    return list(map(stem, _WORD.findall(text)))


def content_words(text: str) -> list[str]:
    """Lower-cased words without stop words. Capitals mark an acronym (WHO, ALL, NO), which is kept."""
    shouting = text.isupper() and " " in text
    return [
        lowered
        for word in _WORD.findall(text)
        if (lowered := word.lower()) not in STOP_WORDS
        or (len(word) > 1 and word.isupper() and not shouting and word not in _OPERATORS)
    ]


def terms(text: str) -> list[str]:
    """The stems that scorers count."""
    return list(map(stem, content_words(text)))


def ngrams(items: Sequence[str], low: int, high: int) -> list[str]:
    return [" ".join(items[i : i + n]) for n in range(low, high + 1) for i in range(len(items) - n + 1)]


def matching_spans(text: str, stems: Container[str]) -> tuple[tuple[int, int], ...]:
    """Start and end offsets of the words of `text` that have one of these stems."""
    return tuple(match.span() for match in _WORD.finditer(text) if stem(match[0]) in stems)


def numbers(text: str) -> list[str]:
    """Decimals, and whole numbers of two digits or more."""
    return re.findall(r"\d+\.\d+|\d{2,}", text)
