"""Whether a passage supports or contradicts a claim, as the stance model reads it."""

from typing import NamedTuple

from factlight_server.models.session import TextModel, softmax


class Stance(NamedTuple):
    p_supports: float
    p_contradicts: float
    # The likeliest label. A plain NLI model has only `entailment`, `neutral` and `contradiction`.
    label: str = "neutral"


def stance_of(model: TextModel, *, passage: str, claim: str) -> Stance:
    shares = dict(zip(model.manifest.labels, softmax(model.run(passage, claim)).tolist(), strict=True))
    against = shares["contradiction"] + shares.get("debunk", 0)
    return Stance(shares["entailment"], against, max(shares, key=lambda label: shares[label]))
