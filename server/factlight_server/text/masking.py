"""Hides politicians' and parties' names from the screen.

In the training data some names go with one label, and a checker must not judge a text by whom it names.
"""

import re

SOMEONE = "Morgan"
SOME_PARTY = "Party"

_FIRST = """Al Alexandria Andrew Angela Barack Ben Bernie Bill Boris Chris Chuck Dick Donald Elizabeth Emmanuel
Gavin George Harry Hillary Ilhan Ivanka Jeb Jeff Jill Joe John Joseph Justin Kamala Keir Kevin Lindsey Marco
Maxine Melania Michelle Mike Mitch Mitt Nancy Newt Nikki Paul Pete Rand Rick Rishi Ron Ronald Rudy Sarah Ted
Theresa Tim Vladimir JD"""
_LAST = """Biden Boehner Bush Buttigieg Cheney Clinton Corbyn Cruz Cuomo DeSantis Gingrich Giuliani Gore Haley
Harris Hillary Huckabee Kaine Kasich Kerry Macron McCain McCarthy McConnell Melania Merkel Newsom Obama
Ocasio-Cortez Palin Pelosi Pence Putin Reagan Reid Romney Rubio Sanders Santorum Schumer Starmer Sunak Trudeau
Trump Vance Walz Warren"""


def _any_of(words: str) -> str:
    return "|".join(spelling for word in words.split() for spelling in (word, word.upper()))


# The lookahead spares trying every name at every word.
_POLITICIAN = re.compile(
    rf"(?=[A-Z])\b(?:(?:{_any_of(_FIRST)}) )?(?:(?:[A-Z]\.|Rodham|Hussein) )?(?:{_any_of(_LAST)})(?=s?\b)"
)
_PARTY = re.compile(rf"(?=[RDG])\b(?:{_any_of('Republican Democratic Democrat Dem GOP')})(?=[sS]?\b)")


def mask_names(text: str) -> str:
    return _PARTY.sub(SOME_PARTY, _POLITICIAN.sub(SOMEONE, text))
