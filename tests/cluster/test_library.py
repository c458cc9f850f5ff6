"""The whole product on a real server, against the embedded engine's answers."""

import io
import json
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from builders import random_collection
from citance import Library, LibraryError, NotFoundError
from citance.indexing.cluster.revisions import Revisions
from citance.indexing.cluster.session import Ask, Session
from citance.indexing.engines import open_index
from citance.indexing.protocol import Entry
from proxies import ask


@pytest.fixture
def remote(new_url, sample):
    with Library.open(new_url(), create=True) as library:
        library.add(sample)
        yield library


def stored(library, kind):
    """How many documents there are, seen or not."""
    with closing(open_index(library.location)) as index:
        index.session.refresh(kind)
        return next(index.session.answers([Ask(kind, {"track_total_hits": True})]))["hits"]["total"]["value"]


def test_every_question_gets_the_embedded_engines_answer(remote, naps, sample):
    draft = sample.with_name("manuscript") / "draft.md"
    for question in (
        lambda library: library.papers(),
        lambda library: library.show("classroom-naps"),
        lambda library: library.link("nap-trial", "Naps improve recall [3]."),
        lambda library: library.evidence("An afternoon nap improves memory for word pairs."),
        lambda library: library.stance("Napping is good for memory", k=2),
        lambda library: library.check(draft),
    ):
        assert question(remote) == question(naps) != []


@pytest.mark.parametrize("shards", ["1", "3"])
def test_search_agrees_whatever_the_shards(new_url, library, write, monkeypatch, shards):
    monkeypatch.setenv("CITANCE_SHARDS", shards)
    rng, corpus = random.Random(1), write("c.jsonl", random_collection(500))
    queries = [" ".join(f"w{rng.randrange(60)}" for _ in range(4)) for _ in range(10)]
    library.add(corpus)
    with Library.open(new_url(), create=True) as remote:
        remote.add(corpus)
        for options in ({}, {"by": "paper"}, {"method": "tfidf-1:2"}, {"method": "ql"}):
            ours, theirs = library.search(queries, **options), remote.search(queries, **options)
            assert [hit.score for hit in theirs] == pytest.approx([hit.score for hit in ours], rel=1e-5)
            assert len({(h.query, h.id) for h in ours} & {(h.query, h.id) for h in theirs}) >= 0.95 * len(
                ours
            )


def test_nothing_is_cut_off_at_ten_thousand(new_url, write):
    book = {"doc_id": "book", "abstract": [f"Naps help {n}." for n in range(10_500)]}
    notes = ({"doc_id": n, "abstract": ["Naps hurt."]} for n in range(10_100))
    with Library.open(new_url(), create=True) as remote:
        remote.add(write("c.jsonl", "\n".join(map(json.dumps, [book, *notes]))))
        assert [sentence.n for sentence in remote.show("book")] == list(range(10_500))
        assert len(remote.papers()) == len(remote.search("naps", k=10**9, by="paper")) == 10_101
        assert len({hit.id for hit in remote.search("naps", k=10**9)}) == 20_600
        remote.add_cues(write("cues.txt", "\n".join(f"naps vs coffee {n}" for n in range(10_200))))
        assert remote.count_cues("naps", "coffee")[0].contrastive == 10_200


def test_a_query_with_more_words_than_lucene_takes(remote):
    assert remote.search(" ".join(f"w{n}" for n in range(5000)) + " coffee")[0].paper == "nap-survey"


