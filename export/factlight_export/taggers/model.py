"""A model that labels each token, from its training to its saved adapter."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForTokenClassification

from factlight_export.adapters import save_adapter
from factlight_export.fitting import Example, fit
from factlight_export.graphs.text import TAGGER
from factlight_export.hub import download
from factlight_server.models.catalog import ModelSpec
from factlight_server.models.manifest import Manifest, write_manifest
from factlight_server.models.session import Floats

_RANK = 16
_SORTED_TOGETHER = 512


def trained_tagger(
    spec: ModelSpec, labels: Sequence[str], batches: Sequence[Sequence[Example]], learning_rate: float, out: Path
) -> Any:
    torch.manual_seed(0)
    base = AutoModelForTokenClassification.from_pretrained(
        download(spec.base, spec.revision),
        num_labels=len(labels),
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
        attn_implementation="eager",
    )
    adapter = LoraConfig(
        task_type="TOKEN_CLS", r=_RANK, lora_alpha=2 * _RANK, target_modules=["query", "key", "value", "dense"]
    )
    model = get_peft_model(base, adapter)
    out.mkdir(parents=True, exist_ok=True)
    fit(model, batches, learning_rate, out / "checkpoint.pt", smoothing=0)
    return model.float()


def batches_of(examples: list[Example], tokens: int, draw: random.Random) -> list[list[Example]]:
    """One pass, with about so many tokens in a batch. Rows of like length go together, to save padding."""
    draw.shuffle(examples)
    batches: list[list[Example]] = []
    for start in range(0, len(examples), _SORTED_TOGETHER):
        batches.append([])
        for example in sorted(examples[start : start + _SORTED_TOGETHER], key=lambda one: len(one.token_ids)):
            if len(example.token_ids) * (len(batches[-1]) + 1) > tokens:
                batches.append([])
            batches[-1].append(example)
    draw.shuffle(batches)
    return batches


def logits_of(model: Any, token_ids: list[int]) -> Floats:
    with torch.inference_mode():
        logits: Floats = model(input_ids=torch.tensor([token_ids])).logits[0].numpy()
    return logits


def shift_label(model: Any, label: int, by: float) -> None:
    """Moves a threshold into the weights, so that the model needs none beside it."""
    model.classifier.modules_to_save["default"].bias.data[label] += by


def save_tagger(model: Any, spec: ModelSpec, labels: Sequence[str], tokens: int, out: Path, **figures: float) -> None:
    manifest = Manifest(
        task=TAGGER,
        base=spec.base,
        revision=spec.revision,
        licence=spec.licence,
        version=save_adapter(model, spec.base, out),
        labels=list(labels),
        max_tokens=tokens,
    )
    write_manifest(out, manifest.with_figures(**figures))
