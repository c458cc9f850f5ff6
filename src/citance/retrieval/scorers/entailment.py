"""Textual entailment. An NLI model stands in for the paper's TIFMO."""

from collections.abc import Sequence
from dataclasses import dataclass

from citance.core.arrays import Floats
from citance.core.scoring import Pool, Probe
from citance.resources import neural


@dataclass(frozen=True)
class Entailment:
    """The probability that the citing sentence, as the text, entails the candidate, as the hypothesis."""

    def score(self, queries: Sequence[Probe], pool: Pool) -> Floats:
        pairs = [(query.text, text) for query in queries for text in pool.texts]
        return neural.infer(pairs)[:, neural.ENTAILMENT].reshape(len(queries), len(pool.sentences))
