"""Builds the catalogue's models on the user's machine. None needs torch."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout
from msgspec.structs import replace

from factlight_export.graphs.decoder import convert_decoder, is_llama_like
from factlight_export.graphs.layers import FP32
from factlight_export.graphs.siglip import write_siglip
from factlight_export.graphs.text import write_text_model
from factlight_export.graphs.weights import Weights
from factlight_export.graphs.whisper import write_whisper
from factlight_export.onnx_models.ladder import ladder_from
from factlight_export.onnx_models.media_parity import siglip_gap, whisper_gap
from factlight_export.onnx_models.parity import Gap, Reference
from factlight_export.onnx_models.sources import adapter_of, downloaded, manifest_of, reference_of
from factlight_export.onnx_models.staging import require_empty, staged
from factlight_export.onnx_models.text_parity import text_gap
from factlight_export.standalone.folder import add_standalone
from factlight_server.errors import UserError
from factlight_server.models.catalog import STANCE, VIDEO, VIDEO_ENCODER, ModelSpec
from factlight_server.models.inventory import damage_in
from factlight_server.models.manifest import MANIFEST_FILE, is_complete, write_manifest
from factlight_server.models.shipped import SHIPPED_WEIGHTS
from factlight_server.stages.screen import word_model
from factlight_server.stages.video.model import OWN_ENCODER, TALKING

_ONE_PROBE_IN = 11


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
                _fill(spec, partial)
        print(f"The {spec.name} model is ready.", file=sys.stderr)
    finally:
        lock.release()


def export_shipped(spec: ModelSpec, out: Path, models: Path) -> None:
    """A copy of the very build that is served."""
    require_empty(out)
    build(spec, models)
    with staged(out.resolve()) as folder:
        shutil.copytree(spec.folder(models), folder, dirs_exist_ok=True)
        if spec == VIDEO:
            add_usual_encoder(folder, models)
        add_standalone(folder)


def add_usual_encoder(folder: Path, models: Path) -> None:
    """To an exported video head, which then needs nothing outside its folder."""
    build(VIDEO_ENCODER, models)
    shutil.copytree(VIDEO_ENCODER.folder(models), folder / OWN_ENCODER)


def _fill(spec: ModelSpec, folder: Path) -> None:
    builders = {"video-encoder": _video_encoder, "video": _video_head, "speech": _speech, "llm": _llm}
    builders.get(spec.name, _text_model)(spec, folder)


def _text_model(spec: ModelSpec, folder: Path) -> None:
    source, adapter, reference = downloaded(spec), adapter_of(spec), Reference.read(reference_of(spec))
    manifest = manifest_of(spec, source)
    shutil.copyfile(source / "tokenizer.json", folder / "tokenizer.json")
    if adapter and (adapter / word_model.FILE).exists():
        shutil.copyfile(adapter / word_model.FILE, folder / word_model.FILE)

    def attempt(precision: str) -> Gap:
        write_text_model(Weights.in_folder(source, adapter), manifest, folder, precision, reference.spreads)
        # All the probes would hold up the first claim by a quarter of a minute. The tests run them.
        return text_gap(folder, reference, _ONE_PROBE_IN if spec.name == STANCE.name else 1)

    ladder_from(spec.precision, spec.gaps).descend(manifest, folder, attempt)
    add_standalone(folder)


def _video_encoder(spec: ModelSpec, folder: Path) -> None:
    source, reference = downloaded(spec), Reference.read(reference_of(spec))
    shutil.copyfile(source / "tokenizer.json", folder / "tokenizer.json")

    def attempt(precision: str) -> Gap:
        write_siglip(Weights.in_folder(source), folder, precision, reference.spreads)
        return siglip_gap(folder, reference)

    ladder_from(spec.precision).descend(manifest_of(spec, source), folder, attempt)


def _video_head(spec: ModelSpec, folder: Path) -> None:
    shutil.copyfile(reference_of(spec), folder / "model.onnx")
    shutil.copyfile(reference_of(spec).with_suffix(".json"), folder / MANIFEST_FILE)
    shutil.copyfile(SHIPPED_WEIGHTS / spec.name / TALKING, folder / TALKING)


def _speech(spec: ModelSpec, folder: Path) -> None:
    source, reference = downloaded(spec), Reference.read(reference_of(spec))
    for name in ("tokenizer.json", "generation_config.json"):
        shutil.copyfile(source / name, folder / name)
    filters = json.loads((source / "preprocessor_config.json").read_bytes())["mel_filters"]
    np.save(folder / "mel.npy", np.array(filters, np.float32).T)
    write_whisper(Weights.in_folder(source), folder)
    ladder_from(FP32).descend(manifest_of(spec, source), folder, lambda _precision: whisper_gap(folder, reference))


def _llm(spec: ModelSpec, folder: Path) -> None:
    source = downloaded(spec)
    config, manifest = json.loads((source / "config.json").read_bytes()), manifest_of(spec, source)
    context = min(manifest.max_tokens, config.get("max_position_embeddings", manifest.max_tokens))
    if not is_llama_like(config):
        raise UserError(
            f"{spec.base} is not built like Llama, so it cannot be converted. Serve it with another program and name "
            "that in FACTLIGHT_LLM, or name a ready ONNX model in FACTLIGHT_LLM_FILE."
        )
    convert_decoder(source, folder, context)
    write_manifest(folder, replace(manifest, max_tokens=context, precision="int4"))
