"""Puts in place of "she" or "it" what the sentences before were about, so that a sentence can be checked alone."""

import re
from collections.abc import Callable, Iterator, Sequence

from factlight_server.models.names import Name

NamesIn = Callable[[str], Sequence[Name]]

LOOKED_BACK = 4
_PERSON = re.compile(r"\b(?:[Hh]e|[Ss]he|[Hh]is|[Hh]im|[Hh]er)\b(?:(['’])s\b)?")
# Only as the subject. Elsewhere "it" is too often empty, or a part of the sentence itself.
_THING = re.compile(r"^(?:[A-Z][^,]{0,30}, |(?:But|And|So|Yet|Now|Then) )?(it|its|they|their)\b(?!['’])", re.IGNORECASE)
_EMPTY_IT = re.compile(
    r"\bit (?:is|was|has been|would be|seems|appears) (?:\w{1,20} ){0,2}(?:that|to|whether|if|how|why)\b", re.I
)
_OBJECT_HER = re.compile(r"\W{0,4}$|[,;:]| (?:the|an?|to|in|on|at|for|with|and|that|from|as|of|by)\b")
_VERB = (
    r"is|are|was|were|has|have|had|will|can|does|did|said|says|won|lost|took|made|began|rose|fell|met|held|got"
    r"|went|came|gave|left|ran|sold|paid|built|became|found|told|\w{2,}ed"
)
_SUBJECT = re.compile(
    rf"^(?:[A-Z][^,]{{0,30}}, (?=the |[A-Z]))?(?P<subject>(?:(?:[Tt]he|An?) )?[\w'’-]++(?: [\w'’-]++){{0,6}}?)"
    rf"(?:, [^,]+,)? (?:{_VERB}|[a-z]{{3,}}s(?= (?:the|an?|in|on|at|to|from|over|about|\d)))\b"
)
_NO_SUBJECT = re.compile(r"(?i:it|its|they|their|he|she|his|her|i|we|you|there|this|that|these|those|but|and)\b")
_TITLES = {"he": ("Mr", "Sir", "Lord", "King"), "she": ("Mrs", "Ms", "Miss", "Dame", "Lady", "Queen")}


def resolved(claim: str, earlier: Sequence[str], names_in: NamesIn) -> str:
    """`earlier` are the sentences before, as resolved. A pronoun with no likely meaning stays."""
    earlier = earlier[-LOOKED_BACK:]
    if (thing := _THING.match(claim)) and not _EMPTY_IT.search(claim):
        meant = next(_subjects(earlier, names_in, is_plural=thing[1].lower().startswith("th")), None)
        return _put(claim, thing.span(1), meant, owns=thing[1].lower() in ("its", "their")) if meant else claim
    person = _PERSON.search(claim)
    if not person or _is_in_quotation(claim, person.start()) or _has_its_own(claim[: person.start()], names_in):
        return claim
    word = person[0].lower().partition(person[1] or " ")[0]
    meant = next(_people(earlier, names_in, "she" if word in ("she", "her") else "he", claim), None)
    owns = word == "his" or (word == "her" and not _OBJECT_HER.match(claim, person.end()))
    return _put(claim, (person.start(), person.start() + len(word)), meant, owns=owns) if meant else claim


def subject_of(sentence: str) -> str | None:
    return found["subject"] if (found := _SUBJECT.match(sentence)) else None


def with_verb_first(words: str) -> bool:
    return (
        re.match(rf"(?:also |then |now )?(?:{_VERB}|costs?|[a-z]{{3,}}s(?= (?:the|an?|in|on|at|to|\d)))\b", words)
        is not None
    )


def _put(claim: str, span: tuple[int, int], meant: str, *, owns: bool) -> str:
    meant = meant[0].upper() + meant[1:] if span[0] == 0 else meant
    return f"{claim[: span[0]]}{meant}{'’s' if owns else ''}{claim[span[1] :]}"


def _is_in_quotation(claim: str, at: int) -> bool:
    return len(re.findall('["“”]', claim[:at])) % 2 == 1


def _has_its_own(before: str, names_in: NamesIn) -> bool:
    """ "The mayor said that he would go" needs no other sentence."""
    outside = re.sub('["“].*?["”]', "", before)
    return bool(_SUBJECT.match(outside)) or any(name.kind == "PER" for name in names_in(outside) if outside.strip())


def _people(earlier: Sequence[str], names_in: NamesIn, sex: str, claim: str) -> Iterator[str]:
    """The nearest sentence's first, each by the longest name that the text has for them."""
    known = [name.text for sentence in earlier for name in names_in(sentence) if name.kind == "PER"]
    others = "|".join(_TITLES["he" if sex == "she" else "she"])
    for sentence in reversed(earlier):
        for name in (name.text for name in names_in(sentence) if name.kind == "PER"):
            if name.split()[-1] not in claim and not re.search(rf"\b(?:{others})\.? {re.escape(name)}", sentence):
                yield max((full for full in known if name in full), key=len)


def _subjects(earlier: Sequence[str], names_in: NamesIn, *, is_plural: bool) -> Iterator[str]:
    """Of the sentence before only, since anything may be an "it"."""
    for sentence in earlier[-1:]:
        if not (found := _SUBJECT.match(sentence)) or _NO_SUBJECT.match(subject := found["subject"]):
            continue
        head = re.split(r" (?:of|in|at|from|on) ", subject)[0]
        is_person = any(name.kind == "PER" and head.endswith(name.text) for name in names_in(sentence))
        if not is_person and is_plural == bool(re.search(r"(?<![sui'’])s$|people$|police$|children$| and ", head)):
            yield re.sub(r"^(?:The|An?|an?) ", "the ", subject)
