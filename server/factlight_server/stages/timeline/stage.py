"""Checks a recording's claims as its words come in, and gives the whole list again after each."""

from bisect import bisect_right
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

from msgspec.structs import replace

from factlight import Sentence
from factlight_server.models.background import in_background
from factlight_server.models.catalog import SENTENCES
from factlight_server.models.loader import Models
from factlight_server.stages.evidence.inquiry import Inquiry
from factlight_server.stages.evidence.state.statements import Statement, read_statements
from factlight_server.stages.sentences.stage import check_sentences
from factlight_server.text.captions import ON_SCREEN, Said
from factlight_server.text.language import ENGLISH, language_of
from factlight_server.text.words import words

# Two hours of speech have about 1,500.
MOST_SENTENCES = 3000
# About half a minute of speech.
_PASSAGE_CHARS = 400
_CHARS_A_SECOND = 15


class _Passage(NamedTuple):
    field: str
    language: str
    statements: list[Statement]
    seconds: list[float | None]


@dataclass
class _Speech:
    """The words that are not yet checked. They begin at character `start` of all that was said."""

    text: str = ""
    start: int = 0
    times: list[tuple[int, float]] = field(default_factory=list)

    def add(self, said: Said) -> None:
        self.times += [] if said.seconds is None else [(self.start + len(self.text), said.seconds)]
        self.text += said.words

    def drop(self, count: int) -> None:
        self.text, self.start = self.text[count:], self.start + count

    def seconds_at(self, place: int) -> float | None:
        if not (at := bisect_right(self.times, place, key=itemgetter(0))):
            return None
        begun, seconds = self.times[at - 1]
        following = [later for _, later in self.times[at : at + 1] if later > seconds]
        return round(min([seconds + (place - begun) / _CHARS_A_SECOND, *following]), 1)


async def check_timeline(recording: Iterator[Said], inquiry: Inquiry, models: Models) -> AsyncIterator[list[Sentence]]:
    done: list[Sentence] = []
    spoken: list[str] = []
    async for passage in _passages(recording, models):
        is_spoken, paragraph = passage.field != ON_SCREEN, done[-1].paragraph + 1 if done else 0
        placed: list[Sentence] = []
        earlier = spoken if is_spoken else []
        async for sentences in check_sentences(inquiry.subject, passage.statements, passage.language, inquiry, earlier):
            placed = [
                replace(one, field=passage.field, paragraph=paragraph, seconds=seconds)
                for one, seconds in zip(sentences, passage.seconds, strict=True)
            ]
            yield _in_order([*done, *placed])
        done += placed
        if len(done) >= MOST_SENTENCES:
            return


def _in_order(sentences: list[Sentence]) -> list[Sentence]:
    """Text on the screen is read while the speech around it still waits for its sentence to end."""
    is_timed = all(one.seconds is not None for one in sentences)
    return sorted(sentences, key=lambda one: one.seconds or 0) if is_timed else sentences


async def _passages(recording: Iterator[Said], models: Models) -> AsyncIterator[_Passage]:
    speech, language, shown = _Speech(), ENGLISH, set()

    async def read(text: str) -> tuple[str, list[Statement]]:
        own = await in_background(language_of, text, language)
        model = await models.load(SENTENCES) if own == ENGLISH else None
        return own, await in_background(read_statements, model, text, own)

    while (said := await in_background(next, recording, None)) or speech.text.strip():
        if said and said.field == ON_SCREEN:
            own, statements = await read(said.words)
            # Logos and labels are no claims, and a banner stays up for long.
            new = [one for one in statements if one.kind == "claim" and tuple(words(one.claim)) not in shown]
            shown |= {tuple(words(one.claim)) for one in new}
            if new:
                yield _Passage(ON_SCREEN, own, new, [said.seconds] * len(new))
            continue
        if said:
            speech.add(said)
            if len(speech.text) < _PASSAGE_CHARS:
                continue
        language, statements = await read(speech.text)
        # The last sentence may go on in what comes next.
        unfinished = statements.pop().start if said and statements else len(speech.text)
        placed = [one._replace(start=speech.start + one.start) for one in statements]
        speech.drop(unfinished)
        if placed:
            yield _Passage("text", language, placed, [speech.seconds_at(one.start) for one in placed])
