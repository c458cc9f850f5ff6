"""Term counts: of one paper, and of queries and candidates side by side."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from citance.core.arrays import Floats, floats
from citance.core.records import Paper, Sentence
from citance.core.scoring import Pool, Probe
from citance.text.analyser import ngrams, terms


@lru_cache(maxsize=1 << 15)
def analysed(text: str) -> tuple[str, ...]:
    return tuple(terms(text))


class PaperStatistics:
    """Exact statistics of a few hundred sentences, counted when first asked for."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.texts = [sentence.text for sentence in sentences]
        self._counted: dict[int, tuple[Counter[str], Counter[str]]] = {}

    @property
    def sentence_count(self) -> int:
        return len(self.texts)

    @cached_property
    def term_count(self) -> int:
        return sum(len(analysed(text)) for text in self.texts)

    def document_frequency(self, terms: Sequence[str]) -> Floats:
        return floats([self._counts(term.count(" ") + 1)[0][term] for term in terms])

    def collection_frequency(self, terms: Sequence[str]) -> Floats:
        return floats([self._counts(term.count(" ") + 1)[1][term] for term in terms])

    def _counts(self, n: int) -> tuple[Counter[str], Counter[str]]:
        if n not in self._counted:
            grams = [ngrams(analysed(text), n, n) for text in self.texts]
            self._counted[n] = (
                Counter(gram for sentence in grams for gram in set(sentence)),
                Counter(gram for sentence in grams for gram in sentence),
            )
        return self._counted[n]


def paper_pool(paper: Paper, sentences: Sequence[Sentence]) -> Pool:
    """A paper as its own collection, which is how a citation is linked."""
    return Pool(sentences, PaperStatistics(sentences), {paper.id: paper})


@dataclass(frozen=True, slots=True)
class Counts:
    """How often each of the queries' terms occurs in each query and each candidate."""

    vocabulary: list[str]
    queries: Floats
    sentences: Floats
    lengths: Floats

    @classmethod
    def of(cls, queries: Sequence[Probe], pool: Pool) -> "Counts":
        asked = [analysed(query.text) for query in queries]
        candidates = [analysed(text) for text in pool.texts]
        vocabulary = list(dict.fromkeys(term for query in asked for term in query))
        lengths = floats([len(sentence) for sentence in candidates])
        return cls(vocabulary, _matrix(asked, vocabulary), _matrix(candidates, vocabulary), lengths)


def _matrix(rows: Sequence[Iterable[str]], vocabulary: Sequence[str]) -> Floats:
    columns = {term: column for column, term in enumerate(vocabulary)}
    matrix = np.zeros((len(rows), len(vocabulary)))
    for row, items in enumerate(rows):
        for item in items:
            if item in columns:
                matrix[row, columns[item]] += 1
    return matrix
