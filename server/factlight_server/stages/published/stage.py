"""Looks a check up in the library. Nothing leaves the machine."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from factlight import Copy, FactCheck
from factlight_server.errors import UserError
from factlight_server.inputs.decoding import Frame
from factlight_server.inputs.likeness import Original
from factlight_server.inputs.subject import Subject
from factlight_server.models.background import in_background
from factlight_server.models.catalog import ENCODER, NAMES, STANCE
from factlight_server.models.loader import Models
from factlight_server.models.session import Floats, TextModel
from factlight_server.models.vectors import meaning
from factlight_server.models.wording.ratings import meaning_of
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.outlets.urls import page_key, place_of
from factlight_server.stages.evidence.foreign_reading import ForeignModels, Words
from factlight_server.stages.evidence.foreign_weighing import bears_out
from factlight_server.stages.evidence.other_languages import OtherLanguages
from factlight_server.stages.evidence.reading import EvidenceModels, asserts, follows_from
from factlight_server.stages.published.copies import copy_of, pictures_in
from factlight_server.stages.published.foreign_signals import foreign_signals_of
from factlight_server.stages.published.matcher import SHIPPED_ACROSS, Matcher, shipped_matcher
from factlight_server.stages.published.namesakes import differs_in_a_name, may_differ_in_a_name
from factlight_server.stages.published.signals import Signals, rarity_by, signals_of
from factlight_server.text.assertions import assertion, unasked
from factlight_server.text.foreign_words import words_in_any_script
from factlight_server.text.language import ENGLISH, MEASURED, is_english, language_of
from factlight_server.text.posts import read_post

Reads = Callable[[str], bool]

_MAX_FACT_CHECKS = 5
_MAX_COPIES = 5
_MAX_POST_CHARS = 600


class Library(Protocol):
    def has_fact_checks(self) -> bool: ...

    def has_pictures(self) -> bool: ...

    def fact_checks_like(self, text: str, vector: Floats, across: bool = False) -> list[tuple[Candidate, Floats]]: ...

    def fact_checks_naming(self, url: str) -> list[Candidate]: ...

    def originals(self, frames: Iterable[Frame]) -> list[Original]: ...


class Published(NamedTuple):
    fact_checks: Sequence[FactCheck] = ()
    copies: Sequence[Copy] = ()


class PublishedStage:
    def __init__(self, models: Models, library: Library, others: OtherLanguages) -> None:
        self._others = others
        self._models = models
        self._library = library

    async def by_words(self, subject: Subject) -> Published:
        if not await asyncio.to_thread(self._library.has_fact_checks):
            return Published()
        found = await asyncio.to_thread(self._matches, subject, await self._models.load(ENCODER))
        return Published([check for check in found if not await self._is_about_another(subject, check)])

    async def across_languages(self, subject: Subject) -> Published:
        """It may have to fetch a model and index the library, so no caller waits for this."""
        language = await asyncio.to_thread(language_of, " ".join(_statements(subject)))
        has_any = await asyncio.to_thread(self._library.has_fact_checks)
        if not has_any or not (encoder := await self._others.library_encoder(language)):
            return Published()
        if not await self._others.index(encoder):
            raise UserError("The library is still being prepared for other languages. Check again later.")
        found = await in_background(self._matches_across, subject, encoder.remembering())
        # Between English and English the other matcher is better.
        return Published([one for one in found if language != ENGLISH or not is_english(one.claim)])

    async def by_pictures(self, subject: Subject) -> Published:
        if not (subject.image or subject.has_footage) or not await asyncio.to_thread(self._library.has_pictures):
            return Published()
        found = await asyncio.to_thread(lambda: self._library.originals(pictures_in(subject)))
        others = [one for one in found if not subject.url or page_key(one.document.url) != page_key(subject.url)]
        copies = await asyncio.to_thread(lambda: list(map(copy_of, others[:_MAX_COPIES])))
        return Published([_shown(one.document, 1, "picture") for one in found if one.document.review], copies)

    async def read(self, subject: Subject, checks: Sequence[FactCheck]) -> list[FactCheck]:
        """The same checks, each with whether the text makes its claim."""
        language = await asyncio.to_thread(language_of, " ".join(_statements(subject)))
        return [await self._read(subject, language, check) for check in checks]

    async def _read(self, subject: Subject, language: str, check: FactCheck) -> FactCheck:
        theirs = language_of(check.claim, language)
        if language == theirs == ENGLISH:
            models = EvidenceModels(*[await self._models.load(spec) for spec in (ENCODER, NAMES, STANCE)])
            makes, adds_nothing = (
                partial(asserts, models, claim=check.claim),
                partial(follows_from, models, claim=check.claim),
            )
        elif {language, theirs} <= {*MEASURED} and self._others.are_in_use:
            foreign, rated = await self._others.models(language), Words(assertion(check.claim), theirs)
            makes = partial(_makes_across, foreign, rated, language)
            adds_nothing = partial(_follows_across, foreign, rated, language)
        else:
            return check
        return replace(check, asserted=await in_background(_is_asserted, subject, check, makes, adds_nothing))

    async def _is_about_another(self, subject: Subject, check: FactCheck) -> bool:
        """The same words about another person or place are as alike as can be, and no match."""
        text = " ".join(f"{post.words} {post.author}" for post in map(read_post, _statements(subject)))
        if check.matched_by != "words" or not is_english(text) or not may_differ_in_a_name(text, check):
            return False
        return await asyncio.to_thread(differs_in_a_name, await self._models.load(NAMES), text, check)

    def _matches(self, subject: Subject, encoder: TextModel) -> list[FactCheck]:
        addresses = dict.fromkeys(filter(None, (subject.url, subject.link)))
        shown = [_shown(one, 1, "address") for url in addresses for one in self._library.fact_checks_naming(url)]
        for post in map(read_post, _statements(subject)):
            vector = meaning(encoder.run(post.words))
            found = self._library.fact_checks_like(f"{post.words} {post.author}", vector) if post.words else []
            signals = signals_of(post, vector, found, rarity_by(encoder))
            strong = _strong(shipped_matcher(), signals, found)
            # To the English encoder all texts of another language are alike, so there only the same words count.
            if strong and not is_english(post.words):
                strong = [one for one in strong if words_in_any_script(one.claim) == words_in_any_script(post.words)]
            shown += strong
        return best_first(shown)

    def _matches_across(self, subject: Subject, encoder: TextModel) -> list[FactCheck]:
        shown = []
        for post in map(read_post, _statements(subject)):
            vector = meaning(encoder.run(post.words))
            found = self._library.fact_checks_like(post.words, vector, across=True) if post.words else []
            shown += _strong(shipped_matcher(SHIPPED_ACROSS), foreign_signals_of(post, vector, found, encoder), found)
        return best_first(shown)


def _strong(matcher: Matcher, signals: Sequence[Signals], found: Sequence[tuple[Candidate, Floats]]) -> list[FactCheck]:
    strengths = matcher.strengths(signals, [vector for _, vector in found])
    paired = zip(found, strengths, strict=True)
    return [_shown(check, strength, "words") for (check, _), strength in paired if strength >= matcher.shown_from]


def best_first(checks: Iterable[FactCheck]) -> list[FactCheck]:
    """Each once. Past the limit, one with a rating of another meaning is still kept."""
    distinct: dict[tuple[str, ...], FactCheck] = {}
    for check in sorted(checks, key=lambda check: -check.strength):
        distinct.setdefault((page_key(check.url), check.publisher, check.claim, check.rating), check)
    meanings = [check.meaning for check in distinct.values()]
    return [
        one for at, one in enumerate(distinct.values()) if at < _MAX_FACT_CHECKS or one.meaning not in meanings[:at]
    ]


def _statements(subject: Subject) -> list[str]:
    """What a reader would say that it claims: the headline, and the text if that is as short as a post."""
    if subject.claim or subject.is_listing:
        return [unasked(subject.claim)] if subject.claim else []
    is_wanted = len(subject.text) <= _MAX_POST_CHARS or not subject.title
    texts = subject.title, subject.text if is_wanted else ""
    return list(dict.fromkeys(unasked(text[:_MAX_POST_CHARS]) for text in texts if text))


def _is_asserted(subject: Subject, check: FactCheck, makes: Reads, adds_nothing: Reads) -> bool:
    is_the_check = bool(check.url) and page_key(check.url) == page_key(subject.url)
    if not subject.claim and (is_the_check or subject.is_debunk):
        return False
    texts = _statements(subject)
    if check.meaning == "true":
        # A true claim vouches for nothing that the text adds to it.
        texts = [text for text in texts[:1] if adds_nothing(text)]
    return any(map(makes, texts))


def _makes_across(models: ForeignModels, rated: Words, language: str, text: str) -> bool:
    return bears_out(models, Words(assertion(text), language), rated)


def _follows_across(models: ForeignModels, rated: Words, language: str, text: str) -> bool:
    return bears_out(models, rated, Words(assertion(text), language))


def _shown(check: Candidate, strength: float, matched_by: str) -> FactCheck:
    review = check.review
    assert review
    return FactCheck(
        url=check.url,
        title=check.title,
        publisher=review.publisher or place_of(check.url)[0],
        claim=review.claim,
        rating=review.rating,
        meaning=meaning_of(review.rating),
        date=check.date,
        explanation=review.explanation or None,
        claimant=review.claimant or None,
        strength=round(float(strength), 3),
        matched_by=matched_by,
    )
