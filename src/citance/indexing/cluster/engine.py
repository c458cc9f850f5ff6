"""The cluster engine behind the Index protocol."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from citance.core.chunks import chunks
from citance.core.errors import LibraryError
from citance.core.records import Citation, Origin, Paper, Reference, Sentence
from citance.core.scoring import Statistics
from citance.indexing.cluster import cues, indices, ranking
from citance.indexing.cluster.address import parse_library
from citance.indexing.cluster.clients import Json
from citance.indexing.cluster.documents import (
    UNANALYSED,
    as_citation,
    as_paper,
    as_reference,
    as_segment,
    as_sentence,
    cue_document,
    key_of,
)
from citance.indexing.cluster.mappings import PARTS
from citance.indexing.cluster.revisions import LIVE, Revisions
from citance.indexing.cluster.session import PAGE, Ask, Session
from citance.indexing.cluster.statistics import ClusterStatistics
from citance.indexing.protocol import Entry, IndexQuery, Match
from citance.text.cues import Cooccurrence

_ADDED: Json = {"term": {"added": True}}
_ATTEMPTS = 5


class ClusterIndex:
    def __init__(self, url: str, create: bool = False) -> None:
        self.session = Session(*parse_library(url))
        self._revisions = Revisions(self.session)
        try:
            indices.open_library(self.session, create)
        except BaseException:
            self.close()
            raise

    @property
    def location(self) -> str:
        return f"{self.session.server}/{self.session.name}"

    def exists(self) -> bool:
        return not self.session.found_an_index_missing

    def close(self) -> None:
        self.session.client.close()

    def destroy(self) -> None:
        indices.delete_library(self.session)
        self.session.found_an_index_missing = True

    @contextmanager
    def writing(self) -> Iterator[None]:
        self.session.refresh("papers")  # a paper that an interrupted writer finished must be found
        yield
        self._revisions.sweep()

    def put(self, entries: Sequence[Entry]) -> set[str]:
        return self._revisions.put(entries)

    def move(self, paths: Mapping[str, str]) -> None:
        self._revisions.move(paths)

    def remove(self, papers: Sequence[str]) -> None:
        self._revisions.remove(papers)

    def papers(self) -> Iterator[Paper]:
        return map(as_paper, self.session.scan("papers", LIVE, ["paper"], UNANALYSED))

    def get_papers(self, ids: Iterable[str]) -> dict[str, Paper]:
        return {source["paper"]: as_paper(source) for source in self._live(ids)}

    def papers_like(self, origins: Sequence[Origin]) -> list[Paper]:
        same = [
            {"terms": {"digest": [origin.digest for origin in origins]}},
            {"terms": {"place": [key_of(origin.path, origin.record) for origin in origins]}},
        ]
        query = {"bool": {"filter": [LIVE, {"bool": {"should": same}}]}}
        return list(map(as_paper, self.session.scan("papers", query, ["paper"], UNANALYSED)))

    def entries(self, ids: Sequence[str]) -> list[Entry]:
        entries = []
        for source, (sentences, references, citations) in self._whole(ids, PARTS):
            paper = as_paper(source)
            parts = map(as_segment, sentences), map(as_reference, references), map(as_citation, citations)
            entries.append(Entry(paper.id, paper.origin, paper.document(*parts)))
        return entries

    def sentences(self, paper: str) -> list[Sentence]:
        return [as_sentence(part) for _, (parts,) in self._whole([paper], ["sentences"]) for part in parts]

    def citations(self, paper: str) -> list[Citation]:
        return [as_citation(part) for _, (parts,) in self._whole([paper], ["citations"]) for part in parts]

    def references(self) -> Iterator[tuple[str, int, Reference]]:
        citing = self.session.scan("papers", {"range": {"reference_count": {"gt": 0}}}, ["paper"], ["paper"])
        for chunk in chunks(citing, 200):
            for source, (parts,) in self._whole([paper["paper"] for paper in chunk], ["references"]):
                yield from ((source["paper"], part["position"], as_reference(part)) for part in parts)

    def statistics(self) -> Statistics:
        return ClusterStatistics(self.session)

    def search(
        self, queries: Sequence[IndexQuery], k: int, weight: float, by_paper: bool = False
    ) -> list[list[Match]]:
        return ranking.search(self.session, queries, k, weight, by_paper)

    def add_cues(self, texts: Sequence[str], titles: bool = False) -> int:
        flags = {"added": True} | ({"is_title": True} if titles else {})
        update = {"_op_type": "update", "_index": self.session.alias("cues"), "retry_on_conflict": _ATTEMPTS}
        outcomes = self.session.bulk(
            update | {"_id": key_of(text), "doc": cue_document(text) | flags, "doc_as_upsert": True}
            for text in dict.fromkeys(texts)
        )
        return sum(outcome["result"] == "created" for outcome in outcomes)

    def added_cues(self) -> Iterator[tuple[str, bool]]:
        return (
            (cue["text"], "is_title" in cue)
            for cue in self.session.scan("cues", _ADDED, ["key"], ["text", "is_title"])
        )

    def added_cues_among(self, texts: Iterable[str]) -> dict[str, bool]:
        found = (document["_source"] for document in self.session.get("cues", map(key_of, texts)))
        return {cue["text"]: "is_title" in cue for cue in found if "added" in cue}

    def has_cue_corpus(self) -> bool:
        return bool(self.session.hits([Ask("cues", {"query": _ADDED, "_source": False}, 1)])[0])

    def count_cues(self, pairs: Sequence[tuple[str, str]]) -> list[Cooccurrence]:
        return cues.count_cues(self.session, pairs)

    def _live(self, ids: Iterable[str]) -> list[Json]:
        found = self.session.get("papers", map(key_of, ids), _source_excludes="terms")
        return [document["_source"] for document in found if "revision" in document["_source"]]

    def _whole(self, ids: Sequence[str], kinds: Sequence[str]) -> list[tuple[Json, list[list[Json]]]]:
        """Papers with all their parts of these kinds. A paper replaced while it is being read is read again."""
        for _ in range(_ATTEMPTS):
            papers = self._live(ids)
            parts: defaultdict[tuple[str, str], list[Json]] = defaultdict(list)
            for kind in kinds:
                for some in chunks(papers, PAGE):
                    query = {"terms": {"revision": [paper["revision"] for paper in some]}}
                    for part in self.session.scan(kind, query, ["revision", "position"], UNANALYSED):
                        parts[kind, part["revision"]].append(part)
            short = [
                p
                for p in papers
                for kind in kinds
                if len(parts[kind, p["revision"]]) != p[f"{kind[:-1]}_count"]
            ]
            if not short:
                return [(paper, [parts[kind, paper["revision"]] for kind in kinds]) for paper in papers]
        raise LibraryError(
            f"{self.location} has lost a part of the paper {short[0]['paper']}. Remove it, and add it again."
        )
