"""The confidence of a verdict that the panel reached. A model's own figure counts only as far as it was measured to."""

import math
from importlib.resources import files
from pathlib import Path

import msgspec

from factlight import Evidence, Judgement, Verdict
from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.text import read_text


class Curve(msgspec.Struct, frozen=True, kw_only=True):
    """A logistic model of one verdict's being right, over the features of `leanings`."""

    bias: float
    evidence: float
    judge: float


class Calibration(msgspec.Struct, frozen=True, kw_only=True):
    real: Curve
    fake: Curve

    @property
    def knows_the_judge(self) -> bool:
        return bool(self.real.judge or self.fake.judge)

    def confidence(self, verdict: Verdict, evidence: Evidence, judge: Judgement | None) -> int:
        if verdict == "uncertain":
            return 0
        curve = self.real if verdict == "real" else self.fake
        by_evidence, by_judge = leanings(evidence, judge)
        logit = curve.bias + curve.evidence * by_evidence + curve.judge * by_judge
        return min(99, max(1, round(50 + 50 * math.tanh(logit / 2))))


def leanings(evidence: Evidence, judge: Judgement | None) -> tuple[float, float]:
    """How far the evidence, and the judge, lean towards `real`: each from -1 to 1."""
    side = {"real": 1, "fake": -1}.get(judge.verdict, 0) if judge else 0
    stated = 1 if judge is None or judge.confidence is None else judge.confidence / 100
    return evidence.support - evidence.contradiction, side * stated


def read_calibration(own: Path | None) -> Calibration:
    text = read_text(own) if own else (files(__package__) / "confidence.json").read_text("utf-8")
    try:
        return msgspec.json.decode(text, type=Calibration)
    except msgspec.DecodeError as error:
        raise InvalidInput(f"{own} was not written by `factlight train confidence`: {error}") from error
