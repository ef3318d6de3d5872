"""Writes a traced fp32 graph in one of the ladder's precisions."""

from pathlib import Path

import onnx
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.quantization.matmul_nbits_quantizer import DefaultWeightOnlyQuantConfig, MatMulNBitsQuantizer
from onnxruntime.transformers.onnx_model import OnnxModel

from factlight_export.graphs.layers import FP16, INT8, INT8_BLOCKS


def write_in(precision: str, source: Path, file: Path, *, infers_shapes: bool) -> None:
    if precision == INT8:
        # Type inference stops at fused operators.
        extra = {"DefaultTensorType": onnx.TensorProto.FLOAT, "MatMulConstBOnly": True}
        # `reduce_range`: full-range weights overflow on x86 processors without VNNI.
        quantize_dynamic(
            source, file, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True, extra_options=extra
        )
    elif precision == FP16:
        halved = OnnxModel(onnx.load(source))
        halved.convert_float_to_float16(use_symbolic_shape_infer=infers_shapes, keep_io_types=True)
        halved.save_model_to_file(str(file))
    elif precision == INT8_BLOCKS:
        blocks = DefaultWeightOnlyQuantConfig(block_size=32, is_symmetric=True, accuracy_level=4, bits=8)
        quantiser = MatMulNBitsQuantizer(onnx.load(source), algo_config=blocks)
        quantiser.process()
        onnx.save(quantiser.model.model, file)
    else:
        onnx.save(onnx.load(source), file)
