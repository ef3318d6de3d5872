"""From weighed evidence to a verdict (AMPEND-LS Eq. 8 and 9)."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import msgspec

from factlight import EvidenceItem, Verdict
from factlight_server.evidence.scores import credibility

# A rumour is retold many times and debunked once.
_REFUTATION_WEIGHT = 3


class Rule(msgspec.Struct, frozen=True, kw_only=True):
    """The thresholds that `factlight train rule` fits."""

    # The stance model's probability, and the relevance, from which a passage takes a side.
    supports_from: float
    contradicts_from: float
    relevant_from: float
    # The reliability from which a highly rated outlet's passage is decisive: the paper's alpha_h.
    high_from: float
    # Bounds on support minus contradiction: the paper's gamma, on each side.
    real_from: float
    fake_up_to: float
    # How often each case was right on the fitting data, in percent.
    confidence: dict[str, int] = {}
    # Most articles are true and most doubted claims are not, so it takes more to accuse an article.
    article_fake_up_to: float = -1

    def for_articles(self) -> "Rule":
        return msgspec.structs.replace(self, fake_up_to=self.article_fake_up_to)


class Decision(NamedTuple):
    verdict: Verdict
    case: str
    support: float
    contradiction: float


@cache
def shipped_rule() -> Rule:
    return msgspec.json.decode((files(__package__) / "rule.json").read_bytes(), type=Rule)


def side_of(item: EvidenceItem, rule: Rule) -> str:
    """NLI models call unrelated passages contradictions, so only a relevant passage takes a side."""
    if item.relevance >= rule.relevant_from:
        if item.p_contradicts >= max(rule.contradicts_from, item.p_supports):
            return "contradicts"
        if item.p_supports >= rule.supports_from:
            return "supports"
    return "neutral"


def is_credible(item: EvidenceItem) -> bool:
    return item.scores.credibility >= credibility(None)


def decide(items: Sequence[EvidenceItem], rule: Rule) -> Decision:
    """The paper's cases overlap and leave gaps. Here conflict comes first, and a gap is uncertain."""
    counted = [item for item in items if is_credible(item) and item.relevance >= rule.relevant_from]
    support, contradiction = _shares(counted)
    lead = support - contradiction
    pro, con = ([item for item in counted if side_of(item, rule) == side] for side in ("supports", "contradicts"))
    high_pro, high_con = (any(_is_high(item, rule) for item in side) for side in (pro, con))
    vetoed = high_con or any(item.refutes for item in con)
    cases: list[tuple[bool, Verdict, str]] = [
        (not items, "uncertain", "no_evidence"),
        (high_pro and high_con and not any(item.refutes for item in con), "uncertain", "conflict"),
        (bool(con) and lead <= rule.fake_up_to, "fake", "strong_contradiction" if high_con else "contradiction"),
        (bool(pro) and lead >= rule.real_from and not vetoed, "real", "strong_support" if high_pro else "support"),
        (bool(pro and con), "uncertain", "conflict"),
        (not pro and not con and any(side_of(item, rule) == "supports" for item in items), "uncertain", "weak_support"),
        (True, "uncertain", "thin"),
    ]
    verdict, case = next((verdict, case) for applies, verdict, case in cases if applies)
    return Decision(verdict, case, support, contradiction)


def _shares(items: Sequence[EvidenceItem]) -> tuple[float, float]:
    """Weighted means, where the paper has sums: with sums, ten search results always find some support."""
    weights = [item.reliability * item.relevance**2 * (_REFUTATION_WEIGHT if item.refutes else 1) for item in items]
    total = sum(weights) or 1
    support = sum(weight * item.p_supports for weight, item in zip(weights, items, strict=True))
    contradiction = sum(weight * item.p_contradicts for weight, item in zip(weights, items, strict=True))
    return support / total, contradiction / total


def _is_high(item: EvidenceItem, rule: Rule) -> bool:
    """Anyone can write a page that matches a claim's words, so this also takes a highly rated outlet."""
    return item.reliability >= rule.high_from and item.source is not None and item.source.rating == "high"
