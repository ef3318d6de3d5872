"""The grammar of one figure: a currency sign, a number and a unit, or a fraction, or a range of them."""

from typing import NamedTuple

from factlight_server.text.numerals import DASHES, Numeral, Tokens, numeral_at, ordinal, ordinal_at
from factlight_server.text.units import COUNT, MILLIONS, PERCENT, PLACE, Unit, after_numbers, before_numbers

_LETTER_SCALES = {"k": 1e3, "m": 1e6, "b": 1e9, "t": 1e12}
_PARTS = {"half": 2, "quarter": 4}
# In percentage points: "a third" is said of 31% and of 35%.
_FRACTION_STEP = 5


class Figure(NamedTuple):
    number: Numeral  # its end is the figure's end
    units: tuple[Unit, ...] = (COUNT,)  # more than one where the words leave it open, as "pounds" does
    low: float | None = None  # where a range begins

    @property
    def is_bare(self) -> bool:
        return self.units == (COUNT,)


def figure_at(tokens: Tokens, at: int, hedged: bool = False) -> Figure | None:
    if fraction := _fraction(tokens, at, hedged):
        return fraction
    if place := ordinal_at(tokens, at):
        return Figure(place, (PLACE,))
    if tokens[at] in ("a", "an") and (hedged or tokens[at - 1] in ("for", "after", "within", "in", "took")):
        unit = tokens.phrase(at + 1, after_numbers())  # elsewhere "a day" is a rate, as in "£5 a day"
        if unit and tokens[at + 1] != "second":
            return Figure(Numeral(1, 1, unit[1]), unit[0])
    return _signed(tokens, at)


def completed(first: Figure, second: Figure) -> Figure | None:
    """The first of "2 to 3 million tonnes" with the scale and unit that it shares, if the two are of one sort."""
    if PLACE in first.units + second.units or not (first.is_bare or second.is_bare or first.units == second.units):
        return None
    scaled = first.number.times(second.number.scale, first.number.end)
    shares_scale = first.number.scale == 1 and scaled.value < second.number.value * 10
    return Figure(scaled if shares_scale else first.number, second.units if first.is_bare else first.units)


def _signed(tokens: Tokens, at: int) -> Figure | None:
    dash = tokens[at] in DASHES and tokens.joined(at + 1) and (not tokens.joined(at) or tokens[at - 1] == "(")
    negative = tokens[at] == "minus" or (dash and not tokens[at - 1][-1:].isdigit())
    figure = _with_unit(tokens, at + negative)
    if figure and negative:
        return figure._replace(number=figure.number._replace(value=-figure.number.value))
    return figure


def _with_unit(tokens: Tokens, at: int) -> Figure | None:
    sign = None if tokens.written(at).islower() else tokens.phrase(at, before_numbers())
    number = numeral_at(tokens, sign[1] if sign else at)
    if number is None:
        return None
    end, letter = number.end, tokens[number.end]
    if letter in _LETTER_SCALES and number.scale == 1 and (tokens.joined(end) or sign):
        after = tokens.phrase(end + 1, after_numbers())
        if sign or after or letter == "k" or (tokens.written(end) in "MB" and counts_something(tokens, end + 1)):
            number = number.times(_LETTER_SCALES[letter], end + 1)
        elif tokens.written(end) == "m":
            if counts_something(tokens, end + 1):
                return Figure(number.times(1e6, end + 1))
            return Figure(number._replace(end=end + 1), (*after_numbers()["m"], MILLIONS))
    unit = tokens.phrase(tokens.past_hyphen(number.end), after_numbers())
    if sign:
        is_letter = sign[1] == at + 1 and len(tokens[at]) == 1 and tokens[at].isalpha()
        if is_letter and number.scale == 1 and "," not in tokens[at + 1]:  # N5bn is naira, and N95 a mask
            return None
        repeated = unit and unit[0][0].measures & sign[0].measures  # "$5 million dollars"
        return Figure(number._replace(end=unit[1]) if unit and repeated else number, (sign[0],))
    if unit is None:
        return None if tokens[at] == "half" and number.scale == 1 else Figure(number)
    return _with_remainder(tokens, Figure(number._replace(end=unit[1]), unit[0]))


