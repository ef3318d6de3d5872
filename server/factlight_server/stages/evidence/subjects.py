"""Whether a document names the people, places and organisations of a claim, in any of their forms."""

import unicodedata
from functools import cached_property

from factlight_server.models.names import Name, find_names
from factlight_server.models.session import TextModel
from factlight_server.stages.evidence.excerpts import Excerpt
from factlight_server.stages.evidence.stance import stance_of
from factlight_server.text.words import keywords, stem, words

_ALIAS_FROM = 0.8
_ROOT_LETTERS = 4


class Mentions:
    """What one document names."""

    def __init__(self, excerpt: Excerpt, names: TextModel, stance: TextModel) -> None:
        self._excerpt = excerpt
        self._names = names
        self._stance = stance
        document = excerpt.document
        self._words = set(words(_plain(f"{document.title or ''} {document.url} {document.text}")))

    @cached_property
    def named(self) -> list[Name]:
        return find_names(self._names, self._excerpt.text)

    def include(self, name: Name) -> bool:
        parts = _parts(name)
        if all(self._has(part) for part in parts) or "".join(parts) in self._words:
            return True
        if any(_are_siblings(parts, _parts(other)) for other in self.named):
            return False
        return any(_is_short_for(name, other) for other in self.named) or self._has_alias(name)

    def _has(self, word: str) -> bool:
        return word in self._words or any(_same_root(word, other) for other in self._words if other[0] == word[0])

    def _has_alias(self, name: Name) -> bool:
        if name.kind == "PER" or not (others := [other.text for other in self.named if other.kind != "PER"]):
            return False
        return implies(self._stance, " and ".join(others), name.text)


def implies(stance: TextModel, given: str, claimed: str) -> bool:
    """The stance model knows that Britain is the UK, and that what happens in Paris happens in France."""
    passage, claim = (f"The report is about {names}." for names in (given, claimed))
    return stance_of(stance, passage=passage, claim=claim).p_supports >= _ALIAS_FROM


def may_be_one(name: Name, other: Name) -> bool:
    """By their spelling alone."""
    parts, others = _parts(name), _parts(other)
    is_inflected = len(parts) == len(others) and all(
        a == b or _same_root(a, b) for a, b in zip(parts, others, strict=True)
    )
    return is_inflected or "".join(parts) == "".join(others) or _is_short_for(name, other) or _is_short_for(other, name)


def _plain(text: str) -> str:
    """Without accents, which people often do not type."""
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


def _parts(name: Name) -> list[str]:
    text = _plain(name.text).replace(".", "")
    return keywords(text) or words(text)


def _same_root(word: str, other: str) -> bool:
    """Kenya and Kenyan, but not Austria and Australia."""
    shorter, longer = sorted((word, other), key=len)
    if len(shorter) < _ROOT_LETTERS:
        return False
    return stem(word) == stem(other) or (longer.startswith(shorter) and len(longer) - len(shorter) <= 1)


def _are_siblings(parts: list[str], others: list[str]) -> bool:
    """East Marden and West Marden, or two people with one surname."""
    return len(parts) == len(others) > 1 and len(set(parts) - set(others)) == 1


def _is_short_for(name: Name, other: Name) -> bool:
    """Either is the other's initials, or a part that stands for it: a surname, or a town for its council."""
    parts, others = _parts(name), _parts(other)
    if any(["".join(word[0] for word in long)] == short for long, short in ((parts, others), (others, parts))):
        return True
    return set(others) < set(parts) and (name.kind == "PER" or parts[0] in others)
