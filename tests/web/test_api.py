import csv
import io
import re
import signal
import subprocess
import threading
import time
from functools import partial

import httpx
import pytest
from fastapi.testclient import TestClient
from measure import citance
from PIL import Image

from builders import column, pdf_bytes
from citance import Library
from citance.core.progress import task
from citance.web.app import create_app
from citance.web.jobs import Job
from citance.web.limits import MAX_WAITING

CLAIM = "An afternoon nap improves memory for word pairs."


def finished(client, job):
    while (job := client.get(f"/api/jobs/{job['id']}").json())["state"] in ("waiting", "running"):
        time.sleep(0.02)
    return job


@pytest.mark.parametrize(
    ("command", "route", "asked"),
    [
        (["search", "nap recall", "-k", 4], "GET search", {"q": "nap recall", "k": 4}),
        (
            ["search", "nap", "--by", "paper", "--method", "ql"],
            "GET search",
            {"q": "nap", "by": "paper", "method": "ql"},
        ),
        (["list"], "GET papers", {}),
        (["show", "nap-trial"], "GET show", {"paper": "nap-trial"}),
        (["cited", "nap-trial"], "GET cited", {"paper": "nap-trial"}),
        (["link", "nap-trial", CLAIM], "POST link", {"paper": "nap-trial", "text": CLAIM}),
        (["evidence", CLAIM], "POST evidence", {"text": CLAIM}),
        (["stance", "Naps are good", CLAIM], "POST stance", {"topic": "Naps are good", "claims": [CLAIM]}),
    ],
)
def test_the_api_answers_as_the_command_line_does(client, cli, own_copy, command, route, asked):
    method, path = route.split()
    answer = client.request(method, f"/api/{path}", **{"params" if method == "GET" else "json": asked})
    assert answer.json() == cli(*command, "--library", own_copy, "--format", "jsonl").rows != []


def test_pages_of_hits_fit_together_and_have_their_context(client):
    naps = client.app.state.shelf.library()
    pages = [
        client.get("/api/search", params={"q": "nap", "k": 3, "offset": n, "context": True}).json()
        for n in (0, 3)
    ]
    hits = pages[0] + pages[1]
    assert [hit["id"] for hit in hits] == [hit.id for hit in naps.search("nap", k=6)]
    hit = next(hit for hit in hits if hit["before"])
    assert hit["before"] == next(s.text for s in naps.show(hit["paper"]) if s.n == hit["n"] - 1)


def test_a_bad_row_does_not_stop_a_batch(client):
    answer = client.post(
        "/api/link", json={"k": 1, "batch": [{"text": CLAIM, "paper": p} for p in ("nowhere", "nap-trial")]}
    )
    assert ([row["query"] for row in answer.json()], answer.headers["x-failures"]) == (["2"], "1")
    assert "nowhere" in client.get(f"/api/jobs/{answer.headers['x-job']}").json()["failures"][0]


def test_a_check_has_a_report_and_a_csv_and_leaves_nothing_behind(client, naps, draft):
    job = finished(
        client, client.post("/api/check?wait=false", files={"files": ("draft.md", draft.read_bytes())}).json()
    )
    assert job["rows"] == naps.check(draft).to_dicts()
    table = csv.DictReader(
        io.StringIO(client.get(f"/api/jobs/{job['id']}/rows.csv").content.decode("utf-8-sig"))
    )
    assert [row["verdict"] for row in table] == [row["verdict"] for row in job["rows"]]
    assert "Doubtful" in client.get(f"/api/jobs/{job['id']}/report.html").text
    assert len(client.get("/api/papers").json()) == 5


def test_each_upload_has_its_own_result_and_a_pdf_shows_its_page(client, own_copy):
    pdf = pdf_bytes(column(72, 100, "Owls hunt at night in the old forest.", "They sleep through the day."))
    files = [("files", ("../../owls.pdf", pdf)), ("files", ("broken.pdf", b"%PDF-1.4 broken"))]
    rows = {row["path"]: row for row in client.post("/api/papers", files=files).json()}
    assert {name: row["status"] for name, row in rows.items()} == {
        "owls.pdf": "added",
        "broken.pdf": "failed",
    }
    assert str(own_copy) not in rows["broken.pdf"]["error"]
    assert [path.name for path in own_copy.parent.rglob("*.pdf")] == ["owls.pdf"]
    (hit,) = client.get("/api/search", params={"q": "sleep day", "paper": "owls"}).json()
    picture = Image.open(io.BytesIO(client.get("/api/page", params={"paper": "owls", "n": hit["n"]}).content))
    (box,), scale = hit["boxes"], picture.height / 841.89
    inside = picture.crop([round(scale * box[side]) for side in ("left", "top", "right", "bottom")])
    assert (max(inside.getcolors(10**6))[1], max(picture.getcolors(10**6))[1]) == (
        (255, 235, 140),
        (255, 255, 255),
    )
    assert client.post("/api/papers", files=files[:1]).json()[0]["status"] == "unchanged"
    assert client.get("/api/page", params={"paper": "owls", "n": hit["n"]}).status_code == 200


@pytest.mark.parametrize("engine", ["folder", "cluster"])
def test_papers_added_elsewhere_appear_without_a_restart(engine, request, tmp_path, sample):
    location = str(tmp_path / "later") if engine == "folder" else request.getfixturevalue("new_url")()
    with TestClient(create_app(location), base_url="http://localhost") as client:
        assert client.get("/api/search?q=nap").json() == client.get("/api/papers").json() == []
        for count, name in enumerate(("nap-trial.md", "nap-survey.md"), start=1):
            with Library.open(location, create=True) as library:
                library.add(sample / name)
            assert len(client.get("/api/search?q=nap&by=paper").json()) == count


def test_a_full_queue_refuses_work_while_search_goes_on(client):
    started, release = threading.Event(), threading.Event()

    def slow():
        with task("Waiting", 2) as advance:
            advance(1)
            started.set()
            release.wait()
            advance(1)

    running = client.app.state.jobs.submit("questions", Job(slow))
    started.wait()
    ask = {"url": "/api/link?wait=false", "json": {"paper": "nap-trial", "text": CLAIM}}
    answers = [client.post(**ask) for _ in range(MAX_WAITING + 1)]
    assert [answer.status_code for answer in answers] == [202] * MAX_WAITING + [429]
    assert client.get("/api/search?q=nap").json()
    shown = client.get(f"/api/jobs/{running.id}").json()
    assert (shown["step"], shown["done"], shown["total"]) == ("Waiting", 1, 2)
    client.delete(f"/api/jobs/{running.id}")
    release.set()
    assert "cancelled" in finished(client, shown)["error"]
    assert finished(client, answers[-2].json())["rows"]


def test_the_command_serves_until_ctrl_c(own_copy):
    command = citance("serve", "--port", 0, "--library", own_copy)
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=listen) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
            assert len(httpx.get(f"{address}/api/papers", trust_env=False).json()) == 5
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.stderr.read(), server.wait()) == ("", 0)
