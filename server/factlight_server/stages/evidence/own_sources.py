"""A claim against the sources that its writer relies on. They are trusted, so one that is silent takes nothing away."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import islice
from statistics import fmean

from factlight import Evidence, EvidenceItem, Notice, Verdict
from factlight_server import notices
from factlight_server.models.names import find_names
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.outlets.ratings import RateOutlet
from factlight_server.stages.evidence.curve import percent
from factlight_server.stages.evidence.excerpts import Excerpt, excerpt_of_all, excerpts
from factlight_server.stages.evidence.reading import EvidenceModels, Reader, Reading, quoted
from factlight_server.stages.evidence.rule import SIDE_OF_VERDICT, Decision, leaning, settled
from factlight_server.stages.evidence.subjects import implies
from factlight_server.stages.evidence.twins import difference, tokens
from factlight_server.stages.evidence.weighing import as_items, with_reading, with_settling_sentence
from factlight_server.text.assertions import assertion, denies
from factlight_server.text.language import is_english
from factlight_server.text.words import sentences

# Chosen on the sentences of QAGS that are not measured on.
_SURE_FROM: dict[Verdict, float] = {"real": 0.5, "fake": 0.8}
# What the same words, or the same but for a figure or a name, count as.
_OF_A_TWIN = 0.97
_TWINS_TRIED = 2
_ALLOWANCES = (1400, 900)
# The stance model sees support far more surely in a few sentences than in many, and sooner.
# It wavers from one such window to the next, so their readings are averaged.
_WINDOWS = (1, 2, 3)
# A second source is read if it matches the claim's words this well, as a share of the first one's match.
_SECOND_FROM = 0.5


class OwnSources:
    def __init__(self, documents: Sequence[Candidate], models: EvidenceModels, rate: RateOutlet) -> None:
        self.documents = [one for one in documents if one.text.strip()]
        self._english = [one for one in self.documents if is_english(one.text)]
        self._models = models
        self._rate = rate
        self._names_in = cache(partial(find_names, models.names))
        self._sentences: list[tuple[Candidate, str, list[str]]] = []
        for document in self._english:
            own = [*filter(None, [document.title]), *sentences(document.text)]
            beside = zip(["", *own], own, [*own[1:], ""], strict=False)
            # A source may quote a sentence only to take it back, which is for the model to read.
            self._sentences += [
                (document, one, tokens(assertion(one)))
                for before, one, after in beside
                if not (before.endswith(":") and denies(before)) and not _takes_back(after)
            ]

    def has_altered_twin(self, as_written: str) -> bool:
        return not self._same(as_written) and self._altered(as_written) is not None

    def weigh(self, claim: str, as_written: str) -> list[EvidenceItem]:
        if same := self._same(as_written):
            return [self._item(claim, *same, Reading(_OF_A_TWIN, 0, notices.SUPPORTS(quote=quoted(same[1]))))]
        if (altered := self._altered(as_written)) and not self._holds_elsewhere(claim, altered[1]):
            return [self._item(claim, *altered[:2], Reading(0, _OF_A_TWIN, altered[2]))]
        return self._read(claim, as_written)

    def _same(self, as_written: str) -> tuple[Candidate, str] | None:
        own = tokens(as_written)
        found = ((document, text) for document, text, its in self._sentences if its == own and not text.endswith("?"))
        return next(found, None)

    def _altered(self, as_written: str) -> tuple[Candidate, str, Notice] | None:
        own = set(tokens(as_written))
        alike = sorted(self._sentences, key=lambda one: -len(own & set(one[2])) / (1 + len(own | set(one[2]))))
        for document, text, _ in alike[:_TWINS_TRIED]:
            if found := difference(as_written, assertion(text), self._names_in, partial(implies, self._models.stance)):
                return document, text, found
        return None

    def _holds_elsewhere(self, claim: str, twin: str) -> bool:
        """Two people may have done the same thing."""
        rest = [
            Candidate(one.url, one.title, one.date, one.text.replace(twin, "\n\n"), one.origin) for one in self._english
        ]
        excerpt = next(excerpts(claim, rest, self._models.encoder, _ALLOWANCES[1:]), None)
        return (
            excerpt is not None
            and Reader(self._models, claim).read(_narrowed(excerpt)).p_supports >= _SURE_FROM["real"]
        )

    def _item(self, claim: str, document: Candidate, sentence: str, reading: Reading) -> EvidenceItem:
        excerpt = Excerpt(document, [sentence], [sentence], sentence, 1)
        return with_reading(next(as_items(claim, [excerpt], self._models.encoder, self._rate)), reading)

    def _read(self, claim: str, as_written: str) -> list[EvidenceItem]:
        found = list(islice(excerpts(claim, self._english, self._models.encoder, _ALLOWANCES), len(_ALLOWANCES)))
        found = [one for one in found if one.lexical >= _SECOND_FROM * found[0].lexical]
        reader = Reader(self._models, claim)
        readings = [self._with_either_wording(_averaged(reader, one), one, claim, as_written) for one in found]
        found = [_narrowed(one) for one in found]
        if len(found) > 1 and max(max(one[:2]) for one in readings) < _SURE_FROM["real"]:
            # A sentence may join what two sources say.
            both = reader.read(excerpt_of_all(" ".join(sentence for one in found for sentence in one.sentences[:2])))
            if both.p_supports >= _SURE_FROM["real"]:
                readings = [Reading(both.p_supports, 0, notices.SUPPORTS(quote=quoted(one.quote))) for one in found]
        items = map(with_reading, as_items(claim, found, self._models.encoder, self._rate), readings)
        return [
            with_settling_sentence(reader, excerpt, item) if item.stance == "contradicts" else item
            for excerpt, item in zip(found, items, strict=True)
        ]

    def _with_either_wording(self, reading: Reading, excerpt: Excerpt, claim: str, as_written: str) -> Reading:
        """The pronoun may have meant someone else, so a cross must stand without our reading of it."""
        if claim == as_written or reading.p_contradicts < _SURE_FROM["real"]:
            return reading
        unresolved = Reader(self._models, as_written).read(_narrowed(excerpt))
        return reading if unresolved.p_contradicts >= _SURE_FROM["fake"] else Reading(0, 0, notices.SILENT())


def _averaged(reader: Reader, excerpt: Excerpt) -> Reading:
    readings = [reader.read(_narrowed(excerpt, count)) for count in _WINDOWS[: len(excerpt.sentences)]]
    supports, contradicts = fmean(one.p_supports for one in readings), fmean(one.p_contradicts for one in readings)
    if max(supports, contradicts) < _SURE_FROM["real"]:
        return Reading(supports, contradicts, min(readings, key=lambda one: max(one[:2])).reason)
    return Reading(
        supports,
        contradicts,
        max(readings, key=lambda one: one.p_supports if supports > contradicts else one.p_contradicts).reason,
    )


def _narrowed(excerpt: Excerpt, count: int = _WINDOWS[-1]) -> Excerpt:
    best = excerpt.sentences[:count]
    read = sorted({*best, *filter(_takes_back, excerpt.sentences)}, key=excerpt.document.text.find)
    return Excerpt(excerpt.document, read, best, best[0], excerpt.lexical)


def _takes_back(sentence: str) -> bool:
    return denies(sentence) and len(sentence.split()) <= 12


def by_trusted_sources(items: list[EvidenceItem]) -> Evidence:
    best = {verdict: max((leaning(item, verdict) for item in items), default=0) for verdict in SIDE_OF_VERDICT}
    sure = [verdict for verdict in best if best[verdict] >= _SURE_FROM[verdict]]
    unsettled = Decision("uncertain", "conflict" if sure else "not_in_sources")
    verdict, case = settled(sure[0], strongly=False) if len(sure) == 1 else unsettled
    return Evidence(
        verdict=verdict,
        confidence=0 if verdict == "uncertain" else min(95, percent(best[verdict])),
        decisive=False,
        rule=case,
        support=round(best["real"], 3),
        contradiction=round(best["fake"], 3),
        items=items,
    )
