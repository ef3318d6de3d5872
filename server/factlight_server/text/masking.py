"""Hides politicians' and parties' names from the screen.

In the training data some names go with one label, and a checker must not judge a text by whom it names.
"""

from factlight_server.text.rewriting import Rule, rewritten

SOMEONE = "Morgan"
SOME_PARTY = "Party"

_FIRST = """Al Alexandria Andrew Angela Barack Ben Bernie Bill Boris Chris Chuck Dick Donald Elizabeth Emmanuel
Gavin George Harry Hillary Ilhan Ivanka Jeb Jeff Jill Joe John Joseph Justin Kamala Keir Kevin Lindsey Marco
Maxine Melania Michelle Mike Mitch Mitt Nancy Newt Nikki Paul Pete Rand Rick Rishi Ron Ronald Rudy Sarah Ted
Theresa Tim Vladimir JD"""
_LAST = """Biden Boehner Buttigieg Cheney Clinton Corbyn Cruz Cuomo DeSantis Gingrich Giuliani Haley
Harris Hillary Huckabee Kaine Kasich Kerry Macron McCain McCarthy McConnell Melania Merkel Newsom Obama
Ocasio-Cortez Palin Pelosi Pence Putin Reagan Reid Romney Rubio Sanders Santorum Schumer Starmer Sunak Trudeau
Trump Vance Walz Warren"""
# These are also things, which take a capital at the start of a sentence and in headlines.
_LAST_OR_THING = "Bush Gore"
_PLACE_BEFORE = "Santa Vera County Lake Fort Port Mount Cape"
_PLACE_AFTER = "County Township Parish Street Avenue Road Hill Lake River Creek Bay Island Airport"


def _any_of(words: str) -> str:
    return "|".join(spelling for word in words.split() for spelling in (word, word.upper()))


_NOT_AFTER_A_PLACE = "".join(f"(?<!{word} )" for word in _any_of(_PLACE_BEFORE).split("|"))
_ENDS_A_NAME = rf"(?=s?\b)(?! (?:{_any_of(_PLACE_AFTER)})\b)"
_GIVEN, _MIDDLE = rf"(?:(?:{_any_of(_FIRST)}) )", r"(?:(?:[A-Z]\.|Rodham|Hussein) )"
_SURELY_LAST = rf"(?=(?:{_any_of(_LAST)})){_NOT_AFTER_A_PLACE}(?:{_any_of(_LAST)})"
# The lookahead spares trying every name at every word.
_PERSON = (
    rf"(?=[A-Z])\b(?:{_GIVEN}?{_MIDDLE}?{_SURELY_LAST}|(?:{_GIVEN}{_MIDDLE}?|{_MIDDLE})(?:{_any_of(_LAST_OR_THING)}))"
)


def _if_used_as_a_name(word: str) -> Rule:
    before = rf"\b(?:[a-z]+,?|{_any_of(_FIRST)}|[A-Z]\.|President|Mr\.?|Mrs\.?|Gov\.?)"
    as_a_name = rf"{before} {word}\b(?! [A-Z])|\b{word}(?:'s|, | (?:said|says|told|has|was|[a-z]+ed)\b)"
    return Rule(rf"{word[0]}(?<!\w.)(?:{_any_of(word[1:])}){_ENDS_A_NAME}", SOMEONE, only_with=as_a_name)


NAME_RULES = (
    Rule(_PERSON + _ENDS_A_NAME, SOMEONE),
    *map(_if_used_as_a_name, _LAST_OR_THING.split()),
    Rule(rf"(?=[RDG])\b(?:{_any_of('Republican Democratic Democrat Dem GOP')})(?=[sS]?\b)", SOME_PARTY),
)


def mask_names(text: str, whole: str | None = None) -> str:
    """`whole` is all that is read with the text, and may show that a word of it is a name."""
    return rewritten(text, NAME_RULES, text if whole is None else whole)
