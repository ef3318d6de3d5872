"""Tells when a text is a fact check's claim with one name put in the place of another."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from factlight_server.models.names import find_names
from factlight_server.models.session import TextModel
from factlight_server.text.words import names, terms

_MIN_SAME_WORDS = 0.7
_NAME_WORDS = 3


def may_differ_in_a_name(text: str, claim: str, about: str = "") -> bool:
    """By capital letters, which is quick. Only then is the model asked."""
    return _is_swap(text, names(text), claim, about, names(claim))


def differs_in_a_name(model: TextModel, text: str, claim: str, about: str = "") -> bool:
    ours, theirs = ([name.text for name in find_names(model, one) if name.kind != "MISC"] for one in (text, claim))
    return _is_swap(text, ours, claim, about, theirs)


def _is_swap(text: str, our_names: Iterable[str], claim: str, about: str, their_names: Iterable[str]) -> bool:
    ours, theirs = set(terms(text)), set(terms(f"{claim} {about}"))
    only_ours, only_theirs = _absent(our_names, theirs), _absent(their_names, ours)
    if not (only_ours and only_theirs):
        return False
    if len(ours & theirs) >= _MIN_SAME_WORDS * len(ours - only_ours):
        return True
    rest = set(terms(claim)) - only_theirs
    if len(rest & ours) < _MIN_SAME_WORDS * len(rest):
        return False
    # A post with words of its own names others too, so there the name must stand in the other's very place.
    changes = _replacements(text, claim)
    return any(only_ours.intersection(put) and only_theirs.intersection(taken) for put, taken in changes)


def _replacements(text: str, claim: str) -> list[tuple[list[str], list[str]]]:
    ours, theirs = terms(text), terms(claim)
    changes = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    # What comes before the first shared word may be long, and only its end is in that place.
    return [
        (ours[max(start, end - _NAME_WORDS) : end] if start == 0 else ours[start:end][:_NAME_WORDS], theirs[first:last])
        for kind, start, end, first, last in changes
        if kind == "replace"
    ]


def _absent(found: Iterable[str], among: set[str]) -> set[str]:
    """The words of the names whose last word is not there. A first name may be left out, or shared."""
    return {term for name in map(terms, found) if name and name[-1] not in among for term in name}
