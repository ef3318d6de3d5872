"""What one document says of a claim: the stance model's reading, held to the claim's own subject, time and figures."""

import re
import textwrap
from functools import cached_property
from typing import NamedTuple

from factlight import Notice
from factlight_server import notices
from factlight_server.models.names import Name, find_names
from factlight_server.models.session import TextModel
from factlight_server.models.wording.ratings import meaning_of
from factlight_server.notices import Effect, has_effect
from factlight_server.sources.pages.claim_review import Review
from factlight_server.stages.evidence.excerpts import Excerpt, excerpt_of_all, titled
from factlight_server.stages.evidence.figures import Comparison, compare
from factlight_server.stages.evidence.reviews import verdict_of
from factlight_server.stages.evidence.stance import Stance, stance_of
from factlight_server.stages.evidence.subjects import Mentions
from factlight_server.text.posts import read_post
from factlight_server.text.words import words

SIDE_FROM = 0.5
# Under this, no further look at a document could give it a side.
_WORTH_A_LOOK = 0.1
_ASSERTED_FROM = 0.6
# Fact-checkers date a claim, and those who make it do not.
_DATELINE = re.compile(r"^(?:In|On) [\w ]{0,24}\b\d{4}, ")
_RATED = 0.95
_SENTENCES_TRIED = 3
_QUOTED_CHARS = 240
_FOOTNOTE = re.compile(r"\[\d+\]")
_NO_SIDE = {"other_subject": notices.OTHER_SUBJECT, "hearsay": notices.HEARSAY, "partial": notices.PARTIAL}


class EvidenceModels(NamedTuple):
    encoder: TextModel
    names: TextModel
    stance: TextModel


class Reading(NamedTuple):
    p_supports: float
    p_contradicts: float
    reason: Notice


