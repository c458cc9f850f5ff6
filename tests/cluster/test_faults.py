"""Both clients against a double that refuses, stalls or answers in part."""

import json
import logging
import ssl
import time
from base64 import b64encode

import pytest
import trustme
from local_cluster import free_port

from citance import Library, LibraryError, UsageError
from citance.indexing.cluster.address import parse_library
from proxies import before, serving

SECRET = "s3cret-w0rd"


@pytest.fixture(params=[False, True], ids=["own-client", "elasticsearch-client"])
def proxy(request, server):
    with before(server, request.param) as double:
        yield double


@pytest.fixture
def remote(proxy, new_url, sample, monkeypatch):
    monkeypatch.setattr("citance.indexing.cluster.session._PAUSES", (0, 0))
    with Library.open(new_url(proxy.url), create=True) as library:
        library.add(sample)
        yield library


def tamper(proxy, endpoint, change):
    honest = proxy.answer

    def answer(request):
        status, body = honest(request)
        return (change(body) or (status, body)) if endpoint in request.path else (status, body)

    proxy.answer = answer


@pytest.mark.parametrize(
    "flaw",
    [
        {"timed_out": True},
        {"_shards": {"total": 3, "successful": 2, "failed": 1, "failures": [{"reason": {"reason": "gone"}}]}},
        {"_shards": {"total": 3, "successful": 2, "failed": 0}},
        {"error": {"type": "search_phase_execution_exception", "reason": "all shards failed"}, "status": 503},
    ],
)
def test_a_partial_answer_is_an_error(remote, proxy, flaw):
    tamper(proxy, "_msearch", lambda body: body["responses"][-1].update(flaw))
    for question in (lambda: remote.search("naps"), remote.papers, lambda: remote.count_cues("a", "b")):
        with pytest.raises(LibraryError, match="could not answer in full"):
            question()


