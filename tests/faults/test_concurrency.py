import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from measure import citance

from citance import Library, NotFoundError
from citance.indexing.engines import open_index

# Rewrites its own ten papers again and again. Version v of a paper has v sentences, and each names v.
_WRITER = """
import json, pathlib, sys
from citance import Library
folder, name = sys.argv[1:]
path = pathlib.Path(folder).with_name(name + ".jsonl")
with Library.open(folder, create=True) as library:
    for v in range(1, 16):
        records = ({"doc_id": f"{name}{n}", "abstract": [f"common version {v}"] * v} for n in range(10))
        path.write_text("\\n".join(map(json.dumps, records)))
        assert not library.add(path).failures
        library.remove(f"{name}0")
"""


def test_readers_see_whole_papers_while_two_writers_work(library):
    command = [sys.executable, "-c", _WRITER, library.location]
    writers = [subprocess.Popen([*command, name], stderr=subprocess.DEVNULL) for name in "ab"]

    def read(query):
        versions = set()
        with Library.open(library.location) as own:
            while any(writer.poll() is None for writer in writers):
                for hit in own.search(query, by="paper", k=30):
                    try:
                        texts = [sentence.text for sentence in own.show(hit.paper)]
                    except NotFoundError:  # removed meanwhile
                        continue
                    assert texts == [f"common version {len(texts)}"] * len(texts)
                    versions.add(len(texts))
        return versions

    with ThreadPoolExecutor(3) as readers:
        seen = set().union(*readers.map(read, ["common", '"common version"', "version"]))
    assert ([writer.wait() for writer in writers], len(seen) > 1) == ([0, 0], True)
    assert [paper.sentence_count for paper in library.papers()] == [15] * 18
    assert len(library.search('"version 15"', k=1000)) == 15 * 18


def test_a_second_writer_says_why_it_waits(library, sample):
    command = citance("add", sample, "--library", library.location, "--format", "json")
    with (index := open_index(library.location)).writing():
        second = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        assert "Waiting for another process" in second.stderr.readline()
        assert not library.papers()
    index.close()
    assert [row["status"] for row in json.loads(second.communicate()[0])] == ["added"] * 4
