"""Changes to a text, as data, so that an exported model can carry them."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Rule(NamedTuple):
    pattern: str
    replacement: str
    # A pattern that the whole text must have for the rule to apply.
    only_with: str = ""


def rewritten(text: str, rules: Iterable[Rule], whole: str = "") -> str:
    for pattern, replacement, only_with in rules:
        changed = re.sub(pattern, replacement, text)
        text = changed if changed == text or re.search(only_with, whole) else text
    return text
