"""Numbers as they are written, in digits or words, with the precision that the writing shows."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple, TypeVar

from text_to_num import alpha2digit, text2num

Meaning = TypeVar("Meaning")

_TOKEN = re.compile(r"[0-9]+(?:[.,][0-9]+)*|(?<![^\s($])\.[0-9]+|[^\W\d_]+|\S|\n")
# Groups of two are Indian: 1,50,000.
_DIGITS = re.compile(r"(?:0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:,[0-9]{2,3})*,[0-9]{3})?(?:\.([0-9]+))?")
_MOST_DIGITS = 24
_MOST_WORDS = 12
_SCALES = {"dozen": 12, "hundred": 1e2, "thousand": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7, "billion": 1e9}
_SCALES |= {"trillion": 1e12, "lakhs": 1e5, "crores": 1e7, "cr": 1e7, "mn": 1e6, "bn": 1e9, "tn": 1e12}
DASHES = frozenset("-–‑−")


class Tokens:
    """A text's numbers, words and marks by position. A position beyond either end holds an empty string."""

    def __init__(self, text: str) -> None:
        found = list(_TOKEN.finditer(text))
        self.spans = [token.span() for token in found]
        self._written = {at: token.group() for at, token in enumerate(found)}
        self._lower = {at: word.lower() for at, word in self._written.items()}
        # A lone letter keeps its case: 5g is a mass and 5G is not.
        self.keys = [word if len(word) == 1 else word.lower() for word in self._written.values()]

    def written(self, at: int) -> str:
        return self._written.get(at, "")

    def __getitem__(self, at: int) -> str:
        return self._lower.get(at, "")

    def joined(self, at: int) -> bool:
        """Whether this token touches the one before it."""
        return 0 < at < len(self.spans) and self.spans[at - 1][1] == self.spans[at][0]

    def past_hyphen(self, at: int) -> int:
        return at + 1 if self[at] in DASHES and self.joined(at) and self.joined(at + 1) else at

    def phrase(self, at: int, meanings: Mapping[str, Meaning]) -> tuple[Meaning, int] | None:
        """The meaning and the end of the longest phrase here. The keys are made by `phrase_key`."""
        found, key = None, ""
        for _ in range(4):
            if at >= len(self.keys):
                break
            key += self.keys[at]
            if key in meanings:
                found = meanings[key], at + 1
            key, at = key + " ", self.past_hyphen(at + 1)
        return found


def phrase_key(phrase: str) -> str:
    return " ".join(Tokens(phrase.replace("-", " ")).keys)


class Numeral(NamedTuple):
    value: float
    step: float  # the place of the last digit that means something: 1,000 in 58,000
    end: int
    scale: float = 1

    def times(self, scale: float, end: int) -> "Numeral":
        return Numeral(self.value * scale, self.step * scale, end, self.scale * scale)


def numeral_at(tokens: Tokens, at: int) -> Numeral | None:
    numeral = _in_digits(tokens, at) or _in_words(tokens, at)
    if numeral is None and tokens[at] in ("a", "an") and tokens[at + 1] in _SCALES:
        numeral = Numeral(1, 1, at + 1)
    if numeral is None and tokens[at] == "half" and tokens[scale := tokens.past_hyphen(at + 1)] in ("a", "an"):
        numeral = Numeral(0.5, 0.1, scale + 1)
    if numeral is None:
        return None
    numeral = _with_fraction(tokens, numeral)
    for _ in range(2):  # "two lakh crore"
        if tokens[scale := tokens.past_hyphen(numeral.end)] in _SCALES:
            numeral = numeral.times(_SCALES[tokens[scale]], scale + 1)
    return numeral._replace(step=1) if numeral.scale == _SCALES["dozen"] else numeral


def is_number_word(word: str) -> bool:
    return _cardinal(word) is not None or ordinal(word) is not None


def ordinal_at(tokens: Tokens, at: int) -> Numeral | None:
    if tokens[at + 1] in ("st", "nd", "rd", "th") and tokens.joined(at + 1) and (digits := _in_digits(tokens, at)):
        return Numeral(digits.value, 1, at + 2)
    if tokens[at + 1] == "-" and _cardinal(tokens[at]) and (place := ordinal(f"{tokens[at]}-{tokens[at + 2]}")):
        return Numeral(place, 1, at + 3)
    return Numeral(place, 1, at + 1) if (place := ordinal(tokens[at])) else None


def ordinal(word: str) -> int | None:
    if not word.endswith(("st", "nd", "rd", "th")) or not word.isascii() or len(word) > _MOST_DIGITS:
        return None
    found = re.fullmatch(r"([0-9]+)[a-z]{2}", alpha2digit(word, "en", 0))
    return int(found[1]) if found else None


def _whole(value: int, end: int) -> Numeral:
    # Nobody writes 20 for 24, but 58,000 may well stand for 57,912.
    zeros = len(str(value)) - len(str(value).rstrip("0")) if value >= 100 else 0
    return Numeral(value, 10**zeros, end)


def _in_digits(tokens: Tokens, at: int) -> Numeral | None:
    word = tokens[at]
    if not 0 < len(word) <= _MOST_DIGITS or not (found := _DIGITS.fullmatch(word)):
        return None
    plain = word.replace(",", "")
    return Numeral(float(plain), 10.0 ** -len(found[1]), at + 1) if found[1] else _whole(int(plain), at + 1)


def _in_words(tokens: Tokens, at: int) -> Numeral | None:
    if tokens[at] == "a" and tokens[at + 1] in _SCALES:
        words = "one"
    elif tokens[at] not in _SCALES and _cardinal(tokens[at]) is not None:  # "several hundred" is no figure
        words = tokens[at]
    else:
        return None
    longest, end = _whole(_cardinal(words) or 0, at + 1), at + 1
    for _ in range(_MOST_WORDS):
        end = tokens.past_hyphen(end)
        if tokens[end] == "and" and tokens[end - 1] in _SCALES and tokens[end + 2] != tokens[end - 1]:
            end += 1
        words, end = f"{words} {tokens[end]}", end + 1
        if _cardinal(tokens[end - 1]) is None or (value := _cardinal(words)) is None:
            break
        longest = _whole(value, end)._replace(scale=_SCALES.get(tokens[end - 1], 1))
    return longest


def _with_fraction(tokens: Tokens, numeral: Numeral) -> Numeral:
    end = numeral.end
    if len(tokens[end]) == 1 and unicodedata.name(tokens[end], "").startswith("VULGAR FRACTION"):
        return Numeral(numeral.value + unicodedata.numeric(tokens[end]), 0.1, end + 1)
    if tokens[end] == "point" and (tenths := _cardinal(tokens[end + 1])) is not None and tenths < 10:
        return Numeral(numeral.value + tenths / 10, 0.1, end + 2)
    if half := tokens.phrase(tokens.past_hyphen(end), {"and a half": 0.5}):
        return Numeral(numeral.value + half[0] * numeral.scale, 0.1 * numeral.scale, half[1])
    return numeral


@lru_cache(maxsize=8192)
def _known_cardinal(words: str) -> int | None:
    try:
        return int(text2num(words, "en"))
    except ValueError:
        return None


def _cardinal(words: str) -> int | None:
    # The library reads "thousands" as 1,000 and the letter "o" as zero.
    plausible = 2 < len(words) < 200 and words.isascii() and words[0].isalpha() and not words.endswith("s")
    return _known_cardinal(words) if plausible else None
