"""Running a converted model on the CPU. It is converted once, into the cache."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from citance.resources.cache import cached_folder
from citance.resources.hub import Output, fingerprint
from citance.resources.machine import core_count

# The settings that the graphs assume. A missing one counts as None.
_ASSUMED: Mapping[str, Mapping[str, tuple[object, ...]]] = {
    "bert": {"position_embedding_type": ("absolute", None), "is_decoder": (False, None)},
    "deberta-v2": {
        "pos_att_type": (["p2c", "c2p"], ["c2p", "p2c"], "p2c|c2p"),
        "relative_attention": (True,),
        "share_att_key": (True,),
        "position_biased_input": (False,),
        "position_buckets": (256,),
        "max_relative_positions": (-1,),
        "norm_rel_ebd": ("layer_norm",),
        "type_vocab_size": (0,),
        "conv_kernel_size": (0, None),
        "embedding_size": (None,),
        "pooler_hidden_act": ("gelu", None),
    },
}


def can_convert(folder: Path) -> bool:
    config = _config(folder)
    assumed = _ASSUMED.get(config.get("model_type", ""))
    return (
        assumed is not None
        and all((folder / name).is_file() for name in ("model.safetensors", "tokenizer.json"))
        and all(config.get(name) in values for name, values in {**assumed, "hidden_act": ("gelu",)}.items())
        and (config.get("dtype") or config.get("torch_dtype")) != "bfloat16"
    )


def _config(folder: Path) -> Any:
    return json.loads((folder / "config.json").read_bytes())


def _session(path: Path, careful: bool = False) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    options.add_session_config_entry("session.x64quantprecision", str(int(careful)))
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


class OnnxRuntime:
    # Each core works through small batches of its own, which stay in its cache.
    tokens_per_batch = 256
    # Padding alters a float's last digits, which rounding magnifies: a result would depend on the rest of its batch.
    padding: int | None = None

    def __init__(self, source: Path, output: Output, quantise: bool) -> None:
        def convert(folder: Path) -> None:
            from citance.resources.runtimes import encoders

            encoders.convert(source, _config(source), output, quantise, folder)

        onnxruntime.disable_telemetry_events()
        folder = cached_folder(f"onnx/{fingerprint(source, output, quantise)}", convert)
        # Without VNNI, the quickest 8-bit sums overflow, and errors are ten times as large. The careful ones are slower.
        (shortfall,) = _session(folder / "probe.onnx").run(None, {"shape": np.array([4, 64])})
        self._session = _session(folder / "model.onnx", careful=bool(shortfall.any()))
        self.tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
        self.longest = _config(source)["max_position_embeddings"]
        self.threads = core_count()

    def forward(self, inputs: Mapping[str, Any]) -> Any:
        return self._session.run(None, {name: inputs[name] for name in ("input_ids", "token_type_ids")})[0]
