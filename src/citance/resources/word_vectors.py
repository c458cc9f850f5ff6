"""Pretrained word vectors: spaCy's, a word2vec file, or a model that gensim can download."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from citance.core.errors import FileError, ResourceError
from citance.resources.downloads import PIPELINE
from citance.resources.parser import english

Lookup: TypeAlias = Callable[[str], Any | None]  # a word's vector, if it has one

SPACY_VECTORS = PIPELINE.name


@cache
def pretrained_vectors(name: str) -> Lookup:
    if name == SPACY_VECTORS:
        vocabulary = english().vocab
        return lambda word: vocabulary.get_vector(word) if vocabulary.has_vector(word) else None
    vectors = _from_file(Path(name)) if Path(name).exists() else _from_gensim(name)
    return lambda word: next((vectors[form] for form in (word, word.capitalize()) if form in vectors), None)


def _from_file(path: Path) -> Any:
    from gensim.models import KeyedVectors

    try:
        return KeyedVectors.load_word2vec_format(str(path), binary=".bin" in path.suffixes)
    except (OSError, ValueError, EOFError) as error:
        remedy = "Give vectors in word2vec's text format, or in its binary format with a name ending in .bin"
        raise FileError(path, "these are not word2vec vectors", remedy) from error


def _from_gensim(name: str) -> Any:
    from gensim import downloader

    try:
        with redirect_stdout(sys.stderr):
            return downloader.load(name)
    except (OSError, ValueError) as error:
        raise ResourceError(
            f"{name!r} is not a file, and gensim could not fetch a model of that name. Name a word2vec file, "
            f"a gensim model such as word2vec-google-news-300, or {SPACY_VECTORS}."
        ) from error
