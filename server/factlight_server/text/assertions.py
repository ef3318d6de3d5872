"""The statement inside a sentence as people post it: without its bullet, its shouted opening or its "Is it true"."""

import re

from factlight_server.text.letters import plain_letters
from factlight_server.text.posts import read_post
from factlight_server.text.powers import with_powers_written_out

_LONGEST = 2000
_BULLET = re.compile(r"^(?:\(?\d{1,2}(?:[.)]|\ufe0f?\u20e3|/\d{0,2}(?= [A-Z]))\s+|[^\w\"'“‘(¿¡$£€₹¥+−.-]+|[-+.]+\s)+")
_KICKER = re.compile(
    r"^(?:breaking(?: news)?|exclusive|urgent|watch|video|just in|update|report|shocking|revealed|confirmed|warning"
    r"|fwd?|fact[ -]?check)\s*(?:[:!–—]+|-+\s)\s*",
    re.IGNORECASE,
)
_ASKED_FIRST = re.compile(
    r"^(?:(?:so|but|hey|hi|ok|okay|wait),? )?"
    r"(?:is it (?:really |actually )?(?:true|correct|a fact|the case)(?: that\b|:| (?=\w+ \w+ \w))"
    r"|did you know(?: that\b|:| (?!how|wh))|true or false\b[:?,]?|(?:can|could) (?:you|someone|anyone) "
    r"(?:please )?(?:confirm|verify|check|tell me)(?: if it(?:'s|’s| is) true)? (?:that|if|whether)\b)\s*",
    re.IGNORECASE,
)
_ASKED_LAST = re.compile(
    r"[,.?–—-] ?(?:is (?:it|this|that) (?:really )?(?:true|real|right|correct)|true or false|true|right)\s?\?+$",
    re.IGNORECASE,
)
_HEARD = re.compile(r"^I(?:'ve|’ve| have| just)? (?:heard|read|was told)(?: that)? (?!about|of|it\b)", re.IGNORECASE)
_DENIAL = re.compile(
    r"(?:\bnot|n['’]t) (?:true|so|real)\b|\b(?:untrue|false(?:ly)?|fake|hoax|myth|lies?|nonsense|rubbish|wrong|nope)\b",
    re.IGNORECASE,
)
_ORNAMENTS = re.compile(
    "[\u2600-\u27bf\u2b00-\u2bff\ufe0f\u200d\U0001f000-\U0001faff]+|(?<!\\w)\\*{1,3}(?=\\w)|(?<=\\S)\\*{1,3}(?!\\w)"
)


def assertion(sentence: str) -> str:
    """Decorative letters become plain ones, and tags become words."""
    said = read_post(
        _without_tags(_ORNAMENTS.sub(" ", with_powers_written_out(plain_letters(sentence[:_LONGEST]))))
    ).words
    return unasked(_KICKER.sub("", _BULLET.sub("", said)))


def unasked(text: str) -> str:
    """X, if the text asks whether X is true."""
    inner = _ASKED_LAST.sub("", _ASKED_FIRST.sub("", text.strip()))
    if inner == text.strip() or len(inner.split()) < 2:
        return text
    inner = _HEARD.sub("", inner).rstrip("?!. ")
    return f"{inner[:1].upper()}{inner[1:]}."


def denies(sentence: str) -> bool:
    """Whether it may take back the sentence beside it, which must then not be read alone."""
    return _DENIAL.search(sentence) is not None


def _without_tags(text: str) -> str:
    """Hashtags at the end are no part of a statement, unless it needs them to be one."""
    words = text.split()
    while len(words) > 3 and words[-1].startswith("#") and not words[-1][1:].isdecimal():
        words.pop()
    return " ".join(words)
