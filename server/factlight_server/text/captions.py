"""The words of captions and transcripts, without their timings."""

import html
import re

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


def has_cues(text: str) -> bool:
    """Whether it is an SRT, VTT or SBV file."""
    return _CUE.search(text[:2000]) is not None


def spoken_words(transcript: str) -> str:
    """A transcript without timings stays as it is, and so does a time of day within a sentence."""
    text = transcript.replace("\r\n", "\n").lstrip("\ufeff").strip()
    if has_cues(text):
        pieces = _cue_texts(text)
    elif len(_ANY_TIME.findall(text.partition("\n")[0])) > 2 and _ANY_TIME.match(text):
        pieces = _ANY_TIME.split(text)
    elif len(_STAMP.findall(text)) + len(_SPEAKER_AND_TIME.findall(text)) > 1 or re.match(r"[\[(]?00?:\d", text):
        pieces = _STAMP.split(_SPEAKER_AND_TIME.sub("", text))
    else:
        return text
    said: list[str] = []
    last: list[str] = []
    for line in (line for piece in pieces for line in piece.splitlines()):
        if words := _NOT_SPEECH.sub(" ", html.unescape(_TAG.sub("", line)).strip()).split():
            said += [] if words == last else words[_repeated(said, words, last) :]
            last = words
    return " ".join(said)


def _cue_texts(text: str) -> list[str]:
    """What follows each timing, up to the number or name of the next cue."""
    *cues, final = _CUE.split(_NOTE.sub("", text) if text.startswith("WEBVTT") else text)[1:] or [""]
    return [*(re.sub(r"\n(?:[ \t]*\n.+|\d+ *)\n\Z", "", cue) for cue in cues), final]


def _repeated(said: list[str], words: list[str], last: list[str]) -> int:
    """Rolling captions show the last words again. One or two words may be repeated by the speaker."""
    sizes = range(min(len(words), _MAX_REPEATED_WORDS), 0, -1)
    return next((n for n in sizes if said[-n:] == words[:n] and (n >= _MIN_REPEATED_WORDS or n == len(last))), 0)
