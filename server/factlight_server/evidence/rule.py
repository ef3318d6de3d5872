"""From weighed evidence to a verdict (AMPEND-LS Eq. 8 and 9)."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import msgspec

from factlight import EvidenceItem, Verdict
from factlight_server.evidence.scores import credibility


class Rule(msgspec.Struct, frozen=True, kw_only=True):
    """The thresholds that `factlight train rule` fits."""

    # The stance model's probability, and the relevance, from which a passage takes a side.
    supports_from: float
    contradicts_from: float
    relevant_from: float
    # The paper's alpha_h, gamma and eta.
    high_from: float
    margin: float
    enough: float
    # How often each case was right on the fitting data, in percent.
    confidence: dict[str, int] = {}


class Decision(NamedTuple):
    verdict: Verdict
    case: str
    support: float
    contradiction: float


@cache
def shipped_rule() -> Rule:
    return msgspec.json.decode((files(__package__) / "rule.json").read_bytes(), type=Rule)


def is_relevant(item: EvidenceItem, rule: Rule) -> bool:
    return item.relevance >= rule.relevant_from


def side_of(item: EvidenceItem, rule: Rule) -> str:
    """NLI models call unrelated passages contradictions, so only a relevant passage takes a side."""
    if is_relevant(item, rule):
        if item.p_contradicts >= rule.contradicts_from:
            return "contradicts"
        if item.p_supports >= rule.supports_from:
            return "supports"
    return "neutral"


def is_credible(item: EvidenceItem) -> bool:
    return item.scores.credibility >= credibility(None)


def decide(items: Sequence[EvidenceItem], rule: Rule) -> Decision:
    """The paper's cases overlap and leave gaps. Here conflict and thin evidence come first; a gap is uncertain."""
    sides = [(side_of(item, rule), item) for item in items]
    pro, con = ([item for side, item in sides if side == wanted] for wanted in ("supports", "contradicts"))
    support, contradiction = (sum(item.reliability for item in side) for side in (pro, con))
    high_pro, high_con = (any(_is_high(item, rule) for item in side) for side in (pro, con))
    credible_pro, credible_con = (sum(item.reliability for item in side if is_credible(item)) for side in (pro, con))
    cases: list[tuple[bool, Verdict, str]] = [
        (not items, "uncertain", "no_evidence"),
        (high_pro and high_con, "uncertain", "conflict"),
        (support + contradiction < rule.enough, "uncertain", "thin"),
        # One strong source outranks weaker ones, but not a greater weight of them.
        (high_pro and credible_pro > credible_con, "real", "strong_support"),
        (high_con and credible_con > credible_pro, "fake", "strong_contradiction"),
        (high_pro or high_con, "uncertain", "conflict"),
        (credible_pro - credible_con >= rule.margin, "real", "support"),
        (credible_con - credible_pro >= rule.margin, "fake", "contradiction"),
        (bool(pro) and not credible_pro and not con, "uncertain", "weak_support"),
        (bool(pro and con), "uncertain", "conflict"),
        (True, "uncertain", "thin"),
    ]
    verdict, case = next((verdict, case) for applies, verdict, case in cases if applies)
    return Decision(verdict, case, support, contradiction)


def _is_high(item: EvidenceItem, rule: Rule) -> bool:
    """Anyone can write a page that matches a claim's words, so this also takes a highly rated outlet."""
    return item.reliability >= rule.high_from and item.source is not None and item.source.rating == "high"
