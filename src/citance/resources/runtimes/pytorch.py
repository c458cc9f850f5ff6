"""Running a model with transformers. The only module that imports torch, which takes seconds."""

import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
import transformers

from citance.resources.hub import Output


def has_gpu() -> bool:
    return bool(torch.cuda.is_available())


class TorchRuntime:
    padding: int | None
    threads = 1  # torch spreads a batch over the cores itself

    def __init__(self, folder: Path, output: Output) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        kind = transformers.AutoModel if output == "mean" else transformers.AutoModelForSequenceClassification
        self._output, self._lock = output, threading.Lock()
        self._device, self.tokens_per_batch = ("cuda", 8192) if has_gpu() else ("cpu", 1024)
        self._model = kind.from_pretrained(folder, dtype=torch.float32).to(self._device).eval()
        wrapper = transformers.AutoTokenizer.from_pretrained(folder)
        self.tokenizer, self._names = wrapper.backend_tokenizer, wrapper.model_input_names
        self.longest, self.padding = wrapper.model_max_length, wrapper.pad_token_id or 0

    def forward(self, inputs: Mapping[str, Any]) -> Any:
        with self._lock, torch.inference_mode():
            tensors = {name: torch.from_numpy(inputs[name]).to(self._device) for name in self._names}
            return self._rows(tensors).cpu().numpy()

    def _rows(self, tensors: Mapping[str, Any]) -> Any:
        output = self._model(**tensors, output_hidden_states=self._output == "logits and vector")
        if self._output == "logits":
            return output.logits
        if self._output == "logits and vector":
            states, pooler = output.hidden_states[-1], getattr(self._model, "pooler", None)
            return torch.cat([output.logits, states[:, 0] if pooler is None else pooler(states)], dim=1)
        mask = tensors["attention_mask"].unsqueeze(-1)
        return (output.last_hidden_state * mask).sum(dim=1) / mask.sum(dim=1)
