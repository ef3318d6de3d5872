"""The torch classifier that training fits."""

from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import AutoModelForSequenceClassification

from factlight_export.first_token import keep_first_token_only
from factlight_export.hub import download
from factlight_export.text.recipe import Recipe

LABELS = {0: "real", 1: "fake"}


def trainable_classifier(recipe: Recipe) -> Any:
    torch.manual_seed(recipe.seed)
    model = _classifier(download(recipe.base, recipe.revision))
    if recipe.full:
        return model
    layers = model.config.num_hidden_layers
    adapter = LoraConfig(
        task_type="SEQ_CLS",
        r=recipe.rank,
        lora_alpha=2 * recipe.rank,
        target_modules=["query", "value", "output.dense"],
        layers_to_transform=list(range(min(recipe.frozen_layers, layers - 1), layers)),
    )
    return get_peft_model(model, adapter)


def resumed_classifier(base: Path, adapter: Path) -> Any:
    return PeftModel.from_pretrained(_classifier(base), adapter, is_trainable=True)


def _classifier(base: Path) -> Any:
    model = AutoModelForSequenceClassification.from_pretrained(
        base,
        id2label=LABELS,
        label2id={label: number for number, label in LABELS.items()},
        # Dropout is costly on a CPU, and a run of a few passes does not need it.
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
        # On a CPU, and at these lengths, plain attention trains faster than the fused kernel.
        attn_implementation="eager",
    )
    keep_first_token_only(model)
    return model
