from hypothesis import given
from hypothesis import strategies as st

from citance.text.analyser import matching_spans, terms, tokens
from citance.text.cleaning import clean


def test_terms_drop_stop_words_and_tokens_keep_them():
    assert terms("The naïve parsers are running") == ["naiv", "parser", "run"]
    assert tokens("quality of life") == ["qualiti", "of", "life"]


def test_an_acronym_is_not_a_stop_word():
    assert terms("who said the WHO AND others") == ["said", "who"]


def test_spans_cover_inflected_words():
    assert matching_spans("Naps help napping.", {"nap"}) == ((0, 4), (10, 17))


def test_cleaning_mends_what_pdfs_break_and_keeps_exponents():
    assert clean("e\ufb03cient\ud800 co\xadop\x00\x1b[31m\n 10² e\u0301") == "efficient coop 10² é"


@given(st.text(st.characters()))
def test_clean_text_can_be_stored_and_printed(text):
    cleaned = clean(text)
    assert cleaned.encode().decode() == cleaned
    assert not any(c < " " or "\x7f" <= c <= "\x9f" for c in cleaned)
