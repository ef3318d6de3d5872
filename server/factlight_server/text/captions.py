"""The words of captions and transcripts, and when they are said."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

ON_SCREEN = "screen"
_TIME = r"(?:\d{1,2}:)?\d{1,3}:\d\d(?:[.,]\d{1,3})?"
_CUE = re.compile(rf"^[ \t]*(?:\d+[ \t]+)?[\[(]?{_TIME}(?: *-+> *|,){_TIME}[\])]?(?: +[a-z]+:\S+)*", re.MULTILINE)
_SPOKEN_TIME = r"(?:\s{0,9}\d+ (?:hour|minute|second)s?(?:, \d+ (?:minute|second)s?)*$)?"
_STAMP = re.compile(
    rf"[\[(]{_TIME}(?: ?[-–] ?{_TIME})?[\])]:?"
    rf"|^[ \t]*{_TIME}(?: ?[-–] ?{_TIME})?(?! ?[ap]\.?m\b){_SPOKEN_TIME}(?: [-–|])?",
    re.MULTILINE | re.IGNORECASE,
)
_SPEAKER_AND_TIME = re.compile(rf"^(?:[A-Z][\w.]* ){{1,3}}\d? *{_TIME}$", re.MULTILINE)
_ANY_TIME = re.compile(rf"(?<!\S){_TIME}(?!\S)")
_TAG = re.compile(r"</?[a-zA-Z\d][^<>\n]{0,80}>|\{\\[^{}\n]{0,40}\}")
_NOT_SPEECH = re.compile(r"\[[^\W\d][^\[\]\d\n]{0,30}\]|\((?i:music|applause|laughter|laughs|inaudible)\)|[♪♫]|>>+|^- ")
_NOTE = re.compile(r"^(?:NOTE|STYLE|REGION)\b.*(?:\n.+)*", re.MULTILINE)
_MIN_REPEATED_WORDS = 3
_MAX_REPEATED_WORDS = 60
_PIECE = re.compile(r".{1,400}(?:\s+|\Z)|.{400}", re.DOTALL)

# Places in a text, each with the second at which the words from there on are said.
Times = list[tuple[int, float]]


class Said(NamedTuple):
    """Speech ends in a space, so that its pieces can be joined."""

    seconds: float | None
    words: str
    field: str = "text"


def has_cues(text: str) -> bool:
    """Whether it is an SRT, VTT or SBV file."""
    return _CUE.search(text[:2000]) is not None


def spoken_words(transcript: str) -> tuple[str, Times]:
    """A transcript without timings stays as it is, and so does a time of day within a sentence."""
    text = transcript.replace("\r\n", "\n").lstrip("\ufeff").strip()
    if has_cues(text):
        pieces = _cues(text)
    elif len(_ANY_TIME.findall(text.partition("\n")[0])) > 2 and _ANY_TIME.match(text):
        pieces = _split(_ANY_TIME, text)
    elif len(_STAMP.findall(text)) + len(_SPEAKER_AND_TIME.findall(text)) > 1 or re.match(r"[\[(]?00?:\d", text):
        pieces = _split(_STAMP, _SPEAKER_AND_TIME.sub(lambda line: f"[{re.findall(_TIME, line[0])[-1]}]", text))
    else:
        return text, []
    said: list[str] = []
    last: list[str] = []
    times: dict[float, int] = {}
    length = 0
    for seconds, line in ((piece.seconds, line) for piece in pieces for line in piece.words.splitlines()):
        if words := _NOT_SPEECH.sub(" ", html.unescape(_TAG.sub("", line)).strip()).split():
            if new := [] if words == last else words[_repeated(said, words, last) :]:
                times.setdefault(seconds or 0, length)
            said += new
            last, length = words, length + sum(len(word) + 1 for word in new)
    return " ".join(said), [(place, seconds) for seconds, place in times.items()]


def in_pieces(text: str, times: Sequence[tuple[int, float]]) -> Iterator[Said]:
    """What `spoken_words` gave, a little at a time."""
    seconds_at = dict(times)
    for start, end in pairwise(sorted({0, *seconds_at, len(text)})):
        for at, piece in enumerate(_PIECE.findall(text[start:end])):
            yield Said(None if at else seconds_at.get(start), piece)


def _split(timing: re.Pattern[str], text: str) -> list[Said]:
    starts = [0.0, *(_seconds(found[0]) for found in timing.finditer(text))]
    return list(map(Said, starts, timing.split(text)))


def _seconds(timing: str) -> float:
    parts = re.findall(_TIME, timing)[0].replace(",", ".").split(":")
    return float(sum(float(part) * 60**power for power, part in enumerate(reversed(parts))))


def _cues(text: str) -> list[Said]:
    """What follows each timing, up to the number or name of the next cue."""
    *cues, final = _split(_CUE, _NOTE.sub("", text) if text.startswith("WEBVTT") else text)[1:] or [Said(0, "")]
    return [*(cue._replace(words=re.sub(r"\n(?:[ \t]*\n.+|\d+ *)\n\Z", "", cue.words)) for cue in cues), final]


def _repeated(said: list[str], words: list[str], last: list[str]) -> int:
    """Rolling captions show the last words again. One or two words may be repeated by the speaker."""
    sizes = range(min(len(words), _MAX_REPEATED_WORDS), 0, -1)
    return next((n for n in sizes if said[-n:] == words[:n] and (n >= _MIN_REPEATED_WORDS or n == len(last))), 0)
