"""Builds the catalogue's models on the user's machine."""

import io
import shutil
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec.structs import replace
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForSequenceClassification,
    AutoModelForTokenClassification,
    AutoTokenizer,
)

from factlight_export.hub import download
from factlight_export.onnx_models.convert import CLASSIFIER, ENCODER, TAGGER, convert
from factlight_export.onnx_models.decoder import convert_decoder, is_llama_like
from factlight_export.onnx_models.ladder import ladder_from
from factlight_export.onnx_models.siglip import convert_siglip
from factlight_export.onnx_models.staging import staged
from factlight_export.onnx_models.trained import convert_trained
from factlight_export.onnx_models.whisper import convert_whisper
from factlight_export.video.siglip import Siglip
from factlight_server.errors import UserError
from factlight_server.models.catalog import VIDEO, ModelSpec
from factlight_server.models.inventory import damage_in
from factlight_server.models.manifest import Manifest, is_complete, read_manifest, write_manifest
from factlight_server.models.shipped import SHIPPED_WEIGHTS as SHIPPED_WEIGHTS

_SENTENCE_TOKENS = 128
_PASSAGE_TOKENS = 256
_PAIR_TOKENS = 448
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
        if is_complete(folder) and (damaged := damage_in(folder)):
            print(f"The {spec.name} model is damaged: {damaged} is not as it was made.", file=sys.stderr)
            shutil.rmtree(folder)
        if not is_complete(folder):
            print(f"Building the {spec.name} model, once.", file=sys.stderr)
            if folder.exists() and any(folder.iterdir()):
                raise UserError(f"{folder} has lost its manifest. Delete the folder to have it built again.")
            with staged(folder) as partial:
                _BUILDERS[spec.name](spec, partial)
        print(f"The {spec.name} model is ready.", file=sys.stderr)
    finally:
        lock.release()


def _downloaded(spec: ModelSpec) -> Path:
    size = f"about {spec.download_mb} MB" if spec.download_mb else "its weights"
    print(f"  downloading {size} from {spec.base}", file=sys.stderr)
    return download(spec.base, spec.revision)


def _manifest(spec: ModelSpec, task: str, max_tokens: int) -> Manifest:
    return Manifest(
        task=task,
        base=spec.base,
        revision=spec.revision,
        licence=spec.licence,
        version=spec.version,
        max_tokens=max_tokens,
        precision=spec.precision,
    )


def _build_tuned(spec: ModelSpec, folder: Path) -> None:
    if spec is not VIDEO:
        _downloaded(spec)
    weights = SHIPPED_WEIGHTS / spec.name
    convert_trained(weights, read_manifest(weights), folder, ladder_from(spec.precision))


def _build_encoder(spec: ModelSpec, folder: Path) -> None:
    source = _downloaded(spec)
    model = AutoModel.from_pretrained(source, attn_implementation="eager")
    manifest = _manifest(spec, ENCODER, _PASSAGE_TOKENS)
    convert(model, AutoTokenizer.from_pretrained(source), manifest, folder, ladder_from(spec.precision))


def _build_names(spec: ModelSpec, folder: Path) -> None:
    source = _downloaded(spec)
    model = AutoModelForTokenClassification.from_pretrained(source, attn_implementation="eager")
    labels = [label for _, label in sorted(model.config.id2label.items())]
    manifest = replace(_manifest(spec, TAGGER, _SENTENCE_TOKENS), labels=labels)
    convert(model, AutoTokenizer.from_pretrained(source), manifest, folder, ladder_from(spec.precision))


def _build_inference(spec: ModelSpec, folder: Path) -> None:
    source = _downloaded(spec)
    model = AutoModelForSequenceClassification.from_pretrained(source, attn_implementation="eager")
    labels = [label for _, label in sorted(model.config.id2label.items())]
    manifest = replace(_manifest(spec, CLASSIFIER, _PAIR_TOKENS), labels=labels)
    convert(model, AutoTokenizer.from_pretrained(source), manifest, folder, ladder_from(spec.precision))


def _build_video_encoder(spec: ModelSpec, folder: Path) -> None:
    encoder = Siglip(_downloaded(spec))
    convert_siglip(encoder, _manifest(spec, ENCODER, encoder.length), folder, ladder_from(spec.precision))


def _build_speech(spec: ModelSpec, folder: Path) -> None:
    convert_whisper(_downloaded(spec), _manifest(spec, "automatic-speech-recognition", 0), folder)


def _build_llm(spec: ModelSpec, folder: Path) -> None:
    source = _downloaded(spec)
    config = AutoConfig.from_pretrained(source)
    context = min(_LLM_TOKENS, config.max_position_embeddings)
    if is_llama_like(config.to_dict()):
        convert_decoder(source, folder, context)
    else:
        _convert_another_architecture(source, folder)
    write_manifest(folder, replace(_manifest(spec, "text-generation", context), precision="int4"))


def _convert_another_architecture(source: Path, folder: Path) -> None:
    try:
        from onnxruntime_genai.models.builder import create_model
    except ImportError as error:
        raise UserError(
            "This kind of model cannot be converted here. Name a ready one in FACTLIGHT_LLM_FILE."
        ) from error

    print("  converting to int4 ONNX; this takes minutes, and 10 GB of memory for a billion weights", file=sys.stderr)
    scratch = folder / "scratch"
    # The builder prints a line for each tensor.
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        create_model("", str(source), str(folder), "int4", "cpu", str(scratch), hf_token="false", hf_remote=False)


_BUILDERS = {
    "screen": _build_tuned,
    "stance": _build_tuned,
    "final": _build_tuned,
    "sentences": _build_tuned,
    "persuasion": _build_tuned,
    "encoder": _build_encoder,
    "multilingual-encoder": _build_encoder,
    "multilingual-stance": _build_inference,
    "names": _build_names,
    "video-encoder": _build_video_encoder,
    "video": _build_tuned,
    "speech": _build_speech,
    "llm": _build_llm,
}
