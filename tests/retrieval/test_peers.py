"""Agreement with other implementations."""

import numpy as np
import pytest

from builders import pool_of
from citance import Probe
from citance.core.arrays import best_first
from citance.retrieval.registry import build_scorer
from citance.text.analyser import content_words

QUERY = Probe("Students recalled more word pairs after slow-wave sleep, and word pairs stayed")


@pytest.fixture
def pool(naps):
    return pool_of(*(sentence.text for sentence in naps.show("nap-trial")))


@pytest.mark.usefixtures("pyserini")
@pytest.mark.parametrize("settings", ["", "(k1=1.5, b=0.9)"])
def test_bm25_equals_lucenes(pool, settings):
    ours, theirs = (build_scorer(name + settings).score([QUERY], pool) for name in ("bm25", "pyserini-bm25"))
    assert ours.max() > 1
    assert ours == pytest.approx(theirs, abs=1e-3)


@pytest.mark.usefixtures("pyserini")
def test_lucene_takes_a_query_over_its_clause_limit(pool):
    long = Probe(" ".join(f"w{n}" for n in range(3000)) + " " + QUERY.text)
    scores = build_scorer("pyserini-ql").score([long, QUERY], pool)
    assert scores[0] == pytest.approx(scores[1], abs=1e-3)


def test_wmd_equals_gensims_and_pruning_keeps_the_best(pool, tmp_path):
    from gensim.models import KeyedVectors

    words = sorted({word for text in pool.texts for word in content_words(text)})
    vectors = KeyedVectors(8)
    vectors.add_vectors(words, np.random.default_rng(0).normal(size=(len(words), 8)))
    vectors.save_word2vec_format(str(tmp_path / "vectors.txt"))
    scorer = build_scorer(f"wmd-pretrained(vectors={tmp_path / 'vectors.txt'})")
    ours = scorer.score([QUERY], pool)[0]
    theirs = [vectors.wmdistance(content_words(QUERY.text), content_words(text)) for text in pool.texts]
    assert -ours == pytest.approx(theirs, abs=1e-5)
    for k in (1, 3, 8):
        pruned = scorer.score_best([QUERY], pool, k)[0]
        assert best_first(pruned)[:k].tolist() == best_first(ours)[:k].tolist()
        assert np.sort(pruned)[-k:] == pytest.approx(np.sort(ours)[-k:])
        assert (pruned > ours + 1e-6).any()
