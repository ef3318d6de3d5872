"""`factlight export`: a trained classifier, adapter or whole, as a model folder."""

import shutil
from pathlib import Path
from typing import Any

from peft import PeftModel
from transformers import AutoModelForSequenceClassification, AutoModelForTokenClassification, AutoTokenizer

from factlight_export.graphs.layers import INT8
from factlight_export.graphs.text import TAGGER
from factlight_export.hub import download
from factlight_export.onnx_models.convert import convert
from factlight_export.onnx_models.ladder import AUTO, WHOLE_LADDER, Ladder, ladder_for
from factlight_export.onnx_models.staging import require_empty, staged
from factlight_export.standalone.folder import add_standalone
from factlight_export.video.conversion import convert_video
from factlight_server.errors import InvalidInput
from factlight_server.models.manifest import Manifest, is_complete, read_manifest
from factlight_server.stages.screen import word_model


def export_trained(trained: Path, out: Path, tolerance: float | None = None, precision: str = AUTO) -> None:
    if not is_complete(trained):
        raise InvalidInput(
            f"{trained} is no finished `factlight train`. A classifier from elsewhere needs --label-map."
        )
    manifest = read_manifest(trained)
    if manifest.video and precision not in (AUTO, INT8):
        raise InvalidInput("--precision is for text models. The video models run on the CPU.")
    if not any(trained.glob("*.safetensors")):
        raise InvalidInput(f"{trained} holds no trained weights. Name a folder written by `factlight train`.")
    require_empty(out)
    with staged(out.resolve()) as folder:
        convert_trained(trained, manifest, folder, ladder_for(precision, tolerance))
        add_standalone(folder)


def convert_trained(trained: Path, manifest: Manifest, folder: Path, ladder: Ladder = WHOLE_LADDER) -> None:
    if manifest.video:
        return convert_video(trained, manifest, folder, ladder)
    convert(*load_trained(trained, manifest), manifest, folder, ladder)
    if (trained / word_model.FILE).exists():
        shutil.copy(trained / word_model.FILE, folder)
    return None


def load_trained(trained: Path, manifest: Manifest, attention: str = "eager") -> tuple[Any, Any]:
    """The model, with any adapter merged in, and its tokenizer. ONNX fusion recognises only eager attention."""
    is_adapter = (trained / "adapter_config.json").exists()
    source = download(manifest.base, manifest.revision) if is_adapter else trained
    kind: Any = AutoModelForTokenClassification if manifest.task == TAGGER else AutoModelForSequenceClassification
    model = kind.from_pretrained(
        source,
        id2label=dict(enumerate(manifest.labels)),
        label2id={label: number for number, label in enumerate(manifest.labels)},
        attn_implementation=attention,
        # An adapter carries its own classifier, which may have more labels than the base's.
        ignore_mismatched_sizes=is_adapter,
    )
    if is_adapter:
        model = PeftModel.from_pretrained(model, trained).merge_and_unload()
    return model, AutoTokenizer.from_pretrained(source)
