"""The texts that come with a video, as HyperClaim's evidence items. Training and serving both cut them here."""

from collections.abc import Sequence
from itertools import chain, islice, zip_longest
from textwrap import wrap
from typing import NamedTuple

# About the 64 tokens that SigLIP reads.
_PIECE_CHARS = 220


class Context(NamedTuple):
    source: str
    text: str


def context_of(transcript: str, screen_text: str, comments: Sequence[str], most: int) -> list[Context]:
    """The sources take turns, so that none crowds the others out."""
    sources = {
        "transcript": wrap(transcript[: most * _PIECE_CHARS], _PIECE_CHARS),
        "screen": wrap(screen_text[: most * _PIECE_CHARS], _PIECE_CHARS),
        "comment": [comment.strip()[:_PIECE_CHARS] for comment in comments if comment.strip()],
    }
    pieces = ([Context(source, text) for text in texts] for source, texts in sources.items())
    return list(islice(filter(None, chain(*zip_longest(*pieces))), most))
