"""The trained parts that come with Factlight."""

import hashlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path


def _weights_folder() -> Path:
    """Every installation has the export package's files, with its extra or without. This does not import it."""
    package = find_spec("factlight_export")
    assert package and package.origin
    return Path(package.origin).parent / "weights"


SHIPPED_WEIGHTS = _weights_folder()


def weights_digest(name: str) -> str:
    """Empty for a model that is used as it is downloaded."""
    return digest_of(SHIPPED_WEIGHTS / name)


@cache
def digest_of(folder: Path) -> str:
    if not folder.is_dir():
        return ""
    digest = hashlib.sha256()
    for file in sorted(folder.glob("[!.]*"), key=lambda file: file.name):
        # Read as text, since git may change line endings, and a build from one machine must be found on another.
        content = file.read_text(encoding="utf-8").encode() if file.suffix == ".json" else file.read_bytes()
        digest.update(file.name.encode() + hashlib.sha256(content).digest())
    return digest.hexdigest()
