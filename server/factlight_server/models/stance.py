"""Whether a passage supports or contradicts a claim, as the stance model reads it."""

import re
from typing import NamedTuple

from factlight_server.models.session import TextModel, softmax
from factlight_server.text.scripts import words_in_any_script

# What changes the meaning of the very same words.
_MARKS = re.compile(r"[?？؟$£€₹%<>+−]|[-.,](?=\d)")


class Stance(NamedTuple):
    p_supports: float
    p_contradicts: float
    # The likeliest label. A plain NLI model has only `entailment`, `neutral` and `contradiction`.
    label: str = "neutral"


def stance_of(model: TextModel, *, passage: str, claim: str) -> Stance:
    if words_in_any_script(passage) == words_in_any_script(claim) and _MARKS.findall(passage) == _MARKS.findall(claim):
        return Stance(1, 0, "entailment")
    shares = dict(zip(model.manifest.labels, softmax(model.run(passage, claim)).tolist(), strict=True))
    against = shares["contradiction"] + shares.get("debunk", 0)
    return Stance(shares["entailment"], against, max(shares, key=lambda label: shares[label]))
