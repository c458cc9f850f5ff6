"""A scorer that learns how to combine its parts' scores."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from citance.core.arrays import Floats, floats
from citance.core.errors import UsageError
from citance.core.labels import LabelledPaper
from citance.core.scoring import Pool, Probe, Scorer
from citance.formats.models import State
from citance.retrieval.examples import relevance, task_of
from citance.retrieval.ltr import linear, nets, rankboost, trees
from citance.retrieval.ltr.lists import Lists
from citance.retrieval.normalise import min_max
from citance.retrieval.parameters import check_choice

PAPER_FEATURES = ("tfidf-1:1", "tfidf-1:2", "tfidf-1:3", "tfidf-2:3", "wmd", "wmd-pretrained", "scl")
_QUERIES_PER_CITANCE = 3
_NEGATIVES = 10


class Learner(NamedTuple):
    fit: Callable[[Lists, int], State]
    predict: Callable[[State, Floats], Floats]


LEARNERS: Mapping[str, Learner] = {
    "lambdamart": Learner(trees.fit_lambdamart, trees.predict),
    "mart": Learner(trees.fit_mart, trees.predict),
    "random-forest": Learner(trees.fit_forest, trees.predict),
    "rankboost": Learner(rankboost.fit, rankboost.predict),
    "listnet": Learner(linear.fit_listnet, linear.predict),
    "coordinate-ascent": Learner(linear.fit_coordinate_ascent, linear.predict),
    "ranknet": Learner(nets.fit_ranknet, nets.predict),
    "lambdarank": Learner(nets.fit_lambdarank, nets.predict),
    "linear-regression": Learner(linear.fit_regression, linear.predict),
}


class Sample(NamedTuple):
    """One training query."""

    features: Floats
    labels: Floats
    sentences: list[str]


@dataclass(frozen=True)
class Ranker:
    """The features are the parts' scores, scaled to [0, 1] for each query."""

    parts: Sequence[Scorer]
    learner: str = "lambdamart"
    seed: int = 0
    state: State | None = None

    def __post_init__(self) -> None:
        check_choice("learner", self.learner, LEARNERS)

    def score(self, queries: Sequence[Probe], pool: Pool) -> Floats:
        if self.state is None:
            raise UsageError(
                "ltr over methods of your choice must be fitted first; see `citance train link -h`."
            )
        features = self._features(queries, pool)
        scores = LEARNERS[self.learner].predict(self.state, features.reshape(-1, len(self.parts)))
        return scores.reshape(features.shape[:2])

    def fit(self, papers: Sequence[LabelledPaper]) -> State:
        lists = Lists.of([(sample.features, sample.labels) for sample in self.samples(papers)])
        return LEARNERS[self.learner].fit(lists, self.seed)

    def samples(self, papers: Sequence[LabelledPaper]) -> Iterator[Sample]:
        """The paper's sampling: three queries for a citance, each with its cited sentences and ten others."""
        random = np.random.default_rng(self.seed)
        for paper in papers:
            for features, labels in zip(self._features(*task_of(paper)), relevance(paper), strict=True):
                cited, others = np.flatnonzero(labels), np.flatnonzero(labels == 0)
                for _ in range(_QUERIES_PER_CITANCE if len(cited) else 0):
                    # Shuffled, or a tie would always fall in the cited sentence's favour.
                    rows = random.permutation([*cited, *random.permutation(others)[:_NEGATIVES]])
                    yield Sample(features[rows], labels[rows], [paper.sentences[row].id for row in rows])

    def _features(self, queries: Sequence[Probe], pool: Pool) -> Floats:
        return floats(np.stack([min_max(part.score(queries, pool)) for part in self.parts], axis=-1))
