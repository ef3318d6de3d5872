"""AMPEND-LS Eq. 8 and 9 as written, for the `paper` preset.

Its two ways to `fake` without a contradiction are left to the end of the check: see `outcome.as_the_paper_accuses`.
"""

from collections.abc import Sequence

from factlight import EvidenceItem
from factlight_server.stages.evidence.rule import Decision, is_credible, is_highly_rated, settled, why_open

# Gamma and eta, which the paper leaves open. One unrated page that matches the claim well reaches both.
_LEAD = 0.45
_LEAST_EVIDENCE = 0.45


def decide_as_the_paper(items: Sequence[EvidenceItem]) -> Decision:
    """The outlet's rating sets the tiers, since the paper's reliability of 0.9 is out of an undated page's reach."""
    pro, con = ([item for item in items if item.stance == side] for side in ("supports", "contradicts"))
    high_pro, high_con = any(map(is_highly_rated, pro)), any(map(is_highly_rated, con))
    if high_pro != high_con:
        return settled("real" if high_pro else "fake", strongly=True)
    medium_lead = _sum(list(filter(is_credible, pro))) - _sum(list(filter(is_credible, con)))
    if not high_pro and _sum(pro) + _sum(con) >= _LEAST_EVIDENCE and medium_lead >= _LEAD:
        return settled("real", strongly=False)
    return Decision("uncertain", why_open(items))


def _sum(items: Sequence[EvidenceItem]) -> float:
    return sum(item.reliability for item in items)
