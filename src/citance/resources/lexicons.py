"""WordNet, Hu and Liu's opinion lexicon, and English word frequencies."""

import warnings
from functools import cache, lru_cache
from typing import Any

from citance.resources.downloads import LEXICONS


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