@pytest.mark.parametrize("whole_request", [False, True])
def test_bulk_backs_off_on_429(remote, proxy, write, whole_request):
    honest, refusals = proxy.answer, [1, 2]
    busy = {"status": 429, "error": {"type": "rejected_execution_exception", "reason": "busy"}}

    def answer(request):
        if not (b"Cats purr" in request.body and b'"tokens"' in request.body and refusals and refusals.pop()):
            return honest(request)
        items = [{"index": busy}] * (request.body.count(b"\n") // 2)
        return (429, busy) if whole_request else (200, {"errors": True, "items": items})

    proxy.answer = answer
    remote.add(write("a.txt", "Cats purr. Cats sleep."))
    assert (refusals, len(remote.show("a"))) == ([], 2)


def test_one_failed_item_keeps_its_paper_unseen(remote, proxy, write):
    def spoil(body):
        if len(body["items"]) == 2:
            body["items"][1]["index"] |= {
                "status": 400,
                "error": {"type": "mapper_parsing_exception", "reason": "odd"},
            }

    tamper(proxy, "_bulk", spoil)
    with pytest.raises(LibraryError, match=r"refused a request \(odd\)"):
        remote.add(write("a.txt", "Cats purr. Cats sleep."))
    assert remote.search("cats") == []


@pytest.mark.parametrize(
    ("variables", "header"),
    [
        ({"CITANCE_API_KEY": SECRET}, f"ApiKey {SECRET}"),
        (
            {"CITANCE_USERNAME": "ann", "CITANCE_PASSWORD": SECRET},
            f"Basic {b64encode(f'ann:{SECRET}'.encode()).decode()}",
        ),
    ],
)
def test_credentials_go_with_every_request_and_into_no_message(
    remote, proxy, cli, monkeypatch, caplog, write, variables, header
):
    for name in ("CITANCE_API_KEY", "CITANCE_USERNAME", "CITANCE_PASSWORD"):
        monkeypatch.setenv(name, variables.get(name, ""))
    monkeypatch.setattr("proxies.parse_server", lambda *_, server=remote._index.session.server: server)
    caplog.set_level(logging.DEBUG)
    proxy.seen.clear()
    tamper(
        proxy,
        "_bulk",
        lambda body: (403, {"error": {"type": "security_exception", "reason": f"not for {header}"}}),
    )
    outcome = cli("add", write("a.txt", "Cats purr."), "--library", remote.location)
    assert (outcome.code, "does not allow this" in outcome.err) == (2, True)
    assert {request.headers["authorization"] for request in proxy.seen} == {header}
    ours = [record.getMessage() for record in caplog.records if record.name.startswith("citance")]
    assert not any(secret in text for secret in (SECRET, header.split()[1]) for text in (outcome.err, *ours))


@pytest.mark.parametrize(
    ("status", "body", "said"),
    [
        (401, {}, "refused the credentials"),
        (200, {"hello": 1}, "is not Elasticsearch"),
        (503, {}, "Check its health"),
    ],
)
def test_a_server_that_will_not_do_gets_one_line(cli, status, body, said):
    with serving(lambda request: (status, body)) as double:
        for command in ("list", "doctor"):
            outcome = cli(command, "--library", double.url.replace("//", f"//ann:{SECRET}@") + "/review")
            assert said in outcome.out + outcome.err
            assert SECRET not in outcome.out + outcome.err
            assert outcome.code > 0


def test_a_server_that_is_down_or_silent(cli, monkeypatch):
    outcome = cli("list", "--library", f"http://127.0.0.1:{free_port()}/review")
    assert (outcome.code, outcome.err.count("\n"), "Cannot reach" in outcome.err) == (2, 1, True)
    monkeypatch.setenv("CITANCE_TIMEOUT", "1")
    with serving(lambda request: time.sleep(1.5) or (200, {})) as double:
        assert "did not answer in time" in cli("list", "--library", f"{double.url}/review").err


def test_a_node_that_is_down_is_passed_over(remote, proxy):
    with Library.open(remote.location.replace("//", f"//127.0.0.1:{free_port()},")) as library:
        assert [len(library.search("naps")) for _ in range(3)] == [10] * 3


@pytest.mark.parametrize("as_elasticsearch", [False, True])
def test_tls_is_verified(server, new_url, tmp_path, monkeypatch, as_elasticsearch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with before(server, as_elasticsearch, tls=context) as proxy, monkeypatch.context() as patch:
        with pytest.raises(LibraryError, match=r"certificate cannot be verified.*CITANCE_CA_FILE"):
            Library.open(url := new_url(proxy.url), create=True)
        patch.setenv("CITANCE_CA_FILE", str(tmp_path / "ca.pem"))
        with Library.open(url, create=True) as library:
            assert library.papers() == []


@pytest.mark.parametrize(
    "url",
    ["http://host:9200", "http://host/Review", "http://host/*", "ftp://h/a", "http://h:99999/a", "http:/h/a"],
)
def test_a_malformed_url_is_refused_without_repeating_its_password(url):
    with pytest.raises(UsageError) as refused:
        parse_library(url.replace("//", f"//ann:{SECRET}@"))
    assert SECRET not in str(refused.value)


def test_every_search_body_is_one_that_elasticsearchs_own_query_classes_take(server, new_url, sample, write):
    """Those classes are generated from Elasticsearch's specification, and know each query and aggregation by name."""
    from elasticsearch.dsl import A, Q

    def check(query):
        ((name, settings),) = query.items()
        assert Q({name: settings}).name == name
        for key in ("must", "should", "filter", "must_not", "clauses", "query"):
            inner = settings.get(key, []) if name in ("bool", "span_or", "span_near", "script_score") else []
            for clause in inner if isinstance(inner, list) else [inner]:
                check(clause)

    with (
        before(server, as_elasticsearch=True) as proxy,
        Library.open(new_url(proxy.url), create=True) as library,
    ):
        library.add(sample)
        library.add_cues(write("cues.txt", "naps vs coffee"))
        library.search('naps "word pairs"', section="results", by="paper", method="tfidf-1:2")
        library.count_cues("naps", "coffee")
        library.remove("nap-trial")
    sent = [request for request in proxy.seen if "_msearch" in request.path]
    assert {request.headers["content-type"] for request in sent} == {
        "application/vnd.elasticsearch+x-ndjson; compatible-with=8"
    }
    for body in (json.loads(line) for request in sent for line in request.body.splitlines()[1::2]):
        check(body["query"])
        assert all(A(aggregation).name in aggregation for aggregation in body.get("aggs", {}).values())
