"""Base models from the hub."""

from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download
from tqdm.auto import tqdm

from factlight_server.errors import UserError

_FILES = ["*.json", "*.txt", "*.model", "*.jinja", "model*.safetensors"]


class _NoBar(tqdm):  # type: ignore[type-arg]
    """In place of the count of files, which shows even when all are cached. Each download keeps its own bar."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        options["disable"] = True
        super().__init__(*arguments, **options)


def download(base: str, revision: str | None) -> Path:
    """A folder holding the model. An interrupted download resumes."""
    if Path(base).is_dir():
        return Path(base)
    try:
        return Path(
            snapshot_download(
                base, revision=revision, allow_patterns=_FILES, ignore_patterns=["*/*"], tqdm_class=_NoBar
            )
        )
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise UserError(f"{base} could not be downloaded from huggingface.co: {cause}") from error
