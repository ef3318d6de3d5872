"""Looks a check up in the library. Nothing leaves the machine."""

import asyncio
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from factlight import Claim, Copy, FactCheck
from factlight_server.errors import UserError
from factlight_server.inputs.decoding import Frame
from factlight_server.inputs.likeness import Original
from factlight_server.inputs.subject import Subject
from factlight_server.models.background import in_background
from factlight_server.models.catalog import ENCODER, NAMES, STANCE
from factlight_server.models.loader import Models
from factlight_server.models.session import Floats, TextModel
from factlight_server.models.stance import stance_of
from factlight_server.models.vectors import meaning
from factlight_server.models.wording.ratings import meaning_of
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.outlets.urls import page_key, place_of
from factlight_server.stages.evidence.cut.passages import cut
from factlight_server.stages.evidence.read.reader import DATELINE, makes_rated_claim
from factlight_server.stages.evidence.toolkit import load_toolkit
from factlight_server.stages.other_languages import OtherLanguages
from factlight_server.stages.published.copies import copy_of, pictures_in
from factlight_server.stages.published.foreign_signals import foreign_signals_of
from factlight_server.stages.published.matcher import SHIPPED_ACROSS, Matcher, shipped_matcher
from factlight_server.stages.published.namesakes import differs_in_a_name, may_differ_in_a_name
from factlight_server.stages.published.signals import Signals, has_a_crowd, rarity_by, signals_of
from factlight_server.text.assertions import assertion, unasked
from factlight_server.text.language import ENGLISH, MEASURED, is_english, language_of
from factlight_server.text.posts import read_post
from factlight_server.text.scripts import words_in_any_script
from factlight_server.text.words import terms

_MAX_FACT_CHECKS = 5
_MAX_COPIES = 5
MAX_POST_CHARS = 600
_MAX_FORWARD_CHARS, _MAX_SENTENCES = 4000, 40


class Library(Protocol):
    def has_fact_checks(self) -> bool: ...

    def has_pictures(self) -> bool: ...

    def fact_checks_like(self, text: str, vector: Floats, across: bool = False) -> list[tuple[Candidate, Floats]]: ...

    def fact_checks_naming(self, url: str) -> list[Candidate]: ...

    def originals(self, frames: Iterable[Frame]) -> list[Original]: ...


class Published(NamedTuple):
    fact_checks: Sequence[FactCheck] = ()
    copies: Sequence[Copy] = ()


class _Match(NamedTuple):
    check: FactCheck
    # The words that the stance model must find to be about its claim, if any.
    to_read: str = ""


