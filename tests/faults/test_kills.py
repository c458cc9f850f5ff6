"""kill -9, at seeded random shares of the time that the work takes."""

import random
import shutil
import subprocess
import sys
import time

import pytest

from citance import Library, NotFoundError

MOMENTS = 50

# Small batches and segments, so that a short run has many commits and merges to be cut in.
_WORKER = """
import sys, filelock
from citance import Library
from citance.indexing.embedded import catching_up
from citance.workflows import add, cues
add._BATCH_PAPERS, catching_up.SEGMENT_SENTENCES, cues._PER_TRANSACTION = 7, 600, 300
print("ready", flush=True)
library, given = Library.open(sys.argv[1], create=True), sys.argv[2:]
"""


def killed_runs(work, folder, *given, start=None):
    """After each kill, what the worker had reported."""

    def run(seconds):
        shutil.rmtree(folder, ignore_errors=True)
        if start:
            shutil.copytree(start, folder)
        command = [sys.executable, "-c", f"{_WORKER}{work}\nprint('done', flush=True)", folder, *given]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as worker:
            assert worker.stdout.readline() == "ready\n"
            started = time.perf_counter()
            if seconds is None:
                assert "done\n" in worker.stdout
                return time.perf_counter() - started
            time.sleep(seconds)
            worker.kill()
            return set(worker.stdout.read().split("\n")[:-1])

    rng, whole, cut = random.Random(0), run(None), 0
    while cut < MOMENTS:
        if "done" in (reported := run(rng.uniform(0, whole))):
            whole *= 0.9
        else:
            cut += 1
            yield reported


def test_add(corpus, whole_papers, tmp_path):
    (path, papers), folder = corpus, tmp_path / "library"
    for reported in killed_runs(
        "for row in library.adding(given): print(row.paper, flush=True)", folder, path
    ):
        try:
            assert whole_papers(folder) >= reported
        except NotFoundError:  # it was killed before it had made one
            assert not reported
        with Library.open(folder, create=True) as library:
            assert not library.add(path).failures
        assert whole_papers(folder) == set(papers)


def test_remove(corpus, whole_papers, library, tmp_path):
    (path, papers), folder = corpus, tmp_path / "copy"
    library.add(path)
    library.close()
    doomed = list(papers)[::2]
    for _ in killed_runs("library.remove(*given)", folder, *doomed, start=library.location):
        if whole_papers(folder) == set(papers):
            with Library.open(folder) as again:
                again.remove(*doomed)
        assert whole_papers(folder) == set(papers) - set(doomed)


@pytest.mark.usefixtures("library")
def test_cues_add(write, tmp_path):
    path, folder = write("cues.txt", "\n".join(f"cats vs dogs {n}" for n in range(3000))), tmp_path / "copy"
    for _ in killed_runs("library.add_cues(given)", folder, path, start=tmp_path / "library"):
        with Library.open(folder) as again:
            kept = again.count_cues("cats", "dogs")[0].contrastive
            assert again.add_cues(path)[0].added == 3000 - kept
            assert again.count_cues("cats", "dogs")[0].contrastive == 3000
