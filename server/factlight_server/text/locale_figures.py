"""Numbers and dates as each language writes them. The spellings are Unicode's, through Babel and unicode-rbnf."""

import unicodedata
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import cache
from typing import NamedTuple

import regex
from babel import Locale
from babel.numbers import NumberFormatError, parse_decimal
from unicode_rbnf import FormatPurpose, RbnfEngine

from factlight_server.text.amounts import Amount
from factlight_server.text.periods import Period
from factlight_server.text.quantities import Quantity
from factlight_server.text.units import COUNT, Unit, units_in

_PART_OF_A_DATE = regex.compile(r"\d{1,9}")
_DIGITS = r"\d{1,3}(?:[ \u00a0\u202f]\d{3})++(?!\d)(?:[.,]\d++)?|\d++(?:[.,٫٬]\d++)*+"
_ARABIC_MARKS = str.maketrans("٫٬", ".,", " \u00a0\u202f")
_SPELLED_UP_TO = 100
# Scale words that Unicode's data lacks.
_BORROWED = {
    "en": {"lakh": 5, "crore": 7, "bn": 9},
    "hi": {"मिलियन": 6, "बिलियन": 9, "हजार": 3, "करोड": 7, "सौ": 2},
    "de": {"mio": 6, "mrd": 9, "milliarde": 9, "million": 6},
    "zh": {"千": 3, "百万": 6, "萬": 4, "億": 8},
}
# Much of Latin America writes numbers as English does.
_ALSO_AS = {"es": "es_419"}
_ROUNDED_FROM = 10_000


class _Spellings(NamedTuple):
    pattern: "regex.Pattern[str]"
    words: dict[str, tuple[str, int]]
    scales: dict[str, int]
    units: dict[str, tuple[Unit, ...]]


def figures_in(text: str, language: str) -> list[Quantity]:
    """A date's parts come one by one. A month is also a number, since many languages write it so."""
    spellings, found = _spellings(language), []
    for match in spellings.pattern.finditer(text):
        scale = Decimal(10) ** spellings.scales.get((match["scale"] or "").lower(), 0)
        units = spellings.units.get((match["unit"] or match["sign"] or "").lower(), ())
        if match["sign"] and (match["unit"] or "").lower() == "m":
            # "£30m" is no length.
            scale, units = Decimal(10) ** 6, spellings.units.get(match["sign"], ())
        if match["word"] and (known := spellings.words.get(match["word"].lower())):
            found.append(_named(match, *known) if known[0] != "number" else _counted(match, known[1] * scale, units))
        elif match["digits"] and (values := _values(match["digits"], language)):
            found.append(_counted(match, max(values) * scale, units))
        elif match["digits"]:
            # As in 28.05.2020.
            parts = _PART_OF_A_DATE.finditer(text, *match.span("digits"))
            found += [_counted(part, Decimal(part[0]), ()) for part in parts]
    return found


def _named(match: "regex.Match[str]", kind: str, place: int) -> Quantity:
    period = Period(months=(place, place)) if kind == "month" else Period(weekdays=(place, place))
    number = Amount(place, place, 1, COUNT) if kind == "month" else None
    start, end = match.span("word")
    return Quantity(start, end, match["word"], "date", period=period, number=number, may_be_hedged=True)


def _counted(match: "regex.Match[str]", value: Decimal, units: tuple[Unit, ...]) -> Quantity:
    start, end = match.span()
    exponent = int(value.normalize().as_tuple().exponent)
    step = 10.0 ** (exponent if value >= _ROUNDED_FROM else min(0, exponent))
    number = Amount(float(value), float(value), step, COUNT)
    if match[0].isdecimal() and 1000 <= value <= 2100:
        return Quantity(start, end, match[0], "date", period=Period((int(value), int(value))), number=number)
    readings = tuple(replace(number, unit=unit) for unit in units)
    # "More than 500" is true of 520, and a word may be no number at all.
    is_loose = value % 10 == 0 or not any(map(str.isdecimal, match[0]))
    kind = units[0].kind if units else COUNT.kind
    return Quantity(start, end, match[0], kind, readings, number=number, may_be_hedged=is_loose)


def _values(digits: str, language: str) -> set[Decimal]:
    plain = "".join(str(unicodedata.decimal(one, one)) for one in digits.translate(_ARABIC_MARKS))
    values = set()
    for locale in (language, _ALSO_AS.get(language, language)):
        with suppress(NumberFormatError):
            values.add(parse_decimal(plain, locale, strict=True))
    # Where the language's own way does not fit, only one reading can be meant.
    if not values and regex.fullmatch(r"\d+[.,]\d+", plain):
        values.add(Decimal(plain.replace(",", "" if len(plain.partition(",")[2]) == 3 else ".")))
    for locale in () if values else ("en", "en_IN", "de"):
        with suppress(NumberFormatError):
            values.add(parse_decimal(plain, locale, strict=True))
    if language in _ALSO_AS and regex.fullmatch(r"\d{1,3}\.\d{3}", plain):
        return {max(values)}
    return values or ({Decimal(plain)} if plain.isdecimal() else set())


@cache
def _spellings(language: str) -> _Spellings:
    locale, engine = Locale(language), RbnfEngine.for_language(language)
    words = {
        spelled.replace("\xad", "").lower(): ("number", number)
        for purpose in (FormatPurpose.ORDINAL, FormatPurpose.CARDINAL)
        if any(purpose.name.lower() in name for name in engine.rulesets)
        # "One" is an article in most languages.
        for number in range(2, _SPELLED_UP_TO + 1)
        for spelled in engine.format_number(number, purpose).text_by_ruleset.values()
    }
    for kind, names in (("month", locale.months), ("weekday", locale.days)):
        for use in ("format", "stand-alone"):
            words |= {name.lower(): (kind, number) for number, name in names[use]["wide"].items()}
    scales = dict(_BORROWED.get(language, {}))
    for patterns in locale.compact_decimal_formats["long"].values():
        for size, written in patterns.items():
            if word := written.pattern.replace("0", "").strip().lower():
                scales[word] = len(size) - max(1, written.pattern.count("0"))
    edge = "" if language == "zh" else r"[\p{L}\p{M}]"
    before, after = (f"(?<!{edge})", f"(?!{edge})") if edge else ("", "")
    units = units_in(language)
    pattern = (
        rf"(?P<sign>[$£€₹])?(?:(?P<digits>{_DIGITS})|{before}(?P<word>\L<words>){after})"
        rf"(?:\s?(?P<scale>\L<scales>){after})?(?:\s?(?:de )?(?P<unit>\L<units>){after})?"
    )
    compiled = regex.compile(pattern, regex.IGNORECASE, words=words, scales=scales, units=units)
    return _Spellings(compiled, words, scales, units)
