"""Writes an fp32 ONNX graph in one of the ladder's precisions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.quantization.matmul_nbits_quantizer import DefaultWeightOnlyQuantConfig, MatMulNBitsQuantizer
from onnxruntime.transformers.onnx_model import OnnxModel

from factlight_export.onnx_models.ladder import FP16, INT8, INT8_BLOCKS

_LARGE_TABLE = 10_000_000


def write_in(precision: str, source: Path, file: Path, *, infers_shapes: bool = True) -> None:
    if precision == INT8:
        return write_dynamic_int8(source, file)
    model = onnx.load(source)
    if precision == FP16:
        halved = OnnxModel(model)
        halved.convert_float_to_float16(use_symbolic_shape_infer=infers_shapes, keep_io_types=True)
        halved.save_model_to_file(str(file))
    else:
        _halve_large_tables(model.graph)
        onnx.save(in_blocks(model, 32) if precision == INT8_BLOCKS else model, file)
    return None


def write_dynamic_int8(source: Path, file: Path, operators: Sequence[str] | None = None) -> None:
    """The fastest, but one scale for all of a layer's input loses the small values beside a few huge ones."""
    quantize_dynamic(
        source,
        file,
        op_types_to_quantize=operators,
        weight_type=QuantType.QInt8,
        per_channel=True,
        # Full-range weights overflow on x86 processors without VNNI, and a model folder may be copied to one.
        reduce_range=True,
        # Type inference stops at fused operators.
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT, "MatMulConstBOnly": True},
    )


def in_blocks(model: Any, size: int, leaving: Sequence[str] = ()) -> Any:
    """8-bit matrix products with a scale for each block of weights and of inputs."""
    blocks = DefaultWeightOnlyQuantConfig(block_size=size, is_symmetric=True, accuracy_level=4, bits=8)
    quantiser = MatMulNBitsQuantizer(model, nodes_to_exclude=list(leaving), algo_config=blocks)
    quantiser.process()
    return quantiser.model.model


def _halve_large_tables(graph: Any) -> None:
    """A vocabulary's vectors can be half of a model. They are stored as fp16, and the rows looked up are widened."""
    for table in graph.initializer:
        if table.data_type != onnx.TensorProto.FLOAT or np.prod(table.dims) < _LARGE_TABLE:
            continue
        readers = [(at, node) for at, node in enumerate(graph.node) if table.name in node.input]
        if [node.op_type for _, node in readers] == ["Gather"]:
            ((at, lookup),) = readers
            table.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(table).astype("<f2"), table.name))
            rows = lookup.output[0]
            lookup.output[0] = narrow = f"{rows}_fp16"
            graph.node.insert(at + 1, onnx.helper.make_node("Cast", [narrow], [rows], to=onnx.TensorProto.FLOAT))
