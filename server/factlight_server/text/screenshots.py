"""The post in a screenshot's lines, without the author, the time, the counts and the buttons around it."""

import re
from collections.abc import Sequence

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_WHEN = (
    rf"\d{{1,2}}[:.]\d\d ?(?:[ap]\.?m\.?)?|{_MONTH} ?\d{{1,2}}(?:, ?\d{{4}})?|\d{{1,2}} ?{_MONTH}(?: ?\d{{2,4}})?"
    r"|\d{1,4}[/-]\d\d?[/-]\d{2,4}"
    r"|\d{1,3} ?(?:[smhdwy]|mo|(?:sec|min|hr|second|minute|hour|day|week|month|year)s?)\b\.?(?: ?ago)?"
    r"|yesterday|today|just now"
)
_ACTIONS = (
    r"(?:view|like|repost|retweet|quote tweet|quote|comment|share|bookmark|reaction|upvote|vote|point|follower|other)s?"
    r"|repl(?:y|ies)"
)
_COUNT = rf"(?<![\d.,])\d[\d.,]{{0,12}} ?[km]? ?(?:{_ACTIONS})"
_LABELS = (
    rf"{_ACTIONS}|follow(?:ing)?|subscribe|send|save|post|tweet|thread|edited|public|sponsored"
    r"|forwarded(?: many times)?"
    r"|translate (?:post|tweet)|see translation|(?:show|see|read) more|show this thread|(?:post your|write a) \w+"
    r"|(?:twitter|x) (?:for \w+|web app)|view all|most relevant|posted by|join|lte|[45]g|at|and"
)
_FURNITURE = re.compile(rf"{_COUNT}|{_WHEN}|\b(?:{_LABELS})\b|\d[\d.,]*[km]?", re.IGNORECASE)
_SIGN_OF_A_POST = re.compile(rf"{_COUNT}|\bforwarded\b|\blike\W+comment\b", re.IGNORECASE)
_TIME = re.compile(_WHEN, re.IGNORECASE)
# A poster may have a date too, but not in these forms.
_STAMP = re.compile(r"[·•]|\d:\d\d|\d ?[mhdw]\b|\bago\b|just now|\d ?(?:hrs?|mins?)\b", re.IGNORECASE)
_HANDLE = re.compile(r"(?:@ ?[\w.]{2,}|\b[ur]/\w+)")
_ADDRESSED = re.compile(r"replying ?to ?@|liked by |.{1,40} (?:reposted|retweeted)$", re.IGNORECASE)
_MAX_NAME_WORDS = 5


def post_in(lines: Sequence[str]) -> str:
    """A picture that shows no sign of being a post, such as a poster, keeps all its words."""
    lines = [line.strip()[:500] for line in lines if line.strip()]
    is_furniture = [_is_furniture(line) for line in lines]
    has_counts = any(flag and _SIGN_OF_A_POST.search(line) for line, flag in zip(lines, is_furniture, strict=True))
    start = _end_of_header(lines, is_furniture, has_counts)
    if not (start or has_counts):
        return " ".join(lines)
    kept: list[str] = []
    for at in range(start, len(lines)):
        # The last line of a sentence may be a bare date or figure.
        ends_sentence = kept and not is_furniture[at - 1] and _finishes(kept[-1], lines[at])
        if ends_sentence or not (is_furniture[at] or _is_signature(lines[at])):
            kept.append(lines[at])
        elif kept and (_SIGN_OF_A_POST.search(lines[at]) or _is_signature(lines[at])):
            # Other people's replies follow.
            break
    return " ".join(kept or lines)


def _is_furniture(line: str) -> bool:
    """Icons are often read as a stray letter."""
    return bool(_ADDRESSED.match(line)) or not re.search(r"[^\W\d_]{2}", _FURNITURE.sub(" ", line))


def _finishes(before: str, line: str) -> bool:
    is_open = not before.endswith((".", "!", "?", '"', "”"))
    is_stamp = _SIGN_OF_A_POST.search(line) or re.search(r"\d:\d\d|[·•]", line)
    ends = re.search(r"\w[.!?]$", line) or re.search(r"\b(?:on|in|by|of|to|from|until|since|than|is|was)$", before)
    return bool(is_open and ends and not is_stamp and not _is_signature(line))


def _is_name(text: str) -> bool:
    words = [word for word in text.split() if any(map(str.isalpha, word))]
    is_capitalised = sum(word.islower() for word in words) <= max(1, len(words) // 3)
    return len(words) <= _MAX_NAME_WORDS and is_capitalised and not text.rstrip().endswith(("!", "?", ":", ","))


def _is_signature(line: str) -> bool:
    """A handle, with at most a name before it and a time or a button after it."""
    handle = _HANDLE.search(line)
    if not handle or line.endswith(("!", "?")) or re.search(r"\w\.$", line):
        return False
    name = line[: handle.start()]
    return _is_name(name) and not name.strip().islower() and _is_furniture(_HANDLE.sub(" ", line[handle.end() :]))


def _end_of_header(lines: Sequence[str], is_furniture: Sequence[bool], has_counts: bool) -> int:
    """The header is a name or two, then a handle or a time. Only a phone's own lines stand above it."""
    names = 0
    for at, line in enumerate(lines):
        if _is_signature(line):
            return at + 1
        if is_furniture[at]:
            if names and _TIME.search(line) and (has_counts or _STAMP.search(line)) and not all(is_furniture[at:]):
                return at + 1
            continue
        name = re.split(r"[·•]", line)[0]
        if name != line and _is_name(name) and _is_furniture(line[len(name) :]):
            return at + 1
        is_above_handle = at + 1 < len(lines) and lines[at + 1].startswith("@") and len(line.split()) <= 8
        if (names := names + 1) > 2 or not (_is_name(line) or is_above_handle):
            break
    return 0
