"""Finds the figures in running text with their hedges, and tells them from years, names and figures of speech."""

import re
from collections.abc import Iterator

from factlight_server.text.amounts import Amount, Hedge
from factlight_server.text.figures import Figure, completed, counts_something, figure_at, is_in_code
from factlight_server.text.numerals import DASHES, Tokens
from factlight_server.text.periods import Period, follows_limit
from factlight_server.text.units import PLACE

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
_BEFORE_PRONOUN = frozenset({"no", "the", "this", "that", "any", "each", "every", "which", "number"})
_AFTER_PRONOUN = frozenset({"another", "that", "which", "would", "could", "should", "must", "might", "with", "from"})

Mention = tuple[int, int, tuple[Amount, ...] | Period]


def mentions(text: str) -> Iterator[Mention]:
    tokens, at = Tokens(text), 0
    while at < len(tokens.spans):
        found = _mentions_at(tokens, at)
        for first, end, meaning in found:
            start = tokens.spans[first][0]
            if isinstance(meaning, Period):
                meaning = Period(meaning.years, is_limit=first > at or follows_limit(text, start))
            yield start, tokens.spans[end - 1][1], meaning
        at = found[-1][1] if found else at + 1


def _mentions_at(tokens: Tokens, start: int) -> list[Mention]:
    hedge, at = tokens.phrase(start, _HEDGES) or (Hedge.NONE, start)
    between = tokens[start] == "between"
    at = start + 1 if between else tokens.past_hyphen(at)
    figure = figure_at(tokens, at, hedged=at > start)
    if figure is None or (at > start and PLACE in figure.units):
        return []
    end = figure.number.end
    is_year = _is_year(tokens, at, figure)
    linked = tokens[end] == "and" if between else tokens[end] == "to" or tokens[end] in DASHES
    second = figure_at(tokens, end + 1) if linked else None
    if second and (first := completed(figure, second)) and not is_in_code(tokens, start, second.number.end):
        last = second.number.end
        if is_year and _is_year(tokens, end + 1, second):
            return [] if between else [(at, end, _year(figure)), (end + 1, last, _year(second))]
        if not (is_year and second.is_bare) and not _is_year(tokens, end + 1, second):
            if tokens[start - 1] == "from" and tokens[end] == "to":  # a change, whose ends are checked one by one
                return [(start, end, _amounts(first, hedge))]
            if first.number.value < second.number.value:
                whole = Figure(second.number, first.units, first.number.value)
                return [(start, last, _amounts(whole, hedge))]
    if between:
        return []
    if is_year and (at == start or hedge is Hedge.ABOUT):
        # A year may hang on a word, as in "post-2008", but not on a name or another number.
        on_word = tokens[at - 1] in DASHES and tokens.written(at - 2).islower()
        return [] if is_in_code(tokens, at, end) and not on_word else [(at, end, _year(figure))]
    if at == start and (_is_in_name(tokens, at, figure) or _is_figure_of_speech(tokens, at, figure)):
        return []
    hedge, end = tokens.phrase(tokens.past_hyphen(end), _CLOSING_HEDGES) or (hedge, end)
    return [] if is_in_code(tokens, start, end) else [(start, end, _amounts(figure, hedge))]


def _amounts(figure: Figure, hedge: Hedge) -> tuple[Amount, ...]:
    high = figure.number.value
    low = high if figure.low is None else figure.low
    return tuple(Amount(low, high, figure.number.step, unit, hedge) for unit in figure.units)


def _year(figure: Figure) -> Period:
    return Period((int(figure.number.value), int(figure.number.value)))


def _is_year(tokens: Tokens, at: int, figure: Figure) -> bool:
    if not (figure.is_bare and figure.number.end == at + 1 and _YEAR.fullmatch(tokens[at])):
        return False
    return tokens[at - 1] in _BEFORE_YEARS or not counts_something(tokens, at + 1)


def _is_in_name(tokens: Tokens, at: int, figure: Figure) -> bool:
    """Apollo 11, Formula One, the Second World War."""
    if not (figure.is_bare or PLACE in figure.units) or figure.number.scale > 1:
        return False
    if tokens[at].isalpha():
        return tokens.written(at).istitle() and tokens[at - 1].isalpha()
    before = tokens.written(at - 1)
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
