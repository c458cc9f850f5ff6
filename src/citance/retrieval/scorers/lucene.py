"""Lucene's own BM25 and query likelihood, through Pyserini, on our analyser's terms.

Lucene takes statistics only from what it indexes. That is the whole paper when linking, but only the
candidates when re-ranking a search.
"""

import json
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from citance.core.arrays import Floats
from citance.core.scoring import Pool, Probe
from citance.resources.java import java_classes
from citance.retrieval.counts import PaperStatistics, analysed
from citance.retrieval.scorers.bm25 import BM25
from citance.retrieval.scorers.language import QueryLikelihood

_MAX_CLAUSES = 1000  # Lucene refuses more than 1,024; its scores add over terms, so a query can be split


@dataclass(frozen=True)
class LuceneBM25(BM25):
    def score(self, queries: Sequence[Probe], pool: Pool) -> Floats:
        return _search(queries, pool, lambda searcher: searcher.set_bm25(self.k1, self.b))


@dataclass(frozen=True)
class LuceneQueryLikelihood(QueryLikelihood):
    def score(self, queries: Sequence[Probe], pool: Pool) -> Floats:
        return _search(queries, pool, lambda searcher: searcher.set_qld(self.mu))


def _search(queries: Sequence[Probe], pool: Pool, configure: Callable[[Any], None]) -> Floats:
    java = java_classes()
    texts = pool.statistics.texts if isinstance(pool.statistics, PaperStatistics) else pool.texts
    scores = np.zeros((len(queries), len(texts)))
    with tempfile.TemporaryDirectory(prefix="citance-lucene-") as folder:
        indexer = java("io.anserini.index.SimpleIndexer")(
            [
                "-input",
                "",
                "-collection",
                "JsonCollection",
                "-index",
                folder,
                "-pretokenized",
                "-threads",
                "1",
            ]
        )
        for number, text in enumerate(texts):
            if stems := analysed(text):
                indexer.addRawDocument(json.dumps({"id": str(number), "contents": " ".join(stems)}))
        indexer.close(False)
        analyser = java("org.apache.lucene.analysis.core.WhitespaceAnalyzer")()
        searcher = java("io.anserini.search.SimpleSearcher")(folder, analyser)
        try:
            configure(searcher)
            for row, stems in enumerate(analysed(query.text) for query in queries):
                for start in range(0, len(stems), _MAX_CLAUSES):
                    for hit in searcher.search(" ".join(stems[start : start + _MAX_CLAUSES]), len(texts)):
                        scores[row, int(hit.docid)] += hit.score
        finally:
            searcher.close()
    columns = {text: column for column, text in enumerate(texts)}
    return scores[:, [columns[text] for text in pool.texts]]
