import random

import pytest

from builders import pool_of
from citance import FileError, Probe
from citance.retrieval.corpus import TextCorpus
from citance.retrieval.registry import build_scorer

FIELDS = [
    "cat dog mouse rabbit hamster ferret parrot gerbil",
    "stock bond market price trade profit bank loan",
]
METHODS = ["lda(topics=2)", "wmd(dimensions=10)", "scl(pivots=4, dimensions=1)"]


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CITANCE_CACHE", str(tmp_path / "cache"))


def corpus():
    rng = random.Random(0)
    return TextCorpus(
        [" ".join(rng.sample(FIELDS[n % 2].split(), 6)) + " [1]" * (n % 3 == 0) for n in range(900)]
    )


@pytest.mark.parametrize("method", METHODS)
def test_related_words_match_without_a_word_in_common(method):
    animals, money = (field.split() for field in FIELDS)
    pool = pool_of(" ".join(money[:4]), " ".join(animals[:4]))
    scores = build_scorer(method, corpus()).score(
        [Probe(" ".join(animals[4:])), Probe(" ".join(money[4:]))], pool
    )
    assert scores.argmax(axis=1).tolist() == [1, 0]


@pytest.mark.parametrize("method", METHODS)
def test_fitting_is_seeded_and_cached(method, tmp_path, monkeypatch, caplog):
    def scores():
        return build_scorer(method, corpus()).score([Probe("cat bond loan")], pool_of(*FIELDS)).tolist()

    caplog.set_level("INFO", "citance")
    first, cached = scores(), scores()
    assert caplog.text.count("Fitting") == 1
    monkeypatch.setenv("CITANCE_CACHE", str(tmp_path / "another"))
    assert first == cached == scores()


def test_a_changed_library_is_fitted_again(library, write):
    library.add(write("a.txt", "Cats chase mice. Dogs dig."))
    library.link("a", "cats", method="wmd")
    library.add(write("b.txt", "Bonds fell. Stocks rose."))
    assert library.link("b", "stocks rose", method="wmd")[0].score == pytest.approx(0, abs=1e-6)


def test_a_file_that_is_no_model_is_named(write):
    with pytest.raises(FileError, match="not a lda model"):
        build_scorer(f"lda(model={write('x.npz', 'words')})").score([Probe("cat")], pool_of("cat"))
