"""Requests to one library's indices. Every answer is checked for being whole."""

import json
import time
import uuid
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from citance.core.chunks import chunks
from citance.indexing.cluster.address import Server
from citance.indexing.cluster.clients import BULK_ACTIONS, Json, connect
from citance.indexing.cluster.faults import ClusterError, check_whole, refusal

T = TypeVar("T")

_BULKS_AT_ONCE = 2
PAGE = 5000  # under the 10,000 hits that one search may give
_SEARCHES_AT_ONCE = 100
_PAUSES = (0.2, 0.5, 1, 2, 4)


@dataclass(frozen=True, slots=True)
class Ask:
    """A search of one of the library's indices. Over `PAGE` hits, its body needs a `sort` without ties."""

    kind: str
    body: Json
    limit: int = 0
    scored: bool = False


class Session:
    def __init__(self, server: Server, name: str) -> None:
        self.server, self.name = server, name
        self.client = connect(server)
        self.found_an_index_missing = False
        # The same copy of each shard answers every request, so that pages fit together.
        self._preference = uuid.uuid4().hex

    def alias(self, kind: str) -> str:
        return f"{self.name}.{kind}"

    def request(self, method: str, path: str, body: Json | None = None, **parameters: str) -> Any:
        text = None if body is None else json.dumps(body)
        return patiently(lambda: self.client.request(method, path, parameters, text, "application/json"))

    def answers(self, asks: Iterable[Ask]) -> Iterator[Json]:
        """Each search's first page, with its totals and aggregations."""
        for chunk in chunks(asks, _SEARCHES_AT_ONCE):
            lines = "".join(f"{json.dumps(line)}\n" for ask in chunk for line in self._lines(ask))
            yield from patiently(lambda lines=lines: self._multi_search(lines))  # type: ignore[misc]

    def hits(self, asks: Sequence[Ask]) -> list[list[Json]]:
        """Each search's hits, up to its limit, however high that is."""
        return [list(self._pages(ask, first)) for ask, first in zip(asks, self.answers(asks), strict=True)]

    def scan(
        self, kind: str, query: Json, sort: Sequence[str], fields: Json | Sequence[str]
    ) -> Iterator[Json]:
        """Every matching document, streamed."""
        ask = Ask(kind, {"query": query, "sort": sort, "_source": fields}, limit=1 << 62)
        return (hit["_source"] for hit in self._pages(ask, next(self.answers([ask]))))

    def get(self, kind: str, ids: Iterable[str], **parameters: str) -> Iterator[Json]:
        """The documents that exist, as they are now, refreshed or not."""
        for chunk in chunks(ids, PAGE):
            yield from patiently(lambda chunk=chunk: self._multi_get(kind, chunk, parameters))  # type: ignore[misc]

    def bulk(self, actions: Iterable[Json], expected: Container[int] = ()) -> list[Json]:
        """Each item's outcome. One that failed, with a status that is not `expected`, is an error."""
        outcomes = []
        for ok, item in self._sent_in_turns(actions):
            (outcome,) = item.values()
            if not ok and outcome["status"] not in expected:
                raise refusal(self.server, outcome["status"], outcome.get("error"))
            outcomes.append(outcome)
        return outcomes

    def _sent_in_turns(self, actions: Iterable[Json]) -> Iterator[tuple[bool, Json]]:
        """The next chunk is made while the cluster works on the last."""
        sending: deque[Future[list[tuple[bool, Json]]]] = deque()
        with ThreadPoolExecutor(_BULKS_AT_ONCE) as senders:
            for chunk in chunks(actions, BULK_ACTIONS):
                if len(sending) == _BULKS_AT_ONCE:
                    yield from sending.popleft().result()
                sending.append(senders.submit(lambda own: list(self.client.bulk(own)), chunk))
            for sent in sending:
                yield from sent.result()

    def refresh(self, *kinds: str) -> None:
        def attempt() -> None:
            # A replica that is not assigned counts in the total, so only failures tell.
            shards = self.request("POST", f"/{','.join(map(self.alias, kinds))}/_refresh")["_shards"]
            if shards["failed"]:
                check_whole(self.server, {"_shards": shards})

        patiently(attempt)

    def delete(self, kinds: Sequence[str], query: Json) -> None:
        path = f"/{','.join(map(self.alias, kinds))}/_delete_by_query"
        answer = self.request("POST", path, {"query": query}, conflicts="proceed", refresh="true")
        for failure in answer["failures"]:
            raise refusal(
                self.server, failure.get("status", 500), failure.get("cause") or failure.get("reason")
            )
        check_whole(self.server, answer)

    def _lines(self, ask: Ask) -> tuple[Json, Json]:
        header = {"index": self.alias(ask.kind), "preference": self._preference}
        if ask.scored:  # with the term statistics of all shards, so that their number does not matter
            header["search_type"] = "dfs_query_then_fetch"
        return header, {"track_total_hits": False, **ask.body, "size": min(ask.limit, PAGE)}

    def _multi_search(self, lines: str) -> list[Json]:
        answers: list[Json] = self.client.request("POST", "/_msearch", {}, lines, "application/x-ndjson")[
            "responses"
        ]
        for answer in answers:
            self.found_an_index_missing |= answer.get("status") == 404
            check_whole(self.server, answer)
        return answers

    def _multi_get(self, kind: str, ids: list[str], parameters: dict[str, str]) -> list[Json]:
        path, body = f"/{self.alias(kind)}/_mget", json.dumps({"ids": ids})
        documents = self.client.request("POST", path, parameters, body, "application/json")["docs"]
        for document in documents:
            check_whole(self.server, document)
        return [document for document in documents if document["found"]]

    def _pages(self, ask: Ask, answer: Json) -> Iterator[Json]:
        left = ask.limit
        while True:
            yield from (page := answer["hits"]["hits"])
            if len(page) < PAGE or (left := left - PAGE) <= 0:
                return
            answer = next(
                self.answers([Ask(ask.kind, ask.body | {"search_after": page[-1]["sort"]}, left, ask.scored)])
            )


def patiently(attempt: Callable[[], T]) -> T:
    """Try again for a few seconds while the cluster is busy, or a replica is taking over."""
    for pause in _PAUSES:
        try:
            return attempt()
        except ClusterError as error:
            if not error.may_pass:
                raise
        time.sleep(pause)
    return attempt()
