"""WordNet, Hu and Liu's opinion lexicon, and English word frequencies."""

import re
import warnings
from functools import cache, lru_cache
from typing import Any

from citance.resources.downloads import LEXICONS

_PLAINLY_ENGLISH = 4.5  # mean Zipf frequency
_OTHER_LANGUAGES = ("de", "es", "fr", "id", "it", "nl", "pl", "pt", "sv", "tr")


@cache
def _corpus_root(name: str) -> Any:
    import nltk

    nltk.data.path.insert(0, str(LEXICONS.folder()))  # NLTK reads only below its data path
    return nltk.data.find(f"corpora/{name}")


@cache
def wordnet() -> Any:
    from nltk.corpus.reader import WordNetCorpusReader

    class EnglishWordNet(WordNetCorpusReader):  # type: ignore[misc]
        def map_wn(self, version: str = "wordnet") -> None:
            """Only other languages need the map between versions, which takes seconds to build."""

    with warnings.catch_warnings(action="ignore"):
        return EnglishWordNet(_corpus_root("wordnet"), None)


@cache
def opinion_words() -> dict[str, int]:
    """Each word's polarity, 1 or −1."""
    from nltk.corpus.reader import OpinionLexiconCorpusReader

    reader = OpinionLexiconCorpusReader(
        _corpus_root("opinion_lexicon"), r"\w+-words\.txt", encoding="latin-1"
    )
    return dict.fromkeys(reader.positive(), 1) | dict.fromkeys(reader.negative(), -1)


@lru_cache(maxsize=1 << 17)
def zipf(word: str) -> float:
    """log10 of occurrences in a billion words of English; 0 for an unknown word."""
    import wordfreq

    return float(wordfreq.zipf_frequency(word, "en"))


def rarity(word: str) -> float:
    """How much a word says, from its frequency in English at large."""
    return max(0.3, 6.5 - max(2.0, zipf(word)))


def is_english(text: str) -> bool:
    """False if the words are mostly in another script, or are clearly commoner in another language."""
    words = re.findall(r"[^\W\d_]+", text.lower())[:50]
    if 2 * sum(letter > "\u024f" for word in words for letter in word) > sum(map(len, words)):
        return False
    english = sum(map(zipf, words))
    if english >= _PLAINLY_ENGLISH * len(words):
        return True
    from wordfreq import zipf_frequency

    rivals = (sum(zipf_frequency(word, language, "small") for word in words) for language in _OTHER_LANGUAGES)
    return max(rivals) < english + 0.7 * len(words)
