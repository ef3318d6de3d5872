"""A social media post as people paste it: its words, without its links and the line that signs it."""

import re
from datetime import date as Date
from typing import NamedTuple

from factlight_server.text.dates import date_if_clear
from factlight_server.text.letters import plain_letters

_LINK = re.compile(r"https?://\S+|pic\.twitter\.com/\S+")
_SIGNATURE = re.compile(r"[\N{EM DASH}\N{EN DASH}-] ?([^\N{EM DASH}]{0,80}?) ?\(@\w+\) ?(\w+ \d{1,2}, \d{4})?\s*$")
_TAG = re.compile(r"[#@](\w+)")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])|_")


class Post(NamedTuple):
    words: str
    author: str = ""
    date: Date | None = None


def read_post(text: str) -> Post:
    """Tags and handles become words: "#SanctuaryCities" is "Sanctuary Cities"."""
    text = plain_letters(text)
    signed = _SIGNATURE.search(text)
    body = _TAG.sub(
        lambda tag: f" {_WORD_START.sub(' ', tag[1])}", _LINK.sub(" ", text[: signed.start()] if signed else text)
    )
    words = " ".join(body.split())
    return Post(words, signed[1], date_if_clear(signed[2])) if signed else Post(words)
