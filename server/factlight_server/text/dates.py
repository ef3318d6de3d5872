"""Dates as people write them."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

from factlight_server.errors import InvalidInput

_DEFAULT = datetime(1, 1, 1, tzinfo=UTC)
# A spreadsheet counts days. These are from 1954 to 2064.
_SERIAL = re.compile(r"[2-5]\d{4}(?:[.,]\d+)?")
_SERIALS_START = date(1899, 12, 30)
_DAY_AND_MONTH = re.compile(r" ?(\d\d?)[-/.](\d\d?)[-/.]\d\d")


def read_date(text: str, *, day_first: bool | None = None) -> date:
    """`day_first` is the order of the other dates beside it, if they show one."""
    # Imported here so that `check --server` works without the `server` extra.
    from dateutil import parser

    if _SERIAL.fullmatch(text):
        return _SERIALS_START + timedelta(int(float(text.replace(",", "."))))
    try:
        first, second = (
            parser.parse(text, default=_DEFAULT, dayfirst=order, ignoretz=True).date() for order in (False, True)
        )
    except (ValueError, ArithmeticError) as error:
        raise InvalidInput(f"{text!r} is not a date; write it like 2026-03-01") from error
    if first.year < 1000:
        raise InvalidInput(f"the date {text!r} has no year; write it like 2026-03-01")
    if first == second or re.match(r"\s*\d{4}", text):
        return first
    # No country that writes dates with full stops puts the month first.
    if day_first is None and not re.match(r"\s*\d+\.", text):
        raise InvalidInput(f"the date {text!r} may be {first} or {second}; write it as one of those")
    return first if day_first is False else second


def order_in_column(cells: Iterable[str]) -> bool | None:
    """Whether the day comes first. One date such as 14/03/2026 settles that for them all."""
    pairs = ((int(found[1]), int(found[2])) for cell in cells if (found := _DAY_AND_MONTH.match(cell)))
    orders = {first > 12 for first, second in pairs if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else None


def date_if_clear(text: str | None, day_first: bool | None = None) -> date | None:
    """For dates in outside replies and pages, where nobody can be asked what was meant."""
    try:
        return read_date(text[:64], day_first=day_first) if text else None
    except InvalidInput:
        return None
