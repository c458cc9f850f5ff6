"""Exact co-occurrence counts, as span queries."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from citance.indexing.cluster.clients import Json
from citance.indexing.cluster.session import Ask, Session
from citance.text.cues import CONSISTENT, CONTRASTIVE, MAX_GAP, Cooccurrence


def count_cues(session: Session, pairs: Sequence[tuple[str, str]]) -> list[Cooccurrence]:
    """Most pairs are never near each other, and the long queries for cues are sent only for those that are."""
    distinct = list(dict.fromkeys(pairs))
    totals = session.answers(
        Ask("cues", {"query": _near(*pair), "track_total_hits": True}) for pair in distinct
    )
    near = [pair for pair, answer in zip(distinct, totals, strict=True) if answer["hits"]["total"]["value"]]
    counts = {}
    for pair, answer in zip(
        near, session.answers(Ask("cues", counting_search(*pair)) for pair in near), strict=True
    ):
        with_cues = (answer["aggregations"][name]["doc_count"] for name in ("consistent", "contrastive"))
        counts[pair] = Cooccurrence(answer["hits"]["total"]["value"], *with_cues)
    return [counts.get(pair, Cooccurrence()) for pair in pairs]


def counting_search(u: str, v: str) -> Json:
    between = {
        "consistent": {"filter": _with_cue(u, v, CONSISTENT)},
        "contrastive": {"filter": _with_cue(u, v, CONTRASTIVE)},
    }
    return {"query": _near(u, v), "track_total_hits": True, "aggs": between}


def _near(u: str, v: str) -> Json:
    return _any(_in_order([_phrase(first), _phrase(second)], MAX_GAP) for first, second in ((u, v), (v, u)))


def _with_cue(u: str, v: str, cues: Sequence[str]) -> Json:
    """A cue's own words use up some of the gap, so cues are grouped by their length."""
    by_length = [
        (length, _any(map(_phrase, group))) for length, group in groupby(sorted(cues, key=_length), _length)
    ]
    return _any(
        _in_order([_phrase(first), cue, _phrase(second)], MAX_GAP - length)
        for first, second in ((u, v), (v, u))
        for length, cue in by_length
    )


def _length(phrase: str) -> int:
    return len(phrase.split())


def _phrase(phrase: str) -> Json:
    words = [{"span_term": {"text": word}} for word in phrase.split()]
    return words[0] if len(words) == 1 else _in_order(words, 0)


def _in_order(clauses: list[Json], slop: int) -> Json:
    return {"span_near": {"clauses": clauses, "slop": slop, "in_order": True}}


def _any(clauses: Iterable[Json]) -> Json:
    return {"span_or": {"clauses": list(clauses)}}
