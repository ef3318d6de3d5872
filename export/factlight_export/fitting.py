"""A resumable training loop for models that label texts or their tokens."""

import hashlib
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import get_linear_schedule_with_warmup

from factlight_export.checkpoint import Checkpoint, trained_weights

_CHECKPOINT_SECONDS = 60
# The labels are noisy; this keeps a wrong one from pulling without bound.
_LABEL_SMOOTHING = 0.04
# The label of a token that the loss leaves out.
UNTAUGHT = -100


class Example(NamedTuple):
    token_ids: list[int]
    # One for the text, or one for each token.
    label: int | list[int]


def fit(
    model: Any,
    batches: Sequence[Sequence[Example]],
    learning_rate: float,
    checkpoint: Path,
    smoothing: float = _LABEL_SMOOTHING,
) -> None:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    model.to(device).train()
    if _has_fast_bfloat16(device):
        _halve_frozen_weights(model)
    trained = trained_weights(model)
    optimizer = torch.optim.AdamW(trained.values(), lr=learning_rate, betas=(0.9, 0.98))
    schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 20, len(batches))
    shapes = [value.shape for value in trained.values()]
    run = hashlib.sha256(repr((batches, learning_rate, shapes)).encode()).hexdigest()

    done = 0
    state = Checkpoint(checkpoint, run, model, optimizer, schedule)
    if saved := state.resume():
        done = saved["step"]
        print(f"Resuming at step {done} of {len(batches)}.", file=sys.stderr)

    started = saved_at = time.monotonic()
    losses = []
    for step, batch in enumerate(batches[done:], done + 1):
        loss = _loss(model, batch, device, smoothing)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        now = time.monotonic()
        if now - saved_at > _CHECKPOINT_SECONDS or step in (done + 1, len(batches)):
            state.save(step=step)
            minutes_left = (now - started) / (step - done) * (len(batches) - step) / 60
            mean_loss = sum(losses) / len(losses)
            print(
                f"Step {step}/{len(batches)}, loss {mean_loss:.3f}, {minutes_left:.0f} min left",
                file=sys.stderr,
            )
            saved_at, losses = now, []
    model.cpu().eval()


def _loss(model: Any, batch: Sequence[Example], device: torch.device, smoothing: float) -> torch.Tensor:
    padding = model.config.pad_token_id
    ids = pad_sequence([torch.tensor(example.token_ids) for example in batch], True, padding).to(device)
    labels = pad_sequence([torch.tensor(example.label).reshape(-1) for example in batch], True, UNTAUGHT).to(device)
    with torch.autocast(device.type, torch.bfloat16, enabled=_has_fast_bfloat16(device)):
        logits = model(input_ids=ids, attention_mask=ids != padding).logits
    return torch.nn.functional.cross_entropy(
        logits.float().flatten(end_dim=-2), labels.flatten(), label_smoothing=smoothing
    )


def _halve_frozen_weights(model: Any) -> None:
    """Autocast would otherwise convert them again at every step."""
    for parameter in model.parameters():
        if not parameter.requires_grad:
            parameter.data = parameter.data.bfloat16()
    for module in model.modules():
        if hasattr(module, "cast_input_dtype_enabled"):
            module.cast_input_dtype_enabled = False


def _has_fast_bfloat16(device: torch.device) -> bool:
    """In hardware bfloat16 trains about three times faster; emulated, it is far slower."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())
