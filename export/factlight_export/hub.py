"""Base models from the hub."""

from pathlib import Path

from huggingface_hub import snapshot_download

from factlight_server.errors import UserError

_FILES = ["*.json", "*.txt", "*.model", "*.jinja", "model*.safetensors"]


def download(base: str, revision: str | None) -> Path:
    """A folder holding the model. An interrupted download resumes."""
    if Path(base).is_dir():
        return Path(base)
    try:
        return Path(snapshot_download(base, revision=revision, allow_patterns=_FILES, ignore_patterns=["*/*"]))
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise UserError(f"{base} could not be downloaded from huggingface.co: {cause}") from error
