"""Runs shipped models in torch, and keeps what builds compare with. Run it after a model's weights have changed.

Usage: python -m factlight_export.onnx_models.write_references NAME...
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from transformers import AutoModel, AutoTokenizer

from factlight_export.graphs.layers import INT8
from factlight_export.graphs.text import ENCODER
from factlight_export.onnx_models.parity import Reference
from factlight_export.onnx_models.sources import REFERENCES, adapter_of, downloaded, manifest_of, reference_of
from factlight_export.onnx_models.torch_references import siglip_reference, text_reference, whisper_reference
from factlight_export.onnx_models.trained import load_trained
from factlight_export.video.conversion import convert_head
from factlight_export.video.siglip import Siglip
from factlight_server.models.catalog import SPECS, SPEECH, VIDEO, VIDEO_ENCODER, ModelSpec
from factlight_server.models.manifest import MANIFEST_FILE, read_manifest
from factlight_server.models.shipped import SHIPPED_WEIGHTS


def write_reference(spec: ModelSpec) -> None:
    for earlier in REFERENCES.glob(f"{spec.name}-{'?' * len(spec.version)}.*"):
        earlier.unlink()
    if spec == VIDEO:
        return _write_head(reference_of(spec))
    reference = _in_torch(spec, downloaded(spec))
    reference = reference._replace(spreads=reference.spreads if spec.precision == INT8 else {})
    return reference.save(reference_of(spec))


def _in_torch(spec: ModelSpec, source: Path) -> Reference:
    if spec == VIDEO_ENCODER:
        return siglip_reference(Siglip(source))
    if spec == SPEECH:
        return whisper_reference(source)
    manifest = manifest_of(spec, source)
    if manifest.task == ENCODER:
        return text_reference(AutoModel.from_pretrained(source), AutoTokenizer.from_pretrained(source), manifest)
    return text_reference(*load_trained(adapter_of(spec) or source, manifest), manifest)


def _write_head(file: Path) -> None:
    """It is so small that the graph itself is shipped."""
    trained = SHIPPED_WEIGHTS / VIDEO.name
    with TemporaryDirectory() as name:
        convert_head(trained, read_manifest(trained), Path(name))
        shutil.copy(Path(name, "model.onnx"), file)
        shutil.copy(Path(name, MANIFEST_FILE), file.with_suffix(".json"))


if __name__ == "__main__":
    for name in sys.argv[1:]:
        write_reference(SPECS[name])
