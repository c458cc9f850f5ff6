"""Search throughput beside Pyserini and bm25s: top 10, real citing sentences, warm, one thread each.

    python retrieval/search_speed.py DATA [COPIES...]

The sizes are in copies of ScisummNet's 200,000 sentences; by default 1 and 10. Each system starts from the
query's text. The peers give ids and scores; `search` also scores papers, and gives each sentence's text and place.
Where numba is installed, bm25s is also run on that.
"""

import json
import random
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path
from statistics import median

import bm25s
import Stemmer

sys.path.append(str(Path(__file__).parents[1] / "indexing"))

from corpora import citing_sentences, collection, sentences_of
from measure import seconds

from citance import Library
from citance.core.chunks import chunks
from citance.resources.java import java_classes

System = Callable[[list[str]], object]

K = 10
BACKENDS = ["numpy", *["numba"] * bool(find_spec("numba"))]


def pyserini(corpus: Path, folder: str) -> System:
    java = java_classes()
    indexer = java("io.anserini.index.SimpleIndexer")(folder, False, 2)
    for chunk in chunks(enumerate(sentences_of(corpus)), 10_000):
        indexer.addRawDocuments([json.dumps({"id": str(number), "contents": text}) for number, text in chunk])
    indexer.close(True)
    searcher = java("io.anserini.search.SimpleSearcher")(folder)
    searcher.set_bm25(0.9, 0.4)
    return lambda queries: [
        [(hit.docid, hit.score) for hit in searcher.search(query, K)] for query in queries
    ]


def sparse(corpus: Path) -> list[System]:
    tokenise = partial(
        bm25s.tokenize, stopwords="en", stemmer=Stemmer.Stemmer("english"), show_progress=False
    )
    index = bm25s.BM25(k1=0.9, b=0.4, backend=BACKENDS[-1])
    index.index(tokenise(list(sentences_of(corpus))), show_progress=False)

    def search(backend: str, queries: list[str]) -> object:
        index.backend = backend
        return index.retrieve(tokenise(queries), k=K, show_progress=False)

    return [partial(search, backend) for backend in BACKENDS]


def rate(system: System, queries: list[str]) -> float:
    """Queries a second, over as many hundreds of them as fit in a few seconds."""
    done, taken = 0, 0.0
    for chunk in cycle(chunks(queries, 100)):
        done, taken = done + len(chunk), taken + seconds(partial(system, chunk))
        if taken > 4:
            break
    return done / taken


def compare(corpus: Path, queries: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch, Library.open(f"{scratch}/ours", create=True) as library:
        size = sum(row.sentence_count for row in library.add(corpus))
        systems: list[System] = [
            partial(library.search, k=K),
            pyserini(corpus, f"{scratch}/lucene"),
            *sparse(corpus),
        ]
        # In turns, so that a slow moment of the machine falls on all alike. The first round warms them.
        _, *rounds = ([rate(system, queries) for system in systems] for _ in range(4))
    ours, *peers = map(median, zip(*rounds, strict=True))
    print(f"{size:,} sentences: {ours:.0f} queries a second")
    for name, peer in zip(["Pyserini", *(f"bm25s on {backend}" for backend in BACKENDS)], peers, strict=True):
        print(f"  {name}: {peer:.0f}; ours is {ours / peer:.2f} times that", flush=True)


if __name__ == "__main__":
    data = Path(sys.argv[1])
    citances = citing_sentences(data)
    random.Random(0).shuffle(citances)
    for copies in sys.argv[2:] or (1, 10):
        compare(collection(data, int(copies)), citances)
