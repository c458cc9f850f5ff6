import json
import random
from collections import Counter
from math import log

import pytest

from builders import random_collection
from citance.retrieval import search


def bm25(query, texts):
    """Literally, with each length rounded as Lucene stores it."""
    mean = sum(map(len, texts)) / len(texts)
    frequencies = Counter(word for text in texts for word in set(text))
    for text in texts:
        dropped = max((len(text) - 24).bit_length() - 4, 0) if len(text) > 24 else 0
        length = 24 + (len(text) - 24 >> dropped << dropped)
        yield sum(
            log(1 + (len(texts) - frequencies[word] + 0.5) / (frequencies[word] + 0.5))
            * (text.count(word) * 2.2 / (text.count(word) + 1.2 * (0.25 + 0.75 * length / mean)))
            for word in query
        )


@pytest.mark.parametrize("by", ["sentence", "paper"])
def test_the_top_k_equals_scoring_everything(library, write, monkeypatch, by):
    """Over many segments, which have been merged and have had papers removed."""
    monkeypatch.setattr("citance.indexing.embedded.catching_up.SEGMENT_SENTENCES", 300)
    rng, lines = random.Random(0), random_collection(400).splitlines()
    for start, end in ((0, 370), (370, 380), (380, 390), (390, 400)):
        library.add(write(f"{start}.jsonl", "\n".join(lines[start:end])))
    library.remove(*map(str, range(0, 400, 7)))
    papers = [
        [text.split() for text in json.loads(line)["abstract"]] for n, line in enumerate(lines) if n % 7
    ]
    weight = search.SENTENCE_WEIGHT_BY_PAPER if by == "paper" else search.SENTENCE_WEIGHT
    for _ in range(15):
        query = [f"w{rng.randrange(60)}" for _ in range(4)]
        own = bm25(query, [sentence for paper in papers for sentence in paper])
        expected = []
        for paper, shared in zip(papers, bm25(query, [sum(paper, []) for paper in papers]), strict=True):  # noqa: RUF017
            scores = [weight * s + (1 - weight) * shared for s in (next(own) for _ in paper) if s]
            expected += sorted(scores)[-1:] if by == "paper" else scores
        found = [hit.score for hit in library.search(" ".join(query), k=7, by=by)]
        assert found == pytest.approx(sorted(expected, reverse=True)[:7], rel=1e-5)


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
