"""From weighed evidence to a verdict: a fitted chance of being right for the tick, and another for the cross."""

import math
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import msgspec

from factlight import EvidenceItem, Verdict
from factlight_server import notices
from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.text import read_text
from factlight_server.notices import Effect, with_effect
from factlight_server.sources.outlets.urls import site_of
from factlight_server.stages.evidence.curve import Curve, ErrorRate, log_odds
from factlight_server.stages.evidence.scores import credibility

SIDE_OF_VERDICT: dict[Verdict, str] = {"real": "supports", "fake": "contradicts"}
OPPOSITE: dict[Verdict, Verdict] = {"real": "fake", "fake": "real"}
# A side is contested once the other has this much of its weight.
_CONTESTED_FROM = 0.5


class Signals(msgspec.Struct, frozen=True, kw_only=True):
    """What the evidence holds for one side. Also the weights of these."""

    # The log odds of the surest document.
    best: float
    # Of many documents, one may take a side by chance. So the log of how many do not take it counts against it,
    # and the more of those there are, the more it matters how sure the best one is.
    others: float
    best_among_others: float
    # The probabilities of the surest document of another outlet, and of the surest for the other side.
    second: float
    opposed: float
    # Eq. 8: the reliability of each side's documents, as a share of all.
    share: float
    opposed_share: float
    # Eq. 1 and 2 of the surest document.
    lexical: float
    semantic: float
    # The share of documents that only pass the claim on, which marks a rumour.
    hearsay: float


class Rule(msgspec.Struct, frozen=True, kw_only=True):
    """What `factlight train rule` fits."""

    real: Curve[Signals]
    fake: Curve[Signals]
    # Most articles are true and most doubted claims are not, so it takes more to accuse an article.
    article_error_rate: ErrorRate

    def for_articles(self) -> "Rule":
        return msgspec.structs.replace(
            self, fake=msgspec.structs.replace(self.fake, error_rate=self.article_error_rate)
        )

    def curve(self, verdict: Verdict) -> Curve[Signals]:
        return self.real if verdict == "real" else self.fake

    def chance(self, items: Sequence[EvidenceItem], verdict: Verdict) -> float:
        """Nil unless a document takes that side."""
        return self.curve(verdict).chance(signals(items, verdict))


class Decision(NamedTuple):
    verdict: Verdict
    case: str


def read_rule(own: Path | None = None) -> Rule:
    text = read_text(own) if own else (files(__package__) / "rule.json").read_text("utf-8")
    try:
        return msgspec.json.decode(text, type=Rule)
    except msgspec.DecodeError as error:
        raise InvalidInput(f"{own} was not written by this version's `factlight train rule`: {error}") from error


def decide(items: Sequence[EvidenceItem], rule: Rule) -> Decision:
    sides = {item.stance for item in items if is_highly_rated(item)}
    sure = [one for one in SIDE_OF_VERDICT if rule.chance(items, one) >= 1 - rule.curve(one).error_rate]
    if len(sure) == 1 and not {"supports", "contradicts"} <= sides and not _is_contested(heard(items), sure[0]):
        return settled(sure[0], strongly=SIDE_OF_VERDICT[sure[0]] in sides)
    return Decision("uncertain", why_open(items))


def settled(verdict: Verdict, *, strongly: bool) -> Decision:
    return Decision(verdict, f"{'strong_' if strongly else ''}{'support' if verdict == 'real' else 'contradiction'}")


def why_open(items: Sequence[EvidenceItem]) -> str:
    sides = {item.stance for item in items if is_credible(item)} - {"neutral"}
    reasons = [item.reason for item in items if item.reason]
    if not items:
        return "no_evidence"
    if len(sides) == 2:
        return "conflict"
    if not sides and any(item.stance == "supports" for item in items):
        return "weak_support"
    return "other_subject" if reasons and with_effect(reasons, Effect.OFF_SUBJECT) == reasons else "thin"


def signals(items: Sequence[EvidenceItem], verdict: Verdict) -> Signals | None:
    """None if no document that counts takes the verdict's side."""
    counted, other = heard(items), OPPOSITE[verdict]
    if not any(item.stance == SIDE_OF_VERDICT[verdict] for item in counted):
        return None
    best = max(counted, key=lambda item: leaning(item, verdict))
    sureness = log_odds(leaning(best, verdict))
    others = math.log1p(sum(item.stance != SIDE_OF_VERDICT[verdict] for item in counted))
    return Signals(
        best=sureness,
        others=others,
        best_among_others=sureness * others,
        second=max((leaning(item, verdict) for item in counted if outlet_of(item) != outlet_of(best)), default=0),
        opposed=max(leaning(item, other) for item in counted),
        share=share(counted, verdict),
        opposed_share=share(counted, other),
        lexical=best.scores.lexical,
        semantic=best.scores.semantic,
        hearsay=sum(notices.HEARSAY.is_of(item.reason) for item in counted) / len(counted),
    )


def heard(items: Sequence[EvidenceItem]) -> list[EvidenceItem]:
    """Outlets rated low count for nothing, and no number of other pages outvotes a highly rated one."""
    high = {item.stance for item in items if is_highly_rated(item)} - {"neutral"}
    return [
        item
        for item in items
        if is_credible(item) and (not high or is_highly_rated(item) or item.stance in (*high, "neutral"))
    ]


def share(items: Sequence[EvidenceItem], verdict: Verdict) -> float:
    total = sum(item.reliability for item in items)
    return sum(item.reliability * leaning(item, verdict) for item in items) / total if total else 0.0


def is_credible(item: EvidenceItem) -> bool:
    return item.scores.credibility >= credibility(None)


def is_highly_rated(item: EvidenceItem) -> bool:
    return item.source is not None and item.source.rating == "high"


def outlet_of(item: EvidenceItem) -> str | int:
    """A document with no address is an outlet of its own."""
    return site_of(item.source.domain) if item.source else item.id


def _is_contested(items: Sequence[EvidenceItem], verdict: Verdict) -> bool:
    """Conflict comes first, as in Eq. 9. The fitting rows hold too few real disputes to teach that."""
    sided = [item for item in items if item.stance != "neutral"]
    return share(sided, OPPOSITE[verdict]) >= _CONTESTED_FROM * share(sided, verdict)


def leaning(item: EvidenceItem, verdict: Verdict) -> float:
    return item.p_supports if verdict == "real" else item.p_contradicts
