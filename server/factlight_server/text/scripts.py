"""Words in any script, and the sound of a name, by which it is known in another script."""

import re
from itertools import groupby

import regex
from anyascii import anyascii

from factlight_server.text.letters import plain_letters

# Python's own \w ends a Hindi word at each vowel sign.
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]++|(?:(?!\p{Han})[\p{L}\p{M}\p{N}])++")
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]")
_CAPITALISED = regex.compile(r"(?<=[\p{L}\p{N},;] [\"“«„(]?)\p{Lu}[\p{L}\p{M}]{2,}+")
_ALIKE_PAIRS = re.compile(r"ph|ck|[sz]ch|[bcdgjkst]h|x|c(?=[eiy])|m(?=[dgkstjc])")
_AS_ONE = {"ph": "f", "ck": "k", "x": "ks", "c": "s", "ch": "k", "m": "n"}
_ALIKE_LETTERS = str.maketrans("cqzjwfb", "kksgvpp", "aeiouyh")


def words_in_any_script(text: str) -> list[str]:
    """In lower case. Where a script has no spaces, each two letters count as a word."""
    found: list[str] = []
    for word in _WORD.findall(plain_letters(text).casefold()):
        found += [word[at : at + 2] for at in range(max(1, len(word) - 1))] if UNSPACED.match(word) else [word]
    return found


def capitalised(text: str) -> list[str]:
    """Words with a capital inside a sentence: names, and in German all nouns."""
    return list(dict.fromkeys(_CAPITALISED.findall(text)))


def sound(word: str) -> str:
    """Its consonants, with those that spellings confuse as one. Trump, Трамп and ट्रंप all give "trmp"."""
    latin = re.sub(r"[^a-z]", "", anyascii(word).lower())
    merged = _ALIKE_PAIRS.sub(lambda pair: _AS_ONE.get(pair[0], pair[0][0]), latin).translate(_ALIKE_LETTERS)
    return "".join(letter for letter, _ in groupby(merged))


def sounds(text: str) -> list[str]:
    """Search terms that hold across languages: numbers, and the sound of each longer word."""
    heard = (word if word.isdecimal() else sound(word) for word in words_in_any_script(text))
    return [one for one in heard if len(one) > 2]