class Reader:
    def __init__(self, models: EvidenceModels, claim: str) -> None:
        self._models = models
        self._claim = claim

    def read(self, excerpt: Excerpt) -> Reading:
        review = excerpt.document.review
        reading = self._of_review(review) if review else self._of_text(excerpt)
        if excerpt.document.is_mirror and reading.p_supports > reading.p_contradicts:
            return Reading(0, 0, notices.MIRROR())
        return self._held_to_subject(reading, excerpt)

    def settling_sentence(self, excerpt: Excerpt, *, supports: bool) -> str | None:
        """The sentence that takes the document's side by itself, if one does."""
        for sentence in excerpt.sentences[:_SENTENCES_TRIED]:
            stance = self._stance(titled(excerpt.document.title, sentence), compare(self._claim, sentence).restated())
            if (stance.p_supports if supports else stance.p_contradicts) >= SIDE_FROM:
                return sentence
        return None

    @cached_property
    def _names(self) -> list[Name]:
        return find_names(self._models.names, self._claim)

    def _stance(self, passage: str, claim: str) -> Stance:
        return stance_of(self._models.stance, passage=passage, claim=claim)

    def _of_review(self, review: Review) -> Reading:
        """A fact check takes a side only on the very claim that it rated. That its opposite is false proves nothing."""
        verdict = verdict_of(meaning_of(review.rating))
        is_false = verdict == "fake" and asserts(self._models, self._claim, review.claim)
        is_true = verdict == "real" and follows_from(self._models, self._claim, review.claim)
        rated = notices.RATED(claim=quoted(review.claim), rating=quoted(review.rating))
        return Reading(_RATED * is_true, _RATED * is_false, rated)

    def _of_text(self, excerpt: Excerpt) -> Reading:
        figures = compare(self._claim, excerpt.text)
        stance = self._stance(excerpt.text, figures.restated())
        if figures.reworded and stance.p_contradicts > _WORTH_A_LOOK:
            # The wording that was put in may belong to another of the passage's figures.
            as_written = self._stance(excerpt.text, self._claim)
            stance = stance._replace(p_contradicts=min(stance.p_contradicts, as_written.p_contradicts))
        if figures.differing and (
            stance.p_supports + stance.p_contradicts > _WORTH_A_LOOK or stance.label == "partial"
        ):
            return self._with_other_figures(excerpt, figures, stance)
        if stance.label == "other_subject" and (dates := [one for one in figures.differing if one.is_of_dates]):
            return Reading(0, stance.p_contradicts, notices.OTHER_TIME(**dates[0].words))
        if stance.label == "neutral" and max(_WORTH_A_LOOK, stance.p_contradicts) < stance.p_supports:
            stance = self._with_a_closer_look(excerpt, stance)
        return Reading(stance.p_supports, stance.p_contradicts, _reason(stance, excerpt))

    def _with_a_closer_look(self, excerpt: Excerpt, stance: Stance) -> Stance:
        """Among many other sentences the model is too slow to see support, so it reads the best few alone."""
        if len(excerpt.sentences) <= _SENTENCES_TRIED:
            return stance
        best = " ".join(sorted(excerpt.sentences[:_SENTENCES_TRIED], key=excerpt.document.text.find))
        closer = self._stance(titled(excerpt.document.title, best), compare(self._claim, best).restated())
        return closer if closer.p_supports > stance.p_supports else stance

    def _with_other_figures(self, excerpt: Excerpt, figures: Comparison, stance: Stance) -> Reading:
        """If the claim holds with the passage's figure in place of its own, the two are figures for one thing."""
        dates = [match for match in figures.differing if match.is_of_dates]
        match = (dates or figures.differing)[0]
        same_thing = self._stance(excerpt.text, figures.restated(match)).p_supports
        if (
            same_thing < SIDE_FROM
            and not dates
            and len(wrong := [one for one in figures.differing if one.conflicts]) > 1
        ):
            all_swapped = self._stance(excerpt.text, figures.restated(*figures.differing)).p_supports
            if all_swapped >= SIDE_FROM:
                both = {side: " and ".join(one.words[side] for one in wrong) for side in match.words}
                return Reading(0, max(all_swapped, stance.p_contradicts), notices.OTHER_FIGURE(**both))
        if same_thing >= SIDE_FROM and not match.conflicts:
            return Reading(0, 0, notices.NEAR_FIGURE(**match.words))
        if same_thing >= SIDE_FROM and not dates:
            return Reading(0, max(same_thing, stance.p_contradicts), notices.OTHER_FIGURE(**match.words))
        # Whether a thing can have happened at both times is for the model to say.
        if same_thing >= SIDE_FROM and stance.p_contradicts >= SIDE_FROM:
            return Reading(0, stance.p_contradicts, notices.OTHER_FIGURE(**match.words))
        if dates and match.conflicts and stance.label != "debunk":
            return Reading(0, 0, notices.OTHER_TIME(**match.words))
        if stance.p_supports >= SIDE_FROM:
            return Reading(0, 0, notices.FIGURE_MISSING(claimed=match.claimed.text))
        return Reading(0, stance.p_contradicts, _reason(stance, excerpt))

    def _held_to_subject(self, reading: Reading, excerpt: Excerpt) -> Reading:
        """Support must name all that the claim does. A contradiction may lack one name, which may be the wrong part."""
        is_off_subject = has_effect(reading.reason, Effect.OFF_SUBJECT)
        if max(reading.p_supports, reading.p_contradicts) < _WORTH_A_LOOK and not is_off_subject:
            return reading
        # A nationality is often only implied.
        needed = [name for name in self._names if name.kind != "MISC"] or self._names
        mentions = Mentions(excerpt, self._models.names, self._models.stance)
        missing = [name for name in needed if not mentions.include(name)]
        if not missing:
            return reading
        is_related = len(missing) < len(needed) or any(map(mentions.include, set(self._names) - set(needed)))
        if is_related and reading.p_contradicts > reading.p_supports and not is_off_subject:
            return reading._replace(p_supports=0)
        return Reading(0, 0, notices.NAME_MISSING(name=missing[0].text))


def asserts(models: EvidenceModels, text: str, claim: str) -> bool:
    """Whether a post makes the claim, with its names and figures, and does not only ask, doubt or deny it."""
    return _bears_out(models, read_post(text).words, _DATELINE.sub("", claim))


def follows_from(models: EvidenceModels, text: str, claim: str) -> bool:
    """Whether a post says nothing beyond the claim."""
    return _bears_out(models, claim, read_post(text).words)


def _bears_out(models: EvidenceModels, passage: str, claim: str) -> bool:
    if passage and words(passage) == words(claim) and passage.count("?") == claim.count("?"):
        return True
    return bool(passage and claim) and Reader(models, claim).read(excerpt_of_all(passage)).p_supports >= _ASSERTED_FROM


def quoted(text: str) -> str:
    """A footnote's mark would pass for one of our citations."""
    return f"“{textwrap.shorten(max(_FOOTNOTE.split(text), key=len), _QUOTED_CHARS, placeholder='…')}”"


def _reason(stance: Stance, excerpt: Excerpt) -> Notice:
    if stance.p_supports >= SIDE_FROM:
        return notices.SUPPORTS(quote=quoted(excerpt.quote))
    if stance.p_contradicts >= SIDE_FROM:
        return (notices.DEBUNKS if stance.label == "debunk" else notices.CONTRADICTS)(quote=quoted(excerpt.quote))
    return _NO_SIDE.get(stance.label, notices.SILENT)()
