import pytest

from citance import UsageError

CLAIM = "An afternoon nap improves memory for word pairs."


def test_papers_are_grouped_for_against_and_unclear(naps):
    found = naps.evidence(CLAIM)
    assert [row.verdict for row in found] == ["supports", "supports", "contradicts", "unclear"]
    assert [row.paper for row in found[2:]] == ["nap-replication", "nap-survey"]
    assert found[2].sentences[0].text == "An afternoon nap did not improve memory for word pairs."


def test_a_shared_word_does_not_make_a_paper_relevant(naps):
    assert naps.evidence("Coffee prices in Brazil rose after the frost.") == naps.evidence("of the") == []


def test_a_named_paper_is_always_judged(naps):
    (row,) = naps.evidence("Volcanoes cool the climate.", paper="nap-trial")
    assert row.verdict == "unclear"


def test_the_marker_picks_the_clause(naps):
    text = f"Coffee is known to ruin the sleep of older adults [1], but {CLAIM.lower()[:-1]} [2]."
    (row,) = naps.evidence(text, paper="nap-trial", marker="[2]")
    assert (row.claim, row.verdict) == (CLAIM.lower()[:-1], "supports")
    with pytest.raises(UsageError, match="not in the text"):
        naps.evidence(text, paper="nap-trial", marker="[9]")


def test_a_very_long_claim_gets_an_answer(naps):
    assert len(naps.evidence("nap memory " * 2500, paper="nap-survey")) == 1
