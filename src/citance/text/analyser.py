"""The one analyser. Engines index its tokens and scorers count them, so they agree."""

import re
import threading
import unicodedata
from collections.abc import Callable, Container, Sequence
from itertools import accumulate, compress

import Stemmer

from citance.core.lookups import Lookup
from citance.text.stopwords import STOP_WORDS

# Stored search indexes record this, and rebuild when it changes. Raise it with any change to `tokens`.
ANALYSER_VERSION = 1

_WORD = re.compile(r"([^\W_¹²³⁰⁴-⁹]+)")  # a raised citation is no part of the word before it
_ASCII_WORD = re.compile(r"([A-Za-z0-9]+)")  # the same on most texts, and quicker
_OPERATORS = frozenset({"AND", "OR", "NOT"})
_STEMMER = Stemmer.Stemmer("english")
_STEMMER_LOCK = threading.Lock()


def _word(text: str) -> re.Pattern[str]:
    return _ASCII_WORD if text.isascii() else _WORD


def words(text: str) -> list[str]:
    """Lower-cased words, unstemmed, with stop words."""
    return _word(text).findall(text.lower())


def _stem(word: str) -> str:
    """A word without case, accents or ending."""
    if not word.isascii():
        word = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word))) or word
    with _STEMMER_LOCK:
        return str(_STEMMER.stemWord(word.casefold()))


STEMS = Lookup(_stem)
stem: Callable[[str], str] = STEMS.__getitem__


def tokens(text: str) -> list[str]:
    """Every word's stem. Stop words stay, so that phrases match exactly."""
    return list(map(stem, _word(text).findall(text)))


def content_words(text: str) -> list[str]:
    """Lower-cased words without stop words. Capitals mark an acronym (WHO, ALL, NO), which is kept."""
    found = _word(text).findall(text)
    return [word.lower() for word in compress(found, map(_content_test(text), found))]


def terms(text: str) -> list[str]:
    """The stems that scorers count."""
    found = _word(text).findall(text)
    return list(map(stem, compress(found, map(_content_test(text), found))))


def tokens_and_terms(text: str) -> tuple[list[str], list[str]]:
    found = _word(text).findall(text)
    stems = list(map(stem, found))
    return stems, list(compress(stems, map(_content_test(text), found)))


def _content_test(text: str) -> Callable[[str], bool]:
    is_shouted = text.isupper() and " " in text
    return _is_no_stop_word if is_shouted else _CONTENT.__getitem__


def _is_no_stop_word(word: str) -> bool:
    return word.lower() not in STOP_WORDS


def _is_content(word: str) -> bool:
    return _is_no_stop_word(word) or (len(word) > 1 and word.isupper() and word not in _OPERATORS)


_CONTENT = Lookup(_is_content)


def ngrams(items: Sequence[str], low: int, high: int) -> list[str]:
    return [" ".join(items[i : i + n]) for n in range(low, high + 1) for i in range(len(items) - n + 1)]


def matching_spans(text: str, stems: Container[str]) -> tuple[tuple[int, int], ...]:
    """Start and end offsets of the words of `text` that have one of these stems."""
    parts = _word(text).split(text)
    ends = accumulate(map(len, parts))
    return tuple(compress(zip(ends, ends, strict=False), map(stems.__contains__, map(stem, parts[1::2]))))


def numbers(text: str) -> list[str]:
    """Decimals, and whole numbers of two digits or more."""
    return re.findall(r"\d+\.\d+|\d{2,}", text)
