"""Every choice that shapes a training run."""

import msgspec

from factlight_server.models.catalog import SCREEN


class Recipe(msgspec.Struct, frozen=True, kw_only=True):
    base: str = SCREEN.base
    revision: str | None = SCREEN.revision
    full: bool = False
    rank: int = 16
    frozen_layers: int = 1
    # One pass over the data for each length. Short passes are cheap.
    pass_tokens: tuple[int, ...] = (160, 256)
    # The word model reads further, so twice as many tokens settle no more articles.
    serve_tokens: int = 128
    batch_size: int = 16
    learning_rate: float = 6e-4
    # How often a file's rows are seen in each pass, by the file's name up to its first dot.
    weights: dict[str, float] = {}
    left_out_publishers: tuple[str, ...] = ()
    calibration_share: float = 0.14
    error_rate: float = 0.05
    false_alarm_rate: float = 0.003
    seed: int = 0
