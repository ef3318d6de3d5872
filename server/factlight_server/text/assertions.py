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
# Words that only call for attention. With no comma or colon after them, most could be a part of the statement.
_CHATTER = re.compile(
    r"^(?:(?:omg|wow|lol|fyi|btw|apparently|ps|til|ok so|okay so)\b[,:!]* "
    r"|(?:so|but|hey|hi|ok|okay|wait|guys|psa|reminder|(?:fun|random|crazy|wild) fact|quick question)[,:!]+ "
    r"|(?:they|the media|nobody|no one) [^,.]{0,40}\b(?:tell|know|talk|mention)[^,.]{0,20}?(?:,? but|:) )++",
    re.IGNORECASE,
)
_ASKED_FIRST = re.compile(
    r"^(?:(?:so|but|hey|hi|ok|okay|wait) )?"
    r"(?:is it (?:really |actually )?(?:true|correct|a fact|the case)(?: that\b|:| (?=\w+ \w+ \w))"
    r"|did you know(?: that\b|:| (?!how|wh))|true or false\b[:?,]?|(?:can|could) (?:you|someone|anyone) "
    r"(?:please )?(?:confirm|verify|check|tell me)(?: if it(?:'s|’s| is) true)? (?:that|if|whether)\b)\s*",
    re.IGNORECASE,
)
_ASKED_LAST = re.compile(
    r"(?:^|[,.?!–—-] ?| (?=is ))(?:(?:is|was) (?:it|this|that|he|she)|are they)(?: really| actually| even)? "
    r"(?:true|real|right|correct|legit|so|accurate)\s?\?*$"
    r"|(?:^|[,.?!–—-] ?)(?:true or (?:false|not)|true|right|correct|really|legit"
    r"|(?:is|was|does|did)n['’]t (?:it|he|she)"
    r"|can (?:you|someone|anyone) (?:check|confirm)(?: this| that| it)?|can (?:this|that) be (?:true|right))\s?\?+$"
    r"|, (?:can (?:you|someone|anyone) (?:check|confirm)(?: this| that| it)?"
    r"|(?:no idea|not sure) if (?:it['’]?s |that['’]?s )?true)\.?$",
    re.IGNORECASE,
)
# Who passed it on is no part of the claim. What a named person said is.
_HEARD = re.compile(
    r"^(?:(?:I(?:'ve|’ve| have)? )?(?:just )?(?:heard|read|learned|learnt|found out|was told)"
    r"(?<!^read)(?: (?:somewhere|online|today|on (?:an? |the )?\w+))?"
    r"|(?:(?:my|our) (?:\w+[ -]){0,2}?\w+|an? (?:friend|colleague|coworker|guy|neighbou?r)|someone|somebody)"
    r"(?: (?:at|from|on|in) (?:\w+ ){0,2}?\w+)? (?:just |keeps |always )?"
    r"(?:says|said|saying|claims|claimed|insists|reckons|thinks|swears|(?:told|tells|telling) (?:me|us)))"
    r"(?: that)?:? (?!about|of|it\b|to\b|so\b)(?=\S+ \S+ \S)",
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
    """X, if the text asks whether X is true, or passes X on as chat."""
    said = _CHATTER.sub("", text.strip())
    asked = _ASKED_LAST.sub("", _ASKED_FIRST.sub("", said))
    inner = _CHATTER.sub("", _HEARD.sub("", asked))
    if inner == text.strip() or len(inner.split()) < 2:
        return text
    inner = inner if asked == said else f"{inner.rstrip('?!., ')}."
    return f"{inner[:1].upper()}{inner[1:]}"


def asks_if_true(text: str) -> bool:
    said = _CHATTER.sub("", _ORNAMENTS.sub("", text[:_LONGEST]).strip())
    return not said.lower().startswith("did you know") and bool(_ASKED_FIRST.search(said) or _ASKED_LAST.search(said))


def _without_tags(text: str) -> str:
    """Hashtags at the end are no part of a statement, unless it needs them to be one."""
    words = text.split()
    while len(words) > 3 and words[-1].startswith("#") and not words[-1][1:].isdecimal():
        words.pop()
    return " ".join(words)
