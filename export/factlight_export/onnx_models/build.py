"""Builds the catalogue's models on the user's machine."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from filelock import FileLock, Timeout
from transformers import AutoConfig, AutoModel, AutoTokenizer

from factlight_export.hub import download
from factlight_export.onnx_models.convert import ENCODER, convert
from factlight_export.onnx_models.staging import staged
from factlight_export.onnx_models.trained import convert_trained
from factlight_server.errors import UserError
from factlight_server.runtime.catalog import ModelSpec
from factlight_server.runtime.manifest import Manifest, is_complete, read_manifest, write_manifest

SHIPPED_WEIGHTS = Path(__file__).parents[1] / "weights"
_PASSAGE_TOKENS = 256
_LLM_TOKENS = 4096


def build(spec: ModelSpec, models: Path) -> None:
    folder = spec.folder(models)
    models.mkdir(parents=True, exist_ok=True)
    lock = FileLock(models / f".{folder.name}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print(f"Waiting for another process that is building the {spec.name} model.", file=sys.stderr)
        lock.acquire()
    try:
        if not is_complete(folder):
            size = f"about {spec.download_mb} MB" if spec.download_mb else "its weights"
            print(f"Building the {spec.name} model, once. Downloading {size} from {spec.base}.", file=sys.stderr)
            source = download(spec.base, spec.revision)
            if folder.exists() and any(folder.iterdir()):
                raise UserError(f"{folder} has lost its manifest. Delete the folder to have it built again.")
            with staged(folder) as partial:
                _BUILDERS[spec.name](spec, source, partial)
        print(f"The {spec.name} model is ready.", file=sys.stderr)
    finally:
        lock.release()


def _manifest(spec: ModelSpec, task: str, max_tokens: int) -> Manifest:
    return Manifest(
        task=task,
        base=spec.base,
        revision=spec.revision,
        licence=spec.licence,
        version=spec.version,
        max_tokens=max_tokens,
    )


def _build_tuned(spec: ModelSpec, _source: Path, folder: Path) -> None:
    weights = SHIPPED_WEIGHTS / spec.name
    convert_trained(weights, read_manifest(weights), folder)


def _build_encoder(spec: ModelSpec, source: Path, folder: Path) -> None:
    model = AutoModel.from_pretrained(source, attn_implementation="eager")
    convert(model, AutoTokenizer.from_pretrained(source), _manifest(spec, ENCODER, _PASSAGE_TOKENS), folder)


def _build_llm(spec: ModelSpec, source: Path, folder: Path) -> None:
    from onnxruntime_genai.models.builder import create_model

    print("  converting to int4 ONNX; this takes a few minutes", file=sys.stderr)
    scratch = folder / "scratch"
    # The builder prints a line for each tensor.
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        create_model("", str(source), str(folder), "int4", "cpu", str(scratch), hf_token="false", hf_remote=False)
    context = min(_LLM_TOKENS, AutoConfig.from_pretrained(source).max_position_embeddings)
    write_manifest(folder, _manifest(spec, "text-generation", context))


_BUILDERS = {
    "screen": _build_tuned,
    "stance": _build_tuned,
    "final": _build_tuned,
    "encoder": _build_encoder,
    "llm": _build_llm,
}
