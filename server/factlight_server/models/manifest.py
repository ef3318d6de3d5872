"""`manifest.json`: what a model folder holds and how to read its outputs."""

from pathlib import Path

import msgspec

from factlight_server.errors import InvalidInput
from factlight_server.models.video_design import VideoDesign

FORMAT = 1
MANIFEST_FILE = "manifest.json"


class ScreenThresholds(msgspec.Struct, frozen=True, kw_only=True):
    """The screen is sure beyond the two bounds of p_fake.

    p_fake is sigmoid(scale * (fake logit - real logit) + word_scale * the word model's margin + bias).
    """

    scale: float
    word_scale: float = 0
    bias: float
    real_below: float
    fake_above: float
    error_rate: float


NEVER_SURE = ScreenThresholds(scale=1, bias=0, real_below=0, fake_above=1, error_rate=0)


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    task: str
    base: str
    revision: str | None
    licence: str
    # Changes with the weights, so that results of one model are never served for another.
    version: str
    labels: list[str] = []
    max_tokens: int
    precision: str = "int8"
    thresholds: ScreenThresholds | None = None
    video: VideoDesign | None = None
    figures: dict[str, float] = {}

    def with_figures(self, **figures: float) -> "Manifest":
        rounded = {name: round(value, 4) for name, value in figures.items()}
        return msgspec.structs.replace(self, figures=self.figures | rounded)


def is_complete(folder: Path) -> bool:
    return (folder / MANIFEST_FILE).is_file()


def read_manifest(folder: Path) -> Manifest:
    try:
        manifest = msgspec.json.decode((folder / MANIFEST_FILE).read_bytes(), type=Manifest)
    except (OSError, msgspec.DecodeError) as error:
        raise InvalidInput(f"{folder} is not a finished Factlight model folder: {error}") from error
    if manifest.format > FORMAT:
        raise InvalidInput(f"{folder} was written by a newer Factlight. Upgrade to use it.")
    return manifest


def write_manifest(folder: Path, manifest: Manifest) -> None:
    (folder / MANIFEST_FILE).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
