"""Structural correspondence learning (Blitzer and others, 2006), between citing and cited sentences."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from citance.core.arrays import Floats, floats, unit_rows
from citance.core.scoring import Pool, Probe
from citance.retrieval.corpus import Arrays, CorpusModel
from citance.retrieval.counts import analysed
from citance.retrieval.parameters import check_range
from citance.retrieval.vectors import bags
from citance.text.analyser import terms
from citance.text.markers import strip_markers

logger = logging.getLogger(__name__)

_MAX_OTHER_TERMS = 6000
_RIDGE = 10.0


@dataclass(frozen=True)
class Correspondence(CorpusModel):
    """Cosine in a space where words that predict the same pivots lie together.

    Pivots are the terms most frequent both in sentences that cite and in those that do not. A linear model
    predicts each pivot from the other terms, and the SVD of the models' weights gives the space. The models
    are ridge regressions, which one factorisation solves together, where the paper suggests SVMs. A pivot in a text
    also stands for itself there, or a text of pivots alone would have no vector.
    """

    KIND: ClassVar[str] = "scl"

    pivots: int = 200
    dimensions: int = 100

    def __post_init__(self) -> None:
        check_range("pivots", self.pivots, 1, 5000)
        check_range("dimensions", self.dimensions, 1, 5000)

    def learn(self, texts: list[str]) -> Arrays:
        stripped = [strip_markers(text) for text in texts]
        sentences = [sorted(set(terms(text))) for text in stripped]
        everywhere = Counter(term for sentence in sentences for term in sentence)
        citing = Counter(t for s, a, b in zip(sentences, texts, stripped, strict=True) if a != b for t in s)
        shared = citing & (everywhere - citing)
        count = max(1, min(self.pivots, len(everywhere) // 4))
        if len(shared) < count:
            logger.warning("The corpus has too few citations for scl, so its commonest terms are pivots too.")
        ranked = dict.fromkeys(term for term, _ in shared.most_common(count) + everywhere.most_common(count))
        pivots = {term: n for n, term in enumerate(list(ranked)[:count])}
        others = [term for term, _ in everywhere.most_common() if term not in pivots][:_MAX_OTHER_TERMS]
        inputs, targets = bags(sentences, {term: n for n, term in enumerate(others)}), bags(sentences, pivots)
        means = targets.sum(axis=0) / max(1, len(sentences))
        covariance = (inputs.T @ targets).toarray() - np.outer(inputs.sum(axis=0), means)
        weights = np.linalg.solve((inputs.T @ inputs).toarray() + _RIDGE * np.eye(len(others)), covariance)
        words, _, directions = np.linalg.svd(weights, full_matrices=False)
        projection = np.vstack([words, directions.T])[:, : self.dimensions]
        return {"vocabulary": np.array([*others, *pivots]), "projection": projection.astype(np.float32)}

    def score(self, queries: Sequence[Probe], pool: Pool) -> Floats:
        return floats(self._project([query.text for query in queries]) @ self._project(pool.texts).T)

    def _project(self, texts: list[str]) -> Floats:
        present = bags((set(analysed(text)) for text in texts), self.vocabulary)
        return unit_rows(floats(present @ self.arrays["projection"]))
