"""Writing papers whole to a store without transactions, from any number of machines at once.

Each attempt to store a paper is a revision, with a random name. Its entry in `revisions` is written first, then
its parts, and last the paper's own document, which names the one revision that readers may see. That last write
succeeds only if nobody has changed the document since it was read, and raises its generation. So a revision that
is not the named one, and whose generation has been reached, can never be seen: anyone may sweep it away.
"""

import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from citance.core.chunks import chunks
from citance.core.errors import LibraryError
from citance.indexing.cluster.clients import Json
from citance.indexing.cluster.documents import cue_document, key_of, paper_document, parts_of
from citance.indexing.cluster.mappings import PARTS
from citance.indexing.cluster.session import PAGE, Ask, Session
from citance.indexing.protocol import Entry
from citance.text.cues import cue_texts

LIVE: Json = {"exists": {"field": "revision"}}  # a removed paper leaves a document with only its generation
_CONFLICT = 409
_ATTEMPTS = 10


@dataclass(frozen=True, slots=True)
class _Head:
    """A paper's document as it was read, and the condition for replacing that very one."""

    revision: str | None = None
    generation: int = 0
    record: str = ""
    condition: Json = field(default_factory=lambda: {"_op_type": "create"})


@dataclass(frozen=True, slots=True)
class _Draft:
    entry: Entry
    head: _Head
    cues: list[str]
    revision: str = field(default_factory=lambda: uuid.uuid4().hex)
    terms: list[str] = field(default_factory=list)


class Revisions:
    def __init__(self, session: Session) -> None:
        self._session = session

    def put(self, entries: Sequence[Entry]) -> set[str]:
        heads = self._heads(entry.paper for entry in entries)
        drafts = [
            _Draft(entry, heads[entry.paper], cue_texts(entry.document))
            for entry in entries
            if entry.replaces or heads[entry.paper].revision is None
        ]
        refused = {entry.paper for entry in entries} - {draft.entry.paper for draft in drafts}
        if not drafts:
            return refused
        self._session.bulk(self._action("revisions", draft.revision, _intent(draft)) for draft in drafts)
        self._session.bulk(action for draft in drafts for action in self._parts(draft))
        self._session.refresh("revisions", *PARTS)
        self._create_cues({text for draft in drafts for text in draft.cues})
        outcomes = self._session.bulk(map(self._commit, drafts), expected=[_CONFLICT])
        self._session.refresh("cues", "papers")
        if any(outcome["status"] == _CONFLICT for outcome in outcomes):
            # A request that was sent twice conflicts with itself, so look at who won.
            heads = self._heads(draft.entry.paper for draft in drafts)
            lost = [draft for draft in drafts if heads[draft.entry.paper].revision != draft.revision]
            self._discard([_intent(draft) for draft in lost])
            refused |= {draft.entry.paper for draft in lost}
        return refused

    def move(self, paths: Mapping[str, str]) -> None:
        self._session.bulk(
            {
                "_op_type": "update",
                "_index": self._session.alias("papers"),
                "_id": key_of(paper),
                "retry_on_conflict": _ATTEMPTS,
                "doc": {"path": paths[paper], "place": key_of(paths[paper], head.record)},
            }
            for paper, head in self._heads(paths).items()
            if head.revision
        )
        self._session.refresh("papers")

    def remove(self, papers: Sequence[str]) -> None:
        for _ in range(_ATTEMPTS):
            actions = (
                self._action("papers", key_of(paper), {"paper": paper, "generation": head.generation + 1})
                | head.condition
                for paper, head in self._heads(papers).items()
                if head.revision
            )
            if all(outcome["status"] != _CONFLICT for outcome in self._session.bulk(actions, [_CONFLICT])):
                self._session.refresh("papers")
                return
        raise LibraryError("Another writer keeps changing these papers. Run `remove` again when it is done.")

    def sweep(self) -> None:
        """Delete the revisions that can never be seen again."""
        self._session.refresh(
            "revisions", *PARTS, "cues", "papers"
        )  # for what an interrupted writer left unseen
        everything: Json = {"match_all": {}}
        counts = self._session.answers(
            Ask(kind, {"query": query, "track_total_hits": True})
            for kind, query in (("revisions", everything), ("papers", LIVE))
        )
        if len({answer["hits"]["total"]["value"] for answer in counts}) == 1:
            return
        intents = self._session.scan(
            "revisions", everything, ["revision"], ["paper", "revision", "generation"]
        )
        for chunk in chunks(intents, PAGE):
            heads = self._heads({intent["paper"] for intent in chunk})
            dead = [
                intent["revision"]
                for intent in chunk
                if (head := heads[intent["paper"]]).generation >= intent["generation"]
                and head.revision != intent["revision"]
            ]
            for some in chunks(dead, 200):
                self._discard([document["_source"] for document in self._session.get("revisions", some)])

    def _heads(self, papers: Iterable[str]) -> dict[str, _Head]:
        heads = dict.fromkeys(papers, _Head())
        for found in self._session.get(
            "papers", map(key_of, list(heads)), _source_includes="paper,revision,generation,record"
        ):
            source = found["_source"]
            condition = {"if_seq_no": found["_seq_no"], "if_primary_term": found["_primary_term"]}
            heads[source["paper"]] = _Head(
                source.get("revision"), source["generation"], source.get("record", ""), condition
            )
        return heads

    def _action(self, kind: str, key: str, source: Json) -> Json:
        return {"_index": self._session.alias(kind), "_id": key, "_source": source}

    def _parts(self, draft: _Draft) -> Iterator[Json]:
        for kind, part in parts_of(draft.entry, draft.revision, draft.terms):
            yield self._action(kind, f"{draft.revision}.{part['position']}", part)

    def _commit(self, draft: _Draft) -> Json:
        document = paper_document(draft.entry, draft.revision, draft.head.generation + 1, draft.terms)
        return self._action("papers", key_of(draft.entry.paper), document) | draft.head.condition

    def _create_cues(self, texts: Iterable[str]) -> None:
        actions = (
            self._action("cues", key_of(text), cue_document(text)) | {"_op_type": "create"} for text in texts
        )
        self._session.bulk(actions, expected=[_CONFLICT])

    def _discard(self, intents: Sequence[Json]) -> None:
        """Their entries in `revisions` go last, so that an interrupted sweep is taken up again."""
        if not intents:
            return
        own: Json = {"terms": {"revision": [intent["revision"] for intent in intents]}}
        keys = sorted({key for intent in intents for key in intent["cues"]})
        for chunk in chunks(keys, PAGE):
            orphans = set(chunk) - self._cues_of_others(chunk, own)
            texts = {found["_id"]: found["_source"]["text"] for found in self._session.get("cues", orphans)}
            unowned = {"filter": {"terms": {"key": list(texts)}}, "must_not": {"term": {"added": True}}}
            self._session.delete(["cues"], {"bool": unowned})
            # A writer that found one of these present, just before it was deleted, has recorded its claim by now.
            self._create_cues(texts[key] for key in self._cues_of_others(list(texts), own))
        self._session.delete(PARTS, own)
        self._session.delete(["revisions"], own)
        self._session.refresh("cues")

    def _cues_of_others(self, keys: list[str], own: Json) -> set[str]:
        if not keys:
            return set()
        body = {
            "query": {"bool": {"filter": {"terms": {"cues": keys}}, "must_not": own}},
            "aggs": {"kept": {"terms": {"field": "cues", "include": keys, "size": len(keys)}}},
        }
        (answer,) = self._session.answers([Ask("revisions", body)])
        return {bucket["key"] for bucket in answer["aggregations"]["kept"]["buckets"]}


def _intent(draft: _Draft) -> Json:
    generation = draft.head.generation + 1
    return {
        "paper": draft.entry.paper,
        "revision": draft.revision,
        "generation": generation,
        "cues": list(map(key_of, draft.cues)),
    }
