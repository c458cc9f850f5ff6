"""Which neural models Citance uses, and where their files are."""

import hashlib
import logging
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from citance.core.errors import ResourceError, UsageError

logger = logging.getLogger(__name__)

# A classifier's logits, perhaps with the vector that it classifies; or the mean of an encoder's token vectors.
Output: TypeAlias = Literal["logits", "logits and vector", "mean"]

_RUNTIME_VERSION = 2  # raise it with any change to `runtimes` that changes a graph or its outputs
_SETTINGS = ["*.json", "*.txt", "*.model"]
_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")


@dataclass(frozen=True, slots=True)
class Model:
    """A job for a model. The environment variable names another model or a folder."""

    purpose: str
    default: str
    variable: str
    output: Output
    bears_rounding: bool = False

    @property
    def name(self) -> str:
        return os.environ.get(self.variable) or self.default

    @property
    def quantised(self) -> bool:
        """Only a default model is run in 8 bits: what that does to any other has not been measured."""
        if (precision := os.environ.get("CITANCE_PRECISION") or "int8") not in ("int8", "float32"):
            raise UsageError(f"CITANCE_PRECISION is {precision!r}. Set it to int8 or float32.")
        return precision == "int8" and self.bears_rounding and self.name == self.default

    def local_folder(self) -> Path | None:
        """The model's folder if it is on this machine, whole."""
        if (folder := Path(self.name).expanduser()).is_dir():
            return folder
        from huggingface_hub import try_to_load_from_cache

        try:
            config = try_to_load_from_cache(self.name, "config.json")
        except ValueError:
            return None
        if isinstance(config, str) and _has_weights(Path(config).parent):
            return Path(config).parent
        return None

    def folder(self) -> Path:
        return self.local_folder() or self._download()

    def _download(self) -> Path:
        from huggingface_hub import snapshot_download

        logger.info("Fetching the %s model %s; this happens once.", self.purpose, self.name)
        try:
            # Weights come last, so a folder that has them is complete.
            for patterns in (_SETTINGS, *([pattern] for pattern in _WEIGHTS)):
                folder = Path(snapshot_download(self.name, allow_patterns=patterns, ignore_patterns=["*/*"]))
                if _has_weights(folder):
                    return folder
        except Exception as error:  # the hub's client lets its HTTP library's errors through
            raise self._missing(type(error).__name__) from error
        raise self._missing("no weights were found")

    def _missing(self, cause: str) -> ResourceError:
        return ResourceError(
            f"The {self.purpose} model {self.name} is not on this machine and could not be fetched from "
            f"huggingface.co ({cause}). Run `citance doctor --fetch` while online, or set {self.variable} "
            "to a folder that holds the model."
        )


def fingerprint(folder: Path, output: Output, quantised: bool) -> str:
    """Changes with anything that changes a model's outputs."""
    files = sorted(path for pattern in ("config.json", *_WEIGHTS) for path in folder.glob(pattern))
    described = [(str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return hashlib.sha256(ascii((described, output, quantised, _RUNTIME_VERSION)).encode()).hexdigest()[:24]


def _has_weights(folder: Path) -> bool:
    return any(any(folder.glob(pattern)) for pattern in _WEIGHTS)


NLI = Model(
    "NLI", "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "CITANCE_NLI_MODEL", "logits and vector", True
)
RERANKER = Model("re-ranking", "cross-encoder/ms-marco-MiniLM-L6-v2", "CITANCE_RERANK_MODEL", "logits", True)
EMBEDDER = Model("embedding", "sentence-transformers/all-MiniLM-L6-v2", "CITANCE_DENSE_MODEL", "mean")
MODELS = (NLI, RERANKER, EMBEDDER)
