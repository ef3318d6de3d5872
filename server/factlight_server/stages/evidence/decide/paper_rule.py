"""AMPEND-LS Eq. 8 and 9 as written, for the `paper` preset.

Its two ways to `fake` without a contradiction are left to the end of the check: see `outcome.as_the_paper_accuses`.
"""

from collections.abc import Sequence

from factlight import EvidenceItem, Verdict
from factlight_server.stages.evidence.decide.rule import Decision, settled, why_open
from factlight_server.stages.evidence.decide.signals import is_highly_rated, share
from factlight_server.stages.evidence.gather.trust import LOW
from factlight_server.stages.evidence.thresholds import PAPER_LEAD, PAPER_LEAST_EVIDENCE


def by_the_paper(items: Sequence[EvidenceItem]) -> Decision:
    """The outlet's rating sets the tiers, since the paper's reliability of 0.9 is out of an undated page's reach."""
    pro, con = ([item for item in items if item.stance == side] for side in ("supports", "contradicts"))
    high_pro, high_con = any(map(is_highly_rated, pro)), any(map(is_highly_rated, con))
    if high_pro != high_con:
        verdict: Verdict = "real" if high_pro else "fake"
        return settled(verdict, share([*pro, *con], verdict), strongly=True)
    medium_pro, medium_con = (_sum([item for item in side if item.trust != LOW]) for side in (pro, con))
    if not high_pro and _sum(pro) + _sum(con) >= PAPER_LEAST_EVIDENCE and medium_pro - medium_con >= PAPER_LEAD:
        return settled("real", share([*pro, *con], "real"), strongly=False)
    return Decision("uncertain", why_open(items))


def _sum(items: Sequence[EvidenceItem]) -> float:
    return sum(item.reliability for item in items)
