"""Every choice that shapes a HyperClaim model: the two presets, and the paper's ablations as switches."""

from typing import Literal

import msgspec
from msgspec.structs import replace

from factlight_server.models.video_design import Forge, Reading, Sampling, VideoDesign


class Shape(msgspec.Struct, frozen=True, kw_only=True):
    """The head, with the values of Table 9."""

    width: int = 2048
    hidden: int = 512
    heads: int = 8
    layers: int = 2
    residual: float = 0.5
    dropout: float = 0.1
    soft_incidence: bool = True
    incidence_temperature: float = 1.0
    incidence_uniform: float = 0.10
    calibration: bool = True
    calibration_temperature: float = 1.0
    calibration_uniform: float = 0.05
    calibration_scale: float = 0.35
    pooling: Literal["attention", "top-k", "mean"] = "attention"
    readout_temperature: float = 1.0
    discrepancy: bool = True
    # Start from the encoder's own similarity, and learn only a correction to it.
    similarity: bool = False
    # A correction that was learnt on videos alone makes stills worse, so those get the similarity as it is.
    plain_stills: bool = False


class VideoRecipe(msgspec.Struct, frozen=True, kw_only=True):
    design: VideoDesign = VideoDesign()
    shape: Shape = Shape()
    fits_thresholds: bool = False
    # The paper gives no number of epochs.
    epochs: int = 30
    warmup_epochs: int = 3
    batch_size: int = 32
    graph_rate: float = 1e-4
    readout_rate: float = 5e-4
    weight_decay: float = 1e-4
    lora_epochs: int = 0
    lora_rank: int = 32
    lora_dropout: float = 0.05
    lora_batch_size: int = 16
    lora_rate: float = 2e-5
    seed: int = 0


PRESETS = {
    "default": VideoRecipe(
        design=VideoDesign(reading=Reading()),
        shape=Shape(hidden=64, heads=4, similarity=True),
        fits_thresholds=True,
        epochs=12,
    ),
    "paper": VideoRecipe(
        design=VideoDesign(encoder="qwen", sampling=Sampling(every=30, texts=32), forge=Forge(sentence_nodes=False)),
        lora_epochs=10,
    ),
}

# Tables 2, 3 and 4, and the start from similarity.
_OF_FORGE = {"no-video": {"uses_frames": False}, "no-evidence": {"uses_evidence": False}}
_OF_SHAPE: dict[str, dict[str, object]] = {
    "mean-readout": {"pooling": "mean", "discrepancy": False},
    "no-discrepancy": {"discrepancy": False},
    "top-k": {"pooling": "top-k"},
    "no-soft-incidence": {"soft_incidence": False},
    "no-calibration": {"calibration": False},
    "no-similarity": {"similarity": False},
}
SWITCHES = (*_OF_FORGE, *_OF_SHAPE)


def switched(recipe: VideoRecipe, name: str) -> VideoRecipe:
    design = replace(recipe.design, forge=replace(recipe.design.forge, **_OF_FORGE.get(name, {})))
    return replace(recipe, design=design, shape=replace(recipe.shape, **_OF_SHAPE.get(name, {})))
