"""Cosine of topic memberships under latent Dirichlet allocation (Blei and others, 2003)."""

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
from citance.text.analyser import terms

_PASSAGE_SENTENCES = 10
_MAX_VOCABULARY = 20_000
_INFERENCE_STEPS = 30


@dataclass(frozen=True)
class TopicModel(CorpusModel):
    """gensim fits the topics on passages of ten sentences, as one sentence is too short to learn from."""

    KIND: ClassVar[str] = "lda"

    topics: int = 100

    def __post_init__(self) -> None:
        check_range("topics", self.topics, 2, 2000)

    def learn(self, texts: list[str]) -> Arrays:
        from gensim.models import LdaModel

        size = _PASSAGE_SENTENCES if len(texts) > 1000 else 1
        passages = [Counter(terms(" ".join(texts[i : i + size]))) for i in range(0, len(texts), size)]
        spread = Counter(term for passage in passages for term in passage)
        vocabulary = [term for term, _ in spread.most_common(_MAX_VOCABULARY)] or [""]
        columns = {term: column for column, term in enumerate(vocabulary)}
        model = LdaModel(
            [[(columns[term], n) for term, n in passage.items() if term in columns] for passage in passages],
            num_topics=self.topics,
            id2word=dict(enumerate(vocabulary)),
            passes=min(10, 1 + 30_000 // (len(passages) + 1)),
            eval_every=None,
            random_state=self.seed,
            dtype=np.float64,
        )
        return {"vocabulary": np.array(vocabulary), "topics": model.get_topics().T.astype(np.float32)}

    def score(self, queries: Sequence[Probe], pool: Pool) -> Floats:
        asked, candidates = (
            unit_rows(floats([self._membership(text) for text in texts]))
            for texts in ([query.text for query in queries], pool.texts)
        )
        return floats(asked @ candidates.T)

    def _membership(self, text: str) -> Floats:
        """Variational inference from a flat start; gensim's starts at random, so its answers vary."""
        from scipy.special import digamma

        words = floats(
            self.arrays["topics"][[self.vocabulary[t] for t in analysed(text) if t in self.vocabulary]]
        )
        prior = 1 / words.shape[1]
        expected = np.full(words.shape[1], len(words) * prior)
        for _ in range(_INFERENCE_STEPS):
            weights = np.exp(digamma(prior + expected)) + 1e-100
            expected = weights * (words.T @ (1 / (words @ weights + 1e-200)))
        return floats(expected)
