"""A slow scorer whose scores are kept on disk when all of them are needed."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from citance.core.arrays import Floats
from citance.core.scoring import Pool, Probe, Scorer, best_scores
from citance.resources.memo import recall
from citance.retrieval.corpus import CorpusModel, fingerprint_of
from citance.text.analyser import ANALYSER_VERSION


@dataclass(frozen=True)
class Remembered:
    """For a scorer that reads nothing but the two texts. A change to its code or its files forgets the scores."""

    scorer: Scorer

    @cached_property
    def _key(self) -> str:
        scorer = self.scorer
        file = (
            scorer.fitted_file() if isinstance(scorer, CorpusModel) else Path(getattr(scorer, "vectors", ""))
        )
        version = file.stat().st_mtime_ns if file.is_file() else 0
        code = Path(inspect.getfile(type(scorer))).read_text(encoding="utf-8")
        return fingerprint_of([repr(scorer), f"{file} {version} {ANALYSER_VERSION}", code])

    def score(self, queries: Sequence[Probe], pool: Pool) -> Floats:
        candidates = fingerprint_of(pool.texts)
        return recall(
            self._key,
            [(query.text, candidates) for query in queries],
            lambda missing: self.scorer.score([Probe(text) for text, _ in missing], pool),
        )

    def score_best(self, queries: Sequence[Probe], pool: Pool, k: int) -> Floats:
        return best_scores(self.scorer, queries, pool, k)
