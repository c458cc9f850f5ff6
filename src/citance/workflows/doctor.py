"""What is installed, what is missing, and what to do about it."""

import platform
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import ClassVar, Literal

from citance.core.errors import CitanceError, NotFoundError
from citance.core.records import Row
from citance.indexing.engines import open_index
from citance.resources.cache import cache_folder
from citance.resources.downloads import JAVA, LEXICONS, PIPELINE
from citance.resources.hub import MODELS
from citance.resources.java import installed_java, java_home


@dataclass(frozen=True, slots=True)
class Finding(Row):
    """`missing` is for what arrives by itself or is optional; `failed` needs the user."""

    KEYS: ClassVar[tuple[str, ...]] = ("item", "status", "detail")

    item: str
    status: Literal["ok", "missing", "failed"]
    detail: str


def examine(location: str, fetch: bool = False) -> Iterator[Finding]:
    yield Finding("citance", "ok", f"{metadata.version('citance')} on Python {platform.python_version()}")
    yield _library(location)
    yield Finding("cache", "ok", str(cache_folder()))
    for package in ("tantivy", "pypdfium2", "onnxruntime", "torch", "transformers", "spacy"):
        yield _package(package, "Install Citance again with pip.")
    for model in MODELS:
        yield _resource(f"{model.purpose} model", model.name, model.folder if fetch else model.local_folder)
    for download in (LEXICONS, PIPELINE):
        yield _resource(
            download.name, download.description, download.folder if fetch else download.local_folder
        )
    for package in ("elasticsearch", "opensearch-py"):
        yield _package(package, 'Optional, for a library on a cluster: pip install ".[elasticsearch]"')
    pyserini = _package("pyserini", 'Optional, for the pyserini-* methods: pip install ".[pyserini]"')
    yield pyserini
    if pyserini.status == "ok":
        yield _resource("java", JAVA.description, java_home if fetch else installed_java)


def _library(location: str) -> Finding:
    try:
        with closing(open_index(location)) as index:
            papers = sum(1 for _ in index.papers())
            sentences = index.statistics().sentence_count
    except CitanceError as error:
        return Finding("library", "missing" if isinstance(error, NotFoundError) else "failed", str(error))
    return Finding("library", "ok", f"{index.location}: {papers:,} papers, {sentences:,} sentences")


def _package(name: str, remedy: str) -> Finding:
    try:
        return Finding(name, "ok", metadata.version(name))
    except metadata.PackageNotFoundError:
        return Finding(name, "missing", remedy)


def _resource(item: str, name: str, find: Callable[[], Path | None]) -> Finding:
    try:
        if find():
            return Finding(item, "ok", name)
    except CitanceError as error:
        return Finding(item, "failed", str(error))
    return Finding(item, "missing", f"{name} arrives on first use, or now with `citance doctor --fetch`.")
