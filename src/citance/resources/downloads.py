"""Lexicons, spaCy pipelines and Java: from their publishers if those can be reached, else from conda-forge."""

import logging
import os
import shutil
import tempfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from pathlib import Path

from citance.core.errors import ResourceError
from citance.core.progress import task
from citance.resources import conda
from citance.resources.cache import cache_folder, cached_folder

logger = logging.getLogger(__name__)

_NLTK_CORPORA = ("wordnet", "opinion_lexicon")
_NLTK_ADDRESS = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora"
_SPACY_ADDRESS = "https://github.com/explosion/spacy-models/releases/download"


@dataclass(frozen=True, slots=True)
class Download:
    """Each of `sources` fills an empty folder or raises; they are tried in order."""

    name: str
    description: str
    sources: tuple[Callable[[Path], None], ...]

    def local_folder(self) -> Path | None:
        return folder if (folder := cache_folder() / self.name).is_dir() else None

    def folder(self) -> Path:
        return cached_folder(self.name, self._fetch)

    def _fetch(self, folder: Path) -> None:
        cause = "HF_HUB_OFFLINE is set"
        if os.environ.get("HF_HUB_OFFLINE", "").lower() not in ("1", "true", "yes", "on"):
            logger.info("Fetching %s; this happens once.", self.description)
            for source in self.sources:
                try:
                    return source(folder)
                except Exception as error:  # the clients raise types of their own, some from Rust
                    cause = f"{type(error).__name__}: {error}"[:200]
                    shutil.rmtree(folder)
                    folder.mkdir()
        raise ResourceError(
            f"Citance needs {self.description}, which could not be fetched ({cause}). "
            "Run `citance doctor --fetch` while online."
        )


def _unzip(address: str, folder: Path) -> None:
    from urllib.request import urlopen

    with urlopen(address, timeout=15) as response, tempfile.TemporaryFile(dir=folder) as file:
        with task(address.rpartition("/")[2], response.length) as advance:
            while chunk := response.read(1 << 18):
                advance(file.write(chunk))
        if response.length:  # what is still due
            raise ConnectionError("the download was cut short")
        zipfile.ZipFile(file).extractall(folder)


def _copy(source: Path, target: Path) -> None:
    # Plain copies, without the package's modes: NLTK refuses a file that a group may write.
    target.mkdir(mode=0o755, parents=True, exist_ok=True)
    for path in source.iterdir():
        if path.is_dir():
            _copy(path, target / path.name)
        else:
            shutil.copyfile(path, target / path.name).chmod(0o644)


def _corpora_from_nltk(folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        for name in _NLTK_CORPORA:
            _unzip(f"{_NLTK_ADDRESS}/{name}.zip", Path(scratch))
        _copy(Path(scratch), folder / "corpora")


def _corpora_from_conda(folder: Path) -> None:
    with conda.unpacked("nltk_data", folder) as package:
        for name in _NLTK_CORPORA:
            _copy(next(package.rglob(f"corpora/{name}")), folder / "corpora" / name)


def _spacy_series() -> str:
    return ".".join(metadata.version("spacy").split(".")[:2])


def _pipeline_from_spacy(name: str, folder: Path) -> None:
    release = f"{name}-{_spacy_series()}.0"
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        _unzip(f"{_SPACY_ADDRESS}/{release}/{release}-py3-none-any.whl", Path(scratch))
        _copy(next(Path(scratch).rglob("config.cfg")).parent, folder)


def _pipeline_from_conda(name: str, folder: Path) -> None:
    with conda.unpacked(f"spacy-model-{name} {_spacy_series()}.*", folder) as package:
        _copy(next(package.rglob("config.cfg")).parent, folder)


def _pipeline(name: str) -> Download:
    sources = partial(_pipeline_from_spacy, name), partial(_pipeline_from_conda, name)
    return Download(name, f"spaCy's {name}", sources)


LEXICONS = Download("nltk_data", "WordNet and the opinion lexicon", (_corpora_from_nltk, _corpora_from_conda))
PIPELINE = _pipeline("en_core_web_md")
JAVA = Download("openjdk-21", "Java 21", (partial(conda.install, "openjdk=21"),))
