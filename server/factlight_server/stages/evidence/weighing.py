"""Turns documents into evidence items: each one's excerpt, its reliability (Eq. 1-4) and what it says of the claim."""

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from factlight import EvidenceItem, Scores
from factlight_server import notices
from factlight_server.models.session import TextModel
from factlight_server.models.vectors import bert_score, meaning
from factlight_server.notices import Effect, has_effect
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.outlets.ratings import RateOutlet
from factlight_server.stages.evidence import scores
from factlight_server.stages.evidence.excerpts import Excerpt, excerpts, titled
from factlight_server.stages.evidence.independence import is_copy, shingles
from factlight_server.stages.evidence.reading import SIDE_FROM, EvidenceModels, Reader, Reading, quoted
from factlight_server.text.language import is_english

_SCORED = 16
# K1' of the paper's Table 5.
_KEPT = 10
# The stance model's time goes by the characters that it reads.
_READ_CHARS = 4500
_MIN_RELEVANCE = 0.2
FOR_A_QUESTION = 2


def weigh(claim: str, documents: Sequence[Candidate], models: EvidenceModels, rate: RateOutlet) -> list[EvidenceItem]:
    """One item a document, the most reliable first."""
    found = [one for one in islice(excerpts(claim, documents, models.encoder), _SCORED) if is_english(one.text)]
    reader = Reader(models, claim)
    read = [(excerpt, _read(reader, excerpt, item)) for excerpt, item in _worth_reading(claim, found, models, rate)]
    read.sort(key=lambda one: -one[1].reliability)
    leading = {item.stance: item for _, item in sorted(read, key=lambda one: strength(one[1]))}
    items = [
        with_settling_sentence(reader, excerpt, item) if item is leading[item.stance] else item
        for excerpt, item in read
    ]
    return [replace(item, id=number) for number, item in enumerate(items, 1)]


def weigh_for_question(
    question: str, claim: str, documents: Sequence[Candidate], models: EvidenceModels, rate: RateOutlet
) -> list[EvidenceItem]:
    """The few passages that bear most on the question, each read against the claim."""
    chosen = islice(excerpts(f"{question} {claim}", documents, models.encoder, allowances=()), FOR_A_QUESTION)
    found, reader = [one for one in chosen if is_english(one.text)], Reader(models, claim)
    return [_read(reader, excerpt, item) for excerpt, item in _worth_reading(claim, found, models, rate)]


def strength(item: EvidenceItem) -> tuple[float, float]:
    return item.scores.credibility, max(item.p_supports, item.p_contradicts)


def same_words(passage: str, other: str) -> bool:
    """Nearly identical. Sharing most words is not enough: the rest may be the number that differs."""
    first, second = shingles(passage), shingles(other)
    return is_copy(first | second, first & second)


def _worth_reading(
    claim: str, found: Sequence[Excerpt], models: EvidenceModels, rate: RateOutlet
) -> list[tuple[Excerpt, EvidenceItem]]:
    scored = zip(found, as_items(claim, found, models.encoder, rate), strict=True)
    chosen: list[tuple[Excerpt, EvidenceItem]] = []
    room = _READ_CHARS
    for excerpt, item in sorted(scored, key=_most_promising_first):
        # Syndicated copies count once. Two fact-checkers' ratings of one claim are no copies.
        is_new = excerpt.document.review or not any(same_words(item.quote, other.quote) for _, other in chosen)
        if is_new and item.relevance >= _MIN_RELEVANCE and room > 0:
            chosen.append((excerpt, item))
            room -= len(excerpt.text)
    return chosen[:_KEPT]


def _most_promising_first(scored: tuple[Excerpt, EvidenceItem]) -> float:
    excerpt, item = scored
    return -(item.reliability + item.relevance + (0.25 if excerpt.document.review else 0))


def as_items(claim: str, found: Sequence[Excerpt], encoder: TextModel, rate: RateOutlet) -> Iterator[EvidenceItem]:
    claim_vectors = encoder.run(claim)
    for excerpt, timeliness in zip(found, scores.temporal_scores([one.document.date for one in found]), strict=True):
        document, source = excerpt.document, rate(excerpt.document.url)
        vectors = encoder.run(document.review.claim if document.review else titled(document.title, excerpt.quote))
        parts = Scores(
            lexical=round(excerpt.lexical, 3),
            semantic=round(bert_score(claim_vectors, vectors), 3),
            credibility=scores.credibility(source),
            temporal=round(timeliness, 3),
        )
        yield EvidenceItem(
            id=0,
            url=document.url,
            title=document.title,
            date=document.date,
            origin=document.origin,
            source=source,
            quote=excerpt.quote,
            passages=[] if excerpt.passages == [excerpt.quote] else excerpt.passages,
            stance="neutral",
            p_supports=0,
            p_contradicts=0,
            relevance=round(float(meaning(claim_vectors) @ meaning(vectors)), 3),
            scores=parts,
            reliability=round(scores.reliability(parts), 3),
        )


def _read(reader: Reader, excerpt: Excerpt, item: EvidenceItem) -> EvidenceItem:
    return with_reading(item, reader.read(excerpt))


def with_reading(item: EvidenceItem, reading: Reading) -> EvidenceItem:
    supports, contradicts, reason = reading
    stance = "supports" if supports >= SIDE_FROM else "contradicts" if contradicts >= SIDE_FROM else "neutral"
    return replace(
        item,
        stance=stance,
        p_supports=round(supports, 4),
        p_contradicts=round(contradicts, 4),
        refutes=stance == "contradicts" and has_effect(reason, Effect.REFUTES),
        reason=reason,
    )


def with_settling_sentence(reader: Reader, excerpt: Excerpt, item: EvidenceItem) -> EvidenceItem:
    """The sentence that is most like the claim need not be the one that settles it."""
    kind = notices.SUPPORTS if item.stance == "supports" else notices.CONTRADICTS
    if not kind.is_of(item.reason) or len(excerpt.sentences) == 1:
        return item
    if not (sentence := reader.settling_sentence(excerpt, supports=item.stance == "supports")):
        return item
    quote = item.quote if sentence in item.quote else sentence
    return replace(item, quote=quote, reason=kind(quote=quoted(sentence)))
