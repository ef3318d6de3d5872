"""Dates as people write them."""

import re
from datetime import UTC, date, datetime

from factlight_server.errors import InvalidInput

_DEFAULT = datetime(1, 1, 1, tzinfo=UTC)


def read_date(text: str) -> date:
    # Imported here so that `check --server` works without the `server` extra.
    from dateutil import parser

    try:
        first, second = (
            parser.parse(text, default=_DEFAULT, dayfirst=day_first, ignoretz=True).date()
            for day_first in (False, True)
        )
    except (ValueError, ArithmeticError) as error:
        raise InvalidInput(f"{text!r} is not a date; write it like 2026-03-01") from error
    if first.year < 1000:
        raise InvalidInput(f"the date {text!r} has no year; write it like 2026-03-01")
    if first != second and not re.match(r"\s*\d{4}", text):
        raise InvalidInput(f"the date {text!r} may be {first} or {second}; write it as one of those")
    return first


def date_if_clear(text: str | None) -> date | None:
    """For dates in outside replies and pages, where nobody can be asked what was meant."""
    try:
        return read_date(text[:64]) if text else None
    except InvalidInput:
        return None
