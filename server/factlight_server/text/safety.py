"""Text from outside, made safe to store and to print."""

import re

# Control characters, and the marks that reverse the direction of what follows.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_HALF_CHARACTER = re.compile(r"[\ud800-\udfff]")


def whole_characters(text: str) -> str:
    """Half of a cut emoji, or a stray byte in a file's name, cannot be encoded."""
    return _HALF_CHARACTER.sub("\ufffd", text)


def printable(text: str) -> str:
    """One line, without the characters by which a page could drive a terminal."""
    return _CONTROL.sub(" ", whole_characters(text))


def printable_json(encoded: str) -> str:
    """The same data. JSON writers escape only the first 32 control characters."""
    return _CONTROL.sub(lambda match: match[0] if match[0] == "\n" else f"\\u{ord(match[0]):04x}", encoded)
