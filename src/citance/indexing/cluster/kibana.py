"""Handing saved objects to Kibana: as a file, or through its import API."""

import json
from collections.abc import Sequence

from citance.core.errors import LibraryError
from citance.indexing.cluster.address import parse_server
from citance.indexing.cluster.clients import Json, timeout
from citance.indexing.cluster.faults import unreachable

_REMEDIES = {
    401: "Set CITANCE_API_KEY, or CITANCE_USERNAME and CITANCE_PASSWORD",
    403: "Use credentials that may manage saved objects",
}


def as_ndjson(objects: Sequence[Json]) -> str:
    return "".join(f"{json.dumps(item)}\n" for item in objects)


def install(url: str, objects: Sequence[Json]) -> None:
    """Objects that an earlier call installed are replaced. For a space, end the URL with /s/SPACE."""
    import urllib3

    server = parse_server(url, "https://host:5601")
    try:
        with urllib3.PoolManager(ca_certs=server.ca_file, retries=False, timeout=timeout()) as pool:
            answer = pool.request(
                "POST",
                f"{server.urls[0]}/api/saved_objects/_import?overwrite=true",
                fields={"file": ("citance.ndjson", as_ndjson(objects), "application/ndjson")},
                headers=server.headers | {"kbn-xsrf": "true"},
            )
    except urllib3.exceptions.HTTPError as error:
        raise unreachable(server, error, "Kibana") from None
    try:
        outcome = dict(json.loads(answer.data))
    except (ValueError, TypeError):
        outcome = {}
    if outcome.get("success") is not True:
        failed = [
            f"{error.get('id')}: {error.get('error', {}).get('type')}" for error in outcome.get("errors", ())
        ]
        cause = server.scrubbed("; ".join(failed) or str(outcome.get("message") or f"HTTP {answer.status}"))
        remedy = _REMEDIES.get(answer.status, "Check that the URL is that of Kibana 8.9 or later")
        raise LibraryError(f"Kibana at {server} did not import the dashboards ({cause}). {remedy}.")
