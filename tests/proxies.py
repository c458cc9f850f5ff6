"""A loopback double that stands before a server, or alone, and that a test can make misbehave."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import urllib3

from citance.indexing.cluster.address import parse_server


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: bytes


@dataclass
class Double:
    answer: object
    url: str = ""
    headers: dict = field(default_factory=dict)
    seen: list = field(default_factory=list)


def forward(url, method, path, body, media="application/json"):
    server = parse_server(url, "")
    with urllib3.PoolManager(ca_certs=server.ca_file) as pool:
        answer = pool.request(
            method, url + path, body=body or None, headers=server.headers | {"content-type": media}
        )
    return answer.status, json.loads(answer.data)


def ask(url, method, path, body=None):
    status, answer = forward(url, method, path, body and json.dumps(body))
    assert status < 300, answer
    return answer


@contextmanager
def serving(answer, tls=None):
    """`answer(request)` gives a status and a JSON body."""
    double = Double(answer)

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            double.seen.append(
                request := Request(
                    self.command, self.path, {k.lower(): v for k, v in self.headers.items()}, body
                )
            )
            status, content = double.answer(request)
            self.send_response(status)
            for name, value in (double.headers | {"content-type": "application/json"}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(content).encode())

        do_GET = do_POST = do_PUT = do_DELETE = respond  # noqa: N815

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        double.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield double
        finally:
            server.shutdown()


@contextmanager
def before(url, as_elasticsearch=False, prefix="/behind/a-proxy", tls=None):
    """As Elasticsearch, it says so in a header and takes that client's media types; the server does the rest."""

    def answer(request):
        assert request.path.startswith(prefix)
        media = (
            "application/x-ndjson"
            if "ndjson" in request.headers.get("content-type", "")
            else "application/json"
        )
        body = request.body
        if as_elasticsearch and request.method == "PUT" and b'"mappings"' in body and "opensearch" in about:
            created = json.loads(body)  # Elasticsearch's BM25 is OpenSearch's legacy one
            created["settings"]["similarity"] = {"default": {"type": "LegacyBM25"}}
            body = json.dumps(created)
        return forward(url, request.method, request.path.removeprefix(prefix), body, media)

    about = json.dumps(ask(url, "GET", "/")["version"])
    with serving(answer, tls) as double:
        double.url += prefix
        if as_elasticsearch or "opensearch" not in about:
            double.headers["x-elastic-product"] = "Elasticsearch"
        yield double
