"""Decorative Unicode as the plain letters that a reader sees."""

import re
import unicodedata
from functools import lru_cache

import regex

_STYLES = ("<font>", "<wide>", "<circle>", "<square>", "<small>", "<noBreak>")
_DRAWN_LETTER = re.compile(
    r"(?:LATIN LETTER SMALL CAPITAL|(?:NEGATIVE (?:CIRCLED|SQUARED)|PARENTHESIZED) LATIN (?:CAPITAL|SMALL) LETTER) (\w)"
)
# Joiners are part of the spelling in other scripts and in emoji, so they go only beside Latin letters and digits.
_UNSEEN = regex.compile(
    r"[\xad\u200b\u2060-\u2064\ufeff\U000e0000-\U000e007f]+"
    r"|(?<=[\p{Latin}\x20-\x7e])[\p{Default_Ignorable_Code_Point}\u0332-\u0336\u20e3]+"
)
LOOK_ALIKES = dict(
    zip("аеорсухіјѕАВЕКМНОРСТХІЈЅοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "aeopcyxijsABEKMHOPCTXIJSoABEZHIKMNOPTYX", strict=True)
)
_AS_LATIN = str.maketrans(LOOK_ALIKES)
_MIXED_WORD = regex.compile(r"\b(?=\p{L}{0,40}[A-Za-z])(?=\p{L}{0,40}[\p{Cyrillic}\p{Greek}])\p{L}+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


def plain_letters(text: str) -> str:
    """Unlike NFKC, this leaves exponents and fractions alone: 10⁶ is not 106."""
    if text.isascii():
        return text
    text = _UNSEEN.sub("", _NOT_ASCII.sub(lambda found: _plain(found[0]), text))
    return str(_MIXED_WORD.sub(lambda word: _in_latin(word[0]), text))


def plain_letters_table() -> dict[str, str]:
    """What becomes of each character after a Latin letter, where NFKC would not do the same."""
    characters = [
        chr(code)
        for code in range(0x80, 0x20000)
        if unicodedata.category(chr(code))[0] in "LS" or _UNSEEN.search(f"a{chr(code)}")
    ]
    plain = {one: _UNSEEN.sub("", f"a{_plain(one)}")[1:] for one in characters}
    return {one: new for one, new in plain.items() if new not in (one, unicodedata.normalize("NFKC", one))}


@lru_cache(4096)
def _plain(character: str) -> str:
    style, name = unicodedata.decomposition(character), unicodedata.name(character, "")
    if drawn := _DRAWN_LETTER.fullmatch(name):
        return drawn[1].lower() if "SMALL" in name else drawn[1]
    # A circled number counts the items of a list, and would join the number beside it.
    if style.startswith("<circle>") and character.isnumeric():
        return character
    if style.startswith(_STYLES) or name.startswith("LATIN SMALL LIGATURE") or unicodedata.category(character) == "Zs":
        return unicodedata.normalize("NFKC", character)
    return character


def _in_latin(word: str) -> str:
    latin = word.translate(_AS_LATIN)
    return latin if latin.isascii() else word
