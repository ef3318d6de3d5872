"""A model's tensors, read one at a time, with any LoRA adapter merged in."""

import json
import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (It gives numpy bfloat16.)
import numpy as np
from safetensors import safe_open

from factlight_server.models.session import Floats

_PREFIX = re.compile(r"^(?:base_model\.model\.)?(?:(?:bert|roberta|distilbert|deberta|model)\.)?")


def plain_name(name: str) -> str:
    """The same for a tensor of a bare encoder, of a classifier around it, and of an adapter around that."""
    return _PREFIX.sub("", name)


def same_everywhere(left: Floats, right: Floats) -> Floats:
    """Their product. In 32 bits its last digit would differ between machines, and int8 magnifies that."""
    product: Floats = (left.astype(np.float64) @ right.astype(np.float64)).astype(np.float32)
    return product


class Weights:
    def __init__(self, config: dict[str, Any], readers: dict[str, Callable[[], Any]], lora_scale: float = 0) -> None:
        self.config = config
        self._readers = {plain_name(name): read for name, read in readers.items()}
        self._lora_scale = np.float32(lora_scale)

    @classmethod
    def in_folder(cls, base: Path, adapter: Path | None = None) -> "Weights":
        config, files = json.loads((base / "config.json").read_bytes()), sorted(base.glob("model*.safetensors"))
        if adapter is None:
            return cls(config, _readers(files))
        lora = json.loads((adapter / "adapter_config.json").read_bytes())
        return cls(config, _readers([*files, adapter / "adapter_model.safetensors"]), lora["lora_alpha"] / lora["r"])

    def __contains__(self, name: str) -> bool:
        return name in self._readers

    def __getitem__(self, name: str) -> Floats:
        tensor: Floats = self.as_stored(name).astype(np.float32, copy=False)
        down, up = (f"{name.removesuffix('.weight')}.lora_{part}.weight" for part in "AB")
        return tensor + self._lora_scale * same_everywhere(self[up], self[down]) if down in self else tensor

    def as_stored(self, name: str) -> Any:
        """For a large table, which would take twice the memory in 32 bits."""
        return self._readers[name]()


def _readers(files: Iterable[Path]) -> dict[str, Callable[[], Any]]:
    return {name: partial(_read, file, name) for file in files for name in safe_open(file, "np").offset_keys()}


def _read(file: Path, name: str) -> Any:
    """The file is opened anew each time, so that what was read of it leaves memory."""
    with safe_open(file, "np") as opened:
        return opened.get_tensor(name)
