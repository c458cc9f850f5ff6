import json
from email import message_from_bytes

import pytest

from citance import Library, LibraryError
from citance.indexing.cluster.dashboards import saved_objects
from citance.indexing.cluster.kibana import install
from proxies import ask, serving

AGGREGATIONS = {"terms": "terms", "sum": "sum", "average": "avg"}


@pytest.fixture
def url(cli, new_url, sample, write):
    """A library with something for every dashboard, saved from the command line."""
    draft, url = sample.with_name("manuscript") / "draft.md", new_url()
    dated = "<article><front><article-meta><pub-date><year>2020</year></pub-date></article-meta></front>"
    dated += "<body><p>Naps help.</p></body></article>"
    qrels, topics = write("qrels.txt", "1 0 nap-survey 1"), write("topics.tsv", "1\tcoffee")
    for command in (
        ("add", sample, draft, write("dated.xml", dated)),
        ("cues", "add", write("cues.txt", "naps vs coffee")),
        ("link", "nap-trial", "Naps improve recall [3].", "--save"),
        ("evidence", "Naps improve recall.", "--paper", "nap-trial", "--save"),
        ("check", draft, "--save"),
        ("eval", "search", "--topics", topics, "--qrels", qrels, "--save"),
    ):
        assert cli(*command, "--library", url).code == 0
    return url


def test_every_field_is_mapped_and_every_chart_and_search_has_data(cli, url, server):
    objects = {(item["type"], item["id"]): item for item in cli("kibana", "--library", url).rows}
    assert {kind for kind, _ in objects} == {"index-pattern", "search", "lens", "dashboard"}
    for (kind, _), item in objects.items():
        referred = [objects[reference["type"], reference["id"]] for reference in item["references"]]
        if kind == "dashboard":
            panels = json.loads(item["attributes"]["panelsJSON"])
            assert [f"{p['panelIndex']}:{p['panelRefName']}" for p in panels] == [
                r["name"] for r in item["references"]
            ]
            continue
        alias = (referred or [item])[0]["attributes"]["title"]
        (mapping,) = ask(server, "GET", f"/{alias}/_mapping").values()
        mapped = mapping["mappings"]["properties"]
        if kind == "index-pattern":
            assert mapped.get(item["attributes"].get("timeFieldName"), {"type": "date"})["type"] == "date"
        elif kind == "search":
            columns = item["attributes"]["columns"]
            assert set(columns) <= set(mapped)
            query = {
                "bool": {"filter": [{"exists": {"field": column}} for column in columns if column != "page"]}
            }
            assert ask(server, "POST", f"/{alias}/_count", {"query": query})["count"], item["id"]
        else:
            layer = item["attributes"]["state"]["datasourceStates"]["formBased"]["layers"]["layer"]
            columns = [c for c in layer["columns"].values() if c["operationType"] != "count"]
            body = {}
            for column in reversed(columns):
                assert column["sourceField"] in mapped
                body = {
                    "aggs": {
                        "inner": {AGGREGATIONS[column["operationType"]]: {"field": column["sourceField"]}}
                        | body
                    }
                }
            found = ask(server, "POST", f"/{alias}/_search", body | {"size": 0})["aggregations"]
            while "buckets" in found.get("inner", {}):
                assert found["inner"]["buckets"], item["id"]
                found = found["inner"]["buckets"][0]
            assert found.get("inner", {}).get("value", found["doc_count"]) > 0


def test_the_import_call_is_as_kibana_documents_it():
    objects = saved_objects("review")
    with serving(lambda request: (200, {"success": True, "successCount": len(objects)})) as kibana:
        install(f"{kibana.url}/s/team", objects)
    (request,) = kibana.seen
    assert (request.method, request.path) == ("POST", "/s/team/api/saved_objects/_import?overwrite=true")
    assert request.headers["kbn-xsrf"]
    (part,) = message_from_bytes(
        f"Content-Type: {request.headers['content-type']}\n\n".encode() + request.body
    ).get_payload()
    assert (part.get_param("name", header="content-disposition"), part.get_filename()) == (
        "file",
        "citance.ndjson",
    )
    assert list(map(json.loads, part.get_payload().splitlines())) == objects


def test_an_import_that_fails_with_200_is_an_error():
    failed = {"success": False, "errors": [{"id": "chart", "error": {"type": "missing_references"}}]}
    with (
        serving(lambda request: (200, failed)) as kibana,
        pytest.raises(LibraryError, match="chart: missing_references"),
    ):
        install(kibana.url, saved_objects("review"))


@pytest.mark.parametrize("command", [("kibana",), ("link", "nap-trial", "Naps help.", "--save")])
def test_a_folder_is_told_that_it_needs_a_cluster(cli, naps: Library, command):
    outcome = cli(*command, "--library", naps.location)
    assert (outcome.code, outcome.out, "citance copy URL" in outcome.err) == (2, "", True)
