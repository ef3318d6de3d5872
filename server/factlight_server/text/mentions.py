"""Finds the figures in running text with their hedges, and tells them from years, names and figures of speech."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from factlight_server.text.amounts import Amount, Hedge
from factlight_server.text.figures import Figure, completed, counts_something, figure_at, is_in_code
from factlight_server.text.numerals import DASHES, Tokens, is_number_word
from factlight_server.text.periods import Part, Period, follows_limit
from factlight_server.text.units import PLACE, after_numbers, before_numbers

_HEDGE_WORDS = {
    Hedge.NONE: "exactly",
    Hedge.ABOUT: "about,around,roughly,approximately,some,an estimated,close to,circa,~",
    Hedge.NEARLY: "nearly,almost,just under",
    Hedge.JUST_OVER: "just over",
    Hedge.OVER: "more than,over,above,greater than,higher than,longer than,in excess of,well over,>",
    Hedge.AT_LEAST: "at least,no less than,no fewer than,not less than,upwards of",
    Hedge.UNDER: "less than,fewer than,lower than,under,below,<",
    Hedge.UP_TO: "up to,at most,no more than,not more than,as many as,as much as",
}
_HEDGES = {phrase: hedge for hedge, phrases in _HEDGE_WORDS.items() for phrase in phrases.split(",")}
_CLOSING_HEDGES = {"+": Hedge.AT_LEAST, "or more": Hedge.AT_LEAST, "plus": Hedge.AT_LEAST, "or less": Hedge.UP_TO}
_YEAR = re.compile(r"1[0-9]{3}|20[0-9]{2}|2100")
_BEFORE_YEARS = frozenset({"in", "since", "until", "the", "a", "s", "its", "his", "her", "their"})
_BEFORE_CHANGES = frozenset({"from", "by", "rose", "fell", "up", "down", "increased"})
_ABOUT_YEARS = 5
_BEFORE_PRONOUN = frozenset({"no", "the", "this", "that", "any", "each", "every", "which", "number"})
_AFTER_PRONOUN = frozenset({"another", "that", "which", "would", "could", "should", "must", "might", "with", "from"})

Mention = tuple[int, int, tuple[Amount, ...] | Period]


def mentions(text: str) -> Iterator[Mention]:
    tokens, at = Tokens(text), 0
    while at < len(tokens.spans):
        word = tokens[at]
        found = _mentions_at(tokens, at) if not word.isalpha() or word in _openers() or is_number_word(word) else []
        for first, end, meaning in found:
            start = tokens.spans[first][0]
            if isinstance(meaning, Period):
                meaning = replace(meaning, is_limit=follows_limit(text, start))
            yield start, tokens.spans[end - 1][1], meaning
        at = found[-1][1] if found else at + 1


@cache
def _openers() -> frozenset[str]:
    """Words other than numbers that may begin a mention. Passing over the rest saves most of the time."""
    return frozenset(
        phrase.split()[0].lower() for phrase in (*_HEDGES, *before_numbers(), "between", "a", "half", "minus")
    )


def _mentions_at(tokens: Tokens, start: int) -> list[Mention]:
    hedge, at = tokens.phrase(start, _HEDGES) or (Hedge.NONE, start)
    between = tokens[start] == "between"
    at = start + 1 if between else tokens.past_hyphen(at)
    figure = figure_at(tokens, at, hedged=at > start)
    if figure is None or (at > start and PLACE in figure.units):
        return []
    return _pair(tokens, start, at, figure, hedge) or ([] if between else _single(tokens, start, at, figure, hedge))


def _pair(tokens: Tokens, start: int, at: int, figure: Figure, hedge: Hedge) -> list[Mention]:
    """A range, a run of years, or the beginning of a change."""
    end = figure.number.end
    linked = tokens[end] == "and" if tokens[start] == "between" else tokens[end] in DASHES | {"to", "or"}
    second = figure_at(tokens, end + 1) if linked else None
    if not (second and (first := completed(figure, second))) or is_in_code(tokens, start, second.number.end):
        return []
    opens_with_year, closes_with_year = _is_year(tokens, at, figure), _is_year(tokens, end + 1, second)
    if opens_with_year and closes_with_year:
        years = int(figure.number.value), int(second.number.value)
        run = min(years), max(years)
        return [(at, end, _year(figure, run)), (end + 1, second.number.end, _year(second, run))]
    if closes_with_year or (opens_with_year and (second.is_bare or tokens[at - 1] in _BEFORE_YEARS)):
        return []
    if tokens[start - 1] in _BEFORE_CHANGES and tokens[end] == "to":  # its ends are checked one by one
        return [(start, end, _amounts(first, hedge))]
    whole = Figure(second.number, first.units, first.number.value)
    return [(start, second.number.end, _amounts(whole, hedge))] if first.number.value < second.number.value else []


def _single(tokens: Tokens, start: int, at: int, figure: Figure, hedge: Hedge) -> list[Mention]:
    end = figure.number.end
    if _is_year(tokens, at, figure) and (at == start or hedge is Hedge.ABOUT):
        year = int(figure.number.value)
        leeway = (year - _ABOUT_YEARS, year + _ABOUT_YEARS) if at > start else None
        # A year may hang on a word, as in "post-2008", but not on a name or another number.
        on_word = tokens[at - 1] in DASHES and tokens.written(at - 2).islower()
        return [] if is_in_code(tokens, at, end) and not on_word else [(at, end, _year(figure, leeway))]
    if at == start and _is_figure_of_speech(tokens, at, figure):
        return []
    if figure.is_bare and (
        tokens[start - 1] in ("age", "aged") or (tokens[start - 2], tokens[start - 1]) == ("age", "of")
    ):
        figure = figure._replace(units=figure.units + after_numbers()["years"])
    elif at == start and _is_in_name(tokens, at, figure):
        return []
    hedge, end = tokens.phrase(tokens.past_hyphen(end), _CLOSING_HEDGES) or (hedge, end)
    return [] if is_in_code(tokens, start, end) else [(start, end, _amounts(figure, hedge))]


def _amounts(figure: Figure, hedge: Hedge) -> tuple[Amount, ...]:
    high = figure.number.value
    low = high if figure.low is None else figure.low
    return tuple(Amount(low, high, figure.number.step, unit, hedge) for unit in figure.units)


def _year(figure: Figure, leeway: Part) -> Period:
    return Period((int(figure.number.value), int(figure.number.value)), leeway=leeway)


def _is_year(tokens: Tokens, at: int, figure: Figure) -> bool:
    if not (figure.is_bare and figure.number.end == at + 1 and _YEAR.fullmatch(tokens[at])):
        return False
    # Only a round number is taken to count a noun two words on, as in "2000 police officers".
    counts_later = tokens[at].endswith("00") and len(tokens[at + 1]) > 4 and counts_something(tokens, at + 2)
    return tokens[at - 1] in _BEFORE_YEARS or not (counts_later or counts_something(tokens, at + 1))


def _is_in_name(tokens: Tokens, at: int, figure: Figure) -> bool:
    """Apollo 11, Formula One, the Second World War."""
    if not (figure.is_bare or PLACE in figure.units) or figure.number.scale > 1:
        return False
    if tokens[at].isalpha():
        return tokens.written(at).istitle() and tokens[at - 1].isalpha()
    before = tokens.written(at - 1)
    if before.lower() == "covid":  # "Covid 19 cases" has the shape of "gave Ukraine 31 tanks"
        return tokens[at] == "19"
    # A short word that opens a sentence is "The" or "Only" more often than a name.
    follows_name = before[:1].isupper() and (tokens[at - 2].isalpha() or len(before) > 4)
    return follows_name and figure.is_bare and tokens[at].isdigit() and not counts_something(tokens, at + 1)


def _is_figure_of_speech(tokens: Tokens, at: int, figure: Figure) -> bool:
    if figure.number.end > at + 1:
        return False
    before, after = tokens[at - 1], tokens[at + 1]
    if tokens[at] == "one":
        return before in _BEFORE_PRONOUN or after in _AFTER_PRONOUN or not (len(after) > 3 and after.isalpha())
    if tokens[at] in ("first", "second"):
        is_adverb = (after.endswith("ed") or after == ",") and before not in ("the", "finished", "came", "ranked")
        return is_adverb or before in ("a", "at", "per") or after == "half"
    return before == "[" and after == "]"  # a footnote
