import json
import re
import socket
import subprocess
import sys

import pytest
from fastapi.testclient import TestClient

from citance.web import guard
from citance.web.app import create_app
from citance.web.limits import MAX_BATCH, MAX_FILES

TOKEN = "a-token-of-some-length"
LINK = {"paper": "nap-trial", "text": "Naps help."}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "127.0.0.1:8000", "origin": "http://127.0.0.1:8000"}, 200),
        ({"host": "[::1]:8000"}, 200),
        ({"host": "rebound.example"}, 400),
        ({"host": "localhost.example:8000"}, 400),
        ({"origin": "http://other.example"}, 403),
        ({"origin": "http://localhost:9999"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
    ],
)
def test_foreign_hosts_and_sites_are_refused(client, headers, status):
    answer = client.post("/api/link", json=LINK, headers=headers)
    assert answer.status_code == status
    assert "default-src 'none'" in answer.headers["content-security-policy"]


def test_a_token_is_wanted_and_can_be_traded_for_a_cookie(own_copy):
    with TestClient(
        create_app(str(own_copy), TOKEN, ["papers.example"]), base_url="http://papers.example"
    ) as client:
        assert [client.get(path).status_code for path in ("/health", "/", "/api/papers")] == [200, 200, 401]
        assert client.post("/api/session", headers={"authorization": "Bearer wrong"}).status_code == 401
        cookie = client.post("/api/session", headers={"authorization": f"Bearer {TOKEN}"}).headers[
            "set-cookie"
        ]
        assert TOKEN not in cookie
        assert client.get("/api/papers").status_code == 200


@pytest.mark.parametrize("token", ["", "short"])
def test_serving_beyond_loopback_needs_a_token(cli, monkeypatch, token):
    monkeypatch.setenv("CITANCE_TOKEN", token)
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it went on to listen"))
    outcome = cli("serve", "--host", "0.0.0.0")
    assert (outcome.code, "CITANCE_TOKEN" in outcome.err) == (2, True)


def test_a_port_in_use_is_explained(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in cli("serve", "--port", taken.getsockname()[1]).err


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"k": 10**6}, "k: Input should be less"),
        ({"method": "trained(model=mine.json)"}, "no files"),
        ({"method": "rrf(bm25, wmd-pretrained(vectors=some-model))"}, "no files"),
        ({"method": "lda(model=mine.npz)"}, "no files"),
        ({"method": "ltr(model=mine.json)"}, "model"),
        ({"method": "bm26"}, "bm25"),
        ({"facets": "mine.json"}, "Choose from"),
        ({"model": "mine.json"}, "model"),
        ({"text": None, "batch": [{"text": "a"}] * (MAX_BATCH + 1)}, "at most"),
        ({"paper": "nowhere"}, "nowhere"),
    ],
)
def test_no_request_names_a_file_a_model_or_unbounded_work(client, changes, cause):
    answer = client.post("/api/link", json=LINK | changes)
    assert (answer.status_code // 100, cause in answer.json()["detail"]) == (4, True), answer.text


def test_large_requests_are_refused_whether_or_not_they_say_their_size(client, monkeypatch):
    monkeypatch.setattr(guard, "MAX_UPLOAD_BYTES", 100_000)
    assert client.post("/api/papers", files={"files": ("a.txt", b"a" * 200_000)}).status_code == 413
    assert client.post("/api/link", content=iter([b" " * (2 << 20)])).status_code == 413
    assert (
        client.post("/api/papers", files=[("files", ("a.txt", b"A b."))] * (MAX_FILES + 1)).status_code == 422
    )


def test_an_upload_cannot_bring_in_the_servers_files(client, write):
    private = write("private.tex", "The walrus is private.")
    entries = write("private.bib", "@article{key, title={The walrus is private}}")
    uploads = {
        "main.tex": rf"\documentclass{{article}}\begin{{document}}Open \cite{{key}}. \input{{{private}}}"
        rf"\bibliography{{{entries}}}\end{{document}}",
        "note.md": f"---\nbibliography: {entries}\n---\nAs was shown [@key].",
        "export.json": json.dumps([{"id": "a", "type": "article", "title": "A", "file": str(private)}]),
    }
    for name, text in uploads.items():
        for route in ("/api/check", "/api/papers"):
            assert "walrus" not in client.post(route, files={"files": (name, text)}).text
    assert client.get("/api/search?q=walrus").json() == []


def test_schemathesis_finds_no_server_error(serving, own_copy, tmp_path):
    # Left to itself it would hardly ever name a paper that exists.
    known = '[dictionaries.papers]\nvalues = ["nap-trial", "draft"]\n[parameters]\n'
    known += "".join(
        f'"{place}.paper" = {{ dictionary = "papers", probability = 0.8 }}\n' for place in ("query", "body")
    )
    (tmp_path / "schemathesis.toml").write_text(known)
    with serving(own_copy) as address:
        command = [sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()", "run"]
        command += [f"{address}/openapi.json", "--checks=not_a_server_error", "--max-examples=20", "--seed=0"]
        command += [
            "--phases=examples,coverage,fuzzing",
            "--request-timeout=120",
            "--suppress-health-check=all",
        ]
        ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    print(ran.stdout, ran.stderr)
    assert ran.returncode == 0
    assert int(re.search(r"(\d+) generated", ran.stdout)[1]) > 200