def _with_remainder(tokens: Tokens, figure: Figure) -> Figure:
    """Adds the smaller unit of "6 ft 2 in" or "two hours and 30 minutes"."""
    number, larger = figure.number, figure.units[-1]
    rest = numeral_at(tokens, number.end + (tokens[number.end] == "and"))
    if rest is None or larger.kind != "measure" or larger.zero:
        return figure
    unit = tokens.phrase(rest.end, after_numbers())
    if tokens[rest.end] == "in" and tokens[number.end - 1] == "ft":
        unit = after_numbers()["inch"], rest.end + 1
    if unit is None or unit[0][-1].measures != larger.measures:
        return figure
    share = unit[0][-1].size / larger.size
    if not (share < 1 and rest.value * share < 1):
        return figure
    return Figure(Numeral(number.value + rest.value * share, rest.step * share, unit[1]), (larger,))


def _fraction(tokens: Tokens, at: int, hedged: bool) -> Figure | None:
    if tokens[at] == "half":
        is_share = hedged or tokens[at + 1] in ("of", "the")
        is_period = tokens[at - 1] in ("the", "first", "second", "last", "latter") or ordinal(tokens[at - 1])
        return _share(1, 2, at + 1) if is_share and not is_period and not _with_unit(tokens, at) else None
    top = Numeral(1, 1, at + 1) if tokens[at] == "a" else numeral_at(tokens, at)
    if top is None:
        return None
    word = tokens[part := tokens.past_hyphen(top.end)]
    name = word.removesuffix("s")
    parts = _PARTS.get(name) or (ordinal(name) if name != "second" else None)
    if parts and top.value < parts and (top.value == 1) == (word == name):
        before_noun = tokens[tokens.past_hyphen(part + 1)].isalpha() and tokens[part + 1] != "of"  # "a third term"
        if tokens[part + 1] == "of" and tokens[part + 2] == "a" and (of := _with_unit(tokens, part + 2)):
            value = of.number.value * top.value / parts  # "a quarter of a million"
            return of._replace(number=of.number._replace(value=value, step=value / 10))
        if hedged or word != name or part > top.end or not before_noun:
            return _share(top.value, parts, part + 1)
    link = tokens.phrase(part, dict.fromkeys(("in", "in every", "out of", "out of every")))
    if link and tokens[at] != "a" and (whole := numeral_at(tokens, tokens.past_hyphen(link[1]))):
        is_year = 1000 < whole.value < 2100 and "," not in tokens[whole.end - 1]
        is_ratio = top.value < whole.value and (top.value == 1 or whole.value in (3, 4, 5, 10, 100, 1000, 100_000))
        if is_ratio and not is_year and not tokens.phrase(whole.end, after_numbers()):
            return _share(top.value, whole.value, whole.end)
    if tokens[top.end] == "/" and tokens[top.end + 2] == "of" and (whole := numeral_at(tokens, top.end + 1)):
        return _share(top.value, whole.value, whole.end) if top.value < whole.value <= 10 else None
    return None


def _share(top: float, whole: float, end: int) -> Figure:
    return Figure(Numeral(100 * top / whole, min(_FRACTION_STEP, 100 / whole), end), (PERCENT,))


def counts_something(tokens: Tokens, at: int) -> bool:
    word = tokens.written(at)
    is_plural = len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is"))
    return word.islower() and (is_plural or word in ("people", "men", "women", "children", "staff"))


def is_in_code(tokens: Tokens, start: int, end: int) -> bool:
    """Whether the tokens are only a piece of something like COVID-19, 5G, 9/11, a score or an address."""
    before, after = tokens[start - 1], tokens[end]
    if tokens.joined(start) and (before.isalnum() or before in "#_=@%"):
        return True
    if tokens.joined(end) and (after.isalnum() or after in "_@"):
        return True
    links = DASHES | {"/", ":", "."}
    linked_before = before in links and tokens.joined(start) and tokens.joined(start - 1)
    linked_after = after in links and tokens.joined(end) and tokens.joined(end + 1)
    return (linked_before and tokens[start - 2].isalnum()) or (linked_after and tokens[end + 1][0].isdigit())
