"""Quantities, found in text and compared as quantities. Between agreement and conflict lies a zone of neither."""

from dataclasses import dataclass

from factlight_server.text.amounts import Amount
from factlight_server.text.mentions import mentions
from factlight_server.text.periods import Period, take_periods


@dataclass(frozen=True)
class Quantity:
    """A span with its hedge, sign, number, scale and unit, but not the thing counted."""

    start: int
    end: int
    text: str
    kind: str  # count, money, share, measure, ordinal or date; that of the likeliest reading
    readings: tuple[Amount, ...] = ()  # "5 pounds" has two
    period: Period | None = None
    # Where units and hedges are only partly known, as in other languages: the number alone.
    number: Amount | None = None
    may_be_hedged: bool = False


def quantities(text: str) -> list[Quantity]:
    """In order, and not overlapping."""
    periods, rest = take_periods(text)
    found = [
        Quantity(start, end, text[start:end], "date", period=meaning)
        if isinstance(meaning, Period)
        else Quantity(start, end, text[start:end], meaning[0].unit.kind, meaning)
        for start, end, meaning in (*periods, *mentions(rest))
    ]
    return sorted(found, key=lambda quantity: quantity.start)


def comparable(claimed: Quantity, given: Quantity) -> bool:
    """Whether the two could be figures for the same thing."""
    if claimed.period and given.period:
        return claimed.period.comparable(given.period)
    return bool(_pairs(claimed, given))


def agrees(claimed: Quantity, given: Quantity) -> bool:
    """Whether the evidence's quantity bears the claimed one out."""
    if claimed.period and given.period:
        return claimed.period.borne_out_by(given.period)
    return any(own.borne_out_by(other) for own, other in _pairs(claimed, given))


def conflicts(claimed: Quantity, given: Quantity) -> bool:
    """Whether the two are comparable and, however they are read, clearly cannot both hold."""
    if claimed.period and given.period:
        return claimed.period.ruled_out_by(given.period)
    pairs = _pairs(claimed, given)
    return bool(pairs) and all(own.ruled_out_by(other) for own, other in pairs)


def _pairs(claimed: Quantity, given: Quantity) -> list[tuple[Amount, Amount]]:
    if claimed.number and given.number and not (claimed.readings and given.readings):
        return [(claimed.number, given.number)]
    # The same word is read the same way on both sides, or 30 degrees would agree with 86 degrees.
    if [reading.unit for reading in claimed.readings] == [reading.unit for reading in given.readings]:
        return list(zip(claimed.readings, given.readings, strict=True))
    return [(own, other) for own in claimed.readings for other in given.readings if own.comparable(other)]
