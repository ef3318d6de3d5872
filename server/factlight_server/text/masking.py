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
_LAST_OR_THING = ("Bush", "Gore")
_PLACE_BEFORE = "Santa Vera County Lake Fort Port Mount Cape"
_PLACE_AFTER = "County Township Parish Street Avenue Road Hill Lake River Creek Bay Island Airport"


def _any_of(words: str) -> str:
    return "|".join(spelling for word in words.split() for spelling in (word, word.upper()))


def _person(last_names: str) -> str:
    """The lookahead spares trying every name at every word."""
    not_after = "".join(f"(?<!{word} )" for word in _any_of(_PLACE_BEFORE).split("|"))
    given = rf"(?:(?:{_any_of(_FIRST)}) )?(?:(?:[A-Z]\.|Rodham|Hussein) )?"
    last = rf"(?:{_any_of(last_names)})(?=s?\b)"
    return rf"(?=[A-Z])\b{given}(?={last}){not_after}{last}(?! (?:{_any_of(_PLACE_AFTER)})\b)"


def _as_a_name(word: str) -> str:
    before = rf"\b(?:[a-z]+,?|{_any_of(_FIRST)}|[A-Z]\.|President|Mr\.?|Mrs\.?|Gov\.?)"
    return rf"{before} {word}\b(?! [A-Z])|\b{word}(?:'s|, | (?:said|says|told|has|was|[a-z]+ed)\b)"


NAME_RULES = (
    Rule(_person(_LAST), SOMEONE),
    *(Rule(_person(word), SOMEONE, only_with=_as_a_name(word)) for word in _LAST_OR_THING),
    Rule(rf"(?=[RDG])\b(?:{_any_of('Republican Democratic Democrat Dem GOP')})(?=[sS]?\b)", SOME_PARTY),
)


def mask_names(text: str, whole: str | None = None) -> str:
    """`whole` is all that is read with the text, and may show that a word of it is a name."""
    return rewritten(text, NAME_RULES, text if whole is None else whole)
