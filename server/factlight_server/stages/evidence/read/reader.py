"""What a document says of a claim. The model reads it, and code holds that to the claim's figures and names."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from factlight import Claim, Notice
from factlight_server import notices
from factlight_server.models.stance import Stance, stance_of
from factlight_server.models.wording.debunks import is_debunk
from factlight_server.models.wording.ratings import meaning_of, verdict_of
from factlight_server.sources.candidate import READ_CHARS, Candidate
from factlight_server.sources.pages.claim_review import Review
from factlight_server.stages.evidence.cut.passages import Passage, place_of, sentence_of, slices, titled, words_of
from factlight_server.stages.evidence.rank.relevance import Ranked
from factlight_server.stages.evidence.read.changes import over_the_years, with_change_worked_out
from factlight_server.stages.evidence.read.figures import Comparison, Match, compare, with_numbers_mended
from factlight_server.stages.evidence.read.subjects import Mentions
from factlight_server.stages.evidence.thresholds import (
    ASSERTED_FROM,
    FACT_CHECK_CHANCE,
    PASSAGES_TOGETHER,
    SAME_MATTER_FROM,
    SIDE_FROM,
    SURE_FROM,
    WORTH_A_LOOK,
)
from factlight_server.stages.evidence.toolkit import Toolkit
from factlight_server.text.assertions import assertion
from factlight_server.text.cells import YEAR
from factlight_server.text.language import ENGLISH, MEASURED, language_name
from factlight_server.text.quantities import quantities
from factlight_server.text.quoting import quoted
from factlight_server.text.roles import moves_a_role_mark
from factlight_server.text.words import terms

# Fact-checkers date a claim, and those who make it do not.
DATELINE = re.compile(r"^(?:In|On) [\w ]{0,24}\b\d{4}, ")
_HOLDS_OFFICE = re.compile(r"(?:[A-Z]\S{0,30} ){2,4}is (?!an? |in |on )")
_TABLE_ROW = re.compile(r"^\|.*", re.MULTILINE)
_NO_SIDE = {"other_subject": notices.OTHER_SUBJECT, "hearsay": notices.HEARSAY, "partial": notices.PARTIAL}


class Reading(NamedTuple):
    p_supports: float
    p_contradicts: float
    reason: Notice
    # Slices of the document: the words that decide, and all that was read.
    quote: str = ""
    passages: Sequence[str] = ()
    place: str | None = None

    @property
    def sureness(self) -> float:
        return max(self.p_supports, self.p_contradicts)

    @property
    def side(self) -> str | None:
        return (
            "supports" if self.p_supports >= SIDE_FROM else "contradicts" if self.p_contradicts >= SIDE_FROM else None
        )

    def shown_by(self, found: Ranked) -> "Reading":
        """What was read of several documents at once, as the reading of one."""
        document, best = found.document, found.passages[0]
        reason = _reason(Stance(self.p_supports, self.p_contradicts), sentence_of(document, best))
        return self._replace(
            reason=reason,
            quote=found.sentence,
            passages=slices(document, found.passages),
            place=place_of(document, best),
        )


class Reader:
    def __init__(self, toolkit: Toolkit, claim: Claim) -> None:
        self._toolkit = toolkit
        self._claim = claim

    def read(self, found: Ranked, *, is_trusted: bool = False) -> Reading | None:
        """None for a fact check of another claim."""
        document = found.document
        if unknown := {self._claim.language, found.language} - {*MEASURED}:
            return Reading(0, 0, notices.LANGUAGE_NOT_MEASURED(language=language_name(min(unknown))), found.sentence)
        if self._claim.form == "open":
            best = found.passages[0]
            return Reading(
                0,
                0,
                notices.ANSWERS(quote=quoted(sentence_of(document, best))),
                found.sentence,
                (),
                place_of(document, best),
            )
        if document.review:
            return self._of_review(document.review, found)
        reading = self._of_cells(found) if found.passages[0].cell else self._of_sentences(found)
        reading = self._held_against_the_rest(found, reading) if is_trusted and reading.side else reading
        is_mirrored = document.is_mirror and reading.p_supports > reading.p_contradicts
        return reading._replace(p_supports=0, reason=notices.MIRROR()) if is_mirrored else reading

    def read_text(self, text: str, language: str) -> Reading:
        """One that is short enough to be read whole."""
        return self._of_words(Candidate("", None, None, text, ""), language, text, text)

    def _of_review(self, review: Review, found: Ranked) -> Reading | None:
        meaning, rated = meaning_of(review.rating), Claim(text=review.claim, origin="", language=found.language)
        if meaning == "unknown" or not makes_rated_claim(self._toolkit, self._claim, rated, meaning):
            return None
        return rating_as_reading(review.claim, review.rating, FACT_CHECK_CHANCE)._replace(quote=found.document.text)

    def _of_sentences(self, found: Ranked) -> Reading:
        reading, document = self._of_passages(found, found.passages[:1]), found.document
        may_be_quoted = reading.p_supports >= SIDE_FROM and is_debunk(document.title or "", document.text)
        if len(found.passages) == 1 or (reading.sureness >= SURE_FROM and not may_be_quoted):
            return reading
        wider = self._of_passages(found, found.passages)
        takes_back = wider.p_contradicts >= SIDE_FROM or notices.HEARSAY.is_of(wider.reason)
        if not takes_back and wider.sureness <= reading.sureness:
            return reading
        if wider.side in (None, reading.side):
            return wider
        # The best ranked passage does not decide alone, so another that does is shown in its place.
        alone = (self._of_passages(found, [one]) for one in found.passages[1:])
        deciding = next((one for one in alone if one.side == wider.side), wider)
        return wider._replace(reason=deciding.reason, quote=deciding.quote, place=deciding.place)

    def _of_cells(self, found: Ranked) -> Reading:
        """Each is read alone, or its neighbour's figure would pass for its own."""
        best = found.passages[0]
        assert best.cell
        if self._claim.language == ENGLISH and (change := over_the_years(best.cell, self._claim.text)):
            return self._of_passages(found, [best], change)
        readings = []
        for passage in [best, *found.others][:PASSAGES_TOGETHER]:
            readings.append(self._of_passages(found, [passage]))
            if readings[-1].side == "supports":
                return readings[-1]
        row = [one for one in (best, *found.others) if one.sentence == best.sentence][:PASSAGES_TOGETHER]
        has_several = sum(one.kind != "date" for one in quantities(self._claim.text)) > 1
        if len(row) > 1 and (has_several or any(notices.PARTIAL.is_of(one.reason) for one in readings)):
            return self._of_passages(found, row)
        return readings[0] if readings[0].side else max(readings, key=lambda one: one.sureness >= SURE_FROM)

    def _held_against_the_rest(self, found: Ranked, reading: Reading) -> Reading:
        """A correction overrides what it corrects. A document that says both things in earnest settles nothing."""
        wanted = {term for term in terms(self._claim.text) if not term[0].isdigit()}
        # That she was elected in 2016 does not make her the president now, if another is named as that.
        is_history = bool(_HOLDS_OFFICE.match(self._claim.text) and YEAR.search(reading.quote))

        def is_on_the_matter(passage: Passage) -> bool:
            shared = len(wanted & {*terms(sentence_of(found.document, passage))})
            return (is_history and shared > 0) or shared >= SAME_MATTER_FROM * len(wanted) * (
                0.5 if passage.is_correction else 1
            )

        best = found.passages[0]
        rest = [
            one for one in found.others if is_on_the_matter(one) and not one.cell and one.sentence not in best.context
        ]
        for other in sorted(rest, key=lambda one: not one.is_correction)[
            : 0 if best.is_correction else 2 + 2 * is_history
        ]:
            if other.is_correction:
                # It seldom names again all that it is about, and it may quote the wrong words.
                about = replace(found.document, title=None)
                if (second := self._of_passages(replace(found, document=about), [other])).side:
                    return second
            elif (
                reading.side == "supports" and (second := self._of_passages(found, [other])).p_contradicts >= SURE_FROM
            ):
                both = notices.SAYS_BOTH(quote=quoted(reading.quote), other=quoted(second.quote))
                return second._replace(p_contradicts=0, reason=both)
        return reading

    def _of_passages(self, found: Ranked, passages: Sequence[Passage], words: str = "") -> Reading:
        document, first = found.document, passages[0]
        parts, quote = slices(document, passages), document.text[slice(*first.sentence)]
        # The other rows of a table do not name this one's subject.
        named = (
            replace(document, text=_TABLE_ROW.sub("", document.text[:READ_CHARS]) + words_of(document, passages))
            if first.cell
            else document
        )
        reading = self._of_words(
            named, found.language, words or words_of(document, passages), words or sentence_of(document, first)
        )
        if not first.cell and (notices.DEBUNKS.is_of(reading.reason) or notices.HEARSAY.is_of(reading.reason)):
            # The sentence alone may be the very claim, so it is shown with what takes it back.
            around = quoted(words_of(document, [first]))
            reading = (
                reading._replace(reason=notices.DEBUNKS(quote=around))
                if notices.DEBUNKS.is_of(reading.reason)
                else reading
            )
            quote = next(one for one in slices(document, [first]) if quote in one)
        return reading._replace(quote=quote, passages=parts, place=place_of(document, first))

    def _of_words(self, document: Candidate, language: str, words: str, quote: str) -> Reading:
        text = titled(document.title, words)
        mentions = Mentions(self._toolkit, self._claim, document, text, language)
        if name := mentions.missing_subject():
            return Reading(0, 0, notices.NAME_MISSING(name=name))
        reading = self._with_figures_compared(self._claim.text, text, language, quote)
        if notices.PARTIAL.is_of(reading.reason):
            reading = self._with_figures_compared(mentions.as_the_text_names(), text, language, quote)
        if reading.p_supports < SIDE_FROM and (swap := mentions.in_place_of_another()):
            holds = self._stance(text, self._claim.text.replace(swap.claimed, swap.given)).p_supports
            if holds >= SIDE_FROM:
                against = max(reading.p_contradicts, holds * swap.is_same_event)
                return Reading(0, against, notices.OTHER_NAME(claimed=swap.claimed, given=swap.given))
        if reading.p_supports >= WORTH_A_LOOK and (name := mentions.missing_name()):
            return Reading(0, 0, notices.NAME_MISSING(name=name))
        if self._claim.language == language != ENGLISH and moves_a_role_mark(self._claim.text, words, language):
            return reading if reading.p_supports < SIDE_FROM else Reading(0, 0, notices.SILENT())
        return reading

    def _stance(self, passage: str, claim: str) -> Stance:
        return stance_of(self._toolkit.stance, passage=passage, claim=claim)

    def _with_figures_compared(self, claim: str, text: str, language: str, quote: str) -> Reading:
        if self._claim.language == language == ENGLISH:
            claim, text = with_change_worked_out(claim, with_numbers_mended(claim, text))
        figures = compare(claim, text, (self._claim.language, language))
        stance = self._stance(text, figures.restated())
        if figures.reworded and stance.p_contradicts > WORTH_A_LOOK:
            # The wording that was put in may belong to another of the passage's figures.
            as_written = self._stance(text, claim)
            stance = stance._replace(p_contradicts=min(stance.p_contradicts, as_written.p_contradicts))
        is_near = stance.p_supports + stance.p_contradicts > WORTH_A_LOOK or stance.label == "partial"
        if figures.differing and is_near:
            return self._with_other_figures(text, quote, figures, stance)
        if figures.missing and stance.p_supports >= SIDE_FROM:
            return Reading(0, 0, notices.FIGURE_MISSING(claimed=figures.missing[0].text))
        if stance.label == "other_subject" and (dates := [one for one in figures.differing if one.is_of_dates]):
            return Reading(0, stance.p_contradicts, notices.OTHER_TIME(**dates[0].words))
        return Reading(stance.p_supports, stance.p_contradicts, _reason(stance, quote))

    def _with_other_figures(self, text: str, quote: str, figures: Comparison, stance: Stance) -> Reading:
        """If the claim holds with the passage's figure in place of its own, the two are figures for one thing."""
        dates = [match for match in figures.differing if match.is_of_dates]
        swapped: list[Match] = (dates or figures.differing)[:1]
        same_thing = self._stance(text, figures.restated(*swapped)).p_supports
        wrong = [one for one in figures.differing if one.conflicts]
        if same_thing < SIDE_FROM and not dates and len(wrong) > 1:
            swapped, same_thing = wrong, self._stance(text, figures.restated(*figures.differing)).p_supports
        match = swapped[0]
        told = {side: " and ".join(one.words[side] for one in swapped) for side in match.words}
        if same_thing >= SIDE_FROM and not match.conflicts:
            return Reading(0, 0, notices.NEAR_FIGURE(**told))
        is_plain = match.is_plain_conflict(figures.claim)
        if same_thing >= SIDE_FROM and (is_plain or stance.p_contradicts >= SIDE_FROM):
            return Reading(
                0, max(stance.p_contradicts, same_thing * (is_plain or not dates)), notices.OTHER_FIGURE(**told)
            )
        if dates and match.conflicts and stance.label != "debunk":
            return Reading(0, 0, notices.OTHER_TIME(**told))
        if stance.p_supports >= SIDE_FROM:
            return Reading(0, 0, notices.FIGURE_MISSING(claimed=match.claimed.text))
        return Reading(0, stance.p_contradicts, _reason(stance, quote))


