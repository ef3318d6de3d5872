"""Whether a passage supports or contradicts a claim."""

from typing import NamedTuple

from factlight_server.runtime.session import TextModel, softmax


class Stance(NamedTuple):
    p_supports: float
    p_contradicts: float


def stance_of(model: TextModel, *, passage: str, claim: str) -> Stance:
    shares = dict(zip(model.manifest.labels, softmax(model.run(passage, claim)), strict=True))
    return Stance(float(shares["entailment"]), float(shares["contradiction"]))
