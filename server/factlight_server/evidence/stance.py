"""Whether a passage supports or contradicts a claim."""

from typing import NamedTuple

from factlight_server.debunks import is_debunking_title, is_hearsay, refutes
from factlight_server.evidence.candidates import Candidate
from factlight_server.runtime.session import TextModel, softmax


class Stance(NamedTuple):
    p_supports: float
    p_contradicts: float


def entailment(model: TextModel, premise: str, claim: str) -> Stance:
    shares = dict(zip(model.manifest.labels, softmax(model.run(premise, claim)), strict=True))
    return Stance(float(shares["entailment"]), float(shares["contradiction"]))


def stance_of(model: TextModel, claim: str, passage: str, document: Candidate) -> Stance:
    """NLI reads a quoted claim as an asserted one, so support is withheld from passages that only report it."""
    stance = entailment(model, passage, claim)
    if refutes(claim):
        return stance
    if refutes(passage) or is_hearsay(passage):
        return Stance(0.0, stance.p_contradicts)
    # A debunk opens by retelling the claim, and says that it is false in its title or further down.
    if is_debunking_title(document.title or "") or refutes(document.text[:4000]):
        return Stance(stance.p_supports / 2, stance.p_contradicts)
    return stance
