"""An NLI model made ready for tuning, with finer labels than its own three."""

from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForSequenceClassification

from factlight_export.first_token import keep_first_token_only
from factlight_server.errors import InvalidInput

# Each starts as a less likely copy of the label that it refines.
_FINER = {"debunk": "contradiction", "other_subject": "neutral", "hearsay": "neutral", "partial": "neutral"}
_RANK = 16
# The lower layers get no adapter, which spares a processor most of the backward pass.
_FROZEN_SHARE = 0.45


def trainable(source: Path) -> tuple[Any, list[str]]:
    """The model with a fresh adapter, and its labels."""
    torch.manual_seed(0)
    model = AutoModelForSequenceClassification.from_pretrained(
        source, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
    )
    labels = [label.lower() for _, label in sorted(model.config.id2label.items())]
    if set(labels) != {"entailment", "neutral", "contradiction"}:
        raise InvalidInput(f"The base is no NLI model: its labels are {', '.join(labels)}.")
    _add_finer_labels(model, labels)
    keep_first_token_only(model)
    layers = model.config.num_hidden_layers
    tuned = "|".join(map(str, range(int(layers * _FROZEN_SHARE), layers)))
    adapter = LoraConfig(
        task_type="SEQ_CLS",
        r=_RANK,
        lora_alpha=2 * _RANK,
        target_modules=rf".*\.(?:{tuned})\..*(?:dense|(?:query|key|value)(?:_proj)?|[qkv]_lin|lin[12])",
    )
    return get_peft_model(model, adapter), [*labels, *_FINER]


def _add_finer_labels(model: Any, labels: list[str]) -> None:
    last = [layer for layer in model.modules() if isinstance(layer, torch.nn.Linear)][-1]
    rows = [labels.index(label) for label in (*labels, *_FINER.values())]
    last.weight, last.bias = (torch.nn.Parameter(part.detach()[rows]) for part in (last.weight, last.bias))
    last.bias.data[len(labels) :] -= 1
    last.out_features = model.num_labels = len(rows)
