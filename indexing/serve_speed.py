"""Sixteen clients search a server on loopback for a minute, first alone and then while it checks manuscripts.

python indexing/serve_speed.py DATA
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from urllib.parse import urlencode

import httpx
import numpy as np
from corpora import citing_sentences, collection
from measure import citance, run, without_memo

CLIENTS, SECONDS = 16, 60


def search(port: int, queries: list[str], until: float) -> list[tuple[float, bool]]:
    """Each request's time, and whether it was answered. A light client, as it shares the server's cores."""
    results, turns = [], cycle(queries)
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        while (started := time.perf_counter()) < until:
            connection.request("GET", f"/api/search?{urlencode({'q': next(turns)})}")
            rows = json.load(response := connection.getresponse())
            results.append((time.perf_counter() - started, response.status == 200 and isinstance(rows, list)))
    return results


def check(port: int, manuscript: Path) -> None:
    files = {"files": (manuscript.name, manuscript.read_bytes())}
    httpx.post(
        f"http://127.0.0.1:{port}/api/check", files=files, timeout=600, trust_env=False
    ).raise_for_status()


def load(port: int, queries: list[str], manuscript: Path | None) -> None:
    until, checks = time.perf_counter() + SECONDS, 0
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(search, port, queries[n::CLIENTS], until) for n in range(CLIENTS)]
        while manuscript and time.perf_counter() < until:
            check(port, manuscript)
            checks += 1
    times, answered = zip(*(result for client in clients for result in client.result()), strict=True)
    median, slow = 1000 * np.percentile(times, (50, 95))
    print(
        f"with {checks} checks: {len(times) / SECONDS:.0f} searches a second, {answered.count(False)} errors, "
        f"p50 {median:.0f} ms, p95 {slow:.0f} ms"
    )


def main(data: Path) -> None:
    without_memo()
    queries, manuscript = citing_sentences(data), data / "papers/pdf/elife-22661.pdf"
    with tempfile.TemporaryDirectory() as library:
        run(citance("add", collection(data, 1), data / "papers/pdf", "--library", library))
        with subprocess.Popen(
            citance("serve", "--port", 0, "--library", library), stderr=subprocess.PIPE, text=True
        ) as server:
            try:
                port = int(re.findall(r":(\d+)/", server.stderr.readline() if server.stderr else "")[0])
                check(port, manuscript)  # which loads the models
                load(port, queries, None)
                load(port, queries, manuscript)
            finally:
                server.terminate()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
