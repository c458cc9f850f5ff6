"""What every engine must do."""

import random
from contextlib import closing
from dataclasses import replace
from math import log

import pytest

from builders import document
from citance import NotFoundError
from citance.core.records import Box, Citation, Document, Origin, Reference, Segment
from citance.indexing.engines import open_index
from citance.indexing.protocol import Entry, IndexQuery
from citance.text.cues import CONSISTENT, CONTRASTIVE, Cooccurrence
from proxies import before

CATS = document(
    "Cats chase mice.", "Cats sleep in the sun.", title="Felines", section="Results and Discussion"
)
DOGS = document("Dogs chase cats.", "The sun is in the sky.", title="Canines")


@pytest.fixture(params=["embedded", "cluster", "cluster-through-elasticsearch-client"])
def location(request, tmp_path):
    if request.param == "embedded":
        yield str(tmp_path / "library")
    elif request.param == "cluster":
        yield request.getfixturevalue("new_url")()
    else:
        with before(request.getfixturevalue("server"), as_elasticsearch=True) as proxy:
            yield request.getfixturevalue("new_url")(proxy.url)


@pytest.fixture
def index(location):
    with closing(open_index(location, create=True)) as index:
        put(index, "cats", CATS)
        put(index, "dogs", DOGS)
        yield index


def put(index, name, paper):
    with index.writing():
        assert not index.put([Entry(name, Origin(f"/{name}", "", f"digest-{name}"), paper, replaces=True)])


def found(index, *arguments, **filters):
    return sorted(
        (m.sentence.paper, m.sentence.n)
        for m in index.search([IndexQuery(*arguments, **filters)], 10, 0.5)[0]
    )


def test_papers_come_back_whole_from_another_handle(index, location):
    with closing(open_index(location)) as other:
        assert list(other.papers()) == [
            CATS.paper("cats", Origin("/cats", "", "digest-cats")),
            DOGS.paper("dogs", Origin("/dogs", "", "digest-dogs")),
        ]
        assert tuple(other.sentences("cats")) == CATS.sentences("cats")
        assert list(other.get_papers(["dogs", "none"])) == ["dogs"]
        assert other.entries(["none", "dogs"]) == [Entry("dogs", Origin("/dogs", "", "digest-dogs"), DOGS)]


def test_a_taken_id_is_refused_and_a_removed_one_is_free(index):
    with index.writing():
        index.remove(["dogs"])
        assert index.put([Entry("cats", Origin(), DOGS), Entry("dogs", Origin(), CATS)]) == {"cats"}
    assert [entry.document for entry in index.entries(["cats", "dogs"])] == [CATS, CATS]


def test_a_destroyed_library_is_gone(index, location):
    index.destroy()
    with pytest.raises(NotFoundError):
        open_index(location)


def test_an_open_handle_sees_later_changes(index, location):
    assert found(index, ("bird",)) == []
    with closing(open_index(location)) as other:
        put(other, "cats", document("Birds sing."))
    assert found(index, ("bird",)) == [("cats", 1)]
    assert found(index, ("mice",)) == []


def test_a_removed_paper_is_gone_everywhere(index):
    with index.writing():
        index.remove(["cats"])
    assert (found(index, ("cat",)), index.sentences("cats")) == ([("dogs", 1)], [])
    assert ([paper.id for paper in index.papers()], index.statistics().sentence_count) == (["dogs"], 2)
    assert index.statistics().document_frequency(["cat"]).tolist() == [1]


def test_papers_are_found_by_digest_or_by_path(index):
    with index.writing():
        index.move({"dogs": "/moved"})
    assert [paper.id for paper in index.papers_like([Origin("/moved", "", "digest-cats")])] == [
        "cats",
        "dogs",
    ]
    assert index.papers_like([Origin("/dogs", "", "new")]) == []


def test_statistics(index):
    statistics = index.statistics()
    assert (statistics.sentence_count, statistics.term_count) == (4, 11)
    assert statistics.document_frequency(["cat", "cat chase", "chase cat", "zebra"]).tolist() == [3, 1, 1, 0]


def test_a_sentence_is_scored_by_its_own_bm25_and_its_papers(index):
    own = log(1 + 3.5 / 1.5) * 2.2 / (1 + 1.2 * (0.25 + 0.75 * 3 / 2.75))
    shared = log(1 + 1.5 / 1.5) * 2.2 / (1 + 1.2 * (0.25 + 0.75 * 7 / 6.5))
    (match,), nothing = index.search([IndexQuery(("mice",)), IndexQuery(("zebra",))], 10, 0.7)
    assert match == (CATS.sentences("cats")[0], "Felines", pytest.approx(0.7 * own + 0.3 * shared, rel=1e-5))
    assert nothing == []


