"""What a passage says of a claim when either is not English.

The model is not tuned for hearsay or for other subjects, so code holds it to the claim's figures and names.
"""

from collections.abc import Sequence
from itertools import islice, product
from typing import NamedTuple

from factlight_server import notices
from factlight_server.models.session import TextModel
from factlight_server.models.vectors import meaning
from factlight_server.stages.evidence.reading import Reading, quoted
from factlight_server.stages.evidence.stance import Stance, stance_of
from factlight_server.text.foreign_figures import Figure, agree, figures_in
from factlight_server.text.foreign_roles import moves_a_role_mark
from factlight_server.text.foreign_words import capitalised, sound, words_in_any_script

# What a reading counts as, since the model's own probabilities are not calibrated.
SURE = 0.95
_SUPPORTS_FROM = 0.8
_CONTRADICTS_FROM = 0.95
_SAME_THING_FROM = 0.55
# The model is slow to see that a long sentence follows from its own translation. Where the two mean much the same,
# a hint of support is enough, as long as it sees no contradiction.
_ALIKE_FROM = 0.75
_HINT = Stance(0.3, 0.08)
_HINT_OF_SAME_THING = Stance(0.1, 0.3)
_HEARSAY_FROM = 0.5
_HEARSAY = ("This is only a rumour.", "This is claimed on social media.")
_FULL_STOPS = ".!।。！"
_SWAPS_TRIED = 4
_SUBJECT_WORDS = 2
_STEM_LETTERS = 4


class ForeignModels(NamedTuple):
    encoder: TextModel
    # None for a claim in a language that it may not decide in.
    stance: TextModel | None


class Words(NamedTuple):
    text: str
    language: str


