import os
import shutil

from builders import pdf_bytes


def statuses(rows):
    return [(row.paper, row.status) for row in rows]


def test_adding_again_changes_nothing_and_new_bytes_replace(library, write):
    path = write("my paper#1.txt", "Cats purr.")
    assert statuses(library.add(path)) == [("my-paper-1", "added")]
    assert statuses(library.add(path)) == [("my-paper-1", "unchanged")]
    path.write_text("Dogs bark. Dogs dig.")
    assert statuses(library.add(path)) == [("my-paper-1", "updated")]
    assert [paper.sentence_count for paper in library.papers()] == [2]
    assert library.search("cats") == []


def test_a_moved_file_is_unchanged_and_its_path_is_updated(library, write, tmp_path):
    library.add(path := write("a.txt", "Cats purr."))
    moved = path.rename(tmp_path / "b.txt")
    assert statuses(library.add(moved)) == [("a", "unchanged")]
    assert library.paper("a").path == str(moved)


def test_a_taken_stem_gets_a_stable_suffix(library, write, tmp_path):
    write("in/one/paper.txt", "Cats purr.")
    write("in/two/paper.txt", "Dogs bark.")
    first, second = library.add(tmp_path / "in")
    assert (first.paper, second.paper[:6]) == ("paper", "paper-")
    assert statuses(library.add(tmp_path / "in")) == [("paper", "unchanged"), (second.paper, "unchanged")]


def test_two_copies_are_one_paper_that_keeps_its_path(library, write, tmp_path):
    original = write("in/a.txt", "Cats purr.")
    shutil.copy(original, tmp_path / "in/b.txt")
    assert statuses(library.add(tmp_path / "in")) == [("a", "added"), ("a", "unchanged")]
    assert library.paper("a").path == str(original)


def test_records_are_updated_one_by_one_and_never_overwritten_by_another_file(library, write):
    lines = '{"id": "a", "text": "Cats purr."}\n{"id": "b", "text": "Dogs bark."}\n'
    library.add(write("c.jsonl", lines))
    assert statuses(library.add(write("c.jsonl", lines.replace("bark", "dig")))) == [
        ("a", "unchanged"),
        ("b", "updated"),
    ]
    other, repeated = library.add(
        write("d.jsonl", '{"id": "a", "text": "Eels swim."}\n{"id": "a", "text": "No."}')
    )
    assert (other.paper[:2], other.status, repeated.status) == ("a-", "added", "failed")
    assert library.show("a")[0].text == "Cats purr."


def test_a_file_that_turns_bad_leaves_its_paper_alone(library, write):
    library.add(write("a.txt", "Cats purr."))
    assert statuses(library.add(write("a.txt", ""))) == [(None, "failed")]
    assert library.show("a")[0].text == "Cats purr."


def test_bad_files_are_reported_and_the_rest_are_added(cli, write, tmp_path):
    good = pdf_bytes([(72, 100, "Naps help the memory of most people.")])
    bad = {"empty.pdf": b"", "cut.pdf": good[:500], "scan.pdf": pdf_bytes([]), "photo.png": bytes(range(256))}
    for name, content in (bad | {"good.pdf": good, "notes.csv": "a,b", ".DS_Store": b"\0"}).items():
        write(f"in/{name}", content)
    write(os.fsdecode(b"in/caf\xe9.txt"), "Cats purr.")
    os.mkfifo(tmp_path / "in/pipe")
    outcome = cli("add", tmp_path / "in", "--format", "jsonl")
    assert outcome.code == 1
    assert sorted(row["status"] for row in outcome.rows) == ["added"] * 2 + ["failed"] * 5
    assert all(name in outcome.err for name in [*bad, "pipe", "ocrmypdf", "Skipped"])
