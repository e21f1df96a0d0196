"""Writing an ONNX graph one operation at a time."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from hereabouts.models.runtime import GROUP_SIZE, has_bfloat16

Floats = NDArray[np.float32]

OPSET = 20  # The first with Gelu.


@dataclass(frozen=True, slots=True)
class Linear:
    """`x @ weight.T + bias`, with `weight` (outputs, inputs) and `bias` (outputs,). Run in int8 unless `floating`."""

    weight: Floats
    bias: Floats
    floating: bool = False


def quantize(matrix: Floats, group_size: int) -> tuple[NDArray[np.int8], Floats]:
    """Steps (rows, groups, group_size) and scales (rows, groups, 1), whose product is nearly `matrix`."""
    groups = matrix.reshape(len(matrix), -1, group_size)
    scales = np.maximum(np.abs(groups).max(axis=2, keepdims=True) / 127, np.finfo(np.float32).tiny)
    return np.rint(groups / scales).astype(np.int8), scales


class Graph:
    """A graph with one input. Values are known by name; `exact` keeps float32 weights in place of int8."""

    input = "input"

    def __init__(self, dtype: type[np.generic], shape: tuple[int, ...], *, exact: bool = False) -> None:
        """`shape` is that of one item: the batch dimension is put before it and left open."""
        element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        batch = helper.make_tensor_value_info(self.input, element, ["batch", *shape])
        self._model = helper.make_model_gen_version(
            helper.make_graph([], "network", [batch], []), opset_imports=[helper.make_opsetid("", OPSET)]
        )
        self._graph = self._model.graph
        self._exact = exact

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        """Adds an ONNX operator, whose inputs are values or constants, and returns its output."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{kind}_{len(self._graph.node)}"
        self._graph.node.append(helper.make_node(kind, names, [output], name=output, **attributes))
        return output

    def reshape(self, x: str, *shape: int) -> str:
        """A 0 keeps that dimension, and one -1 takes what is left."""
        return self.op("Reshape", x, np.array(shape, np.int64))

    def slice(self, x: str, axis: int, start: int, stop: int) -> str:
        return self.op("Slice", x, *np.array([[start], [stop], [axis]], np.int64))

    def to_float(self, x: str | NDArray[Any]) -> str:
        return self.op("Cast", x, to=onnx.TensorProto.FLOAT)

    def to_short_float(self, x: str | NDArray[Any]) -> str:
        """To bfloat16 where that is faster, for products whose result is not carried from layer to layer."""
        short = has_bfloat16() and not self._exact
        return self.op("Cast", x, to=onnx.TensorProto.BFLOAT16) if short else self.to_float(x)

    def linear(self, x: str, layer: Linear) -> str:
        """Applies a layer to the last axis."""
        if self._exact:
            return self.op("Add", self.op("MatMul", x, layer.weight.T), layer.bias)
        if layer.floating:
            product = self.op("MatMul", self.to_short_float(x), self.to_short_float(layer.weight.T))
            return self.op("Add", self.to_float(product), layer.bias)
        # OpenVINO knows this pattern: it keeps the weights in int8 and rounds the inputs, in the same groups, to match.
        steps, scales = quantize(layer.weight, GROUP_SIZE)
        weight = self.reshape(self.op("Mul", self.to_float(steps), scales), *layer.weight.shape)
        return self.op("Add", self.op("MatMul", x, self.op("Transpose", weight)), layer.bias)

    def save(self, output: str, shape: tuple[int, ...], path: Path) -> None:
        """Writes the graph with `output`, a batch of float32 items of `shape`, as its result."""
        self._graph.output.append(helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, ["batch", *shape]))
        onnx.save(self._model, path)

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant_{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name
