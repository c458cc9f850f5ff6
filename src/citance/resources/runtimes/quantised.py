"""Matrix products in 8-bit integers, with little loss.

A few of a transformer's channels are far larger than the rest, and rounding to their scale erases the others.
So both sides are first turned by the same Hadamard rotation, which spreads those channels out and leaves the
product as it was. Each token has its own scale, so no result depends on the rest of its batch.
"""

from functools import reduce
from typing import Any

import numpy as np
from onnx import TensorProto

from citance.resources.runtimes.graph import Graph, Value

_CHANNELS = 64  # rotated together
_LEVELS, _ZERO = 127, np.uint8(128)


class Quantiser:
    def __init__(self, graph: Graph) -> None:
        self._op = graph
        self._rounded: dict[Value, tuple[Value, Value]] = {}
        hadamard = reduce(np.kron, [np.array([[1, 1], [1, -1]])] * (_CHANNELS.bit_length() - 1))
        signs = np.random.default_rng(0).choice([-1, 1], (_CHANNELS, 1))
        self._rotation = (signs * hadamard / np.sqrt(_CHANNELS)).astype(np.float32)

    def product(self, value: Value, matrix: Any) -> Value:
        """value · matrixᵀ."""
        rotated = (matrix.reshape(-1, _CHANNELS) @ self._rotation).reshape(matrix.shape)
        steps = np.maximum(np.abs(rotated).max(axis=1), 1e-12) / _LEVELS
        weights = np.rint(rotated.T / steps).astype(np.int8)
        if value not in self._rounded:
            self._rounded[value] = self._levels_and_step(value)
        levels, step = self._rounded[value]
        summed = self._op("MatMulIntegerToFloat", levels, weights, 1.0, steps, _ZERO, domain="com.microsoft")
        return self._op("Mul", summed, step)

    def _levels_and_step(self, value: Value) -> tuple[Value, Value]:
        op = self._op
        rotated = op(
            "Reshape", op("MatMul", op("Reshape", value, [-1, _CHANNELS]), self._rotation), op("Shape", value)
        )
        step = op("Mul", op("Max", op("ReduceMax", op("Abs", rotated), axes=[-1]), 1e-12), 1 / _LEVELS)
        return op("QuantizeLinear", op("Div", rotated, step), 1.0, _ZERO), step


def overflow_probe(graph: Graph) -> bytes:
    """A model that gives how far this processor's 8-bit product of the largest values falls short."""
    operands = np.full((4, _CHANNELS), _LEVELS, np.int8).T, 1.0, 1.0, _ZERO
    largest = graph("Cast", graph("Expand", [255], "shape"), to=TensorProto.UINT8)
    summed = graph("MatMulIntegerToFloat", largest, *operands, domain="com.microsoft")
    return graph.serialised({"shape": ["dimensions"]}, graph("Sub", float(_CHANNELS * _LEVELS**2), summed))
