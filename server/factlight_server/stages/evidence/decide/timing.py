"""A claim on how things stand, such as who is president, is weighed by the evidence that is nearest to its date."""

import re
from collections.abc import Sequence
from datetime import date

from msgspec.structs import replace

from factlight import Claim, EvidenceItem
from factlight_server import notices
from factlight_server.stages.evidence.gather.trust import LOW, TRUSTED
from factlight_server.stages.evidence.thresholds import OUTDATED_DAYS, TOO_LATE_DAYS
from factlight_server.text.grammar import is_in_present_tense
from factlight_server.text.quantities import quantities

_LATELY = re.compile(
    r"\b(?:today|yesterday|tonight|now|just|recently|no longer|(?:last|this) (?:night|morning|week|month|year)"
    r"|on \w{3,6}day|ha(?:s|ve) (?:died|won|resigned|become|been \w+ed|\w+ed)|is dead|new)\b"
)


def is_about_the_present(claim: Claim) -> bool:
    names_a_time = any(one.kind == "date" for one in quantities(claim.text))
    return is_in_present_tense(claim.text, claim.language) and not names_a_time


def _may_be_later(claim: Claim, copied_on: date) -> bool:
    """Whether what the claim tells of may have happened since. Unless it names its time, it was news when made."""
    periods = [one.period for one in quantities(claim.text) if one.period]
    ends = [(one.years[1], one.months[1] if one.months else 12) for one in periods if one.years]
    if ends:
        return max(ends) >= (copied_on.year, copied_on.month)
    return claim.made_on > copied_on if claim.made_on else bool(_LATELY.search(claim.text))


def in_time(claim: Claim, items: Sequence[EvidenceItem]) -> list[EvidenceItem]:
    """A document of another time than the claim's takes no side. A debunk is about the claim itself, so it stays."""
    items = [
        replace(item, stance="neutral", p_contradicts=0, refutes=False, reason=notices.OLDER_COPY(date=item.date))
        if item.credit and item.date and item.stance == "contradicts" and _may_be_later(claim, item.date)
        else item
        for item in items
    ]
    dated = {item.id: item.date for item in items if item.date and item.stance != "neutral" and item.trust != LOW}
    if not dated or not is_about_the_present(claim):
        return list(items)
    made_on = claim.made_on or date.max

    def distance(item: EvidenceItem) -> int:
        """What was known when the claim was made comes before what was written later."""
        days = (made_on - dated[item.id]).days
        return days if days >= -OUTDATED_DAYS else date.max.toordinal() - days

    def gives_way(item: EvidenceItem) -> bool:
        rivals = [one for one in items if one.id in dated and one.stance != item.stance]
        as_good = [one for one in rivals if one.trust == TRUSTED or item.trust != TRUSTED]
        is_outdated = any(distance(item) - distance(one) > OUTDATED_DAYS for one in as_good)
        return is_outdated or (dated[item.id] - made_on).days > TOO_LATE_DAYS

    return [
        replace(item, stance="neutral", p_supports=0, p_contradicts=0, reason=notices.OF_ANOTHER_DAY(date=item.date))
        if item.id in dated and not item.refutes and gives_way(item)
        else item
        for item in items
    ]
