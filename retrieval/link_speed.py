"""Time linking on CL-SciSumm's Test 2018 beside Pyserini, gensim and the cross-encoder, in one run.

python retrieval/link_speed.py DATA
"""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

sys.path.append(str(Path(__file__).parents[1] / "indexing"))

from measure import seconds, without_memo

from citance import Library, Pool, Probe, Scorer
from citance.core.arrays import best_first
from citance.core.labels import LabelledPaper
from citance.core.scoring import best_scores
from citance.evaluation.scisumm import read_topics
from citance.retrieval.corpus import TextCorpus
from citance.retrieval.counts import analysed
from citance.retrieval.examples import task_of
from citance.retrieval.registry import build_scorer
from citance.retrieval.scorers.wmd import WordMover
from citance.text.analyser import STEMS, content_words

K = 3


class Gensim:
    def __init__(self, model: WordMover) -> None:
        self._vectors = KeyedVectors(model.dimensions)
        self._vectors.add_vectors(list(model.vocabulary), model.arrays["vectors"])

    def score(self, queries: Sequence[Probe], pool: Pool) -> np.ndarray:
        asked, candidates = [content_words(q.text) for q in queries], list(map(content_words, pool.texts))
        return -np.array(
            [[self._vectors.wmdistance(query, words) for words in candidates] for query in asked]
        )


def linked(scorer: Scorer, papers: Sequence[LabelledPaper]) -> np.ndarray:
    """Each citance's best sentences and their scores, from loaded text with nothing analysed yet."""
    analysed.cache_clear()
    STEMS.clear()
    tables = [best_scores(scorer, *task_of(paper), K) for paper in papers]
    return np.hstack([[(order := best_first(t)[:, :K]), np.take_along_axis(t, order, 1)] for t in tables])


def lexical(papers: Sequence[LabelledPaper]) -> None:
    def timed(method: str) -> float:
        linked(scorer := build_scorer(method), papers)  # which starts Java, or imports SciPy
        return seconds(lambda: linked(scorer, papers), repeats=3)

    ours, lucene, positional = map(timed, ("bm25", "pyserini-bm25", "plm"))
    print(
        f"bm25 {ours:.3f} s; Pyserini takes {lucene / ours:.1f} times as long, and plm {positional / ours:.1f}"
    )


def word_movers(papers: Sequence[LabelledPaper]) -> None:
    model = WordMover(TextCorpus([sentence.text for paper in papers for sentence in paper.sentences]))
    linked(model, papers[:1])
    found: list[np.ndarray] = []
    peer = Gensim(model)
    ours = seconds(lambda: found.append(linked(model, papers)))
    theirs = seconds(lambda: found.append(linked(peer, papers)))
    same = (found[0][0] == found[1][0]).all(axis=1)
    tied = ~same & np.isclose(found[0][1], found[1][1], atol=1e-6).all(axis=1)
    print(f"wmd {ours:.2f} s; gensim takes {theirs / ours:.0f} times as long")
    print(
        f"  the same top {K} for {same.sum()} of {len(same)} citances, and another order of ties for {tied.sum()}"
    )


def default(folder: Path, papers: Sequence[LabelledPaper]) -> None:
    hundred = [citance.query for paper in papers for citance in paper.citances][:100]
    with tempfile.TemporaryDirectory() as location, Library.open(location, create=True) as library:
        library.add(folder.glob("*/Reference_XML"))
        for method in ("learned", "cross-encoder"):
            library.link(hundred[-1:], method=method)
        peer = seconds(lambda: library.link(hundred[::20], method="cross-encoder"))
        batch = seconds(lambda: library.link(hundred))
        singly = seconds(lambda: [library.link([query]) for query in hundred])
    print(f"cross-encoder, 5 citances: {peer:.2f} s")
    print(
        f"  learned, 100 citances: {batch / peer:.2f} of that in a batch, and {singly / peer:.2f} one at a time"
    )


if __name__ == "__main__":
    test_set = Path(sys.argv[1]) / "scisumm/Test-Set-2018"
    labelled = [topic.labelled for topic in read_topics(test_set)]
    without_memo()
    lexical(labelled)
    default(test_set, labelled)
    word_movers(labelled)
