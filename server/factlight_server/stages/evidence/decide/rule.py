"""From readings to a verdict: a fitted chance of being right for the tick, and another for the cross."""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from factlight import EvidenceItem, Verdict
from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.text import read_text
from factlight_server.models.curve import Curve, ErrorRate
from factlight_server.notices import Effect, with_effect
from factlight_server.stages.evidence.decide.signals import (
    OPPOSITE,
    SIDE_OF_VERDICT,
    Signals,
    counted_documents,
    is_highly_rated,
    leaning,
    share,
    signals,
    without_repetition,
)
from factlight_server.stages.evidence.gather.trust import LOW, OPEN, TRUSTED
from factlight_server.stages.evidence.thresholds import CONTESTED_FROM, DRAFT_ERROR_RATE, SIDE_FROM, SURE_FROM


class Curves(msgspec.Struct, frozen=True, kw_only=True):
    real: Curve[Signals]
    fake: Curve[Signals]


class Rule(msgspec.Struct, frozen=True, kw_only=True):
    """What `factlight train rule` fits: curves for the trusted documents alone, and for all that count."""

    trusted: Curves
    open: Curves
    # Most articles are true and most doubted claims are not, so it takes more to accuse an article.
    article_error_rate: ErrorRate

    def for_articles(self) -> "Rule":
        def stricter(curves: Curves) -> Curves:
            rate = min(curves.fake.error_rate, self.article_error_rate)
            return replace(curves, fake=replace(curves.fake, error_rate=rate))

        return replace(self, open=stricter(self.open))

    def for_drafts(self) -> "Rule":
        """A sentence that is held costs its writer a look. One that passes is published."""
        tick = replace(self.trusted.real, error_rate=min(self.trusted.real.error_rate, DRAFT_ERROR_RATE))
        return replace(self, trusted=replace(self.trusted, real=tick))

    def curve(self, trust: str, verdict: Verdict) -> Curve[Signals]:
        curves = self.trusted if trust == TRUSTED else self.open
        return curves.real if verdict == "real" else curves.fake

    def chance(self, items: Sequence[EvidenceItem], verdict: Verdict) -> float:
        """Of the verdict's being right. Nil unless that is enough to give it."""
        found = [
            (curve := self.curve(trust, verdict), curve.chance(signals(items, verdict, trust)))
            for trust in (TRUSTED, OPEN)
        ]
        return max((chance for curve, chance in found if chance >= 1 - curve.error_rate), default=0)


class Decision(NamedTuple):
    verdict: Verdict
    case: str
    chance: float = 0


def read_rule(own: Path | None = None) -> Rule:
    text = read_text(own) if own else (files(__package__) / "rule.json").read_text("utf-8")
    try:
        return msgspec.json.decode(text, type=Rule)
    except msgspec.DecodeError as error:
        raise InvalidInput(f"{own} was not written by this version's `factlight train rule`: {error}") from error


def by_rule(items: Sequence[EvidenceItem], rule: Rule) -> Decision:
    sure = {
        one: chance for one in SIDE_OF_VERDICT if (chance := rule.chance(items, one)) and not is_contested(items, one)
    }
    if len(sure) != 1:
        return Decision("uncertain", why_open(items))
    ((verdict, chance),) = sure.items()
    is_strong = any(is_highly_rated(item) and item.stance == SIDE_OF_VERDICT[verdict] for item in items)
    return settled(verdict, chance, strongly=is_strong)


def settled(verdict: Verdict, chance: float, *, strongly: bool) -> Decision:
    case = f"{'strong_' if strongly else ''}{'support' if verdict == 'real' else 'contradiction'}"
    return Decision(verdict, case, chance)


def why_open(items: Sequence[EvidenceItem]) -> str:
    sides = {item.stance for item in items if item.trust != LOW} - {"neutral"}
    reasons = [item.reason for item in items if item.reason]
    if not items:
        return "no_evidence"
    if len(sides) == 2:
        return "conflict"
    if not sides and any(item.stance == "supports" for item in items):
        return "weak_support"
    return "other_subject" if reasons and with_effect(reasons, Effect.OFF_SUBJECT) == reasons else "thin"


def is_contested(items: Sequence[EvidenceItem], verdict: Verdict) -> bool:
    """Conflict comes first, as in Eq. 9."""
    sided = without_repetition([item for item in counted_documents(items) if item.stance != "neutral"], verdict)
    # A page on a neighbouring subject often reads a little like the other side. It is no match for a clear passage.
    clear = max((item.relevance for item in sided if leaning(item, verdict) >= SURE_FROM), default=0)
    faint = [item for item in sided if SIDE_FROM <= leaning(item, OPPOSITE[verdict]) < SURE_FROM and not item.refutes]
    sided = [item for item in sided if item not in faint or item.relevance >= clear]
    return share(sided, OPPOSITE[verdict]) >= CONTESTED_FROM * share(sided, verdict)
