import gzip
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from builders import random_collection
from citance import Library, LibraryError
from citance.indexing.embedded import catching_up
from citance.indexing.embedded.database import FORMAT_VERSION
from citance.indexing.embedded.postings import WARM_QUERIES


@pytest.fixture
def folder(sample_folder, tmp_path):
    return shutil.copytree(sample_folder, tmp_path / "copy")


def hits(folder):
    with Library.open(folder) as library:
        return [hit.id for hit in library.search(["slow-wave sleep", '"word pairs"'])]


@pytest.mark.parametrize(
    "lost", ["*", "stamp.json", "phrases", "phrases/*/meta.json", "phrases/*/*.term", "*.postings"]
)
@pytest.mark.parametrize("how", ["deleted", "cut", "overwritten"])
def test_a_damaged_index_is_rebuilt_from_the_store(folder, lost, how):
    before = hits(folder)
    for path in list((folder / "citance-index").glob(lost)):
        if path.is_dir():
            shutil.rmtree(path)
        elif how == "deleted":
            path.unlink()
        else:
            half = (content := path.read_bytes())[: len(content) // 2]
            path.write_bytes(half if how == "cut" else half.ljust(len(content), b"x"))
    assert hits(folder) == before != []


def test_answers_do_not_depend_on_segments_shards_or_warmth(library, write, tmp_path, monkeypatch):
    lines = random_collection(60).splitlines()
    library.add(write("kept.jsonl", "\n".join(lines[10:])))
    monkeypatch.setattr(catching_up, "SEGMENT_SENTENCES", 30)
    with Library.open(tmp_path / "parted", create=True) as parted:
        for start in range(0, 60, 20):
            parted.add(write(f"{start}.jsonl", "\n".join(lines[start : start + 20])))
        parted.remove(*map(str, range(10)))
        assert len(list((tmp_path / "parted/citance-index/phrases").iterdir())) > 5
        queries = [f"w{n} w{n + 1} w{n + 9}" + f' "w{n}"' * (n % 2) for n in range(WARM_QUERIES)]
        cold = library.search(queries)
        assert parted.search(queries) == cold
        for warm in (library, parted):
            assert [(h.id, h.score) for h in warm.search(queries)] == [
                (h.id, pytest.approx(h.score)) for h in cold
            ]


def test_a_newer_format_is_refused_untouched(folder):
    with closing(sqlite3.connect(folder / "citance.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 999")
    before = (folder / "citance.sqlite").read_bytes()
    with pytest.raises(LibraryError, match=r"format version 999.*Upgrade"):
        Library.open(folder, create=True)
    assert (folder / "citance.sqlite").read_bytes() == before


def test_a_damaged_store_is_named(folder):
    (folder / "citance.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(LibraryError, match=r"citance\.sqlite is damaged"):
        Library.open(folder)


def test_threads_can_share_a_library(naps):
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(naps.search, ["recall"] * 20))
    assert answers == [naps.search("recall")] * 20


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_library_of_each_format_opens_whole(version, tmp_path):
    stored = Path(__file__).parents[1] / "fixtures" / f"library-format-{version}.sqlite.gz"
    (tmp_path / "citance.sqlite").write_bytes(gzip.decompress(stored.read_bytes()))
    with Library.open(tmp_path) as library:
        assert [paper.sentence_count for paper in library.papers()] == [10, 4, 11, 8, 15]
        assert library.search("coffee shift")[0].id == "nap-survey#5"
        assert library.cited("nap-trial")[0].citations[0].paper == "draft"
        assert library.count_cues("naps", "coffee")[0].contrastive == 1
