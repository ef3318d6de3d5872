"""The models that `factlight train distil` has switched to. The newest serves; the others wait for a rollback."""

from pathlib import Path


def generations(home: Path, name: str) -> list[Path]:
    """Oldest first. Each holds `trained`, for the next training, and `onnx`, for serving."""
    found = (home / "distilled" / name).glob("*")
    return sorted((folder for folder in found if folder.name.isdecimal()), key=lambda folder: int(folder.name))
