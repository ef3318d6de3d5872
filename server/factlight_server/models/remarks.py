"""Whether a sentence is only a remark: a feeling, a courtesy or a signpost, which no source could show to be wrong."""

import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from factlight_server.models.session import Floats, TextModel
from factlight_server.models.vectors import meaning, meanings

# From -1 for a sentence that could be wrong to 1 for a remark. To check a remark costs less than to skip advice.
_REMARK_FROM = 0.1
_PENALTY = 0.5


def is_remark(encoder: TextModel, sentence: str) -> bool:
    return float(np.append(meaning(encoder.run(sentence)), 1) @ _weights(encoder.folder)) >= _REMARK_FROM


@cache
def _weights(encoder_folder: Path) -> Floats:
    """A ridge regression on the examples' vectors. It takes under a second, so no weights are kept."""
    examples = tomllib.loads((files(__package__) / "remarks.toml").read_text("utf-8"))
    remarks, others = (examples[kind].strip().splitlines() for kind in ("remarks", "could_be_wrong"))
    vectors = np.pad(meanings(TextModel(encoder_folder), remarks + others), ((0, 0), (0, 1)), constant_values=1)
    wanted = np.repeat([1.0, -1.0], [len(remarks), len(others)])
    return np.asarray(vectors.T @ np.linalg.solve(vectors @ vectors.T + _PENALTY * np.eye(len(wanted)), wanted))
