"""Gathering what a model is fitted on."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from citance.core.errors import FileError, UsageError
from citance.core.labels import LabelledCitance, LabelledPaper
from citance.core.progress import track
from citance.core.records import Document, as_id
from citance.evaluation.claims import rationales_as_links
from citance.evaluation.scisumm import read_topics
from citance.formats.batches import read_queries
from citance.formats.collection import read_collection
from citance.formats.files import NotAPaperError
from citance.formats.folders import files_in
from citance.formats.papers import is_collection, read_paper
from citance.formats.trec import read_qrels
from citance.indexing.protocol import Index
from citance.retrieval.corpus import TextCorpus
from citance.workflows.lookup import find_paper

logger = logging.getLogger(__name__)


def read_labelled(folders: Sequence[Path]) -> list[LabelledPaper]:
    """CL-SciSumm folders, or the training claims of folders in SciFact's format."""
    papers = []
    for folder in folders:
        if (folder / "claims_train.jsonl").is_file():
            papers += rationales_as_links(folder, "train")
        else:
            papers += [topic.labelled for topic in read_topics(folder)]
    return [paper for paper in papers if paper.citances]


def labelled_from_qrels(index: Index, topics: Path, qrels: Path) -> list[LabelledPaper]:
    """Each topic is a citance of the sentences, named as `paper#n`, that the qrels call relevant."""
    judged = read_qrels(qrels)
    numbers_in = cache(lambda paper: {sentence.n for sentence in index.sentences(paper)})
    citances: defaultdict[str, list[LabelledCitance]] = defaultdict(list)
    for query in read_queries(topics):
        cited: defaultdict[str, set[int]] = defaultdict(set)
        for sentence in (name for name, grade in judged.get(as_id(query.id), {}).items() if grade > 0):
            paper, _, n = sentence.rpartition("#")
            if not (paper and n.isdecimal() and int(n[:9]) in numbers_in(paper)):
                cause = f"{sentence!r} is not a sentence of the library"
                raise FileError(qrels, cause, "Name sentences as paper#n, the ids that `citance show` prints")
            cited[paper].add(int(n))
        for paper, numbers in cited.items():
            citances[paper].append(LabelledCitance(replace(query, paper=paper), (frozenset(numbers),)))
    if not citances:
        raise FileError(
            qrels, "no topic has a relevant sentence", f"Check that its ids are those of {topics}"
        )
    return [
        LabelledPaper(find_paper(index, name), index.sentences(name), rows) for name, rows in citances.items()
    ]


def read_text_corpus(paths: Sequence[Path]) -> TextCorpus:
    """The sentences of any files and folders that `add` reads."""
    texts = [segment.text for document in _documents(paths) for segment in document.segments]
    if not texts:
        raise UsageError(
            f"No paper could be read in {', '.join(map(str, paths))}. Name files or folders of papers."
        )
    return TextCorpus(texts)


def _documents(paths: Sequence[Path]) -> Iterator[Document]:
    for file in track([file for path in paths for file in files_in(path)], "Reading"):
        try:
            for record in read_collection(file) if is_collection(file) else [read_paper(file)]:
                if isinstance(record, FileError):
                    logger.warning("%s", record)
                else:
                    yield record
        except NotAPaperError:
            continue
        except FileError as error:
            logger.warning("%s", error)
