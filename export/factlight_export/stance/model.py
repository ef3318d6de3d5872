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
_RANK = 8
# The lower layers get no adapter, which spares a processor most of the backward pass.
_TUNED_LAYERS = 9


def trainable(source: Path) -> tuple[Any, list[str]]:
    """The model with a fresh adapter, and its labels."""
    torch.manual_seed(0)
    model = AutoModelForSequenceClassification.from_pretrained(
        source, dtype=torch.float32, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
    )
    labels = [label.lower() for _, label in sorted(model.config.id2label.items())]
    if set(labels) != {"entailment", "neutral", "contradiction"}:
        raise InvalidInput(f"The base is no NLI model: its labels are {', '.join(labels)}.")
    _add_finer_labels(model, labels)
    keep_first_token_only(model)
    for module in model.modules():
        if getattr(module, "pos_ebd_size", 0) > 0:
            module.register_forward_pre_hook(_keep_near_distances, with_kwargs=True)
    layers = model.config.num_hidden_layers
    tuned = "|".join(map(str, range(max(0, layers - _TUNED_LAYERS), layers)))
    adapter = LoraConfig(
        task_type="SEQ_CLS",
        r=_RANK,
        lora_alpha=2 * _RANK,
        target_modules=rf".*\.(?:{tuned})\..*(?:dense|(?:query|key|value)(?:_proj)?|[qkv]_lin|lin[12])",
    )
    return get_peft_model(model, adapter), [*labels, *_FINER]


def _keep_near_distances(attention: Any, states: tuple[Any, ...], named: dict[str, Any]) -> tuple[Any, ...]:
    """DeBERTa works out all 512 distances, of which a short text has few. The logits are unchanged."""
    middle = len(named["rel_embeddings"]) // 2
    reach = attention.pos_ebd_size = min(middle, states[0].shape[1])
    return states, named | {"rel_embeddings": named["rel_embeddings"][middle - reach : middle + reach]}


def _add_finer_labels(model: Any, labels: list[str]) -> None:
    last = [layer for layer in model.modules() if isinstance(layer, torch.nn.Linear)][-1]
    rows = [labels.index(label) for label in (*labels, *_FINER.values())]
    last.weight, last.bias = (torch.nn.Parameter(part.detach()[rows]) for part in (last.weight, last.bias))
    last.bias.data[len(labels) :] -= 1
    last.out_features = model.num_labels = len(rows)
