"""Whether a document names the people, places and organisations of a claim, in any of their forms."""

import unicodedata
from functools import cached_property, lru_cache
from typing import NamedTuple

from factlight import Claim
from factlight_server.models.names import Name
from factlight_server.models.stance import stance_of
from factlight_server.models.vectors import meanings
from factlight_server.sources.candidate import Candidate
from factlight_server.stages.evidence.thresholds import ALIAS_FROM, RARE_TOKENS, SAME_EVENT_WORDS, TRANSLATION_FROM
from factlight_server.stages.evidence.toolkit import Toolkit
from factlight_server.text.language import ENGLISH
from factlight_server.text.quantities import quantities
from factlight_server.text.scripts import sound, words_in_any_script
from factlight_server.text.words import ROOT_LETTERS, keywords, same_root, sentences, terms


class Swap(NamedTuple):
    claimed: str
    given: str
    # Many people vote for a plan, but only one opens the new kiln on Tuesday.
    is_same_event: bool


class Mentions:
    """Of one claim's names, in a document and in the `text` that is read of it."""

    def __init__(self, toolkit: Toolkit, claim: Claim, document: Candidate, text: str, language: str) -> None:
        self._toolkit, self._claim, self._text, self._language = toolkit, claim, text, language
        self._whole = f"{document.title or ''} {document.url} {document.text}"
        # A page with a title is about that, whatever else it names.
        self._near = f"{text} {document.url}" if document.title else self._whole
        self._names = toolkit.names(claim.text, claim.language)
        # A nationality is often only implied.
        self._needed = [name for name in self._names if name.kind != "MISC"] or self._names

    def missing_subject(self) -> str | None:
        """To take any side, it must have one of the names. Another may be the very part that is wrong."""
        # So must it a rare word that the claim opens with, such as a drug, which is no name to the model.
        for word in keywords(self._claim.text)[: self._claim.language == self._language == ENGLISH]:
            is_rare = word.isalpha() and len(self._toolkit.encoder.tokenizer.encode(word).ids) > RARE_TOKENS
            if is_rare and all(word not in _parts(one) for one in self._names) and word[:-2] not in self._whole.lower():
                return word
        if not self._names or any(self._is_in(name, self._near) for name in self._names):
            return None
        return None if self.in_place_of_another() or any(map(self._has_alias, self._names)) else self._needed[0].text

    def missing_name(self) -> str | None:
        """To give support, it must have them all. But where it names no other place, a person's may be left out."""
        may_omit = any(one.kind == "PER" for one in self._needed) and all(one.kind != "LOC" for one in self._strangers)
        needed = [one for one in self._needed if not (may_omit and one.kind == "LOC")]
        missing = (one for one in needed if not (self._is_in(one, self._whole) or self._has_alias(one)))
        return next((name.text for name in missing), None)

    def in_place_of_another(self) -> Swap | None:
        """If the text has all of the claim's words, but another person for one of its own."""
        for name in self._names:
            rest = self._claim.text.replace(name.text, " ")
            words = set(terms(rest))
            if name.kind == "PER" and words <= set(terms(self._text)) and not self._is_in(name, self._text):
                told = max(sentences(self._text), key=lambda one: len(words & set(terms(one))))
                given = sorted(
                    (one.text for one in self._strangers if one.kind == "PER"), key=lambda one: one not in told
                )
                details = len(words) + len(quantities(rest))
                return Swap(name.text, given[0], details >= SAME_EVENT_WORDS) if given else None
        return None

    def as_the_text_names(self) -> str:
        """The claim with a surname alone where the text has only that, or the model would miss the first name."""
        claim = self._claim.text
        for name in (one for one in self._names if one.kind == "PER" and not self._is_spelt_in(one, self._text)):
            if not self._has_sibling(name) and any(one.text == name.text.split()[-1] for one in self._named):
                claim = claim.replace(name.text, name.text.split()[-1])
        return claim

    @cached_property
    def _named(self) -> list[Name]:
        return self._toolkit.names(self._text, self._language)

    @cached_property
    def _strangers(self) -> list[Name]:
        return [one for one in self._named if not self._is_spelt_in(one, self._claim.text)]

    def _is_in(self, name: Name, text: str) -> bool:
        if self._is_spelt_in(name, text):
            return True
        return not self._has_sibling(name) and any(_is_short_for(name, other) for other in self._named)

    def _is_spelt_in(self, name: Name, text: str) -> bool:
        parts, words = _parts(name), _words_in(text)
        if self._claim.language == self._language == ENGLISH:
            return "".join(parts) in words or all(any(same_root(part, one) for one in words) for part in parts)
        # Endings and scripts differ, and the sound stays.
        heard = {sound(word) for word in words}
        wanted = [(own := sound(part))[: max(ROOT_LETTERS, len(own) - 1)] for part in parts]
        return all(any(one.startswith(part) for one in heard) for part in wanted)

    def _has_sibling(self, name: Name) -> bool:
        """East Marden and West Marden, or two people with one surname."""
        parts = _parts(name)
        return any(len(parts) == len(its) > 1 and len({*parts} - {*its}) == 1 for its in map(_parts, self._named))

    def _has_alias(self, name: Name) -> bool:
        """The model knows that Britain is the UK, and that what happens in Paris happens in France."""
        others = [other.text for other in self._strangers if other.kind != "PER"]
        if self._claim.language != self._language:
            # Names are often translated. Unless the text has others, its reading is left to say whom it is about.
            own, *theirs = meanings(self._toolkit.encoder, [name.text, *others])
            is_translated = any(own @ one >= TRANSLATION_FROM for one in theirs)
            return not others or is_translated or self._implies(self._text, name.text)
        if name.kind == "PER" or not others or self._has_sibling(name):
            return False
        return self._implies(f"The report is about {' and '.join(others)}.", name.text)

    def _implies(self, passage: str, name: str) -> bool:
        claim = f"The report is about {name}."
        return stance_of(self._toolkit.stance, passage=passage, claim=claim).p_supports >= ALIAS_FROM


@lru_cache(32)
def _words_in(text: str) -> set[str]:
    return set(words_in_any_script(_plain(" ".join(set(text.split())) if len(text) > 10_000 else text)))


def _plain(text: str) -> str:
    """Without accents, which people often do not type."""
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not "\u0300" <= letter <= "\u036f")


def _parts(name: Name) -> list[str]:
    text = _plain(name.text).replace(".", "")
    return keywords(text) or words_in_any_script(text)


def _is_short_for(name: Name, other: Name) -> bool:
    """Either is the other's initials, or a part that stands for it: a surname, or a town for its council."""
    parts, others = _parts(name), _parts(other)
    if any(["".join(word[0] for word in long)] == short for long, short in ((parts, others), (others, parts))):
        return True
    return bool(others) and set(others) < set(parts) and (name.kind == "PER" or parts[0] in others)
