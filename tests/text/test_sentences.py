import pytest
from hypothesis import given
from hypothesis import strategies as st

from citance.text.sentences import MAX_SENTENCE_CHARS, split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Smith et al. (2019) found it.", "Others did not."],
        ["It was shown by Li et al.", "We repeat it."],
        ["See Fig. 2 and Eq. 3 for details.", "They agree."],
        ["Some drugs, e.g. Aspirin, work, i.e. They help.", "Some fail."],
        ["We compared Drug A vs. Placebo.", "Both were safe."],
        ["J. R. R. Tolkien met Dr. Lee in the U.S. Senate.", "It rained."],
        ["The mean was 3.14 (p < 0.05).", "20 people left."],
        ["E. coli grew.", "mRNA levels fell.", "p53 rose."],
        ["They lacked vitamin D.", "The others did not."],
        ["Risk falls.[3]", "Cost rises.12,13", "Nobody knows why."],
        ["Is it safe?", "No.", "It is “toxic.”", "Stop!"],
        ["Cells were washed (Sigma Inc. Boston) twice.", "Then they were fixed."],
        ["The delay was 20 ms.", "Patients had MS.", "Lot no. 5 was used."],
    ],
)
def test_splits_where_a_reader_would(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_a_run_without_full_stops_comes_in_pieces():
    pieces = split_sentences("word " * 2000)
    assert max(map(len, pieces)) <= MAX_SENTENCE_CHARS
    assert " ".join(pieces).split() == ["word"] * 2000


@given(st.text('aA1 .?()[]\n"', max_size=80))
def test_no_character_is_lost(text):
    assert "".join("".join(split_sentences(text)).split()) == "".join(text.split())
