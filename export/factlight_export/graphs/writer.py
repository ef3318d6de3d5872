"""Writes a graph node by node. Large tensors go straight to a file beside it, so they are never all in memory."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from onnx import TensorProto, helper

MICROSOFT = "com.microsoft"
# onnxruntime maps a tensor from the file, and does not copy it, only if it starts on a page.
_ALIGNMENT = 2**16
_INLINE_BYTES = 2**14
Shape = Sequence[int | str]


class Graph:
    def __init__(self, data: BinaryIO | None) -> None:
        self._data = data
        self._graph = onnx.GraphProto(name="main")

    def input(self, name: str, kind: int, shape: Shape) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str, value: str, shape: Shape | None = None) -> None:
        self.name_output(name, self.node("Cast", value, to=TensorProto.FLOAT), shape)

    def name_output(self, name: str, value: str, shape: Shape | None, kind: int = TensorProto.FLOAT) -> None:
        """With no node between, so that a cache can be written in place. No other node may read `value`."""
        (maker,) = (node for node in self._graph.node if value in node.output)
        maker.output[list(maker.output).index(value)] = name
        self._graph.output.append(helper.make_tensor_value_info(name, kind, shape))

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        return self.nodes(1, operator, *inputs, **attributes)[0]

    def nodes(self, count: int, operator: str, *inputs: Any, **attributes: Any) -> list[str]:
        """An input is a value's name, or a constant. Returns the names of so many outputs."""
        names = [one if isinstance(one, str) else self.store(one) for one in inputs]
        outputs = [f"{operator}{len(self._graph.node)}_{at}" for at in range(count)]
        self._graph.node.append(helper.make_node(operator, names, outputs, **attributes))
        return outputs

    def store(self, values: Any) -> str:
        array, name = np.asarray(values, order="C"), f"weight{len(self._graph.initializer)}"
        if self._data is None or array.nbytes <= _INLINE_BYTES:
            self._graph.initializer.append(onnx.numpy_helper.from_array(array, name))
            return name
        self._data.write(bytes(-self._data.tell() % _ALIGNMENT))
        tensor = TensorProto(name=name, dims=array.shape, data_type=helper.np_dtype_to_tensor_dtype(array.dtype))
        tensor.data_location = TensorProto.EXTERNAL
        place = {"location": Path(self._data.name).name, "offset": self._data.tell(), "length": array.nbytes}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self._data.write(array.data)
        self._graph.initializer.append(tensor)
        return name

    def save(self, file: Path) -> None:
        versions = [helper.make_opsetid("", 21), helper.make_opsetid(MICROSOFT, 1)]
        onnx.save(helper.make_model(self._graph, opset_imports=versions, ir_version=10), file)


def data_file(file: Path) -> Path:
    return file.with_name(f"{file.name}.data")


@contextmanager
def writing(file: Path) -> Iterator[Graph]:
    with data_file(file).open("wb") as data:
        yield (graph := Graph(data))
    graph.save(file)


@contextmanager
def writing_small(file: Path) -> Iterator[Graph]:
    """All in one file."""
    yield (graph := Graph(None))
    graph.save(file)