def makes_rated_claim(toolkit: Toolkit, post: Claim, rated: Claim, meaning: str) -> bool:
    """With its names and figures, and not only as a doubt. A true claim vouches for nothing that the post adds."""
    said, claimed = assertion(post.text), assertion(rated.text)

    def bears_out(passage: str, language: str, claim: str, its_language: str) -> bool:
        reader = Reader(toolkit, Claim(text=claim, origin="", language=its_language))
        return bool(passage and claim) and reader.read_text(passage, language).p_supports >= ASSERTED_FROM

    if said.endswith(("?", "？", "؟")) or (
        meaning == "true" and not bears_out(claimed, rated.language, said, post.language)
    ):
        return False
    return bears_out(said, post.language, DATELINE.sub("", claimed), rated.language)


def rating_as_reading(claim: str, rating: str, chance: float) -> Reading:
    verdict, reason = verdict_of(meaning_of(rating)), notices.RATED(claim=quoted(claim), rating=quoted(rating))
    return Reading(chance * (verdict == "real"), chance * (verdict == "fake"), reason)


def _reason(stance: Stance, quote: str) -> Notice:
    if stance.p_supports >= SIDE_FROM:
        return notices.SUPPORTS(quote=quoted(quote))
    if stance.p_contradicts >= SIDE_FROM:
        return (notices.DEBUNKS if stance.label == "debunk" else notices.CONTRADICTS)(quote=quoted(quote))
    return _NO_SIDE.get(stance.label, notices.SILENT)()
