import gzip

import pytest

from citance import UsageError, judge_claims
from citance.resources.hub import NLI
from citance.stance.methods import STANCE_METHODS

TOPIC = "We should ban boxing"
CLAIMS = [
    "Boxing is dangerous and causes brain damage.",
    "Boxing is a great way to improve health and confidence.",
]


@pytest.mark.parametrize("method", STANCE_METHODS)
def test_every_method_tells_pro_from_con(method):
    pro, con = judge_claims(TOPIC, CLAIMS, method=method)
    assert (pro.stance, con.stance, pro.method) == ("pro", "con", method)
    assert -1 <= con.score < 0 < pro.score <= 1


def test_the_blend_works_with_another_nli_model(monkeypatch):
    monkeypatch.setenv(NLI.variable, "cross-encoder/nli-MiniLM2-L6-H768")
    assert [row.stance for row in judge_claims(TOPIC, CLAIMS)] == ["pro", "con"]


def test_an_answer_explains_itself(library, write):
    library.add_cues(write("cues.txt", "protectionism vs free trade\nfree trade or protectionism\n"))
    (row,) = library.stance("We should support free trade", "Protectionism is not harmful.")
    explained = row.explanation
    assert (row.stance, explained["target"], explained["cue_corpus"]) == ("con", "Protectionism", True)
    assert [(term["word"], term["shifters"]) for term in explained["sentiment_words"]] == [
        ("harmful", ["not"])
    ]
    assert (explained["anchors"]["claim"], explained["anchors"]["topic"]) == ("protectionism", "free trade")
    assert explained["anchors"]["cue_counts"] == {"near": 2, "consistent": 0, "contrastive": 2}
    assert explained["nli"][0]["hypothesis"] == "We should support free trade."
    assert sum(explained["contributions"].values()) < 0


def test_modular_says_that_it_has_no_cue_corpus(cli):
    outcome = cli("stance", TOPIC, CLAIMS[0], "--method", "modular", "--explain")
    assert outcome.code == 0
    assert "no cue corpus" in outcome.err
    assert all(part in outcome.out for part in ("Pro +", "target: Boxing", "dangerous"))


@pytest.mark.parametrize(
    "claim", ["Absolutely not!", "???", "Boxen ist ein sehr gefährlicher Sport.", "拳击很危险"]
)
def test_an_odd_claim_gets_low_confidence_and_a_note(claim):
    (row,) = judge_claims(TOPIC, claim)
    assert abs(row.score) <= 0.1
    assert row.explanation["note"]


def test_an_empty_claim_is_an_error_that_spares_the_rest():
    with pytest.raises(UsageError, match="claim is empty"):
        judge_claims(TOPIC, " ")
    rows = judge_claims(TOPIC, ["", CLAIMS[0]], method="sentiment")
    assert ([row.query for row in rows], len(rows.failures)) == (["2"], 1)


def test_a_batch_may_give_target_and_sentiment(cli, write):
    batch = write(
        "b.csv",
        f"id;topic;claim;target;sentiment\na;Motion 7;{CLAIMS[0]};boxing;-1\nb;Motion 7;{CLAIMS[0]};boxing;1\n",
    )
    rows = cli("stance", "--batch", batch, "--method", "modular", "--format", "jsonl").rows
    assert [(row["query"], row["stance"]) for row in rows] == [("a", "pro"), ("b", "con")]


def test_the_librarys_sentences_are_sorted_and_neutral_ones_dropped(library, write):
    library.add(
        write("a.txt", " ".join([*CLAIMS, "Boxing matches last twelve rounds.", "Cats are wonderful."]))
    )
    assert [(row.stance, row.sentence.id) for row in library.stance(TOPIC)] == [
        ("pro", "a#1"),
        ("con", "a#2"),
    ]
    assert library.stance(TOPIC, min_confidence=1) == []


def test_cue_files_are_streamed_and_counted(cli, write):
    titles = write("titles.gz", gzip.compress("Cats_vs._Dogs\nCafé_and_dogs\n".encode()))
    queries = write("queries.txt", "cats VS dogs\r\n\r\ndogs and big cats\r\n".encode("utf-16"))
    cut = write("cut.gz", gzip.compress(b"words\n" * 1000)[:-12])
    outcome = cli("cues", "add", titles, cut, queries, "--format", "jsonl")
    assert (outcome.code, [row["added"] for row in outcome.rows]) == (1, [2, 0, 1])
    assert "cut.gz: the gzip file is damaged" in outcome.err
    expected = {
        "query": "1",
        "u": "Cats",
        "v": "dogs",
        "near": 2,
        "consistent": 1,
        "contrastive": 1,
        "score": -0.5,
    }
    assert cli("cues", "count", "Cats", "dogs", "--format", "jsonl").rows == [expected]
    assert (
        cli("cues", "count", "--batch", write("p.tsv", "x\tcafé\tdogs\n"), "--format", "jsonl").rows[0][
            "score"
        ]
        == 1
    )
