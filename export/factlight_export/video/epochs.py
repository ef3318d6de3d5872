"""The loop of both stages: it keeps the epoch that is best on the validation part, and resumes."""

import random
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.metrics import log_loss
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import get_cosine_schedule_with_warmup

from factlight_export.checkpoint import Checkpoint, trained_weights
from factlight_export.video.datasets import Clip
from factlight_export.video.head import Features, Head, graphs_of
from factlight_export.video.recipe import VideoRecipe

_SCORING_BATCH = 32


@dataclass(frozen=True)
class Scorer:
    head: Head
    recipe: VideoRecipe
    features: Callable[[Clip], Features]

    def logits(self, clips: Sequence[Clip]) -> Tensor:
        graphs = graphs_of([self.features(clip) for clip in clips], self.recipe.design.forge)
        device = self.head.project.weight.device
        logits: Tensor = self.head(*(tensor.to(device) for tensor in graphs))[0]
        return logits

    @property
    def rounds(self) -> int:
        return len(self.recipe.design.reading.rounds) if self.recipe.design.reading else 1

    def p_fake(self, clips: Sequence[Clip]) -> NDArray[np.float64]:
        """As it is served: a clip in doubt is read again, with more frames."""
        found, reading = self._p_fake(clips), self.recipe.design.reading
        for number in range(1, self.rounds):
            if reading and len(doubtful := np.flatnonzero(np.abs(found - 0.5) < reading.clear_from)):
                found[doubtful] = self._p_fake([clips[at]._replace(round=number) for at in doubtful.tolist()])
        return found

    @torch.no_grad()
    def _p_fake(self, clips: Sequence[Clip]) -> NDArray[np.float64]:
        batches = (clips[at : at + _SCORING_BATCH] for at in range(0, len(clips), _SCORING_BATCH))
        return torch.cat([self.logits(batch).double().softmax(1)[:, 1] for batch in batches]).cpu().numpy()


@dataclass(frozen=True)
class Lessons:
    draw: Callable[[random.Random], list[Clip]]
    val: Sequence[Clip]
    run: str


def run_epochs(
    model: nn.Module,
    groups: list[dict[str, Any]],
    scorer: Scorer,
    lessons: Lessons,
    *,
    epochs: int,
    batch_size: int,
    checkpoint: Path,
) -> int:
    """Leaves `model` as it was after its best epoch, and returns that. Epoch 0 is the start."""
    recipe, trained = scorer.recipe, trained_weights(model)
    optimizer = torch.optim.AdamW(groups, weight_decay=recipe.weight_decay)
    steps = -(-len(lessons.draw(random.Random(0))) // batch_size)
    warmup = min(recipe.warmup_epochs, epochs // 3)
    schedule = get_cosine_schedule_with_warmup(optimizer, warmup * steps, epochs * steps)

    def judged(epoch: int) -> tuple[float, int, dict[str, Tensor]]:
        model.eval()
        loss = float(log_loss([clip.fake for clip in lessons.val], scorer.p_fake(lessons.val)))
        print(f"Epoch {epoch}/{epochs}, validation loss {loss:.4f}", file=sys.stderr)
        return loss, epoch, {name: one.detach().clone() for name, one in trained.items()}

    state = Checkpoint(checkpoint, lessons.run, model, optimizer, schedule)
    if saved := state.resume():
        done, best = saved["epoch"], saved["best"]
        print(f"Resuming after epoch {done} of {epochs}.", file=sys.stderr)
    else:
        done, best = 0, judged(0)
    for epoch in range(done + 1, epochs + 1):
        chance = random.Random(f"{recipe.seed} {epoch}")
        torch.manual_seed(chance.getrandbits(32))
        clips = [clip._replace(round=chance.randrange(scorer.rounds)) for clip in lessons.draw(chance)]
        chance.shuffle(clips)
        model.train()
        for batch in (clips[at : at + batch_size] for at in range(0, len(clips), batch_size)):
            # A batch goes through an encoder one video at a time, to bound the memory.
            for part in [batch] if model is scorer.head else [[clip] for clip in batch]:
                logits = scorer.logits(part)
                labels = torch.tensor([int(clip.fake) for clip in part], device=logits.device)
                (cross_entropy(logits, labels, reduction="sum") / len(batch)).backward()
            nn.utils.clip_grad_norm_(trained.values(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        best = min(best, judged(epoch), key=lambda one: one[0])
        state.save(epoch=epoch, best=best)
    model.load_state_dict(best[2], strict=False)
    model.eval()
    return int(best[1])
