"""Search throughput beside Pyserini and bm25s: top 10, real citing sentences, warm, one thread each.

    python retrieval/search_speed.py DATA [COPIES...]

The sizes are in copies of ScisummNet's 200,000 sentences; by default 1 and 10. Each system starts from the
query's text. The peers give ids and scores; `search` also scores papers, and gives each sentence's text and place.
"""

import json
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import bm25s
import Stemmer

sys.path.append(str(Path(__file__).parents[1] / "indexing"))

from corpora import citing_sentences, collection, sentences_of
from measure import seconds

from citance import Library
from citance.evaluation.reports import markdown_table
from citance.indexing.engines import open_index
from citance.resources.java import java_classes

K = 10


def pyserini(corpus: Path, folder: str, queries: list[str]) -> Callable[[], object]:
    java = java_classes()
    indexer = java("io.anserini.index.SimpleIndexer")(folder, False, 1)
    for number, text in enumerate(sentences_of(corpus)):
        indexer.addRawDocument(json.dumps({"id": str(number), "contents": text}))
    indexer.close(True)
    searcher = java("io.anserini.search.SimpleSearcher")(folder)
    searcher.set_bm25(0.9, 0.4)
    return lambda: [[(hit.docid, hit.score) for hit in searcher.search(query, K)] for query in queries]


def sparse(corpus: Path, queries: list[str]) -> Callable[[], object]:
    tokenise = partial(
        bm25s.tokenize, stopwords="en", stemmer=Stemmer.Stemmer("english"), show_progress=False
    )
    index = bm25s.BM25(k1=0.9, b=0.4)
    index.index(tokenise(list(sentences_of(corpus))), show_progress=False)
    return lambda: index.retrieve(tokenise(queries), k=K, show_progress=False)


def compare(corpus: Path, queries: list[str]) -> list[object]:
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(open_index(f"{scratch}/ours", create=True)) as index,
    ):
        (library := Library(index)).add(corpus)
        systems = [
            lambda: library.search(queries, k=K),
            pyserini(corpus, f"{scratch}/lucene", queries),
            sparse(corpus, queries),
        ]
        for system in systems * 2:
            system()
        # In turns, so that a slow moment of the machine falls on all alike.
        rounds = [[seconds(system) for system in systems] for _ in range(3)]
        ours, *peers = (len(queries) / sorted(times)[1] for times in zip(*rounds, strict=True))
        size = index.statistics().sentence_count
    return [f"{size:,}", f"{ours:.0f}", *(f"{peer:.0f} (ours is {ours / peer:.2f}×)" for peer in peers)]


if __name__ == "__main__":
    data = Path(sys.argv[1])
    rows = [
        compare(collection(data, int(copies)), citing_sentences(data)) for copies in sys.argv[2:] or (1, 10)
    ]
    print(markdown_table(("sentences", "`search`, queries a second", "Pyserini", "bm25s"), rows))
