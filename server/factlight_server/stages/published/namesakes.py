"""Tells when a text is a fact check's claim with one name put in the place of another."""

from collections.abc import Iterable

from factlight import FactCheck
from factlight_server.models.names import find_names
from factlight_server.models.session import TextModel
from factlight_server.text.words import names, terms

_MIN_SAME_WORDS = 0.7


def may_differ_in_a_name(text: str, check: FactCheck) -> bool:
    """By capital letters, which is quick. Only then is the model asked."""
    return _is_swap(text, names(text), check, names(check.claim))


def differs_in_a_name(model: TextModel, text: str, check: FactCheck) -> bool:
    ours, theirs = (
        [name.text for name in find_names(model, one) if name.kind != "MISC"] for one in (text, check.claim)
    )
    return _is_swap(text, ours, check, theirs)


def _is_swap(text: str, our_names: Iterable[str], check: FactCheck, their_names: Iterable[str]) -> bool:
    ours, theirs = set(terms(text)), set(terms(f"{check.claim} {check.title or ''} {check.claimant or ''}"))
    only_ours, only_theirs = _absent(our_names, theirs), _absent(their_names, ours)
    rest = set(terms(check.claim)) - only_theirs
    return bool(only_ours and only_theirs) and len(rest & ours) >= _MIN_SAME_WORDS * len(rest)


def _absent(found: Iterable[str], among: set[str]) -> set[str]:
    """The words of the names whose last word is not there. A first name may be left out, or shared."""
    return {term for name in map(terms, found) if name and name[-1] not in among for term in name}
