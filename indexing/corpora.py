"""The sentences and queries that the benchmarks share."""

import json
import random
import tarfile
from collections.abc import Iterator
from pathlib import Path

from citance.evaluation.scisumm import read_topics
from citance.formats.papers import read_paper
from citance.resources.cache import cached_folder
from citance.retrieval.examples import citing_probe


def scisummnet(data: Path) -> Path:
    """A folder of its papers' XML files."""

    def fill(folder: Path) -> None:
        with tarfile.open(data / "scisumm/scisummnet.tar.xz") as archive:
            for member in archive:
                if member.name.endswith(".xml") and (content := archive.extractfile(member)):
                    (folder / Path(member.name).name).write_bytes(content.read())

    return cached_folder("benchmarks/scisummnet", fill)


def collection(data: Path, copies: int) -> Path:
    """ScisummNet as JSON Lines. In each copy after the first, a sentence ends with half of another of its paper's."""

    def fill(folder: Path) -> None:
        rng = random.Random(0)
        with (folder / "corpus.jsonl").open("w", encoding="utf-8") as file:
            for path in sorted(scisummnet(data).iterdir()):
                paper = read_paper(path)
                texts = [segment.text.split() for segment in paper.segments]
                for copy in range(copies):
                    ends = rng.sample(texts, len(texts)) if copy else texts
                    mixed = [
                        " ".join(a[: len(a) // 2] + b[len(b) // 2 :])
                        for a, b in zip(texts, ends, strict=True)
                    ]
                    print(
                        json.dumps(
                            {"doc_id": f"{path.stem}.{copy}", "title": paper.title, "abstract": mixed}
                        ),
                        file=file,
                    )

    return cached_folder(f"benchmarks/scisummnet-x{copies}", fill) / "corpus.jsonl"


def sentences_of(corpus: Path) -> Iterator[str]:
    with corpus.open(encoding="utf-8") as file:
        for line in file:
            yield from json.loads(line)["abstract"]


def citing_sentences(data: Path) -> list[str]:
    """Those of CL-SciSumm's Training 2017, without their markers or quotation marks."""
    topics = read_topics(data / "scisumm/Training-Set-2017")
    texts = (citing_probe(citance.query).text for topic in topics for citance in topic.labelled.citances)
    return [text.translate(dict.fromkeys(map(ord, '"“”„'))) for text in dict.fromkeys(texts) if text]
