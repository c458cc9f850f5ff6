"""What every method in the registry must do."""

import numpy as np
import pytest

from builders import pool_of
from citance import Probe
from citance.retrieval.corpus import TextCorpus
from citance.retrieval.ltr.ranker import LEARNERS
from citance.retrieval.registry import METHODS, build_scorer

TEXTS = [
    "The weather was cold in the mountains that winter (Lee, 2001).",
    "Our parser builds dependency trees from tagged sentences.",
    "Of the.",
    "Bakers sell bread and cakes in the winter market [3].",
    "Tagged sentences come from the market, as trees do.",
]
QUERIES = [Probe("The parser builds dependency trees from tagged sentences"), Probe("zzzz"), Probe("")]
FILLED_IN = {
    "linear": "linear(bm25, rrf(ql, tfidf-1:1), weight=0.7)",
    "filter": "filter(bm25, ql, n=2)",
    "rrf": "rrf(bm25, kl)",
}
# `trained` needs a file; tests/test_experiments.py makes one.
NAMES = [FILLED_IN.get(name, name) for name in METHODS if name != "trained"]
NAMES += [f"ltr(learner={learner})" for learner in LEARNERS]


@pytest.fixture(autouse=True)
def _pyserini(request):
    if "pyserini" in request.node.name:
        request.getfixturevalue("pyserini")


@pytest.fixture(params=NAMES)
def scorer(request):
    return build_scorer(request.param, TextCorpus(TEXTS * 5))


def test_every_candidate_gets_a_finite_score_whatever_the_batch(scorer):
    scores = scorer.score(QUERIES, pool_of(*TEXTS))
    assert scores.shape == (3, 5)
    assert np.isfinite(scores).all()
    assert scorer.score(QUERIES[:1], pool_of(*TEXTS))[0] == pytest.approx(scores[0], abs=1e-4)


def test_a_near_copy_is_ranked_first(scorer):
    assert scorer.score(QUERIES[:1], pool_of(*TEXTS)).argmax() == 1


@pytest.mark.parametrize("text", ["One lone sentence.", "Of the."])
def test_a_paper_of_one_sentence(scorer, text):
    assert np.isfinite(scorer.score(QUERIES, pool_of(text))).all()


@pytest.mark.parametrize("method", NAMES[: len(METHODS) - 1])
def test_every_method_links_and_reranks_by_name(naps, method):
    text = "Recall improves with slow-wave sleep"
    assert {hit.method for hit in naps.link("nap-trial", text, method=method)} == {method}
    assert len(naps.search(text, k=4, method=method)) == 4
