import json
import random

import pytest

from citance.indexing.engines import open_index
from citance.retrieval import search


@pytest.mark.parametrize("by", ["sentence", "paper"])
def test_the_top_k_equals_scoring_everything(library, write, tmp_path, by):
    rng = random.Random(0)
    words = [f"w{n}" for n in range(60)]
    records = (
        {
            "doc_id": n,
            "abstract": [
                " ".join(rng.choices(words, k=rng.randint(2, 12))) for _ in range(rng.randint(1, 9))
            ],
        }
        for n in range(400)
    )
    library.add(write("c.jsonl", "\n".join(map(json.dumps, records))))
    index = open_index(str(tmp_path / "library"))
    weight = search.SENTENCE_WEIGHT_BY_PAPER if by == "paper" else search.SENTENCE_WEIGHT
    for _ in range(15):
        text = " ".join(rng.choices(words, k=4))
        papers = index.match_papers(search.analyse_query(text), 10_000)
        best = {}
        for paper, n, score in index.match_sentences(search.analyse_query(text), 10_000):
            best.setdefault(
                paper if by == "paper" else (paper, n), weight * score + (1 - weight) * papers[paper]
            )
        expected = sorted(best.values(), reverse=True)[:7]
        assert [hit.score for hit in library.search(text, k=7, by=by)] == pytest.approx(expected, rel=1e-5)
    index.close()


def test_of_two_equal_sentences_the_one_in_the_better_paper_wins(library, write):
    library.add(
        write("a.txt", "Levels rose. Rivers flood often."), write("b.txt", "Levels rose. Insulin was given.")
    )
    assert [hit.paper for hit in library.search("insulin levels") if hit.n == 1] == ["b", "a"]


def test_a_phrase_is_required_and_highlighted(naps):
    (hit,) = naps.search("recall “quiet room”")
    assert [hit.text[start:end] for start, end in hit.highlights] == ["quiet", "room"]


def test_filters(naps):
    hits = naps.search("recall", paper="nap-trial", section="result")
    assert {(hit.paper, hit.section) for hit in hits} == {("nap-trial", "Results")}


@pytest.mark.parametrize(
    "text", ["recall*", "title:recall", "(recall", '"recall', "-recall", "recall^~ \\/[]{}", "recall AND"]
)
def test_punctuation_is_plain_text(naps, text):
    assert [hit.id for hit in naps.search(text)][:3] == [hit.id for hit in naps.search("recall")][:3]


def test_a_paper_that_matches_only_in_its_title_is_found(naps):
    assert [hit.id for hit in naps.search("vocabulary")] == ["classroom-naps#1"]


def test_odd_queries_get_an_answer_or_nothing(naps):
    assert len(naps.search("nap", k=10**12, by="paper")) == 4
    assert naps.search("zzzz qqqq") == naps.search("the of and") == naps.search("?!") == []
    assert naps.search(" ".join(f"w{n}" for n in range(5000)) + " coffee")[0].paper == "nap-survey"


def test_another_method_reranks(naps):
    hits = naps.search("word pairs recall", method="ql(mu=10)")
    assert {hit.method for hit in hits} == {"ql(mu=10)"}
    assert 0 > hits[0].score >= hits[1].score > hits[-1].score
