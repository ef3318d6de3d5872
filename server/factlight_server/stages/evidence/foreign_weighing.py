"""Turns documents into evidence items when they, or the claim, are not in English."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from factlight import EvidenceItem
from factlight_server import notices
from factlight_server.models.vectors import meaning, meanings
from factlight_server.models.wording.ratings import meaning_of
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.outlets.ratings import RateOutlet
from factlight_server.sources.pages.claim_review import Review
from factlight_server.stages.evidence.excerpts import Excerpt
from factlight_server.stages.evidence.foreign_reading import SURE, ForeignModels, ForeignReader, Words
from factlight_server.stages.evidence.reading import Reading, quoted
from factlight_server.stages.evidence.reviews import verdict_of
from factlight_server.stages.evidence.weighing import as_items, same_words, with_reading
from factlight_server.text.assertions import assertion
from factlight_server.text.foreign_words import sound, words_in_any_script
from factlight_server.text.language import MEASURED, language_name, language_of
from factlight_server.text.words import sentences

_DOCUMENTS = 16
# Those with the most words that sound like the claim's. The encoder's time goes by their number.
_SENTENCES_COMPARED = 240
_READ = 5
_SHOWN_FROM = 0.3
_READ_FROM = 0.35
# A second sentence is read with the best one if the two together are closer to the claim, or nearly.
_SECOND_WITHIN = 0.03


class _Found(NamedTuple):
    excerpt: Excerpt
    language: str
    around: str
    closeness: float


def weigh_across(
    claim: Words, documents: Sequence[Candidate], models: ForeignModels, rate: RateOutlet
) -> list[EvidenceItem]:
    """One item a document, the closest first. They have no ids yet."""
    documents = documents[:_DOCUMENTS]
    each = _SENTENCES_COMPARED // max(3, len(documents))
    found = sorted(
        filter(None, (_closest(claim, one, models, each) for one in documents)), key=lambda one: -one.closeness
    )
    kept: list[_Found] = []
    for one in found:
        is_new = one.excerpt.document.review or not any(
            same_words(one.excerpt.quote, old.excerpt.quote) for old in kept
        )
        if is_new and len(kept) < _READ and (one.closeness >= _SHOWN_FROM or one.excerpt.document.origin == "caller"):
            kept.append(one)
    items = as_items(claim.text, [one.excerpt for one in kept], models.encoder, rate)
    return [with_reading(item, _read(claim, one, models)) for one, item in zip(kept, items, strict=True)]


def bears_out(models: ForeignModels, passage: Words, claim: Words) -> bool:
    """Whether a post makes a claim, and does not only ask or deny it."""
    if {passage.language, claim.language} - {*MEASURED} or passage.text.rstrip().endswith(("?", "？", "؟")):
        return False
    return ForeignReader(models, claim).read(passage, passage.text).p_supports > 0


def _read(claim: Words, found: _Found, models: ForeignModels) -> Reading:
    if unknown := {claim.language, found.language} - {*MEASURED}:
        return Reading(0, 0, notices.LANGUAGE_NOT_MEASURED(language=language_name(min(unknown))))
    if review := found.excerpt.document.review:
        return _of_review(claim, review, found, models)
    if found.closeness < _READ_FROM:
        return Reading(0, 0, notices.OTHER_SUBJECT())
    reading = ForeignReader(models, claim).read(Words(" ".join(found.excerpt.passages), found.language), found.around)
    return Reading(0, 0, notices.MIRROR()) if found.excerpt.document.is_mirror and reading.p_supports else reading


def _of_review(claim: Words, review: Review, found: _Found, models: ForeignModels) -> Reading:
    verdict = verdict_of(meaning_of(review.rating)) if found.closeness >= _READ_FROM else None
    rated = Words(assertion(review.claim), found.language)
    is_true = verdict == "real" and bears_out(models, rated, claim)
    is_false = verdict == "fake" and bears_out(models, claim, rated)
    return Reading(
        SURE * is_true, SURE * is_false, notices.RATED(claim=quoted(review.claim), rating=quoted(review.rating))
    )


def _closest(claim: Words, document: Candidate, models: ForeignModels, most: int) -> _Found | None:
    language = language_of(document.review.claim if document.review else document.text, claim.language)
    wanted = meaning(models.encoder.run(claim.text))
    if document.review:
        closeness = float(wanted @ meaning(models.encoder.run(document.review.claim)))
        return _Found(
            Excerpt(document, [document.text], [document.text], document.text, closeness), language, "", closeness
        )
    if not (parts := sentences(document.text, language)):
        return None
    sounds = _sounds(claim.text)
    shared = [len(sounds & _sounds(part)) + len(sounds) * (part in (document.matched or "")) for part in parts]
    compared = sorted(range(len(parts)), key=lambda at: -shared[at])[:most]
    cosines = np.einsum("sv,v->s", np.array(meanings(models.encoder, [parts[at] for at in compared])), wanted)
    ranked = [compared[at] for at in np.argsort(-cosines)]
    best, closeness, read = ranked[0], float(cosines.max()), [ranked[0]]
    pairs = [sorted({best, other}) for other in {*ranked[1:2], best - 1, best + 1} if 0 <= other < len(parts)]
    for pair, vector in zip(
        pairs, meanings(models.encoder, [" ".join(parts[at] for at in pair) for pair in pairs]), strict=True
    ):
        if (together := float(wanted @ vector)) > closeness - _SECOND_WITHIN * (len(read) == 1):
            read, closeness = pair, max(closeness, together)
    near = sorted({*read, *range(max(0, best - 1), min(len(parts), best + 2))})
    around = " ".join([*filter(None, [document.title]), *(parts[at] for at in near)])
    passages = [parts[at] for at in read]
    # Words are not shared across languages, so the closeness stands in for the lexical score.
    return _Found(Excerpt(document, passages, passages, parts[best], max(0, closeness)), language, around, closeness)


def _sounds(text: str) -> set[str]:
    heard = (word if word.isdecimal() else sound(word) for word in words_in_any_script(text))
    return {one for one in heard if len(one) > 2}
