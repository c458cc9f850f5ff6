"""A transformer that gives one row of numbers for each input, on whichever runtime suits it."""

import shutil
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from citance.core.arrays import Floats, floats
from citance.core.errors import CitanceError, ResourceError
from citance.core.progress import task
from citance.resources.cache import cache_folder
from citance.resources.hub import Output

_MAX_TOKENS = 512
_FIELDS = {"input_ids": "ids", "token_type_ids": "type_ids", "attention_mask": "attention_mask"}


class Runtime(Protocol):
    tokenizer: Any  # a tokenizers.Tokenizer
    longest: int
    padding: int | None  # its token, or None if a batch must be of one length
    threads: int
    tokens_per_batch: int

    def forward(self, inputs: Mapping[str, Any]) -> Any: ...


class Network:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        runtime.tokenizer.no_padding()
        runtime.tokenizer.enable_truncation(min(_MAX_TOKENS, runtime.longest))

    def run(self, inputs: Sequence[tuple[str, ...]], description: str) -> Floats:
        """One row for each text, or pair of texts."""
        runtime = self._runtime
        encoded = [runtime.tokenizer.encode(*texts) for texts in inputs]
        lengths = list(map(len, encoded))
        tokens = min(runtime.tokens_per_batch, sum(lengths) // runtime.threads)
        batches = list(_longest_first(lengths, tokens, runtime.padding is not None))
        rows: dict[int, Any] = {}
        pool = ThreadPoolExecutor(runtime.threads)
        try:
            with task(description, len(inputs)) as advance:
                outputs = pool.map(self._forward, ([encoded[i] for i in batch] for batch in batches))
                for batch, output in zip(batches, outputs, strict=True):
                    rows.update(zip(batch, output, strict=True))
                    advance(len(batch))
        finally:
            pool.shutdown(cancel_futures=True)
        return floats([rows[i] for i in range(len(inputs))])

    def _forward(self, batch: Sequence[Any]) -> Any:
        arrays = {name: np.zeros((len(batch), max(map(len, batch))), np.int64) for name in _FIELDS}
        arrays["input_ids"] += self._runtime.padding or 0
        for row, encoding in enumerate(batch):
            for name, field in _FIELDS.items():
                arrays[name][row, : len(encoding)] = getattr(encoding, field)
        return self._runtime.forward(arrays)


def _longest_first(lengths: Sequence[int], tokens: int, may_pad: bool) -> Iterator[list[int]]:
    """The short ones come last, so that the cores finish together."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        if batch and (
            (len(batch) + 1) * lengths[batch[0]] > tokens
            or not (may_pad or lengths[index] == lengths[batch[0]])
        ):
            yield batch
            batch = []
        batch.append(index)
    yield batch


_loaded: dict[tuple[Path, Output, bool], Network] = {}
_loading = threading.Lock()


def load(folder: Path, output: Output, quantise: bool) -> Network:
    with _loading:
        if (key := (folder, output, quantise)) not in _loaded:
            try:
                _loaded[key] = Network(_runtime(*key))
            except CitanceError:
                raise
            except Exception as error:  # each runtime and file format fails in its own way
                raise ResourceError(
                    f"The model in {folder} cannot be loaded ({type(error).__name__}). If it was downloaded, delete it "
                    f"and {cache_folder() / 'onnx'}, and run `citance doctor --fetch`; else name a folder with a "
                    "transformers model."
                ) from error
        return _loaded[key]


def _runtime(folder: Path, output: Output, quantise: bool) -> Runtime:
    from citance.resources.runtimes.onnx_runtime import OnnxRuntime, can_convert

    if can_convert(folder) and not _has_gpu():
        return OnnxRuntime(folder, output, quantise)
    from citance.resources.runtimes.pytorch import TorchRuntime

    return TorchRuntime(folder, output)


def _has_gpu() -> bool:
    if not (
        shutil.which("nvidia-smi") or shutil.which("rocm-smi")
    ):  # which spares most machines torch's import
        return False
    from citance.resources.runtimes.pytorch import has_gpu

    return has_gpu()
