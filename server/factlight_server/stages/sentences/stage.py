"""Checks a text's claims in order, and gives the whole list again after each."""

from collections.abc import AsyncIterator, Sequence
from functools import cache, partial

from msgspec.structs import replace

from factlight import Claim, Evidence, Notice, Sentence
from factlight_server import notices
from factlight_server.inputs.subject import Subject
from factlight_server.models.background import in_background
from factlight_server.models.names import Name, find_names
from factlight_server.stages.evidence.conclusion import citations
from factlight_server.stages.evidence.explanation import explain_briefly
from factlight_server.stages.evidence.inquiry import Inquiry
from factlight_server.stages.evidence.own_sources import OwnSources
from factlight_server.stages.evidence.statements import Statement
from factlight_server.stages.sentences.references import LOOKED_BACK, NamesIn, resolved
from factlight_server.text.language import ENGLISH, language_of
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


async def check_sentences(
    subject: Subject, statements: Sequence[Statement], language: str, inquiry: Inquiry
) -> AsyncIterator[list[Sentence]]:
    """The first list comes before any claim is checked."""
    sentences = await in_background(_listed, subject, statements, language, await inquiry.sent())
    yield list(sentences)
    names_in = cache(partial(find_names, (await inquiry.models()).names))
    said = [subject.title] if subject.text and subject.title else []
    for at, statement in enumerate(statements):
        if not notices.WAITING.is_of(sentences[at].reason):
            said += [statement.claim] if statement.kind == "opinion" else []
            continue
        claim, topic = statement.claim, []
        if language == ENGLISH:
            claim = await in_background(resolved, claim, said, names_in)
            topic = await in_background(_topic, claim, said, names_in)
        said.append(claim)
        evidence = await inquiry.weigh_sentence(
            Claim(text=claim, origin="body", language=language), statement.claim, topic
        )
        sentences[at] = _settled(sentences[at], claim, evidence)
        yield list(sentences)


def _listed(subject: Subject, statements: Sequence[Statement], language: str, sent: OwnSources) -> list[Sentence]:
    sentences, room = [], MAX_CLAIMS
    for one in statements:
        reason = _why_not_checked(one, language, sent) or (
            notices.WAITING() if room else notices.OVER_LIMIT(limit=MAX_CLAIMS)
        )
        room -= notices.WAITING.is_of(reason)
        field = "text" if subject.text else "title"
        sentences.append(
            Sentence(text=one.text, start=one.start, field=field, paragraph=one.paragraph, verdict=None, reason=reason)
        )
    return sentences


def _why_not_checked(statement: Statement, language: str, sent: OwnSources) -> Notice | None:
    if len(statement.claim.split()) >= _LANGUAGE_WORDS and language_of(statement.claim, language) != language:
        return notices.OTHER_LANGUAGE()
    # Whatever it looks like, a sentence is wrong if its source has it with another name or figure.
    if statement.kind == "claim" or sent.has_altered_twin(statement.claim):
        return None
    return _NOT_CHECKED[statement.kind]()


def _topic(claim: str, earlier: Sequence[str], names_in: NamesIn) -> list[Name]:
    """What "the bridge" is of. A sentence that names something, or speaks of things in general, needs none."""
    if names_in(claim) or not {"the", "this", "these", "it", "they", "he", "she"} & {*claim.lower().split()}:
        return []
    near = dict.fromkeys([*earlier[:1], *reversed(earlier[-LOOKED_BACK:])])
    named = dict.fromkeys(name for sentence in near for name in names_in(sentence) if keywords(name.text))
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
