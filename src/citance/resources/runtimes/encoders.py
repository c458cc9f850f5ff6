"""BERT and DeBERTa-v3 as ONNX graphs, made straight from their weights.

An export would need PyTorch, and would keep work that cannot change the answer. Here a classifier's last layer is
computed for the first token only, and DeBERTa's position vectors are projected once, not for every batch.
The texts of a batch must be of one length.
"""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto
from safetensors import safe_open

from citance.resources.hub import Output
from citance.resources.runtimes.graph import Graph, Value
from citance.resources.runtimes.quantised import Quantiser, overflow_probe

_INPUTS = {name: ["batch", "tokens"] for name in ("input_ids", "token_type_ids")}


def convert(source: Path, config: Mapping[str, Any], output: Output, quantise: bool, folder: Path) -> None:
    with (
        (folder / "weights.bin").open("wb") as file,
        safe_open(source / "model.safetensors", "np") as weights,
    ):
        kind = _Bert if config["model_type"] == "bert" else _Deberta
        result = kind(graph := Graph(file), weights, config, quantise).result(output)
        (folder / "probe.onnx").write_bytes(overflow_probe(Graph(file)))
    (folder / "model.onnx").write_bytes(graph.serialised(_INPUTS, result))


class _Bert:
    """Devlin and others, 2019."""

    PROJECTIONS = ("query", "key", "value")
    SCORE_TERMS = 1

    def __init__(self, graph: Graph, weights: Any, config: Mapping[str, Any], quantise: bool) -> None:
        self.op, self.config, self._weights = graph, config, weights
        self._quantiser = Quantiser(graph) if quantise else None
        self._names = {
            name.removeprefix("bert.").removeprefix("deberta."): name for name in list(weights.keys())
        }
        self.heads, self.width = config["num_attention_heads"], config["hidden_size"]
        self.scale = 1 / math.sqrt(self.SCORE_TERMS * self.width / self.heads)
        self.length = graph("Shape", "input_ids", start=1)

    def result(self, output: Output) -> Value:
        op, states, depth = (
            self.op,
            self._normalised(self.embedded(), "embeddings"),
            self.config["num_hidden_layers"],
        )
        for n in range(depth):
            states = self._layer(f"encoder.layer.{n}", states, first_only=n == depth - 1 and output != "mean")
        if output == "mean":
            return op("ReduceMean", states, axes=[1], keepdims=0)
        first = op("Squeeze", states, [1])
        pooled = self.pooled(self._linear(first, "pooler.dense", exact=True))
        logits = self._linear(pooled, "classifier", exact=True)
        return logits if output == "logits" else op("Concat", logits, self.vector(first, pooled), axis=1)

    def embedded(self) -> Value:
        kinds = self.looked_up("token_type", "token_type_ids")
        places = self.op("Slice", self.weight("embeddings.position_embeddings.weight"), [0], self.length)
        return self.op("Add", self.op("Add", self.looked_up("word", "input_ids"), kinds), places)

    def pooled(self, value: Value) -> Value:
        return self.op("Tanh", value)

    def vector(self, first: Value, pooled: Value) -> Value:
        return first

    def scores(self, layer: str, queries: Value, keys: Value, first_only: bool) -> Value:
        return self.op("MatMul", queries, keys)

    def weight(self, name: str) -> Any:
        return self._weights.get_tensor(self._names[name]).astype(np.float32)

    def looked_up(self, table: str, ids: Value) -> Value:
        stored = self._weights.get_tensor(self._names[f"embeddings.{table}_embeddings.weight"])
        return self.op("Cast", self.op("Gather", stored, ids), to=TensorProto.FLOAT)

    def _layer(self, name: str, states: Value, first_only: bool) -> Value:
        op, (query, key, value) = self.op, (f"{name}.attention.self.{part}" for part in self.PROJECTIONS)
        asking = self.first_row(states, 1) if first_only else states
        queries = self._by_head(self._linear(asking, query, self.scale), (0, 2, 1, 3))
        keys = self._by_head(self._linear(states, key), (0, 2, 3, 1))
        values = self._by_head(self._linear(states, value), (0, 2, 1, 3))
        shares = op("Softmax", self.scores(name, queries, keys, first_only))
        mixed = op(
            "Reshape", op("Transpose", op("MatMul", shares, values), perm=(0, 2, 1, 3)), [0, 0, self.width]
        )
        attended = self._with_residual(mixed, asking, f"{name}.attention.output")
        wide = op("Gelu", self._linear(attended, f"{name}.intermediate.dense"), domain="com.microsoft")
        return self._with_residual(wide, attended, f"{name}.output")

    def first_row(self, value: Value, axis: int) -> Value:
        return self.op("Slice", value, [0], [1], [axis])

    def _by_head(self, value: Value, order: tuple[int, ...]) -> Value:
        split = self.op("Reshape", value, [0, 0, self.heads, self.width // self.heads])
        return self.op("Transpose", split, perm=order)

    def _with_residual(self, value: Value, residual: Value, name: str) -> Value:
        return self._normalised(self.op("Add", self._linear(value, f"{name}.dense"), residual), name)

    def _normalised(self, value: Value, name: str) -> Value:
        gain, bias = (self.weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self.op("LayerNormalization", value, gain, bias, epsilon=self.config["layer_norm_eps"])

    def _linear(self, value: Value, name: str, scale: float = 1, exact: bool = False) -> Value:
        matrix, bias = (scale * self.weight(f"{name}.{part}") for part in ("weight", "bias"))
        if self._quantiser and not exact:
            return self.op("Add", self._quantiser.product(value, matrix), bias)
        return self.op("Add", self.op("MatMul", value, matrix.T), bias)


class _Deberta(_Bert):
    """He and others, 2021. Each token also attends to the others' relative positions, and they to its."""

    PROJECTIONS = ("query_proj", "key_proj", "value_proj")
    SCORE_TERMS = 3

    def embedded(self) -> Value:
        self._prepare_positions()
        return self.looked_up("word", "input_ids")

    def pooled(self, value: Value) -> Value:
        return self.op("Gelu", value, domain="com.microsoft")

    def vector(self, first: Value, pooled: Value) -> Value:
        return pooled

    def scores(self, layer: str, queries: Value, keys: Value, first_only: bool) -> Value:
        op, buckets = self.op, self.first_row(self._buckets, 2) if first_only else self._buckets
        as_keys = op("Slice", self._projected(layer, "key_proj").transpose(1, 2, 0), *self._reach, [2])
        as_queries = op(
            "Slice", self.scale * self._projected(layer, "query_proj").transpose(1, 0, 2), *self._reach, [1]
        )
        to_position = op("GatherElements", op("MatMul", queries, as_keys), buckets, axis=3)
        from_position = op("GatherElements", op("MatMul", as_queries, keys), buckets, axis=2)
        return op("Add", op("Add", op("MatMul", queries, keys), to_position), from_position)

    def _projected(self, layer: str, projection: str) -> Any:
        matrix, bias = (
            self.weight(f"{layer}.attention.self.{projection}.{part}") for part in ("weight", "bias")
        )
        return (self._positions @ matrix.T + bias).reshape(len(self._positions), self.heads, -1)

    def _prepare_positions(self) -> None:
        op, span = self.op, self.config["position_buckets"]
        vectors = self.weight("encoder.rel_embeddings.weight")
        centred = vectors - vectors.mean(axis=1, keepdims=True)
        unit = centred / np.sqrt(centred.var(axis=1, keepdims=True) + self.config["layer_norm_eps"])
        self._positions = unit * self.weight("encoder.LayerNorm.weight") + self.weight(
            "encoder.LayerNorm.bias"
        )
        # A text reaches only the buckets between those of its two farthest pairs of tokens.
        corner = op("Concat", self.length, self.length, axis=0)
        buckets = op("Slice", _buckets(span, self.config["max_position_embeddings"]), [0, 0], corner)
        low, high = (op("Reshape", op(extreme, buckets), [1]) for extreme in ("ReduceMin", "ReduceMax"))
        self._reach = (
            op("Cast", low, to=TensorProto.INT64),
            op("Add", op("Cast", high, to=TensorProto.INT64), [1]),
        )
        shape = op("Concat", op("Shape", "input_ids", end=1), [self.heads], corner, axis=0)
        self._buckets = op("Expand", op("Sub", buckets, low), shape)


def _buckets(span: int, longest: int) -> Any:
    """For tokens i and j, the bucket of i − j: its own if they are near, else one of ever wider ones."""
    offsets, near = np.subtract.outer(np.arange(longest), np.arange(longest)), span // 2
    distances = np.maximum(np.abs(offsets), near)
    far = near + np.ceil(np.log(distances / near) / np.log((longest - 1) / near) * (near - 1))
    signed = np.where(distances > near, np.sign(offsets) * far, offsets)
    return np.clip(signed + span, 0, 2 * span - 1).astype(np.int32)