class ForeignReader:
    def __init__(self, models: ForeignModels, claim: Words) -> None:
        self._models = models
        self._claim = claim
        self._figures = figures_in(*claim)

    def read(self, passage: Words, around: str) -> Reading:
        """`around` is the passage with its title and neighbours, which may say who is meant, or that it is false."""
        reading = self._of_passage(passage, figures_in(around, passage.language))
        if not (reading.p_supports or reading.p_contradicts):
            return reading
        is_bare = notices.CONTRADICTS.is_of(reading.reason)
        if is_bare and _may_be_of_another(self._claim, Words(around, passage.language)):
            return Reading(0, 0, notices.SILENT())
        if name := _missing_name(self._claim, Words(around, passage.language), is_strict=is_bare):
            return Reading(0, 0, notices.NAME_MISSING(name=name))
        if reading.p_supports and any(self._is_told_as(around, hearsay) for hearsay in _HEARSAY):
            return Reading(0, 0, notices.HEARSAY())
        is_one_language = passage.language == self._claim.language
        if reading.p_supports and is_one_language and moves_a_role_mark(self._claim.text, *passage):
            return Reading(0, 0, notices.SILENT())
        return reading

    def _is_told_as(self, around: str, hearsay: str) -> bool:
        """Unless the claim is itself about a rumour or a post."""
        return (
            self._stance(around, hearsay).p_supports >= _HEARSAY_FROM
            and self._stance(self._claim.text, hearsay).p_supports < _HEARSAY_FROM
        )

    def _of_passage(self, passage: Words, nearby: Sequence[Figure]) -> Reading:
        offered = figures_in(*passage)
        reworded: dict[Figure, Figure] = {}
        differing: dict[Figure, list[Figure]] = {}
        for own in self._figures:
            if agreeing := [one for one in (*offered, *nearby) if agree(own, one)]:
                # The model does not see that 1,8 millones is 1,800,000.
                reworded |= {own: agreeing[0]} if own.kind == "number" and max(own.values) >= 1000 else {}
            elif (others := self._alternatives(own, offered)) or not own.is_word:
                differing[own] = others
        stance = self._stance(passage.text, self._restated(reworded))
        if differing:
            in_digits = {own: others for own, others in differing.items() if not own.is_word}
            return self._with_other_figures(passage.text, reworded, in_digits or differing, stance)
        if stance.p_supports >= _SUPPORTS_FROM or self._is_hinted(passage.text, stance, _HINT):
            return Reading(SURE, 0, notices.SUPPORTS(quote=quoted(passage.text)))
        if stance.p_contradicts >= _CONTRADICTS_FROM:
            return Reading(0, SURE, notices.CONTRADICTS(quote=quoted(passage.text)))
        return Reading(0, 0, notices.SILENT())

    def _stance(self, passage: str, claim: str) -> Stance:
        assert self._models.stance
        # The model doubts a claim in a passage's very words.
        if passage.casefold().rstrip(_FULL_STOPS).split() == claim.casefold().rstrip(_FULL_STOPS).split():
            return Stance(1, 0, "entailment")
        return stance_of(self._models.stance, passage=passage, claim=claim)

    def _is_hinted(self, passage: str, stance: Stance, hint: Stance) -> bool:
        if stance.p_supports < hint.p_supports or stance.p_contradicts > hint.p_contradicts:
            return False
        ours, theirs = (meaning(self._models.encoder.run(text)) for text in (self._claim.text, passage))
        return float(ours @ theirs) >= _ALIKE_FROM

    def _restated(self, swapped: dict[Figure, Figure]) -> str:
        claim = self._claim.text
        for own, given in sorted(swapped.items(), key=lambda pair: -pair[0].start):
            claim = claim[: own.start] + given.text + claim[own.end :]
        return claim

    def _alternatives(self, own: Figure, offered: Sequence[Figure]) -> list[Figure]:
        unused = [one for one in offered if not any(agree(claimed, one) for claimed in self._figures)]
        kinds = {"number", "year"} if own.kind in ("number", "year") and not own.is_word else {own.kind}
        return sorted((one for one in unused if one.kind in kinds), key=lambda one: (one.kind != own.kind, one.is_word))

    def _with_other_figures(
        self, passage: str, reworded: dict[Figure, Figure], differing: dict[Figure, list[Figure]], stance: Stance
    ) -> Reading:
        """If the claim holds with the passage's figures in place of its own, they are figures for one thing."""
        own = next(iter(differing))
        for swap in islice(product(*differing.values()), _SWAPS_TRIED):
            restated = self._restated(reworded | dict(zip(differing, swap, strict=True)))
            swapped = self._stance(passage, restated)
            if swapped.p_supports >= _SAME_THING_FROM or self._is_hinted(passage, swapped, _HINT_OF_SAME_THING):
                told = {"claimed": own.text, "given": swap[0].text}
                # "More than 500" is true of 520, a thing may happen twice, and a word may be no number at all.
                is_loose = own.is_round or own.is_word or own.kind in ("month", "weekday")
                if is_loose and stance.p_contradicts < stance.p_supports:
                    return Reading(0, 0, notices.NEAR_FIGURE(**told))
                return Reading(0, SURE, notices.OTHER_FIGURE(**told))
        return Reading(0, 0, notices.FIGURE_MISSING(claimed=own.text))


def _missing_name(claim: Words, around: Words, *, is_strict: bool) -> str | None:
    """Names are often translated, so another language is asked for them only before a bare contradiction."""
    is_one_language = claim.language == around.language
    ours = _names(claim)
    if is_strict and is_one_language:
        # The model takes the same words about another place for a contradiction.
        ours += [word for word in claim.text.split() if len(word) >= _STEM_LETTERS][:_SUBJECT_WORDS]
        ours += capitalised(claim.text) if claim.language == "de" else []
    elif not (is_strict or is_one_language):
        return None
    return next((name for name in ours if not _has(around.text, name)), None)


def _may_be_of_another(claim: Words, around: Words) -> bool:
    """A claim with no capitals to go by, beside a passage whose names it lacks."""
    theirs = [] if claim.language == around.language or _names(claim) else _names(around)
    return bool(theirs) and not any(_has(claim.text, name) for name in theirs)


def _names(words: Words) -> list[str]:
    dates = {figure.text for figure in figures_in(*words)}
    return [] if words.language == "de" else [word for word in capitalised(words.text) if word not in dates]


def _has(text: str, name: str) -> bool:
    """By its sound, whatever its ending."""
    wanted = sound(name)
    least = max(_STEM_LETTERS, len(wanted) - 1)
    return any(sound(word)[:least] == wanted[:least] for word in words_in_any_script(text))
