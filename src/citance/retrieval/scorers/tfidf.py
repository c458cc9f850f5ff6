"""Cosine of TF-IDF vectors of word n-grams (Houston 2017, `tfidf-a:b`)."""

from collections.abc import Sequence
from dataclasses import dataclass

from citance.core.arrays import Floats
from citance.core.scoring import Pool, Probe
from citance.retrieval.counts import analysed
from citance.retrieval.vectors import bags, dot_rows, smooth_idf, unit_weighted
from citance.text.analyser import ngrams


@dataclass(frozen=True)
class TfIdf:
    """weight = tf · (ln((1 + N) / (1 + df)) + 1), as in scikit-learn. An n-gram with df 0 is ignored."""

    low: int = 1
    high: int = 1

    def score(self, queries: Sequence[Probe], pool: Pool) -> Floats:
        vocabulary: dict[str, int] = {}
        texts = [*(query.text for query in queries), *pool.texts]
        counts = bags((ngrams(analysed(text), self.low, self.high) for text in texts), vocabulary, grow=True)
        frequency = pool.statistics.document_frequency(list(vocabulary))
        vectors = unit_weighted(
            counts, smooth_idf(frequency, pool.statistics.sentence_count) * (frequency > 0)
        )
        return dot_rows(vectors[: len(queries)], vectors[len(queries) :])
