"""`factlight train stance`: a LoRA adapter on an NLI model."""

import random
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from factlight_export.adapters import save_adapter
from factlight_export.first_token import keep_first_token_only
from factlight_export.fitting import Example, fit
from factlight_export.hub import download
from factlight_export.onnx_models.convert import CLASSIFIER
from factlight_export.stance.hard_cases import hard_cases
from factlight_export.stance.pairs import Pair, is_held_out, read_pairs
from factlight_server.errors import InvalidInput
from factlight_server.evidence.words import MAX_PASSAGE_CHARS
from factlight_server.runtime.catalog import LICENCE_OF_BASE, STANCE
from factlight_server.runtime.manifest import Manifest, write_manifest

_SERVE_TOKENS = 256
_BATCH = 16
_LEARNING_RATE = 3e-4
_RANK = 8


def train_stance(files: Sequence[Path], out: Path, base: str | None, per_label: int) -> None:
    draw = random.Random(0)
    # A longer passage is never served whole, and cutting it might remove what its label rests on.
    pairs = [pair for pair in read_pairs(files) if not is_held_out(pair) and len(pair.passage) <= MAX_PASSAGE_CHARS]
    if not pairs:
        raise InvalidInput(f"There is no pair to train on. A passage may have up to {MAX_PASSAGE_CHARS} characters.")
    chosen = _balanced(pairs, per_label, draw) + _balanced(list(hard_cases(pairs, draw)), per_label, draw)
    print(f"Training on {len(chosen)} pairs, made-up hard cases included.", file=sys.stderr)

    revision = None if base else STANCE.revision
    source = download(base := base or STANCE.base, revision)
    model = _trainable(source)
    labels = [label.lower() for _, label in sorted(model.config.id2label.items())]
    if set(labels) != {"entailment", "neutral", "contradiction"}:
        raise InvalidInput(f"{base} is no NLI model: its labels are {', '.join(labels)}.")
    out.mkdir(parents=True, exist_ok=True)
    batches = _batches(chosen, AutoTokenizer.from_pretrained(source), labels, draw)
    fit(model, batches, _LEARNING_RATE, out / "checkpoint.pt")
    manifest = Manifest(
        task=CLASSIFIER,
        base=base,
        revision=revision,
        licence=STANCE.licence if revision else LICENCE_OF_BASE,
        version=save_adapter(model, base, out),
        labels=labels,
        max_tokens=_SERVE_TOKENS,
    )
    write_manifest(out, manifest)


def _balanced(pairs: Sequence[Pair], per_label: int, draw: random.Random) -> list[Pair]:
    groups = [[pair for pair in pairs if pair.label == label] for label in sorted({pair.label for pair in pairs})]
    return [pair for group in groups for pair in draw.sample(group, min(per_label, len(group)))]


def _trainable(source: Path) -> Any:
    torch.manual_seed(0)
    model = AutoModelForSequenceClassification.from_pretrained(
        source, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
    )
    keep_first_token_only(model)
    layers = model.config.num_hidden_layers
    adapter = LoraConfig(
        task_type="SEQ_CLS",
        r=_RANK,
        lora_alpha=2 * _RANK,
        target_modules=r".*\.(?:" + "|".join(map(str, range(layers // 2, layers))) + r")\..*(?:dense|value|value_proj)",
    )
    return get_peft_model(model, adapter)


def _batches(pairs: Sequence[Pair], tokenizer: Any, labels: list[str], draw: random.Random) -> list[list[Example]]:
    """Pairs of like length go together, since padding would take half the time."""
    examples = [
        Example(tokenizer(passage, claim, truncation=True, max_length=_SERVE_TOKENS)["input_ids"], labels.index(label))
        for passage, claim, label in pairs
    ]
    examples.sort(key=lambda example: len(example.token_ids) * draw.uniform(0.9, 1.1))
    batches = [examples[at : at + _BATCH] for at in range(0, len(examples), _BATCH)]
    draw.shuffle(batches)
    return batches
