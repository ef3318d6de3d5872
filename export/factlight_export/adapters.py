"""Saving a LoRA adapter."""

import hashlib
from pathlib import Path
from typing import Any


def save_adapter(model: Any, base: str, out: Path) -> str:
    """Writes the adapter in half precision, and returns its version."""
    model.peft_config["default"].base_model_name_or_path = base
    model.half().save_pretrained(out, save_embedding_layers=False)
    # peft's blank model card would record this machine's paths.
    (out / "README.md").unlink(missing_ok=True)
    return version_of(out / "adapter_model.safetensors")


def version_of(weights: Path) -> str:
    return hashlib.sha256(weights.read_bytes()).hexdigest()[:8]
