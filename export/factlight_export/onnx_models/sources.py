"""What each of the catalogue's models is made from."""

import json
import sys
from pathlib import Path

from factlight_export.graphs.text import CLASSIFIER, ENCODER, TAGGER
from factlight_export.hub import download
from factlight_server.models.catalog import ModelSpec
from factlight_server.models.manifest import Manifest, read_manifest
from factlight_server.models.shipped import SHIPPED_WEIGHTS

# What torch made of the shipped models. `write_references` makes these files.
REFERENCES = Path(__file__).parents[1] / "references"
# The task, and the most tokens that it is given.
_UNTUNED = {
    "encoder": (ENCODER, 256),
    "multilingual-encoder": (ENCODER, 256),
    "ranker": (CLASSIFIER, 256),
    "names": (TAGGER, 128),
    "video-encoder": (ENCODER, 64),
    "speech": ("automatic-speech-recognition", 0),
    "llm": ("text-generation", 4096),
}


def downloaded(spec: ModelSpec) -> Path:
    size = f"about {spec.download_mb} MB" if spec.download_mb else "its weights"
    print(f"  downloading {size} from {spec.base}", file=sys.stderr)
    return download(spec.base, spec.revision)


def adapter_of(spec: ModelSpec) -> Path | None:
    return None if spec.name in _UNTUNED else SHIPPED_WEIGHTS / spec.name


def reference_of(spec: ModelSpec) -> Path:
    """Its name holds the version, so other weights are never compared with it."""
    return REFERENCES / f"{spec.name}-{spec.version}.{'onnx' if spec.name == 'video' else 'npz'}"


def manifest_of(spec: ModelSpec, source: Path) -> Manifest:
    if adapter := adapter_of(spec):
        return read_manifest(adapter)
    task, max_tokens = _UNTUNED[spec.name]
    names = json.loads((source / "config.json").read_bytes())["id2label"] if task in (CLASSIFIER, TAGGER) else {}
    return Manifest(
        task=task,
        base=spec.base,
        revision=spec.revision,
        licence=spec.licence,
        version=spec.version,
        labels=[names[number] for number in sorted(names, key=int)],
        max_tokens=max_tokens,
    )
