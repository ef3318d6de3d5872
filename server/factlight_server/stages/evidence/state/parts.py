"""A sentence with several facts as several sentences. Rules propose the parts, and the model checks them."""

import re
from collections.abc import Iterator

from factlight_server.models.pronouns import resolved, subject_of, with_verb_first
from factlight_server.models.stance import stance_of
from factlight_server.stages.evidence.thresholds import MOST_PARTS, SURE_FROM
from factlight_server.stages.evidence.toolkit import Toolkit

_JOINT = re.compile(r",? (?:and|but|while|whereas|although|yet) |; |, (?P<relative>which|who) ")
_FEELING = re.compile(
    r"^(?:(?:I|we) (?:really )?(?:think|believe|feel)(?: that)? |(?:in (?:my|our) (?:view|opinion)|\w+ly), )?"
    r"(?:(?:it(?: is|['’]s)|what|how|I(?: am|['’]m)|we(?: are|['’]re)) (?:[\w-]+ ){1,3}that )?",
    re.IGNORECASE,
)
_LAST_NOUN = re.compile(r"\b(?:(?:[Tt]he|an?) (?:[\w'’-]{1,30} ){0,2}?|(?:[A-Z][\w'’-]{1,30} ){1,4})?[\w'’-]{1,30}$")
_LEAST_WORDS = 3
_TRIED = 4


def parts_of(claim: str, toolkit: Toolkit) -> list[str]:
    """Each follows from the claim, and together they say it all, less the writer's feeling. Or only the claim."""
    fact = _sentence(_FEELING.sub("", claim))
    parts = [fact if fact == _sentence(claim) or _follows(toolkit, claim, fact, 0.5) else claim]
    for _ in range(MOST_PARTS - 1):
        parts = [*parts[:-1], *_in_two(parts[-1], toolkit)]
    return parts


def _in_two(claim: str, toolkit: Toolkit) -> list[str]:
    for first, second in list(_halves(claim, toolkit))[:_TRIED]:
        # "He denied that it rained and the roof fell" does not say that the roof fell.
        if all(_follows(toolkit, *pair) for pair in ((claim, second), (claim, first), (f"{first} {second}", claim))):
            return [first, second]
    return [claim]


def _halves(claim: str, toolkit: Toolkit) -> Iterator[tuple[str, str]]:
    for joint in _JOINT.finditer(claim):
        first, rest = claim[: joint.start()], claim[joint.end() :]
        if joint["relative"] and (noun := _LAST_NOUN.search(first)):
            aside, comma, main = rest.partition(", ")
            is_inside = comma and with_verb_first(main)
            first, rest = (f"{first} {main}", aside) if is_inside else (first, rest)
            rest = f"{noun[0]} {rest}"
        elif with_verb_first(rest) and (subject := subject_of(first)):
            rest = f"{subject} {rest}"
        elif not subject_of(_sentence(rest)):
            continue
        if min(len(first.split()), len(rest.split())) >= _LEAST_WORDS:
            yield _sentence(first), resolved(_sentence(rest), [_sentence(first)], toolkit.english_names)


def _follows(toolkit: Toolkit, passage: str, claim: str, least: float = SURE_FROM) -> bool:
    return stance_of(toolkit.stance, passage=passage, claim=claim).p_supports >= least


def _sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:].rstrip('.!,; ')}."
