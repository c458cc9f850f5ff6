"""When the machine lets a command down: each case ends in a clear message, and loses nothing."""

import io
import os
import resource
import signal
import subprocess
import sys
import threading
import time
import zipfile
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from measure import citance

from builders import column, pdf_bytes
from citance import Library, ResourceError
from citance.resources import downloads


def run(command, **options):
    finished = subprocess.run(
        command, **{"stdout": subprocess.PIPE} | options, stderr=subprocess.PIPE, text=True
    )
    assert "Traceback" not in finished.stderr
    assert "panicked" not in finished.stderr
    return finished


@pytest.fixture
def begun(corpus, write, tmp_path):
    """A library of the corpus's first paper."""
    with Library.open(tmp_path / "library", create=True) as library:
        library.add(write("first.jsonl", corpus[0].read_text().splitlines()[0]))
    return tmp_path / "library"


def finish(folder, corpus, whole_papers):
    assert "p0" in whole_papers(folder)
    with Library.open(folder) as library:
        library.add(corpus[0])
    assert whole_papers(folder) == set(corpus[1])


@pytest.mark.parametrize("kilobytes", [1, 40, 200])
def test_a_disk_that_fills_up_under_the_store(begun, corpus, whole_papers, kilobytes):
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (kilobytes << 10,) * 2)
    finished = run(citance("add", corpus[0], "--library", begun), preexec_fn=limit)
    assert (finished.returncode, "space" in finished.stderr, str(begun) in finished.stderr) == (2, True, True)
    finish(begun, corpus, whole_papers)


def test_a_disk_that_fills_up_under_the_search_index(begun, corpus, whole_papers):
    finish(begun, corpus, whole_papers)
    (begun / "citance-index/stamp.json").unlink()
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (40 << 10,) * 2)
    finished = run(citance("search", "common", "--library", begun), preexec_fn=limit)
    assert (finished.returncode, "papers are safe" in finished.stderr) == (2, True)
    assert whole_papers(begun) == set(corpus[1])


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_under_the_output(begun):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        finished = run(citance("list", "--library", begun, "--format", "csv"), stdout=full)
    assert (finished.returncode, "No space left" in finished.stderr) == (2, True)


def test_a_read_only_library_can_be_searched_and_not_changed(begun, corpus, whole_papers):
    bound = (
        ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    )
    subprocess.run(["chmod", "-R", "a-w", begun], check=True)
    for query in ("common", '"common own0"'):
        assert "p0" in run([*bound, *citance("search", query, "--library", begun)]).stdout
    for command in (["add", corpus[0]], ["remove", "p0"]):
        finished = run([*bound, *citance(*command, "--library", begun)])
        assert (finished.returncode, "may write" in finished.stderr) == (2, True)
    subprocess.run(["chmod", "-R", "u+w", begun], check=True)
    finish(begun, corpus, whole_papers)


@pytest.mark.parametrize("command", [["search", "common"], ["show", "p0"], ["list", "--format", "jsonl"]])
def test_a_closed_pipe_ends_quietly(begun, command):
    reader, writer = os.pipe()
    os.close(reader)
    finished = run(citance(*command, "--library", begun), stdout=writer)
    os.close(writer)
    assert (finished.returncode, finished.stderr) == (141, "")


# Every Python started under this misbehaves when it opens such a file in a worker, as PDFium might.
_SABOTAGE = """
import os, sys, time
def watch(event, details):
    if event == "open" and "citance.formats.readers" not in sys.modules and "citance.formats.worker" in sys.modules:
        if str(details[0]).endswith("crashes.pdf"):
            os.abort()
        if str(details[0]).endswith("hangs.pdf"):
            open(str(details[0]) + ".pid", "w").write(str(os.getpid()))
            time.sleep(600)
sys.addaudithook(watch)
"""


@pytest.fixture
def pdfs(write, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(write("sabotage/sitecustomize.py", _SABOTAGE).parent), os.pathsep)
    return {
        name: write(f"pdfs/{name}.pdf", pdf_bytes(column(72, 100, f"This is the paper that {name} today.")))
        for name in ("crashes", "hangs", "works")
    }


def test_a_pdf_that_crashes_or_hangs_its_worker_fails_alone(cli, pdfs, monkeypatch):
    monkeypatch.setenv("CITANCE_READ_TIMEOUT", "5")
    monkeypatch.setenv("CITANCE_WORKERS", "1")
    outcome = cli("add", *pdfs.values(), "--format", "jsonl")
    assert (outcome.code, [row["status"] for row in outcome.rows]) == (1, ["failed", "failed", "added"])
    assert ["crash" in outcome.rows[0]["error"].partition(": ")[2], "5 s" in outcome.rows[1]["error"]] == [
        True,
        True,
    ]


def test_ctrl_c_stops_the_workers_and_keeps_the_library(begun, corpus, whole_papers, pdfs):
    command = citance("add", corpus[0], pdfs["hangs"], "--library", begun)
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, process_group=0, preexec_fn=listen
    ) as adding:
        mark = pdfs["hangs"].with_suffix(".pdf.pid")
        while adding.poll() is None and not (mark.exists() and mark.read_text()):
            time.sleep(0.02)
        os.killpg(adding.pid, signal.SIGINT)
        said = adding.stderr.read()
    assert (adding.returncode, said) == (
        130,
        "Stopped. What was finished is kept; run the command again to do the rest.\n",
    )
    with pytest.raises(ProcessLookupError):
        os.kill(int(mark.read_text()), 0)
    finish(begun, corpus, whole_papers)


def test_a_download_cut_halfway_leaves_nothing_and_works_the_next_time(tmp_path, monkeypatch):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("words.txt", "word " * 1000)
    content, shares = packed.getvalue(), iter([2, 1])

    class Cutting(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("content-length", str(len(content)))
            self.end_headers()
            self.wfile.write(content[: len(content) // next(shares)])

    monkeypatch.setenv("CITANCE_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    with HTTPServer(("127.0.0.1", 0), Cutting) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        source = partial(downloads._unzip, f"http://127.0.0.1:{server.server_port}/words.zip")
        download = downloads.Download("words", "the words", (source,))
        with pytest.raises(ResourceError, match=r"cut short.*doctor --fetch"):
            download.folder()
        assert list(tmp_path.iterdir()) == []
        assert len((download.folder() / "words.txt").read_text()) == 5000
        server.shutdown()


def test_a_model_whose_weights_were_cut_counts_as_missing(begun, write, tmp_path):
    model = "hub/models--cross-encoder--ms-marco-MiniLM-L6-v2"
    for name, content in (
        ("refs/main", "a" * 40),
        (f"snapshots/{'a' * 40}/config.json", "{}"),
        ("blobs/b.incomplete", "half"),
    ):
        write(f"{model}/{name}", content)
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub")}
    finished = run(
        citance("link", "p0", "common", "--method", "cross-encoder", "--library", begun), env=offline
    )
    assert (finished.returncode, "could not be fetched" in finished.stderr) == (2, True)
