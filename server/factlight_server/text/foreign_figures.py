"""Numbers and dates as each language writes them. The spellings are Unicode's, through Babel and unicode-rbnf."""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import cache
from typing import NamedTuple

import regex
from babel import Locale
from babel.numbers import NumberFormatError, parse_decimal
from unicode_rbnf import FormatPurpose, RbnfEngine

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
_ROUNDING = Decimal("0.02")


class Figure(NamedTuple):
    start: int
    end: int
    text: str
    # `number`, `year`, `month` or `weekday`.
    kind: str
    # Two where the writing is ambiguous.
    values: frozenset[Decimal]
    # A word may be meant otherwise, as "May" and "march" are.
    is_word: bool = False

    @property
    def is_round(self) -> bool:
        return self.kind == "number" and all(value % 10 == 0 for value in self.values)


class _Spellings(NamedTuple):
    pattern: "regex.Pattern[str]"
    words: dict[str, tuple[str, int]]
    scales: dict[str, int]


def figures_in(text: str, language: str) -> list[Figure]:
    spellings, found = _spellings(language), []
    for match in spellings.pattern.finditer(text):
        scale = Decimal(10) ** spellings.scales.get((match["scale"] or "").lower(), 0)
        start, end = match.span()
        if match["word"]:
            if known := spellings.words.get(match["word"].lower()):
                found.append(Figure(start, end, match[0], known[0], frozenset([known[1] * scale]), is_word=scale == 1))
        elif values := _values(match["digits"], language):
            is_year = scale == 1 and match["digits"].isdecimal() and 1000 <= min(values) <= 2100
            scaled = frozenset(one * scale for one in values)
            found.append(Figure(start, end, match[0], "year" if is_year else "number", scaled))
        else:
            found += _parts_of_date(match)
    return found


def agree(claimed: Figure, given: Figure) -> bool:
    """A month agrees with its number, since many languages write it so."""
    if (claimed.kind == "weekday") != (given.kind == "weekday"):
        return False
    return any(
        own == other or (claimed.is_round and own >= _ROUNDED_FROM and _rounds_to(other, own))
        for own in claimed.values
        for other in given.values
    )


def _rounds_to(exact: Decimal, rounded: Decimal) -> bool:
    step = Decimal(10) ** int(rounded.normalize().as_tuple().exponent)
    return abs(exact - rounded) <= min(step / 2, _ROUNDING * rounded)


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


def _parts_of_date(match: "regex.Match[str]") -> Iterator[Figure]:
    """As in 28.05.2020."""
    for part in regex.finditer(r"\d{1,9}", match["digits"]):
        start, kind = match.start() + part.start(), "year" if len(part[0]) == 4 else "number"
        yield Figure(start, start + len(part[0]), part[0], kind, frozenset([Decimal(part[0])]))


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
    pattern = rf"(?:(?P<digits>{_DIGITS})|{before}(?P<word>\L<words>){after})(?:\s?(?P<scale>\L<scales>){after})?"
    return _Spellings(regex.compile(pattern, regex.IGNORECASE, words=words, scales=scales), words, scales)
