"""A source's words, as they are quoted in ours."""

import re
import textwrap

_QUOTED_CHARS = 350
_FOOTNOTE = re.compile(r"\[\d+\]")


def quoted(text: str) -> str:
    """A footnote's mark would pass for one of our citations."""
    return f"“{textwrap.shorten(max(_FOOTNOTE.split(text), key=len), _QUOTED_CHARS, placeholder='…')}”"
