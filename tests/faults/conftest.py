import json
import random

import pytest

from citance import Library


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """A collection's file, and each paper's sentences. Every sentence has "common" and a word of its paper's own."""
    rng = random.Random(0)
    papers = {
        f"p{n}": [
            " ".join(["common", f"own{n}", *(f"w{rng.randrange(5000)}" for _ in range(15))])
            for _ in range(25)
        ]
        for n in range(80)
    }
    path = tmp_path_factory.mktemp("faults") / "corpus.jsonl"
    path.write_text(
        "\n".join(json.dumps({"doc_id": name, "abstract": texts}) for name, texts in papers.items())
    )
    return path, papers


@pytest.fixture(scope="session")
def whole_papers(corpus):
    def whole_papers(folder):
        """The library's papers, once each is seen to be whole, and the search index to have just those."""
        with Library.open(folder) as library:
            found = {paper.id: [s.text for s in library.show(paper.id)] for paper in library.papers()}
            assert found == {name: corpus[1][name] for name in found}
            for query in ("common", '"common"'):
                assert sorted(hit.paper for hit in library.search(query, k=1000, by="paper")) == sorted(found)
        return set(found)

    return whole_papers
