"""How much something rose or fell, worked out from where it began and ended. "By 12%" is not "to 12%"."""

import re
from itertools import pairwise

from factlight_server.text.amounts import Amount
from factlight_server.text.cells import YEAR, Cell
from factlight_server.text.quantities import Quantity, comparable, quantities
from factlight_server.text.units import PERCENT, POINTS

_VERBS = (
    r"ris(?:e[sn]?|ing)|rose|rais(?:e[sd]?|ing)|f[ae]ll(?:s|en|ing)?|gr[eo]w(?:s|n|th|ing)?|(?:in|de)creas\w+|drop\w*"
    r"|declin\w+|climb\w*|jump\w*|cuts?|reduc\w+|shr[aiu]nk\w*|improv\w+|worsen\w*|surg(?:e[sd]?|ing)|slump\w*|up|down"
)
_TIMES = {"doubl": "increased by {}100%", "tripl": "increased by {}200%", "trebl": "increased by {}200%"}
_TIMES |= {"quadrupl": "increased by {}300%", "halv": "decreased by {}50%"}
_MULTIPLIED = re.compile(rf"\b(more than |nearly |almost |at least )?(?:roughly |about )?({'|'.join(_TIMES)})e[sd]\b")
_CHANGE = re.compile(rf"\b(?:{_VERBS}|(?:high|low)er|than|unchanged)\b|{_MULTIPLIED.pattern}", re.IGNORECASE)
_BEFORE = re.compile(rf"\b(?:(?P<level>from|to|reach\w*|at)|by|(?:{_VERBS})(?: of)?) $", re.IGNORECASE)
_AFTER = re.compile(r" (?:rise|increase|fall|drop|decrease|cut|jump|higher|lower)\b")
_FROM = re.compile(r"\bfrom $")
_TO = re.compile(r"[^.;]{0,40}?\bto ")
_NUMBER = re.compile(r"[-−–]?\d[\d,]*(?:\.\d+)?")
_BARE_POINTS = re.compile(r"(?<=[\w-] )(?<!percentage )(?<!basis )(?=points?\b)")


def tells_of_change(claim: str) -> bool:
    return _CHANGE.search(claim) is not None


def role_of(quantity: Quantity, text: str) -> str | None:
    """`step` for how much a thing changed, `level` for where it began or ended."""
    before = _BEFORE.search(text[max(0, quantity.start - 20) : quantity.start])
    if quantity.kind == "date" or not (before or _AFTER.match(text, quantity.end)):
        return None
    return "level" if before and before["level"] else "step"


def with_change_worked_out(claim: str, passage: str) -> tuple[str, str]:
    """If the claim gives a step and the passage its two ends, the passage gets the step in the claim's own terms."""
    if not tells_of_change(claim) or not (ends := _ends(passage)):
        return claim, passage
    restated = _MULTIPLIED.sub(lambda found: _TIMES[found[2]].format(found[1] or "about "), claim)
    restated = _BARE_POINTS.sub("percentage ", restated) if ends[0][1].kind == "share" else restated
    steps = [one for one in quantities(restated) if role_of(one, restated) == "step"]
    for first, last in reversed(ends):
        if told := next(filter(None, (_step(first, last, like) for like in steps)), None):
            end = found.start() if (found := re.compile(r"[.;](?!\d)").search(passage, last.end)) else len(passage)
            passage = f"{passage[:end]}, {told}{passage[end:]}"
    return restated, passage


def over_the_years(cell: Cell, claim: str) -> str | None:
    """The cell's figure in two years, in words: those that the claim names, or the one before, or the last two."""
    series = cell.series()
    named, years = sorted({*YEAR.findall(claim)}), sorted(series)
    if len(years) < 2 or not tells_of_change(claim) or not {*named} <= {*years}:
        return None
    if len(named) == 1:
        is_start = re.search(rf"\b(?:since|from|than in|than|compared \w+|on) {named[0]}", claim) is not None
        named = [*named, years[-1]] if is_start else years[: years.index(named[0]) + 1][-2:]
    if len({*(pair := [named[0], named[-1]] if named else years[-2:])}) < 2:
        return None
    first, last = (series[year].value for year in pair)
    if not (amounts := [one.readings[0] for one in quantities(f"{first}; {last}") if one.readings])[1:]:
        return None
    verb = (
        "rose" if amounts[1].low > amounts[0].low else "fell" if amounts[1].low < amounts[0].low else "was unchanged,"
    )
    subject = ", ".join(name for name in cell.names if not YEAR.fullmatch(name))
    label = re.sub(rf"(?:\b(?:in|for) )?{YEAR.pattern}", "", cell.label).strip(" ,()")
    return f"{' of '.join(filter(None, [label, subject]))} {verb} from {first} in {pair[0]} to {last} in {pair[1]}."


def _ends(passage: str) -> list[tuple[Quantity, Quantity]]:
    """Of "from 8% to 12%", and of "to 12%, from 8%"."""
    amounts = [one for one in quantities(passage) if one.readings and one.kind != "ordinal"]
    ends = []
    for first, second in pairwise(amounts):
        between = passage[first.end : second.start]
        if comparable(first, second) and _FROM.search(passage, 0, first.start) and _TO.fullmatch(between):
            ends.append((first, second))
        elif comparable(first, second) and re.fullmatch(r"[^.;]{0,40}\bfrom ", between):
            ends.append((second, first))
    return ends


def _step(first: Quantity, last: Quantity, like: Quantity) -> str | None:
    before, after = _size(first.readings[0]), _size(last.readings[0])
    unit, written = like.readings[0].unit, _NUMBER.search(last.text)
    if unit == PERCENT and before > 0:
        amount = f"{abs(after / before - 1) * 100:.1f}%"
    elif unit.measures == POINTS.measures and last.kind == "share":
        amount = f"{abs(after - before):.6g} percentage points"
    elif comparable(like, last) and written and after:
        scale = abs(float(written[0].lstrip("-−–").replace(",", "")) / after)
        amount = last.text.replace(written[0], f"{abs(after - before) * scale:,.10g}")
    else:
        return None
    return f"{'an increase' if after >= before else 'a decrease'} of {amount.replace('.0%', '%')}"


def _size(amount: Amount) -> float:
    return amount.low * amount.unit.size
