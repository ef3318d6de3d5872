"""The claims of a short post, a forward or a typed question."""

from collections.abc import Sequence

from factlight import Claim
from factlight_server.models.pronouns import resolved
from factlight_server.models.stance import stance_of
from factlight_server.stages.evidence.state.statements import Statement
from factlight_server.stages.evidence.thresholds import SENT_CLAIM_FROM, SIDE_FROM, SOURCED_CLAIM_FROM
from factlight_server.stages.evidence.toolkit import Toolkit
from factlight_server.text.grammar import has_question_word
from factlight_server.text.language import ENGLISH
from factlight_server.text.words import words

# "How was your weekend?" is for a person.
_PERSONAL = frozenset(["i", "me", "my", "your", "yours"])


def claims_of_post(
    statements: Sequence[Statement], origin: str, language: str, toolkit: Toolkit | None, *, has_sources: bool
) -> list[tuple[Claim, str]]:
    """Each with its words as they were written. A post of one sentence needs no toolkit."""
    least = SOURCED_CLAIM_FROM if has_sources else SENT_CLAIM_FROM
    kept = [one for one in statements if one.kind == "claim"] or [one for one in statements if one.p_claim >= least]
    if not kept:
        asked = [one.claim for one in statements if one.kind == "question" and has_question_word(one.claim, language)]
        about_facts = [text for text in asked if _PERSONAL.isdisjoint(words(text))]
        return [(Claim(text=text, origin=origin, language=language, form="open"), text) for text in about_facts[:1]]
    form = "yes_no" if any(one.is_asked for one in statements) else "statement"
    said = [one.claim for one in kept]
    written = list(said)
    if toolkit:
        whole = " ".join(one.claim for one in statements if one.kind != "question")
        stances = [stance_of(toolkit.stance, passage=whole, claim=text) for text in said]
        denied = [one.label == "debunk" and one.p_contradicts >= SIDE_FROM for one in stances]
        if any(denied):
            # It quotes a claim only to call it false, and that is what it claims.
            said = [f"It is false that {text}" if no else text for text, no in zip(said, denied, strict=True)]
            said = written = said if language == ENGLISH else []
        elif any(one.p_contradicts >= SIDE_FROM for one in stances):
            # A later sentence corrects an earlier one, so none may be checked alone.
            said = written = [whole]
        elif language == ENGLISH:
            for at, text in enumerate(written):
                said[at] = resolved(text, said[:at], toolkit.english_names)
            # Where only one person is named, "she" can mean no other.
            people = {name.text for name in toolkit.english_names(whole) if name.kind == "PER"}
            if len(people) == 1:
                written = [own if min(people) in own else text for own, text in zip(said, written, strict=True)]
    claims = [Claim(text=text, origin=origin, language=language, form=form) for text in said]
    return list(zip(claims, written, strict=True))
