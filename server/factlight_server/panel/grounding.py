"""Keeps an LLM's inventions from reaching the reader."""

import re
from collections.abc import Sequence

from factlight import EvidenceItem
from factlight_server.evidence.words import words

_MAX_CHARS = 800
_QUOTED = re.compile(r"\"([^\"]+)\"|“([^”]+)”|‘(.+?)’(?!\w)|(?<!\w)'(.+?)'(?!\w)")
_MARKER = re.compile(r"\s*\[([\d,\s]{1,20})\]")
_ADDRESS = re.compile(r"(?:https?://|www\.)[^\s\"')]*\w")


def known_citations(cited: Sequence[int], items: Sequence[EvidenceItem]) -> list[int]:
    return [item.id for item in items if item.id in cited]


def grounded(text: str, claim: str, items: Sequence[EvidenceItem]) -> str | None:
    """The text without markers of unknown evidence, or None if it makes up a quotation or an address."""
    text = " ".join(text.split())[:_MAX_CHARS]
    sources = [_spaced(source) for source in (claim, *(item.quote for item in items))]
    for match in _QUOTED.finditer(text):
        if not any(_spaced(match[0]) in source for source in sources):
            return None
    if any(all(address not in item.url for item in items) for address in _ADDRESS.findall(text)):
        return None
    ids = {str(item.id) for item in items}
    return _MARKER.sub(lambda match: match[0] if set(re.findall(r"\d+", match[1])) <= ids else "", text) or None


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "
