"""Who did what to whom, in languages that tell it by a small word and not by the order. The model goes by the order."""

from collections import defaultdict
from itertools import pairwise

from factlight_server.text.scripts import words_in_any_script

_MARK_LETTERS = 3
_STEM_LETTERS = 5
# Hindi puts the mark after its word.
_MARKS_FOLLOW = ("hi",)


def moves_a_role_mark(claim: str, passage: str, language: str) -> bool:
    """Whether a small word that the claim gives to one party is given, in the passage, to another of its parties."""
    ours, theirs = _marked(claim, language), _marked(passage, language)
    named = {word.casefold()[:_STEM_LETTERS] for word in claim.split() if not word.islower()}
    in_both = named & {word[:_STEM_LETTERS] for word in words_in_any_script(passage)}
    return any((own - theirs[mark]) & in_both and (theirs[mark] - own) & in_both for mark, own in ours.items())


def _marked(text: str, language: str) -> dict[str, set[str]]:
    words, marked = words_in_any_script(text), defaultdict(set)
    for mark, word in pairwise(words[::-1] if language in _MARKS_FOLLOW else words):
        if len(mark) <= _MARK_LETTERS and not mark.isdecimal():
            marked[mark].add(word[:_STEM_LETTERS])
    return marked
