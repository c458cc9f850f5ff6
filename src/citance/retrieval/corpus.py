"""The text that LDA, word2vec and SCL learn from, and the cache of what they learn."""

import hashlib
import logging
import random
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Protocol, TypeAlias

import numpy as np

from citance.core.errors import FileError, UsageError
from citance.formats.files import opened
from citance.formats.models import MODEL_FORMAT
from citance.indexing.protocol import Index
from citance.resources.cache import cached_folder
from citance.text.analyser import ANALYSER_VERSION

logger = logging.getLogger(__name__)

Arrays: TypeAlias = Mapping[str, Any]

MAX_SENTENCES = 300_000


class Corpus(Protocol):
    @property
    def fingerprint(self) -> str:
        """Changes whenever the text does."""

    def texts(self) -> list[str]:
        """Sentences in reading order."""


def fingerprint_of(parts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:24]


@dataclass(frozen=True)
class TextCorpus:
    sentences: list[str]

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint_of(self.sentences)

    def texts(self) -> list[str]:
        return self.sentences


@dataclass(frozen=True)
class LibraryCorpus:
    """A library's papers; of a large one, a seeded sample."""

    index: Index

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint_of(f"{paper.id} {paper.origin.digest}" for paper in self.index.papers())

    def texts(self) -> list[str]:
        papers = [paper.id for paper in self.index.papers()]
        random.Random(0).shuffle(papers)
        texts: list[str] = []
        for paper in papers:
            texts += [sentence.text for sentence in self.index.sentences(paper)]
            if len(texts) >= MAX_SENTENCES:
                break
        return texts


@dataclass(frozen=True)
class CorpusModel(ABC):
    """A scorer that learns from plain text: from the file `model` if that is named, else from `corpus`."""

    KIND: ClassVar[str]

    corpus: Corpus | None = field(default=None, repr=False)
    model: str = ""
    seed: int = 0

    @abstractmethod
    def learn(self, texts: list[str]) -> Arrays: ...

    def fitted_file(self) -> Path:
        if self.model:
            return Path(self.model).expanduser()
        if (corpus := self.corpus) is None:
            raise UsageError(
                f"{self.KIND} needs a library to learn from, or model=FILE from `citance train`."
            )

        def fill(folder: Path) -> None:
            texts = corpus.texts()
            logger.info("Fitting %s on %s sentences; the result is cached.", self.KIND, f"{len(texts):,}")
            np.savez(folder / "model.npz", format=MODEL_FORMAT, kind=self.KIND, **self.learn(texts))

        settings = [f"{f.name}={getattr(self, f.name)}" for f in fields(self) if f.repr]
        key = fingerprint_of([corpus.fingerprint, str(ANALYSER_VERSION), *settings])
        return cached_folder(f"fitted/{self.KIND}-{key}", fill) / "model.npz"

    @cached_property
    def arrays(self) -> Arrays:
        path = self.fitted_file()
        with opened(path) as file:
            try:
                arrays = dict(np.load(file, allow_pickle=False))
            except (ValueError, TypeError, EOFError, zipfile.BadZipFile):
                arrays = {}
        if arrays.get("kind") != self.KIND or arrays["format"] > MODEL_FORMAT:
            remedy = f"Make one with `citance train corpus --method {self.KIND}`"
            raise FileError(path, f"this is not a {self.KIND} model that this version can read", remedy)
        return arrays

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.arrays["vocabulary"].tolist())}
