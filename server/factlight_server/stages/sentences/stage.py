"""Checks a text's claims in order, and gives the whole list again after each."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from factlight import Claim, Evidence, Notice, Sentence
from factlight_server import notices
from factlight_server.inputs.subject import Subject
from factlight_server.models.background import in_background
from factlight_server.models.pronouns import LOOKED_BACK, NamesIn, resolved
from factlight_server.stages.evidence.decide.decision import citations
from factlight_server.stages.evidence.decide.explanation import explain_briefly
from factlight_server.stages.evidence.inquiry import Inquiry
from factlight_server.stages.evidence.state.statements import Statement
from factlight_server.stages.evidence.thresholds import SOURCED_CLAIM_FROM
from factlight_server.text.language import ENGLISH, language_of
from factlight_server.text.scripts import capitalised
from factlight_server.text.words import keywords

MAX_CLAIMS = 150
_NOT_CHECKED = {
    "opinion": notices.OPINION,
    "question": notices.QUESTION,
    "greeting": notices.GREETING,
    "no_claim": notices.NO_CLAIM,
}
_FOUND = {"real": notices.SUPPORTED, "fake": notices.CONTRADICTED, "uncertain": notices.UNSUPPORTED}
# The language of fewer words than this cannot be told.
_LANGUAGE_WORDS = 8
_TOPIC_NAMES = 2
_HEADING_WORDS = 4
_CLAIMS_AT_ONCE = 3


class _Wanted(NamedTuple):
    at: int
    claim: Claim
    topic: list[str]
    # Otherwise it may be an opinion.
    is_sure: bool


async def check_sentences(
    subject: Subject, statements: Sequence[Statement], language: str, inquiry: Inquiry, said: list[str]
) -> AsyncIterator[list[Sentence]]:
    """The first list comes before any claim is checked. `said` has the text's claims so far, and is added to."""
    sentences = await in_background(_listed, subject, statements, language)
    yield list(sentences)
    said += [one for one in (subject.text and subject.title, subject.question) if one and not said]
    # A page that is found for one claim serves the next, so with a search they must go in turn.
    at_once = 1 if inquiry.searches_the_web else _CLAIMS_AT_ONCE
    weighing: deque[tuple[_Wanted, asyncio.Task[Evidence]]] = deque()
    wanted = _claims(subject, statements, list(sentences), language, inquiry, said)
    try:
        while True:
            while len(weighing) < at_once and (one := await anext(wanted, None)):
                work = inquiry.weigh(one.claim, as_written=statements[one.at].claim, topic=one.topic)
                weighing.append((one, asyncio.create_task(work)))
            if not weighing:
                return
            one, task = weighing.popleft()
            evidence = await task
            # Whatever it looks like, a sentence is a claim if a source settles it.
            if one.is_sure or evidence.verdict != "uncertain":
                sentences[one.at] = _settled(sentences[one.at], one.claim.text, evidence)
                yield list(sentences)
    finally:
        for _, task in weighing:
            task.cancel()


async def _claims(
    subject: Subject,
    statements: Sequence[Statement],
    listed: Sequence[Sentence],
    language: str,
    inquiry: Inquiry,
    said: list[str],
) -> AsyncIterator[_Wanted]:
    """Each is made to stand alone, and searched for, when it is asked for."""
    names_in = (await inquiry.toolkit()).english_names if language == ENGLISH else None
    doubtful_left = MAX_CLAIMS
    for at, statement in enumerate(statements):
        is_claim = notices.WAITING.is_of(listed[at].reason)
        is_doubtful = notices.OPINION.is_of(listed[at].reason) and bool(subject.documents) and _has_facts(statement)
        doubtful_left -= is_doubtful
        if not is_claim and not (is_doubtful and doubtful_left >= 0):
            said += [statement.claim] if statement.kind == "opinion" else []
            continue
        text, topic = statement.claim, []
        if names_in:
            text = await in_background(resolved, text, said, names_in)
            text = await in_background(_with_heading, text, statement.heading, names_in)
            topic = await in_background(_topic, text, said, names_in)
        said.append(text)
        if is_claim:
            await inquiry.search_for(" ".join([*topic, text]), language)
        yield _Wanted(at, Claim(text=text, origin="body", language=language, made_on=subject.made_on), topic, is_claim)


def _with_heading(claim: str, heading: str, names_in: NamesIn) -> str:
    """For "It is open on Sundays", under a place's name."""
    is_needed = 0 < len(heading.split()) <= _HEADING_WORDS and names_in(heading) and not names_in(claim)
    return f"{heading}: {claim}" if is_needed else claim


def _has_facts(statement: Statement) -> bool:
    has_figure = any(map(str.isdecimal, statement.claim))
    return statement.p_claim >= SOURCED_CLAIM_FROM or has_figure or bool(capitalised(statement.claim))


def _listed(subject: Subject, statements: Sequence[Statement], language: str) -> list[Sentence]:
    sentences, room = [], MAX_CLAIMS
    for one in statements:
        reason = _why_not_checked(one, language) or (
            notices.WAITING() if room else notices.OVER_LIMIT(limit=MAX_CLAIMS)
        )
        room -= notices.WAITING.is_of(reason)
        field = "text" if subject.text else "title"
        sentences.append(
            Sentence(text=one.text, start=one.start, field=field, paragraph=one.paragraph, verdict=None, reason=reason)
        )
    return sentences


def _why_not_checked(statement: Statement, language: str) -> Notice | None:
    if len(statement.claim.split()) >= _LANGUAGE_WORDS and language_of(statement.claim, language) != language:
        return notices.OTHER_LANGUAGE()
    return None if statement.kind == "claim" else _NOT_CHECKED[statement.kind]()


def _topic(claim: str, earlier: Sequence[str], names_in: NamesIn) -> list[str]:
    """What "the bridge" is of. A sentence that names something, or speaks of things in general, needs none."""
    if names_in(claim) or not {"the", "this", "these", "it", "they", "he", "she"} & {*claim.lower().split()}:
        return []
    near = dict.fromkeys([*earlier[:1], *reversed(earlier[-LOOKED_BACK:])])
    named = dict.fromkeys(name.text for sentence in near for name in names_in(sentence) if keywords(name.text))
    return list(named)[:_TOPIC_NAMES]


def _settled(sentence: Sentence, claim: str, evidence: Evidence) -> Sentence:
    cited = citations(evidence, evidence.verdict, or_closest=True)
    return replace(
        sentence,
        claim=claim if claim != sentence.text else None,
        verdict=evidence.verdict,
        confidence=evidence.confidence,
        reason=_FOUND[evidence.verdict](finding=explain_briefly(evidence)),
        citations=cited,
    )
