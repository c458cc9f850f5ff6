from dataclasses import dataclass

import numpy as np
import pytest

from builders import labelled_papers, pool_of
from citance import Probe, UsageError
from citance.retrieval.combinations import Filter, Linear, ReciprocalRankFusion
from citance.retrieval.examples import relevance, task_of
from citance.retrieval.ltr.lists import Lists
from citance.retrieval.ltr.ranker import LEARNERS
from citance.retrieval.registry import build_scorer
from citance.retrieval.training import fitted

POOL = pool_of("a", "b", "c", "d")


@dataclass(frozen=True)
class Fixed:
    by_number: tuple

    def score(self, queries, pool):
        return np.array([[self.by_number[s.n - 1] for s in pool.sentences]] * len(queries), dtype=float)


class Noise:
    def score(self, queries, pool):
        return np.random.default_rng(0).random((len(queries), len(pool.sentences)))


A, B = Fixed((4, 3, 2, 0)), Fixed((-30, -10, -20, 10))


def scores(scorer):
    return scorer.score([Probe("q")], POOL)[0]


def test_linear_by_hand():
    assert scores(Linear([A, B], 0.8)) == pytest.approx([0.8, 0.6 + 0.1, 0.4 + 0.05, 0.2])


def test_filter_reorders_only_the_top_n():
    assert np.argsort(-scores(Filter([A, B], 3))).tolist() == [1, 2, 0, 3]


def test_rrf_by_hand_with_ties_sharing_a_rank():
    expected = [1 / 2 + 1 / 4, 1 / 3 + 1 / 4, 1 / 4 + 1 / 4, 1 / 5 + 1 / 2]
    assert scores(ReciprocalRankFusion([A, Fixed((0, 0, 0, 1))], k=1)) == pytest.approx(expected)


def test_the_linear_weight_is_fitted_unless_it_is_given():
    parts = [Noise(), build_scorer("bm25")]
    assert fitted(Linear(parts), labelled_papers()).state["weight"] < 0.5
    assert fitted(Linear(parts, 0.9), labelled_papers()).state["weight"] == 0.9


@pytest.mark.parametrize("learner", LEARNERS)
def test_each_learner_finds_which_feature_matters_and_its_sign(learner):
    def lists(seed):
        features = np.random.default_rng(seed).random((150, 8, 3))
        return features, (features[..., 1] == features[..., 1].min(axis=1, keepdims=True)).astype(float)

    state = LEARNERS[learner].fit(Lists.of(list(zip(*lists(0), strict=True))), 0)
    features, labels = lists(1)
    predicted = LEARNERS[learner].predict(state, features.reshape(-1, 3)).reshape(150, 8)
    assert (predicted.argmax(axis=1) == labels.argmax(axis=1)).mean() > 0.7


def test_ltr_samples_as_the_paper_does_and_must_be_fitted():
    papers, ranker = labelled_papers(), build_scorer("ltr(bm25, ql, learner=listnet)")
    samples = list(ranker.samples(papers))
    assert len(samples) == 3 * sum(len(paper.citances) for paper in papers)
    assert {(len(sample.labels), sample.labels.sum()) for sample in samples} == {(11, 1)}
    with pytest.raises(UsageError, match="fitted first"):
        scores(ranker)
    best = fitted(ranker, papers[1:]).score(*task_of(papers[0])).argmax(axis=1)
    assert best.tolist() == relevance(papers[0]).argmax(axis=1).tolist()