def test_each_paper_can_be_shown_by_its_best_sentence(index):
    (matches,) = index.search([IndexQuery(("cat", "sleep"))], 10, 0.5, by_paper=True)
    assert [match.sentence.id for match in matches] == ["cats#2", "dogs#1"]


def test_phrases_and_filters_must_hold(index):
    assert found(index, ("sun",), (("in", "the", "sun"),)) == [("cats", 2)]
    assert found(index, (), (("is", "in", "the"),)) == [("dogs", 2)]
    assert found(index, ("sun",), papers=("dogs",)) == [("dogs", 2)]
    assert found(index, ("sun",), section=("discuss",)) == [("cats", 2)]
    assert found(index, (), papers=("dogs",)) == []


def test_a_paper_is_matched_by_its_title(index):
    assert found(index, ("felin", "sky")) == [("cats", 1), ("dogs", 2)]
    assert found(index, ("felin",), section=("result",)) == []


def brute_force(texts, u, v):
    u, v, counts = u.split(), v.split(), [0, 0, 0]
    for words in map(str.split, set(texts)):
        gaps = [
            words[i + len(first) : j]
            for first, second in ((u, v), (v, u))
            for i in range(len(words))
            for j in range(i + len(first), i + len(first) + 4)
            if words[i : i + len(first)] == first and words[j : j + len(second)] == second
        ]
        runs = {" ".join(gap[a:b]) for gap in gaps for a in range(3) for b in range(a + 1, 4)}
        found = bool(gaps), bool(runs & set(CONSISTENT)), bool(runs & set(CONTRASTIVE))
        counts = [count + hit for count, hit in zip(counts, found, strict=True)]
    return Cooccurrence(*counts)


@pytest.mark.parametrize("seed", range(5))
def test_cue_counts_equal_brute_force(location, seed):
    """Few words, so that phrases repeat, overlap, equal each other and are themselves cues."""
    rng = random.Random(seed)
    pieces = ["a", "a", "b", "é", "a b", "vs", "and", "as", "as well as", "same as", "rather than", "is"]

    def phrase(longest):
        return " ".join(rng.choices(pieces, k=rng.randint(1, longest)))

    texts = [phrase(9) for _ in range(400)]
    pairs = [(phrase(2), phrase(2)) for _ in range(80)] + [
        ("a", "a"),
        ("a b", "a b"),
        ("a b", "b a"),
        ("a b a", "b"),
    ]
    with closing(open_index(location, create=True)) as index:
        with index.writing():
            assert index.add_cues(texts) + index.add_cues(texts[:50]) == len(set(texts))
        assert index.count_cues(pairs) == [brute_force(texts, *pair) for pair in pairs]


def test_a_papers_own_cue_texts_last_as_long_as_some_paper_has_them(index):
    pairs = [("results", "discussion"), ("cats", "dogs")]
    cites = replace(CATS, references=(Reference("Lee 2020", "Cats versus dogs"),))
    put(index, "twin", cites)
    assert (index.count_cues(pairs), index.has_cue_corpus()) == (
        [Cooccurrence(1, 1, 0), Cooccurrence(1, 0, 1)],
        False,
    )
    with index.writing():
        index.remove(["twin"])
    assert index.count_cues(pairs) == [Cooccurrence(1, 1, 0), Cooccurrence()]
    with index.writing():
        index.add_cues(["results and discussion"], titles=True)
        index.remove(["cats"])
    assert (index.count_cues(pairs)[0].near, index.has_cue_corpus()) == (1, True)
    assert (
        index.added_cues_among(["results and discussion", "canines"])
        == dict(index.added_cues())
        == {"results and discussion": True}
    )


def test_references_citations_and_boxes_are_kept(index):
    segment = Segment(1, "Naps help [1].", "Results", 2, "ii", (Box(2, 1.5, 2, 30, 12),))
    reference, citation = (
        Reference("Lee. Naps.", "Naps", "k", "1", ("A Lee",), 2020, "10.1/x"),
        Citation(1, 10, 13, 0, "1"),
    )
    paper = Document(
        "Title", (segment,), references=(reference,), citations=(citation,), pmid="7", arxiv="1911.02782"
    )
    put(index, "cats", paper)
    assert (list(index.references()), index.citations("cats")) == ([("cats", 0, reference)], [citation])
    assert tuple(index.sentences("cats")) == paper.sentences("cats")
    assert index.entries(["cats"])[0].document == paper
    put(index, "cats", CATS)
    assert (list(index.references()), index.citations("cats")) == ([], [])
