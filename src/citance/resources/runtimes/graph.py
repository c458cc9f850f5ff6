"""A small builder of ONNX graphs, which writes each weight to disk as it is given."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

Value: TypeAlias = str  # the name of a node's output
Operand: TypeAlias = Any  # a Value, or numbers

_INLINE_BYTES = 1024
_ALIGNMENT = 1 << 16  # so that weights can be mapped into memory on any system


class Graph:
    def __init__(self, weights: BinaryIO) -> None:
        self._file = weights
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def __call__(self, operator: str, *operands: Operand, **attributes: Any) -> Value:
        inputs = [given if isinstance(given, str) else self._constant(given) for given in operands]
        self._nodes.append(helper.make_node(operator, inputs, [name := f"v{len(self._nodes)}"], **attributes))
        return name

    def _constant(self, numbers: Operand) -> Value:
        array = np.asarray(numbers, np.float32 if isinstance(numbers, float) else None, order="C")
        name = f"c{len(self._constants)}"
        if array.nbytes <= _INLINE_BYTES:
            tensor = numpy_helper.from_array(array, name)
        else:
            kind = helper.np_dtype_to_tensor_dtype(array.dtype)
            tensor = TensorProto(
                name=name, dims=array.shape, data_type=kind, data_location=TensorProto.EXTERNAL
            )
            self._file.write(bytes(-self._file.tell() % (_ALIGNMENT if array.nbytes > _ALIGNMENT else 64)))
            place = {
                "location": Path(self._file.name).name,
                "offset": self._file.tell(),
                "length": array.nbytes,
            }
            for key, value in place.items():
                tensor.external_data.add(key=key, value=str(value))
            self._file.write(array.data)
        self._constants.append(tensor)
        return name

    def serialised(self, inputs: Mapping[str, list[str]], output: Value) -> bytes:
        """`inputs` are arrays of integers, each with the names of its dimensions."""
        given = [
            helper.make_tensor_value_info(name, TensorProto.INT64, shape) for name, shape in inputs.items()
        ]
        result = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "encoder", given, [result], self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return bytes(helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString())
