import pytest

from citance import NotFoundError, Query

CITANCE = "Recall improves with minutes of slow-wave sleep (Film and Room, 2021)."


@pytest.mark.parametrize("method", ["bm25", "ql", "tfidf-1:1"])
def test_markers_do_not_count_as_words(naps, method):
    links = naps.link("nap-trial", CITANCE, method=method)
    assert links == naps.link("nap-trial", "Recall improves with minutes of slow-wave sleep.", method=method)
    assert "minutes of slow-wave sleep" in links[0].text


def test_a_batch_keeps_its_order_and_survives_a_bad_row(naps):
    rows = [("a", "nap-trial"), ("b", "nap-trail"), ("c", "nap-replication"), ("d", "nap-trial")]
    links = naps.link([Query(CITANCE, *row) for row in rows], k=1)
    assert [(link.query, link.paper) for link in links] == [rows[0], *rows[2:]]
    assert links.failures[0].startswith(
        "Row b: The library has no paper 'nap-trail'. Did you mean 'nap-trial'"
    )


def test_odd_citances_get_an_answer_or_nothing(naps):
    assert naps.link("nap-trial", "of the [3]") == naps.link("nap-trial", "zzzz", method="bm25") == []
    assert len(naps.link("nap-trial", "sleep " * 5000, k=99)) == naps.paper("nap-trial").sentence_count


def test_a_paper_is_named_by_a_part_of_its_title(naps):
    assert naps.paper("NIGHT-shift nurses").id == "nap-survey"
    with pytest.raises(NotFoundError, match="fits 2 papers"):
        naps.paper("afternoon")


def test_results_become_a_data_frame(naps):
    frame = naps.link("nap-trial", CITANCE).to_pandas()
    assert frame["rank"].tolist() == [1, 2, 3]
    assert list(naps.search("zzzz").to_pandas().columns)[:3] == ["query", "rank", "score"]