class PublishedStage:
    def __init__(self, models: Models, library: Library, others: OtherLanguages) -> None:
        self._others = others
        self._models = models
        self._library = library

    async def by_words(self, subject: Subject) -> Published:
        if not await asyncio.to_thread(self._library.has_fact_checks):
            return Published()
        found = await asyncio.to_thread(self._matches, subject, await self._models.load(ENCODER))
        kept = [one for one in found if not await self._is_about_another(subject, one.check)]
        return Published(best_first([one.check for one in kept if await self._is_confirmed(one)]))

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

    async def read(self, subject: Subject, main: Claim, checks: Sequence[FactCheck]) -> list[FactCheck]:
        """The same checks, each with whether the text makes its claim. A question makes the one that it asks about."""
        texts = [main.text] if main.form == "yes_no" else _statements(subject)
        said = [Claim(text=text, origin=main.origin, language=main.language) for text in texts]
        return [await self._read(subject, said, check) for check in checks]

    async def _read(self, subject: Subject, said: Sequence[Claim], check: FactCheck) -> FactCheck:
        language = said[0].language if said else ENGLISH
        rated = Claim(text=check.claim, origin="", language=language_of(check.claim, language))
        languages = {language, rated.language}
        if languages != {ENGLISH} and not (languages <= {*MEASURED} and self._others.are_in_use):
            return check
        is_the_check = bool(check.url) and page_key(check.url) == page_key(subject.url)
        if not subject.claim and (is_the_check or subject.is_debunk):
            return replace(check, asserted=False)
        toolkit = await load_toolkit(self._models, subject.owner, is_english=languages == {ENGLISH})
        # A true claim vouches only for the headline.
        shared = partial(_shared_terms, check.claim)
        said = said[:1] if check.meaning == "true" else sorted(said, key=shared, reverse=True)[:2]
        makes = partial(makes_rated_claim, toolkit, rated=rated, meaning=check.meaning)
        return replace(check, asserted=await in_background(lambda: any(map(makes, said))))

    async def _is_about_another(self, subject: Subject, check: FactCheck) -> bool:
        """The same words about another person or place are as alike as can be, and no match."""
        text = " ".join(f"{post.words} {post.author}" for post in map(read_post, _statements(subject)))
        rated = check.claim, f"{check.title or ''} {check.claimant or ''}"
        if check.matched_by != "words" or not is_english(text) or not may_differ_in_a_name(text, *rated):
            return False
        return await asyncio.to_thread(differs_in_a_name, await self._models.load(NAMES), text, *rated)

    async def _is_confirmed(self, match: _Match) -> bool:
        """The words make the rated claim, pass it on, or deny it."""
        if not match.to_read:
            return True
        model, rated = await self._models.load(STANCE), DATELINE.sub("", assertion(match.check.claim))
        stance = await in_background(partial(stance_of, model, passage=assertion(match.to_read), claim=rated))
        return stance.label not in ("neutral", "other_subject", "partial")

    def _matches(self, subject: Subject, encoder: TextModel) -> list[_Match]:
        addresses = dict.fromkeys(filter(None, (subject.url, subject.link)))
        named = [one for url in addresses for one in self._library.fact_checks_naming(url)]
        matches, statements = [_Match(_shown(one, 1, "address")) for one in named], _statements(subject)
        for text in statements:
            post = read_post(text)
            vector = meaning(encoder.run(post.words))
            found = self._library.fact_checks_like(f"{post.words} {post.author}", vector) if post.words else []
            found = _with_vectors(found, encoder)
            signals = signals_of(post, vector, found, rarity_by(encoder))
            # The matcher was fitted on posts and a large library. Elsewhere it takes a shared subject for the claim.
            is_as_fitted = subject.is_of_one_claim and len(statements) == 1 and has_a_crowd(signals)
            for check in best_first(_strong(shipped_matcher(), signals, found)):
                if words_in_any_script(check.claim) == words_in_any_script(post.words):
                    matches.append(_Match(check))
                # To the English encoder all texts of another language are alike, so there only the same words count.
                elif is_english(post.words):
                    matches.append(_Match(check, "" if is_as_fitted else text))
        return matches

    def _matches_across(self, subject: Subject, encoder: TextModel) -> list[FactCheck]:
        shown = []
        for post in map(read_post, _statements(subject)):
            vector = meaning(encoder.run(post.words))
            found = self._library.fact_checks_like(post.words, vector, across=True) if post.words else []
            found = _with_vectors(found, encoder)
            shown += _strong(shipped_matcher(SHIPPED_ACROSS), foreign_signals_of(post, vector, found, encoder), found)
        return best_first(shown)


def _with_vectors(found: Sequence[tuple[Candidate, Floats]], encoder: TextModel) -> list[tuple[Candidate, Floats]]:
    """A new feed is searched by its words while its vectors are still being made."""
    return [(one, vector if vector.any() else meaning(encoder.run(one.matched_text))) for one, vector in found]


def _shared_terms(rated: str, said: Claim) -> int:
    return len(set(terms(rated)) & set(terms(said.text)))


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
    """What a reader would say that it claims: the headline, a text as short as a post, and a forward's sentences."""
    if subject.claim or subject.is_listing:
        return [unasked(subject.claim)] if subject.claim else []
    is_wanted = len(subject.text) <= MAX_POST_CHARS or not subject.title
    texts = [text for text in (subject.title, subject.text if is_wanted else "") if text]
    parts = [text[:MAX_POST_CHARS] for text in texts]
    for text in (text[:_MAX_FORWARD_CHARS] for text in texts if len(text) > MAX_POST_CHARS):
        # A sentence goes with the short one after it, which may take it back.
        parts += [text[one.sentence[0] : one.context[-1][1]] for one in cut(text, ENGLISH)[:_MAX_SENTENCES]]
    return list(dict.fromkeys(map(unasked, parts)))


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
