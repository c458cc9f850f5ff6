from math import log

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from builders import pool_of
from citance import Probe
from citance.retrieval.registry import build_scorer
from citance.text.analyser import terms

POOL = pool_of("cat cat dog", "dog bird", "fish")


def scores(method, text, pool=POOL):
    return build_scorer(method).score([Probe(text)], pool)[0].tolist()


def test_bm25_by_hand():
    expected = log(1 + 2.5 / 1.5) * 2 / (2 + 1.2 * (0.25 + 0.75 * 3 / 2))
    assert scores("bm25(k1=1.2, b=0.75)", "cat") == pytest.approx([expected, 0, 0])


def test_ql_and_kl_by_hand():
    cat, dog = [(2 + 2) / 9, 2 / 8, 2 / 7], [(1 + 2) / 9, (1 + 2) / 8, 2 / 7]
    likelihood = [log(c) + log(d) for c, d in zip(cat, dog, strict=True)]
    assert scores("ql(mu=6)", "cat dog zebra") == pytest.approx(likelihood)
    assert scores("kl(mu=6)", "cat dog zebra") == pytest.approx([value / 2 + log(2) for value in likelihood])


@pytest.mark.parametrize(("low", "high"), [(1, 1), (1, 2), (1, 3), (2, 3)])
def test_tfidf_agrees_with_scikit_learn(naps, low, high):
    texts = [sentence.text for sentence in naps.show("nap-trial")]
    query = "Students recalled more word pairs after slow-wave sleep, unlike zebras"
    peer = TfidfVectorizer(tokenizer=terms, token_pattern=None, lowercase=False, ngram_range=(low, high))
    expected = (peer.fit_transform(texts) @ peer.transform([query]).T).toarray().ravel()
    assert scores(f"tfidf-{low}:{high}", query, pool_of(*texts)) == pytest.approx(expected)


@pytest.mark.parametrize("method", ["bm25", "ql", "tfidf-1:2"])
def test_statistics_come_from_the_collection_not_the_candidates(method):
    assert scores(method, "cat dog bird", POOL.subset([1])) == pytest.approx(
        scores(method, "cat dog bird")[1:2]
    )
