"""Measure the cluster engine on a real OpenSearch: agreement, loading, cue counts and faults.

    python indexing/cluster_checks.py DATA [agreement] [loading] [faults]

DATA is as in docs/evaluation.md. With no part named, all are run.
"""

import os
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable
from contextlib import closing
from itertools import product
from pathlib import Path

from corpora import citing_sentences, scisummnet
from local_cluster import local_cluster
from measure import citance, run, seconds
from opensearchpy import OpenSearch, helpers

from citance import Library, Pair, Query, Results, StanceQuery
from citance.core.records import Origin
from citance.core.results import Hit
from citance.evaluation.search import read_search_collection
from citance.evaluation.stance_data import read_stance_topics
from citance.formats.papers import read_paper
from citance.indexing.cluster.cues import counting_search
from citance.indexing.cluster.documents import parts_of
from citance.indexing.cluster.engine import ClusterIndex
from citance.indexing.cluster.session import Ask
from citance.indexing.protocol import Entry
from citance.text.analyser import content_words
from citance.text.cues import normalised


def anchor_pairs(data: Path, count: int = 2000) -> list[Pair]:
    """Anchors as contrast pairs them: real claims' targets, whole and word by word, with their topics'."""
    pairs: dict[tuple[str, str], None] = {}
    for topic in read_stance_topics(data / "claim-stance", "train"):
        for claim in topic.claims:
            anchors = ([*content_words(text), normalised(text)] for text in (claim.target, topic.target))
            pairs |= {(u, v): None for u, v in product(*anchors) if u and v}
    spread = list(pairs)[:: max(1, len(pairs) // count)][:count]
    return [Pair(u, v, str(n)) for n, (u, v) in enumerate(spread)]


def overlap(ours: Results[Hit], theirs: Results[Hit]) -> str:
    return f"{len({(h.query, h.id) for h in ours} & {(h.query, h.id) for h in theirs}) / len(ours):.4f}"


def agreement(data: Path) -> None:
    claims = read_search_collection(data / "scifact").queries
    pairs, topics = anchor_pairs(data), read_stance_topics(data / "claim-stance", "test")[:4]
    stances = [
        StanceQuery(t.text, claim.text, str(n)) for t in topics for n, claim in enumerate(t.claims[:10])
    ]
    with (
        tempfile.TemporaryDirectory() as folder,
        Library.open(folder, create=True) as local,
        local_cluster() as (node,),
    ):
        local.add(
            data / "papers/pdf", data / "papers/jats", data / "papers/text", data / "scifact/corpus.jsonl"
        )
        local.add_cues(data / "cues")
        citances = [Query(hit.text, hit.id, hit.paper) for hit in local.search(claims[:100], k=1)]
        for shards in ("1", "3"):
            os.environ["CITANCE_SHARDS"] = shards
            copied = local.copy(url := f"{node.url}/shards-{shards}")
            with Library.open(url) as remote:
                print(
                    f"{shards} shard(s); copied and verified:",
                    {row.item: row.verified for row in copied},
                    *copied.failures,
                )
                print("  top 10 sentences shared:", overlap(local.search(claims), remote.search(claims)))
                print(
                    "  top 10 papers shared:",
                    overlap(local.search(claims, by="paper"), remote.search(claims, by="paper")),
                )
                print(
                    f"  {len(pairs)} cue counts equal:", local.count_cues(pairs) == remote.count_cues(pairs)
                )
                print(f"  {len(citances)} links equal:", local.link(citances) == remote.link(citances))
                print(
                    f"  {len(stances)} stances equal:",
                    local.stance(stances) == remote.stance(stances),
                    flush=True,
                )
                if shards == "1":
                    time_cue_counts(local, url, pairs)
                remote.remove_all()
        del os.environ["CITANCE_SHARDS"]


def time_cue_counts(local: Library, url: str, pairs: list[Pair]) -> None:
    with closing(ClusterIndex(url)) as index, Library.open(url) as remote:
        searches = [Ask("cues", counting_search(pair.u, pair.v)) for pair in pairs]

        def uncached(work: Callable[[], object]) -> float:
            index.session.request("POST", "/_cache/clear")
            return seconds(work)

        plain = min(uncached(lambda: list(index.session.answers(searches))) for _ in range(3))
        engine = min(uncached(lambda: remote.count_cues(pairs)) for _ in range(3))
    ours = min(seconds(lambda: local.count_cues(pairs)) for _ in range(3))
    print(
        f"  cue counts: embedded {ours:.3f} s; _msearch {plain:.2f} s ({plain / ours:.1f}×); "
        f"cluster engine {engine:.2f} s ({engine / ours:.1f}×)"
    )


def loading(data: Path) -> None:
    folder = scisummnet(data)
    with local_cluster(heap="1g") as (node,), tempfile.TemporaryDirectory() as scratch:
        entries = [Entry(path.stem, Origin(), read_paper(path)) for path in sorted(folder.iterdir())]
        documents = [
            part for e in entries for kind, part in parts_of(e, uuid.uuid4().hex, []) if kind == "sentences"
        ]
        for path in sorted(folder.iterdir())[::5]:
            Path(scratch, path.name).symlink_to(path)

        def load_bare(name: str) -> float:
            Library.open(f"{node.url}/{name}", create=True).close()
            actions = (
                {"_index": f"{name}.sentences", "_id": f"{d['revision']}.{d['position']}", "_source": d}
                for d in documents
            )
            client = OpenSearch(node.url, timeout=120)
            return seconds(
                lambda: (
                    helpers.bulk(client, actions, chunk_size=2000),
                    client.indices.refresh(index=f"{name}.*"),
                )
            )

        load_bare("warm")  # Java is slow until it has compiled its busiest code
        _, small = run(citance("add", scratch, "--library", f"{node.url}/fifth"))
        ours, whole = run(citance("add", folder, "--library", f"{node.url}/whole"))
        bare = load_bare("bare")
    print(
        f"{len(documents):,} sentences: add {ours:.1f} s, bare bulk helper {bare:.1f} s; {bare / ours:.2f} of its rate"
    )
    print(f"peak memory: {small:.0f} MB for a fifth, {whole:.0f} MB for all", flush=True)


def stored_sentences(url: str) -> int:
    with closing(ClusterIndex(url)) as index:
        index.session.refresh("sentences")
        return int(
            next(index.session.answers([Ask("sentences", {"track_total_hits": True})]))["hits"]["total"][
                "value"
            ]
        )


def faults(data: Path) -> None:
    papers = sorted(scisummnet(data).iterdir())[:300]
    expected = {path.stem: read_paper(path).segments for path in papers}
    os.environ.update(CITANCE_SHARDS="3", CITANCE_REPLICAS="0")
    with local_cluster() as (node,):
        Library.open(url := f"{node.url}/killed", create=True).close()
        adding = subprocess.Popen(
            citance("add", *papers, "--library", url),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        while stored_sentences(url) < 25_000:
            time.sleep(0.1)
        node.kill()
        print(
            f"server killed; add said: {adding.communicate()[1].splitlines()[-1]} (exit {adding.returncode})"
        )
        node.start()
        node.wait("wait_for_status=green")
        for moment in ("after the restart", "after another add"):
            with closing(ClusterIndex(url)) as index:
                found = {entry.paper: entry.document.segments for entry in index.entries(list(expected))}
            whole, extra = (
                all(expected[name] == found[name] for name in found),
                stored_sentences(url) - sum(map(len, found.values())),
            )
            print(
                f"{moment}: {len(found)} of {len(expected)} papers, all whole: {whole}; unseen sentences: {extra}",
                flush=True,
            )
            run(citance("add", *papers, "--library", url))
    os.environ["CITANCE_REPLICAS"] = "1"
    with (
        local_cluster(2) as (first, second),
        Library.open(f"{second.url},127.0.0.1:{first.port}/pair", create=True) as library,
    ):
        library.add(papers[:100])
        first.wait("wait_for_status=green")
        before = library.search(queries := citing_sentences(data)[:50])
        second.kill()
        print("one of two nodes killed; top 10 shared with before:", overlap(before, library.search(queries)))


if __name__ == "__main__":
    for part in (agreement, loading, faults):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part(Path(sys.argv[1]))
