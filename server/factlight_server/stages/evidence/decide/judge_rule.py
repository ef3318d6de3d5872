"""One fitted decision over the judge's probabilities and the evidence stage's signals."""

import math
from importlib.resources import files
from pathlib import Path

import msgspec
from msgspec.structs import replace

from factlight import Evidence, EvidenceItem, Judgement, Verdict
from factlight_server import notices
from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.text import read_text
from factlight_server.models.curve import Curve, log_odds, percent
from factlight_server.notices import Effect, has_effect
from factlight_server.stages.evidence.decide.signals import (
    OPPOSITE,
    SIDE_OF_VERDICT,
    counted_documents,
    is_highly_rated,
    leaning,
)
from factlight_server.stages.evidence.gather.trust import TRUSTED


class JudgeSignals(msgspec.Struct, frozen=True, kw_only=True):
    """What the judge and the evidence hold for one side. Also the weights of these."""

    # The judge's log odds for this side, and its probability of the other.
    judge: float
    judge_opposed: float
    # The stance model's probabilities in the surest document for this side, and in the surest for the other.
    best: float
    opposed: float
    # The log of the number of documents, and the shares that are about something else, or only pass the claim on.
    documents: float
    off_subject: float
    hearsay: float
    # The share that are trusted. The stance model has read those well, and leaves a judge little.
    trusted: float = 0


class JudgeRule(msgspec.Struct, frozen=True, kw_only=True):
    """What `factlight train judge` fits. It holds for one LLM."""

    model: str
    real: Curve[JudgeSignals]
    fake: Curve[JudgeSignals]
    # Whether it has been right often enough against the evidence stage. If not, it may only leave such a claim open.
    reverses: bool
    # Whether most verdicts that it would take back are wrong ones. If not, it only settles what is open.
    lowers: bool = True

    def for_articles(self) -> "JudgeRule":
        return replace(self, fake=replace(self.fake, error_rate=self.fake.error_rate / 2))

    def decide(self, evidence: Evidence, judge: Judgement) -> tuple[Verdict, int]:
        """The verdict and its confidence."""
        if evidence.verdict != "uncertain" and not self.lowers:
            return evidence.verdict, evidence.confidence
        curves: dict[Verdict, Curve[JudgeSignals]] = {"real": self.real, "fake": self.fake}
        chances = {side: curve.chance(judge_signals(evidence, judge, side)) for side, curve in curves.items()}
        sure = [side for side, curve in curves.items() if chances[side] >= 1 - curve.error_rate]
        if len(sure) != 1 or (evidence.verdict == OPPOSITE[sure[0]] and not self.reverses):
            return "uncertain", 0
        return sure[0], percent(chances[sure[0]])


def judge_signals(evidence: Evidence, judge: Judgement, side: Verdict) -> JudgeSignals | None:
    """None unless the evidence stage takes that side, or the judge may and does."""
    counted = counted_documents(evidence.items)
    if not counted or not (evidence.verdict == side or _has_grounds(evidence, judge, side)):
        return None
    shares = {"real": judge.p_real or 0, "fake": judge.p_fake or 0}
    return JudgeSignals(
        judge=log_odds(shares[side]),
        judge_opposed=shares[OPPOSITE[side]],
        best=max(leaning(item, side) for item in counted),
        opposed=max(leaning(item, OPPOSITE[side]) for item in counted),
        documents=math.log(len(counted)),
        off_subject=sum(has_effect(item.reason, Effect.OFF_SUBJECT) for item in counted) / len(counted),
        hearsay=sum(notices.HEARSAY.is_of(item.reason) for item in counted) / len(counted),
        trusted=sum(item.trust == TRUSTED for item in counted) / len(counted),
    )


def can_ground(item: EvidenceItem, side: Verdict) -> bool:
    """Whatever the judge thinks, a document speaks only of its own subject, and hearsay or a part is not support."""
    is_beside = has_effect(item.reason, Effect.OFF_SUBJECT) or notices.HEARSAY.is_of(item.reason)
    return not is_beside and not (side == "real" and notices.PARTIAL.is_of(item.reason))


def _has_grounds(evidence: Evidence, judge: Judgement, side: Verdict) -> bool:
    """It must cite a document that counts, and cannot go against a highly rated one."""
    counted, against = counted_documents(evidence.items), SIDE_OF_VERDICT[OPPOSITE[side]]
    is_outranked = any(is_highly_rated(item) and item.stance == against for item in counted)
    is_grounded = bool(judge.quotes) or any(item.id in judge.citations and can_ground(item, side) for item in counted)
    return judge.verdict == side and is_grounded and not is_outranked


def read_judge_rule(own: Path | None) -> JudgeRule:
    """The shipped one is for the default built-in model."""
    text = read_text(own) if own else (files(__package__) / "judge_rule.json").read_text("utf-8")
    try:
        return msgspec.json.decode(text, type=JudgeRule)
    except msgspec.DecodeError as error:
        raise InvalidInput(f"{own} was not written by `factlight train judge`: {error}") from error
