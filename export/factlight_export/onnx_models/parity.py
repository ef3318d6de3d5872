"""Fails an export whose int8 model disagrees with torch."""

import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Any, SupportsFloat

import numpy as np
import torch

from factlight_server.errors import UserError
from factlight_server.runtime.session import TextModel, softmax

_TOLERANCE = 0.15


def check_parity(model: Any, tokenizer: Any, folder: Path, tolerance: float | None) -> float:
    """The largest gap over the probes: in probability for a classifier, in cosine for an encoder."""
    served = TextModel(folder)
    probes = tomllib.loads((files(__package__) / "probes.toml").read_text(encoding="utf-8"))
    inputs = probes["pairs"] if "entailment" in served.manifest.labels else [[text] for text in probes["texts"]]
    gaps = []
    for texts in inputs:
        encoded = tokenizer(*texts, truncation=True, max_length=served.manifest.max_tokens, return_tensors="pt")
        with torch.inference_mode():
            expected = model(**encoded)[0][0].numpy()
        found = served.run(*texts)
        if served.manifest.labels:
            gaps.append(np.abs(softmax(found) - softmax(expected)).max())
        else:
            norms = np.linalg.norm(found, axis=1) * np.linalg.norm(expected, axis=1)
            gaps.append(1 - ((found * expected).sum(axis=1) / norms).mean())
    return within(np.max(gaps), tolerance)


def within(found: SupportsFloat, tolerance: float | None) -> float:
    gap, allowed = float(found), _TOLERANCE if tolerance is None else tolerance
    if not gap <= allowed:
        raise UserError(f"Parity check failed: ONNX differs from torch by {gap:.3g}, and {allowed:g} is allowed.")
    return gap
