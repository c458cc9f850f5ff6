"""The seam over the two official clients. Elastic's refuses to talk to OpenSearch, so each gets its own."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Protocol, TypeAlias

from citance.core.errors import LibraryError, ResourceError
from citance.indexing.cluster.address import Server
from citance.indexing.cluster.faults import refusal, unreachable
from citance.indexing.protocol import K1
from citance.resources.machine import number_setting

Json: TypeAlias = dict[str, Any]

BULK_ACTIONS = 2000
_BULK: Json = {
    "chunk_size": BULK_ACTIONS,
    "max_chunk_bytes": 8 << 20,
    "raise_on_error": False,
    "max_retries": 6,  # of the items that get a 429
    "initial_backoff": 0.25,
    "require_alias": True,  # or a library deleted meanwhile would come back as indices without mappings
}
_CONNECTIONS = 32


class Client(Protocol):
    bm25_factor: float
    """What brings its BM25 to the form with (k1 + 1), which Lucene 8 dropped and Elasticsearch kept."""

    def request(
        self, method: str, path: str, parameters: Mapping[str, str], body: str | None, media: str
    ) -> Any: ...

    def bulk(self, actions: Iterable[Json]) -> Iterator[tuple[bool, Json]]: ...

    def close(self) -> None: ...


def timeout() -> int:
    return number_setting("CITANCE_TIMEOUT", 120)


def connect(server: Server) -> Client:
    try:
        headers, about = _greet(server)
        version = about.get("version", {})
        if headers.get("x-elastic-product") == "Elasticsearch":
            return _Elastic(server)
        if version.get("distribution") == "opensearch" or about.get("status") == 403:
            return _OpenSearch(server, legacy=str(version.get("number")).startswith(("1.", "2.")))
    except ModuleNotFoundError as error:
        raise ResourceError(
            f'A cluster needs the package {error.name}. In Citance\'s folder, run: pip install ".[elasticsearch]"'
        ) from error
    raise LibraryError(
        f"What answers at {server} is not Elasticsearch or OpenSearch. Check the URL's port and path."
    )


def _greet(server: Server) -> tuple[Mapping[str, str], Json]:
    """Ask the first node that answers what it is. A 403 says enough, so no cluster privilege is needed."""
    import urllib3

    with urllib3.PoolManager(ca_certs=server.ca_file, retries=False, timeout=min(10, timeout())) as pool:
        for url in server.urls:
            try:
                answer = pool.request("GET", f"{url}/", headers=server.headers)
                break
            except urllib3.exceptions.HTTPError as error:
                failure = unreachable(server, error)
        else:
            raise failure
    try:
        about = dict(json.loads(answer.data))
    except (ValueError, TypeError):
        about = {}
    if answer.status == 401 or answer.status >= 500 or (answer.status == 403 and not about):
        raise refusal(server, answer.status, about or None)
    return answer.headers, about if isinstance(about.get("version", {}), dict) else {}


class _Elastic:
    bm25_factor = 1.0

    def __init__(self, server: Server) -> None:
        from elasticsearch import Elasticsearch

        tls: Json = {"ca_certs": server.ca_file} if server.ca_file and server.scheme == "https" else {}
        self._server = server
        self._client = Elasticsearch(
            server.urls,
            headers=server.headers,
            request_timeout=timeout(),
            connections_per_node=_CONNECTIONS,
            **tls,
        )

    def request(
        self, method: str, path: str, parameters: Mapping[str, str], body: str | None, media: str
    ) -> Any:
        headers = {"accept": "application/json"} | ({"content-type": media} if body else {})
        with self._translating():
            return self._client.perform_request(
                method, path, params=parameters, headers=headers, body=body
            ).body

    def bulk(self, actions: Iterable[Json]) -> Iterator[tuple[bool, Json]]:
        from elasticsearch.helpers import streaming_bulk

        with self._translating():
            yield from streaming_bulk(self._client, actions, **_BULK)

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _translating(self) -> Iterator[None]:
        from elasticsearch import ApiError, TransportError

        try:
            yield
        except ApiError as error:
            raise refusal(self._server, error.status_code, error.body) from None
        except TransportError as error:
            raise unreachable(self._server, error) from None


class _OpenSearch:
    def __init__(self, server: Server, legacy: bool) -> None:
        from opensearchpy import OpenSearch

        self.bm25_factor = 1.0 if legacy else 1 + K1
        self._server = server
        self._client = OpenSearch(
            server.urls,
            headers=server.headers,
            timeout=timeout(),
            pool_maxsize=_CONNECTIONS,
            ca_certs=server.ca_file,
        )

    def request(
        self, method: str, path: str, parameters: Mapping[str, str], body: str | None, media: str
    ) -> Any:
        with self._translating():
            return self._client.transport.perform_request(
                method, path, params=dict(parameters), headers={"content-type": media}, body=body
            )

    def bulk(self, actions: Iterable[Json]) -> Iterator[tuple[bool, Json]]:
        from opensearchpy.helpers import streaming_bulk

        with self._translating():
            yield from streaming_bulk(self._client, actions, **_BULK)

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _translating(self) -> Iterator[None]:
        from opensearchpy import OpenSearchException

        try:
            yield
        except OpenSearchException as error:
            if isinstance(status := next(iter(error.args), None), int):
                raise refusal(self._server, status, error.args[-1]) from None
            raise unreachable(self._server, error) from None
