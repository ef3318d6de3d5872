"""The state of a training run on disk, from which the same command resumes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import nn
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LRScheduler

from factlight_server.errors import InvalidInput


def trained_weights(model: nn.Module) -> dict[str, nn.Parameter]:
    return {name: weights for name, weights in model.named_parameters() if weights.requires_grad}


@dataclass(frozen=True)
class Checkpoint:
    file: Path
    # Names the data and the options, so that a checkpoint of others is not resumed.
    run: str
    model: nn.Module
    optimizer: Optimizer
    schedule: LRScheduler

    def save(self, **progress: object) -> None:
        state = {"optimizer": self.optimizer.state_dict(), "schedule": self.schedule.state_dict()}
        partial = self.file.with_suffix(".partial")
        torch.save({"run": self.run, "weights": trained_weights(self.model), **state, **progress}, partial)
        partial.replace(self.file)

    def resume(self) -> dict[str, Any] | None:
        """Restores the run, and gives what was saved with its progress. None if nothing was."""
        if not self.file.exists():
            return None
        saved: dict[str, Any] = torch.load(self.file, map_location="cpu")
        if saved["run"] != self.run:
            raise InvalidInput(f"{self.file.parent} holds a run with other data or options. Use another --out.")
        self.model.load_state_dict(saved["weights"], strict=False)
        self.optimizer.load_state_dict(saved["optimizer"])
        self.schedule.load_state_dict(saved["schedule"])
        return saved
