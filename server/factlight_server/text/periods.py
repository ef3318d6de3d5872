"""Dates and times of day as periods, each stating only the parts that were written."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from operator import attrgetter

from dateutil.parser import parserinfo

from factlight_server.text.numerals import ordinal

Part = tuple[int, int] | None  # the first and the last value


@dataclass(frozen=True)
class Period:
    years: Part = None
    months: Part = None
    days: Part = None
    weekdays: Part = None
    minutes: Part = None
    is_limit: bool = False  # "before 1990" names a year that the event is not in
    has_ends: bool = False  # "1968-82" says when a thing began and ended, which one year inside cannot bear out
    leeway: Part = None  # years that this one does not rule out: those of "1990 to 1995", or near "about 1990"

    def comparable(self, given: "Period") -> bool:
        return any(own and other for own, other in self._beside(given))

    def borne_out_by(self, given: "Period") -> bool:
        if self.has_ends:
            return all(own == other for own, other in self._beside(given) if own)
        stated = ((own, other) for own, other in self._beside(given) if own)
        return all(other and own[0] <= other[0] and other[1] <= own[1] for own, other in stated)

    def ruled_out_by(self, given: "Period") -> bool:
        if self.is_limit or given.is_limit:
            return False
        if bool(self.leeway) != bool(given.leeway) and (self.leeway or self.years) and (given.leeway or given.years):
            return _apart(self.leeway or self.years, given.leeway or given.years)
        return any(_apart(own, other) for own, other in self._beside(given))

    def _beside(self, given: "Period") -> Iterator[tuple[Part, Part]]:
        return zip(_parts(self), _parts(given), strict=True)


_parts = attrgetter("years", "months", "days", "weekdays", "minutes")


def _apart(own: Part, other: Part) -> bool:
    return own is not None and other is not None and (own[1] < other[0] or other[1] < own[0])


_NAMES = parserinfo()
_MONTH_NAMES = "|".join(form for names in _NAMES.MONTHS for name in names for form in (name, name.upper()))
_MONTH = rf"(?P<month>{_MONTH_NAMES})\b(?:\.(?=\s?\d))?"
_WEEKDAY = f"(?P<weekday>{'|'.join(names[-1] for names in _NAMES.WEEKDAYS)})"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?(?:(?: ?[-–] ?| and | to )(?P<last_day>[0-3]?\d)(?:st|nd|rd|th)?)?"
_YEAR = r"(?P<year>[12]\d{3})"
_STAGE = r"(?:(?P<stage>(?i:early|mid|late))[- ])?"
_ERA = r"(?: (?:(?P<bc>BCE?|B\.C\.)|AD|CE|A\.D\.))"
_NO_NAME = r"(?! [A-Z][a-z])"  # June Carter, the Sunday Times
_FORMS = (
    rf"{_YEAR}-(?P<month>[01]\d)-(?P<day>[0-3]\d)(?:T[\d:.]{{5,15}}(?:Z|[-+]\d\d:\d\d)?)?",
    rf"(?P<day>1[3-9]|[23]\d)[/.-](?P<month>[01]?\d)[/.-]{_YEAR}",
    rf"(?P<month>[01]?\d)/(?P<day>1[3-9]|[23]\d)/{_YEAR}",
    rf"(?:{_WEEKDAY},? )?{_DAY} (?:of )?{_MONTH}(?:,? {_YEAR})?",
    rf"(?:{_WEEKDAY},? )?{_MONTH} {_DAY}(?:(?: ?, ?| ){_YEAR})?",
    rf"{_STAGE}{_MONTH}(?:,| of)? {_YEAR}",
    rf"{_STAGE}(?P<decade>[12]\d\d0|['’]?[2-9]0)['’]?s",
    rf"{_STAGE}(?P<century>\d\d?[a-z]{{2}}|(?i:twenty-)?[A-Za-z]{{3,9}}(?:st|nd|rd|th))[- ][Cc]entury{_ERA}?",
    r"(?P<century>\d\d?[a-z]{2}) (?:and|to) (?:the )?(?P<last_century>\d\d?)[a-z]{2} centuries(?! B)",
    r"(?P<year>[1-9]\d{0,3})(?=(?:[-–]| and | to )\d{1,4} (?P<bc>BC))",
    rf"(?P<year>[1-9]\d{{0,3}}){_ERA}",
    r"[Ii]n (?P<span>(?P<year>[1-9]\d\d))(?=[,.]| [A-Z][a-z]|$)",
    r"(?:AD|A\.D\.) (?P<year>[1-9]\d{0,3})",
    rf"{_YEAR}[-–/](?P<last_year>\d\d)(?![-/]\d)",
    rf"(?P<stage>(?i:early|mid|late))[- ](?:{_YEAR}|{_MONTH})",
    rf"(?i:in|since|until|by|from|to|of|and|between|during|through|before|after|last|this|next) (?P<span>{_MONTH})"
    + _NO_NAME,
    rf"(?P<lone>{_WEEKDAY}){_NO_NAME}",
    r"(?P<hour>[01]?\d)(?:[:.](?P<minute>[0-5]\d))? ?(?P<half>[apAP])(?:\.[mM]\.|[mM])",
    r"(?P<hour>[01]\d|2[0-3]):(?P<minute>[0-5]\d)",
)
_PATTERNS = [re.compile(rf"(?<![\w$£€])(?<!\d[.,:/]){form}(?![\w%]|[.,:]\d)", re.ASCII) for form in _FORMS]
_LIMIT = re.compile(r"\b(?:before|after|by|prior to) (?:the )?$", re.IGNORECASE)
_NAME_BEFORE = re.compile(r"[a-z] [A-Z][a-z]+ $")  # Black Friday
_STAGES = {"early": (0.0, 0.45), "mid": (0.3, 0.7), "late": (0.55, 1.0)}


def take_periods(text: str) -> tuple[list[tuple[int, int, Period]], str]:
    """Each period with its span, and the text with them struck out. Bare years are left: they may be counts."""
    found = []
    left = list(text.replace("\xa0", " "))
    for pattern in _PATTERNS:
        for match in pattern.finditer("".join(left)):
            start, end = match.span("span" if "span" in pattern.groupindex else 0)
            parts = {part: value for part, value in match.groupdict().items() if value}
            if "lone" in parts and _NAME_BEFORE.search(text, max(0, start - 20), start):
                continue
            if period := _period(parts):
                has_ends = "last_day" in parts or "last_year" in parts
                found.append((start, end, replace(period, is_limit=follows_limit(text, start), has_ends=has_ends)))
                left[start:end] = "\0" * (end - start)
    return found, "".join(left)


def follows_limit(text: str, start: int) -> bool:
    return _LIMIT.search(text, max(0, start - 16), start) is not None


def _period(parts: dict[str, str]) -> Period | None:
    years, months, days, weekdays = _years(parts), None, None, None
    if "hour" in parts:
        hour = int(parts["hour"]) % 12 + 12 * (parts["half"] in "pP") if "half" in parts else int(parts["hour"])
        minute = hour * 60 + int(parts.get("minute", 0))
        return Period(minutes=(minute, minute))
    if "month" in parts:
        month = _NAMES.month(parts["month"]) or int(parts["month"])
        months = month, month
    if "day" in parts:
        days = int(parts["day"]), int(parts.get("last_day", parts["day"]))
        if not (months and 1 <= months[0] <= 12 and 1 <= days[0] <= days[1] <= 31):
            return None
    if (weekday := _NAMES.weekday(parts.get("weekday", ""))) is not None:
        weekdays = weekday, weekday
    if years and months and days and days[0] == days[1]:
        with suppress(ValueError):  # 30 February can still be compared by its parts
            weekdays = (weekday := date(years[0], months[0], days[0]).weekday()), weekday
    if stage := parts.get("stage", "").lower():
        if months:
            days = _narrowed((1, 31), stage)
        elif years and years[0] == years[1]:
            months = _narrowed((1, 12), stage)
        elif years:
            years = _narrowed(years, stage)
    return Period(years, months, days, weekdays) if years or months or weekdays else None


def _years(parts: dict[str, str]) -> Part:
    if "year" in parts:
        first = int(parts["year"])
        last = first + (int(parts.get("last_year", first)) - first) % 100
    elif len(decade := parts.get("decade", "")) > 2:  # without the apostrophe, "her 40s" is an age
        first = int(decade) if decade.isdigit() else 1900 + int(decade[1:])
        last = first + (99 if first % 100 == 0 and first < 2000 else 9)
    elif century := ordinal(parts.get("century", "").lower()):
        # People disagree on which century 1900 is in, so it is in both.
        first, last = century * 100 - 100, max(century, int(parts.get("last_century", 0))) * 100
    else:
        return None
    return (-last, -first) if "bc" in parts else (first, last)


def _narrowed(whole: tuple[int, int], stage: str) -> tuple[int, int]:
    first, last = (whole[0] + round(share * (whole[1] - whole[0])) for share in _STAGES[stage])
    return first, last
