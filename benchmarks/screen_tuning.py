"""Other graphs, threads and batches for the screen, in bare onnxruntime. Usage: screen_tuning.py ARTICLES"""

import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
from common import milliseconds
from load import per_second
from onnxruntime.quantization import CalibrationDataReader, QuantFormat, QuantType, quantize_dynamic, quantize_static
from onnxruntime.transformers.optimizer import optimize_model
from optimum.exporters.onnx import onnx_export_from_model

from factlight_export.first_token import keep_first_token_only
from factlight_export.onnx_models.trained import load_trained
from factlight_server.inputs.files.rows import read_rows
from factlight_server.models.catalog import SCREEN
from factlight_server.models.manifest import read_manifest
from factlight_server.models.session import open_session
from factlight_server.models.shipped import SHIPPED_WEIGHTS
from factlight_server.settings import read_settings
from factlight_server.stages.screen.text import screen_input

TOKENS, TEXTS, CALIBRATING, BATCH = 256, 48, 8, 8
Feed = dict[str, Any]


class Samples(CalibrationDataReader):
    def __init__(self, feeds: list[Feed]) -> None:
        self._feeds = iter(feeds)

    def get_next(self) -> Feed | None:
        return next(self._feeds, None)


def feed(texts: list[list[int]]) -> Feed:
    return {"input_ids": np.array(texts), "attention_mask": np.ones_like(texts)}


def graphs(model: Any, folder: Path, samples: list[Feed]) -> dict[str, Path]:
    keep_first_token_only(model.eval())
    onnx_export_from_model(model, folder, task="text-classification", do_validation=False)
    plain, fused, dynamic, static = (folder / f"{name}.onnx" for name in ("model", "fused", "dynamic", "static"))
    optimize_model(str(plain), opt_level=0).save_model_to_file(str(fused))
    shared = {"weight_type": QuantType.QInt8, "per_channel": True, "reduce_range": True}
    quantize_dynamic(plain, dynamic, **shared)
    shared |= {"activation_type": QuantType.QUInt8, "extra_options": {"DefaultTensorType": onnx.TensorProto.FLOAT}}
    quantize_static(plain, static, Samples(samples), QuantFormat.QOperator, ["MatMul"], **shared)
    return {"fused fp32": fused, "unfused int8": dynamic, "static int8": static}


def runner(file: Path, threads: int) -> Callable[[Feed], Any]:
    session = open_session(file, threads)
    return lambda inputs: session.run(None, inputs)[0]


def main(file: Path) -> None:
    weights, shipped = SHIPPED_WEIGHTS / "screen", SCREEN.folder(read_settings().models_folder) / "model.onnx"
    model, tokenizer = load_trained(weights, read_manifest(weights))
    inputs = [screen_input(row.text("title"), row.text("text")) for row in read_rows(file)]
    full = [ids for ids in tokenizer(inputs, truncation=True, max_length=TOKENS).input_ids if len(ids) == TOKENS]
    singles = [feed([ids]) for ids in full[:TEXTS]]
    with TemporaryDirectory() as folder:
        files = graphs(model, Path(folder), [feed([ids]) for ids in full[-CALIBRATING:]]) | {"shipped": shipped}
        runs = {name: runner(graph, 0) for name, graph in files.items()} | {"shipped, one thread": runner(shipped, 1)}
    exact = np.array([np.diff(runs["fused fp32"](one)) for one in singles])
    for name, run in runs.items():
        error = np.abs([np.diff(run(one)) for one in singles] - exact).mean()
        alone, together = np.median(milliseconds(run, singles)), per_second(run, singles, 2)
        print(f"{name}: {alone:.1f} ms, {together:.1f} a second in pairs, log odds off by {error:.3f}", flush=True)
    batches = [feed(full[start : start + BATCH]) for start in range(0, TEXTS, BATCH)]
    print(f"shipped, in batches of {BATCH}: {BATCH * per_second(runs['shipped'], batches, 1):.1f} a second")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
