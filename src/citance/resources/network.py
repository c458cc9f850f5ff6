"""Running a transformer. The only module that imports torch, which takes seconds: import it late."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from citance.core.arrays import Floats, floats
from citance.core.errors import ResourceError
from citance.core.progress import task
from citance.resources.hub import Output

_MAX_TOKENS = 512
_TOKENS_PER_BATCH = 1024


class Network:
    """A transformer that gives one row of numbers for each input."""

    def __init__(self, folder: Path, output: Output) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        kind = transformers.AutoModel if output == "mean" else transformers.AutoModelForSequenceClassification
        self._output = output
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
            self._model = kind.from_pretrained(folder, dtype=torch.float32).to(self._device).eval()
        except Exception as error:  # each weight and tokenizer format fails in its own way
            raise ResourceError(
                f"The model in {folder} cannot be loaded ({type(error).__name__}). If it was downloaded, "
                "delete it and run `citance doctor --fetch`; else name a folder with a transformers model."
            ) from error
        for module in self._model.modules():
            if hasattr(module, "disentangled_attention_bias"):
                _skip_unreachable_positions(module)

    def run(self, inputs: Sequence[tuple[str, ...]], description: str) -> Floats:
        """One row for each text, or pair of texts."""
        limit = min(_MAX_TOKENS, self._tokenizer.model_max_length)
        columns = [list(column) for column in zip(*inputs, strict=True)]
        encoded = self._tokenizer(*columns, truncation=True, max_length=limit)
        rows: dict[int, Any] = {}
        with task(description, len(inputs)) as advance, torch.inference_mode():
            for batch in _batches_by_length([len(ids) for ids in encoded["input_ids"]]):
                unpadded = {name: [values[i] for i in batch] for name, values in encoded.items()}
                tensors = self._tokenizer.pad(unpadded, return_tensors="pt").to(self._device)
                rows.update(zip(batch, self._forward(tensors).cpu().numpy(), strict=True))
                advance(len(batch))
        return floats(np.stack([rows[i] for i in range(len(inputs))]))

    def _forward(self, tensors: Any) -> Any:
        output = self._model(**tensors, output_hidden_states=self._output == "logits and vector")
        if self._output == "logits":
            return output.logits
        if self._output == "logits and vector":
            states, pooler = output.hidden_states[-1], getattr(self._model, "pooler", None)
            return torch.cat([output.logits, states[:, 0] if pooler is None else pooler(states)], dim=1)
        mask = tensors["attention_mask"].unsqueeze(-1)
        return (output.last_hidden_state * mask).sum(dim=1) / mask.sum(dim=1)


@cache
def load(folder: Path, output: Output) -> Network:
    return Network(folder, output)


def _batches_by_length(lengths: Sequence[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > _TOKENS_PER_BATCH:
            yield batch
            batch = []
        batch.append(index)
    yield batch


def _skip_unreachable_positions(attention: Any) -> None:
    """DeBERTa scores every token against 512 relative positions, which is half its time on a sentence.

    A text of n tokens reaches only the 2n in the middle, so keeping those changes no result.
    """
    bias, full_span = attention.disentangled_attention_bias, getattr(attention, "pos_ebd_size", 0)

    def narrowed(query: Any, key: Any, positions: Any, embeddings: Any, scale: Any) -> Any:
        attention.pos_ebd_size = span = min(full_span, key.size(-2))
        return bias(query, key, positions, embeddings[full_span - span : full_span + span], scale)

    if full_span:
        attention.disentangled_attention_bias = narrowed