@pytest.mark.parametrize("step", ["_create_cues", "_commit", "sweep"])
def test_an_interrupted_add_shows_whole_papers_and_is_finished_by_another(remote, write, monkeypatch, step):
    remote.add(write("a.txt", "Cats purr. Cats sleep."))
    changed, new = write("a.txt", "Dogs bark. Dogs dig. Dogs run."), write("b.txt", "Dogs howl.")
    with monkeypatch.context() as patch:
        patch.setattr(Revisions, step, lambda *arguments: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            remote.add(changed, new)
    expected = (0, 4, 3) if step == "sweep" else (2, 0, 2)
    assert (len(remote.search("cats")), len(remote.search("dogs")), len(remote.show("a"))) == expected
    remote.add(changed, new)
    assert stored(remote, "sentences") == sum(paper.sentence_count for paper in remote.papers())
    assert (len(remote.search("cats")), len(remote.search("dogs")), stored(remote, "revisions")) == (0, 4, 6)


def test_two_machines_add_at_once(new_url, write, tmp_path):
    """Both create the library, both have the same collection, and their different files share their names."""
    url, shared = new_url(), write("shared.jsonl", random_collection(300))
    for n in range(6):
        write(f"one/paper{n}.txt", f"Cats purr {n}. Cats sleep.")
        write(f"two/paper{n}.txt", f"Dogs bark {n}.")

    def add(folder):
        with Library.open(url, create=True) as library:
            return library.add(tmp_path / folder, shared)

    with ThreadPoolExecutor(2) as machines:
        rows = [row for result in machines.map(add, ["one", "two"]) for row in result]
    with Library.open(url) as library:
        papers = library.papers()
        assert sorted(row.paper for row in rows if row.status == "added") == [paper.id for paper in papers]
        assert (len(papers), stored(library, "sentences")) == (312, sum(p.sentence_count for p in papers))


def test_the_writer_that_loses_a_race_is_refused_and_leaves_nothing(remote, monkeypatch):
    with closing(open_index(remote.location)) as slow, closing(open_index(remote.location)) as fast:
        first, second = slow.entries(["nap-trial", "nap-survey"])
        original = Revisions._create_cues

        def overtaken(self, texts):
            monkeypatch.setattr(Revisions, "_create_cues", original)
            assert fast.put([Entry("new", second.origin, second.document)]) == set()

        monkeypatch.setattr(Revisions, "_create_cues", overtaken)
        assert slow.put([Entry("new", first.origin, first.document)]) == {"new"}
        assert slow.entries(["new"])[0].document == second.document
    assert stored(remote, "sentences") == sum(paper.sentence_count for paper in remote.papers())


def test_copy_goes_both_ways_and_overwrites_nothing(cli, library, new_url, sample, write, tmp_path):
    library.add(sample, sample.with_name("manuscript") / "draft.md")
    library.add_cues(write("cues.txt", "naps vs coffee"), titles=True)
    url = new_url()
    there = cli("copy", url, "--library", library.location, "--format", "jsonl")
    assert there.code == 0
    assert all(row["count"] == row["copied"] == row["verified"] > 0 for row in there.rows)
    assert [row.copied for row in library.copy(url)] == [0] * 5
    with Library.open(tmp_path / "back", create=True) as back, Library.open(url) as remote:
        back.add(write("draft.txt", "Another paper."))
        (failure,) = remote.copy(back.location).failures
        assert "draft: " in failure
        assert back.show("draft")[0].text == "Another paper."
        back.remove("draft")
        assert not remote.copy(back.location).failures
        assert back.cited("nap-trial") == remote.cited("nap-trial") == library.cited("nap-trial") != []
        assert back.count_cues("naps", "coffee")[0].contrastive == 1


def test_remove_all_asks_and_deletes_only_the_librarys_own_indices(cli, remote, server, monkeypatch):
    name = remote.location.rpartition("/")[2]
    ask(server, "PUT", f"/{name}.notes")
    with Library.open(f"{remote.location}-2", create=True) as neighbour:
        monkeypatch.setattr("sys.stdin", io.StringIO("n\ny\n"))
        assert cli("remove", "--all", "--library", remote.location).code == 2
        assert len(remote.papers()) == 4
        assert cli("remove", "--all", "--library", remote.location).code == 0
        assert list(ask(server, "GET", f"/{name}.*/_alias")) == [f"{name}.notes"]
        assert neighbour.papers() == []
        with pytest.raises(NotFoundError, match=f"Did you mean '{name}-2'"):
            Library.open(remote.location)
        neighbour.remove_all()
    ask(server, "DELETE", f"/{name}.notes")


def test_a_newer_format_is_refused(remote, server):
    name = remote.location.rpartition("/")[2]
    mark = {"library": name, "kind": "papers", "format": 1, "analyser": 1}
    ask(server, "PUT", f"/{name}.papers.v99", {"mappings": {"_meta": {"citance": mark | {"format": 99}}}})
    with pytest.raises(LibraryError, match=r"format version 99.*Upgrade"):
        Library.open(remote.location, create=True)
    ask(server, "DELETE", f"/{name}.papers.v99")


def test_a_read_only_cluster_still_answers_and_says_why_it_cannot_add(cli, remote, server, write):
    name = remote.location.rpartition("/")[2]
    ask(server, "PUT", f"/{name}.*/_settings", {"index.blocks.write": True})
    outcome = cli("add", write("a.txt", "Cats purr."), "--library", remote.location)
    assert (outcome.code, outcome.err.count("\n"), "is read-only" in outcome.err) == (2, 1, True)
    assert remote.search("coffee")


def test_a_lost_sentence_is_an_error_not_a_shorter_paper(remote):
    with closing(open_index(remote.location)) as index:
        Session.delete(index.session, ["sentences"], {"term": {"n": 2}})
    with pytest.raises(LibraryError, match="lost a part of the paper nap-trial"):
        remote.show("nap-trial")
