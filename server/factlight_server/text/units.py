"""Units and currencies: Babel knows how they are spelt, and Pint how large they are."""

import re
from collections import defaultdict
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from factlight_server.text.numerals import phrase_key


class Unit(NamedTuple):
    kind: str
    measures: frozenset[str]  # a dimension, or each currency that the word may stand for
    size: float = 1
    zero: float = 0


def _plain(kind: str, measures: str) -> Unit:
    return Unit(kind, frozenset({measures}))


COUNT = _plain("count", "things")
MILLIONS = COUNT._replace(size=1e6)
PLACE = _plain("ordinal", "place")
PERCENT = _plain("share", "percent")
POINTS = _plain("share", "percentage points")

# Chosen, because the full sets take everyday words for units: point, bar, stone, cup, drop, chain, night.
_UNITS = """
    nanometer millimeter centimeter meter kilometer inch foot yard mile nautical-mile light-year
    microgram milligram gram kilogram tonne ounce pound ton milliliter liter pint gallon barrel cubic-meter cubic-foot
    acre hectare square-meter square-kilometer square-foot square-mile
    knot meter-per-second kilometer-per-hour mile-per-hour celsius fahrenheit kelvin
    millisecond second minute hour day week fortnight month year decade century
    watt kilowatt megawatt gigawatt horsepower joule kilojoule kilocalorie kilowatt-hour
    byte kilobyte megabyte gigabyte terabyte petabyte
"""
_IN_EVERY_LANGUAGE = """
    percent millimeter centimeter meter kilometer mile foot gram kilogram tonne liter hectare acre square-meter
    square-kilometer kilometer-per-hour mile-per-hour minute hour day week month megawatt kilowatt
"""
# Spellings that Babel lacks, and words that stand for several units.
_SPELLINGS = {
    "lbs": "pound", "kilo,kilos,kgs": "kilogram", "kms": "kilometer", "kph,kmph,km per hour": "kilometer/hour",
    "miles an hour": "mile/hour", "km2,sq km,square km": "kilometer**2", "m2,sq m": "meter**2", "m3": "meter**3",
    "MWh": "MWh", "GWh": "GWh", "TWh": "TWh", "calorie,calories": "kilocalorie", "metric tonnes": "tonne",
    "C,celsius,degrees C,degrees centigrade": "celsius", "F,fahrenheit,degrees F": "fahrenheit",
    "°,degree,degrees": "celsius fahrenheit", "ton,tons": "ton tonne long_ton",
    "gallon,gallons": "gallon imperial_gallon", "barrel,barrels": "oil_barrel", "mcg": "microgram",
}  # fmt: skip
_SIGNS = {"$": "dollars", "US$": "US dollars", "Rs": "rupees", "Rs.": "rupees", "₦": "nairas", "Ksh": "shillings"}
_SIGNS |= {"N": "nairas", "R": "rand"}
_EVERYDAY_WORDS = frozenset({"in", "c", "dec", "tn", "K", "real", "won", "mark", "marks", "all", "top", "try", "cup"})


@cache
def after_numbers() -> dict[str, tuple[Unit, ...]]:
    """What each phrase may mean after a number, the likeliest first."""
    found = dict(_measures())
    for key, currency in _currencies().items():
        found[key] = (currency, *found.get(key, ()))
    for key, whole in (("cent", "dollars"), ("cents", "dollars"), ("pence", "pounds")):
        found[key] = (found[whole][0]._replace(size=0.01),)
    found["pounds sterling"] = found["gbp"]
    found |= dict.fromkeys(("%", "percent", "per cent", "pc", "pct"), (PERCENT,))
    found |= dict.fromkeys(("percentage point", "percentage points", "percent points", "% points", "pp"), (POINTS,))
    found |= dict.fromkeys(("basis point", "basis points", "bps", "bp"), (POINTS._replace(size=0.01),))
    return {key: units for key, units in found.items() if key not in _EVERYDAY_WORDS}


@cache
def before_numbers() -> dict[str, Unit]:
    """The signs and codes of currencies."""
    from babel.numbers import get_currency_symbol

    found = {code.lower(): _plain("money", code) for code in _currency_codes()}
    found |= {phrase_key(get_currency_symbol(code, "en")): _plain("money", code) for code in _currency_codes()}
    found |= {phrase_key(sign): _currencies()[phrase_key(name)] for sign, name in _SIGNS.items()}
    return {key: unit for key, unit in found.items() if key not in _EVERYDAY_WORDS}


@cache
def units_in(language: str) -> dict[str, tuple[Unit, ...]]:
    """The commoner units and currencies, as that language spells them, in lower case."""
    from babel.numbers import get_currency_name
    from babel.units import format_unit

    def spelt(number: int, name: str, length: Any, locale: str) -> str:
        return re.sub(r"\d", "", format_unit(number, name, length, locale=locale)).strip().lower()

    english = after_numbers()
    found: dict[str, tuple[Unit, ...]] = {"%": (PERCENT,), **{sign: (before_numbers()[sign],) for sign in "$£€₹"}}
    for name in _IN_EVERY_LANGUAGE.split():
        meaning = english[phrase_key(spelt(2, name, "long", "en_US"))]
        for locale in (language, "en_GB") if language == "en" else (language,):
            # Some languages have a form for each of these numbers.
            for number, length in product((1, 3, 5, 25), ("long", "short")):
                found[spelt(number, name, length, locale)] = meaning
    for code in ("USD", "EUR"):
        for number in (1, 5):
            found[get_currency_name(code, number, language).lower()] = english[code.lower()]
    return {word: units for word, units in found.items() if word and word not in _EVERYDAY_WORDS}


def _measures() -> dict[str, tuple[Unit, ...]]:
    import pint
    from babel.units import format_unit

    registry: Any = pint.UnitRegistry()

    def unit(name: str) -> Unit:
        zero, one = (registry.Quantity(value, name).to_base_units() for value in (0.0, 1.0))
        measures = frozenset({str(one.dimensionality)})
        return Unit("measure", measures, one.magnitude - zero.magnitude, zero.magnitude)

    found: dict[str, tuple[Unit, ...]] = {}
    for name in _UNITS.split():
        meaning = (unit(name.replace("-", " " if name.startswith(("square", "cubic")) or "-per-" in name else "_")),)
        for locale in ("en_US", "en_GB"):
            for length in ("long", "short"):
                for number in (1, 2):
                    written = format_unit(number, name, length, locale=locale)
                    found[phrase_key(written.removeprefix(str(number)))] = meaning
    for spellings, names in _SPELLINGS.items():
        found |= dict.fromkeys(map(phrase_key, spellings.split(",")), tuple(map(unit, names.split())))
    return found


@cache
def _currency_codes() -> list[str]:
    from babel.core import get_global

    uses = (use for territory in get_global("territory_currencies").values() for use in territory)
    return sorted({code for code, _, withdrawn, is_tender in uses if is_tender and not withdrawn})


@cache
def _currencies() -> dict[str, Unit]:
    from babel.numbers import get_currency_name

    codes: dict[str, set[str]] = defaultdict(set)
    for code in _currency_codes():
        codes[code.lower()].add(code)
        for number in (1, 2):
            name = get_currency_name(code, number, "en")
            codes[phrase_key(name)].add(code)
            if (last_word := name.split()[-1]).islower():
                codes[last_word].add(code)
    return {key: Unit("money", frozenset(found)) for key, found in codes.items()}
