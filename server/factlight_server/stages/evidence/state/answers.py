"""What an answer's opening claims, given its question. "Yes." and "In April." say nothing alone."""

import re

from factlight_server.models.questions import statement_asked
from factlight_server.models.session import TextModel
from factlight_server.stages.evidence.state.statements import Statement
from factlight_server.text.language import ENGLISH

_YES_OR_NO = re.compile(r"(?:(?P<yes>yes|yep|correct)|no|nope)\b(?:[.!]*$|\s?[,:;–—-]+\s?(?P<rest>.*))", re.IGNORECASE)
_ECHO = re.compile(r"(?:it|he|she|they|there|you|we|I) \w+(?:n['’]t| not)?\.?$", re.IGNORECASE)
_PHRASE_WORDS = 5


def as_answering(
    question: str, statements: list[Statement], encoder: TextModel | None, language: str
) -> list[Statement]:
    first = next((at for at, one in enumerate(statements) if one.kind != "greeting" or _is_short_answer(one)), None)
    if first is None or not (claim := _claimed(question, statements[first], encoder, language)):
        return statements
    return [*statements[:first], statements[first]._replace(claim=claim, kind="claim"), *statements[first + 1 :]]


def _is_short_answer(statement: Statement) -> bool:
    return len(statement.claim.split()) <= 2 and not statement.claim.endswith("!")


def _claimed(question: str, answer: Statement, encoder: TextModel | None, language: str) -> str | None:
    reply, asked = _YES_OR_NO.match(answer.claim), statement_asked(encoder, question, language)
    if reply and asked and language == ENGLISH:
        stated = asked if reply["yes"] else f"It is not true that {re.sub('^The ', 'the ', asked)}"
        return stated if not reply["rest"] or _ECHO.match(reply["rest"]) else f"{stated[:-1]}; {reply['rest']}"
    is_phrase = 0 < len(answer.claim.split()) <= _PHRASE_WORDS and not answer.claim.endswith((":", "!", "?"))
    return f"{question} {answer.claim}" if is_phrase else None
