"""Takes a claim's documents through Cut, Rank and Read, and gives an evidence item for each that is about it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from factlight import Claim, EvidenceItem, FactCheck, Scores, Source
from factlight_server import notices
from factlight_server.models.vectors import bert_score
from factlight_server.notices import Effect, has_effect
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.outlets.credibility import credibility
from factlight_server.sources.outlets.ratings import RateOutlet
from factlight_server.sources.pages.claim_review import Review
from factlight_server.stages.evidence.cut.passages import sentence_of, slices, titled, words_of
from factlight_server.stages.evidence.gather.independence import same_words
from factlight_server.stages.evidence.gather.trust import LOW, TRUSTED, trust_in
from factlight_server.stages.evidence.rank import scores
from factlight_server.stages.evidence.rank.relevance import Ranked, rank
from factlight_server.stages.evidence.read.comparisons import compared
from factlight_server.stages.evidence.read.reader import Reader, Reading, rating_as_reading
from factlight_server.stages.evidence.thresholds import (
    DOCUMENTS_READ,
    FACT_CHECK_CHANCE,
    FACT_CHECKS_READ,
    PASSAGES_FOR_A_JUDGE,
    RELEVANT_WITHIN,
    SAME_CLAIM_FROM,
    SIDE_FROM,
    STORED_CHARS,
    TRUSTED_READ,
)
from factlight_server.stages.evidence.toolkit import Toolkit
from factlight_server.text.language import ENGLISH


class _Read(NamedTuple):
    found: Ranked
    trust: str
    reading: Reading


def items_for(
    claim: Claim,
    documents: Sequence[tuple[Candidate, str]],
    toolkit: Toolkit,
    rate: RateOutlet,
    *,
    own_evidence_only: bool = False,
    question: str = "",
    most: int = DOCUMENTS_READ,
    others_like: Callable[[Candidate], list[Candidate]] = lambda _: [],
) -> list[EvidenceItem]:
    """Each document comes with its language. Passages are ranked for the `question`, if there is one. No ids yet."""
    query = f"{question} {claim.text}".strip()
    # Fact checks are ranked apart, so that those of other claims take no document's place.
    pages, reviews = (
        rank(query, [one for one in documents if bool(one[0].review) == is_review], toolkit.ranker)
        for is_review in (False, True)
    )
    found = [*pages, *(one for one in reviews[:FACT_CHECKS_READ] if one.relevance >= SAME_CLAIM_FROM)]
    trust = trust_in([(one.document, rate(one.document.url)) for one in found], own_evidence_only=own_evidence_only)
    chosen = [*_worth_reading(pages, trust, most), *range(len(pages), len(found))]
    trusted = [one.document for one, level in zip(pages, trust, strict=False) if level == TRUSTED]
    # A row that holds one side of a comparison is not much like the claim, so it need not have been ranked.
    held = (
        one
        for one, language in documents
        if language == ENGLISH
        and (one in trusted or own_evidence_only or (one.origin == "library" and _counts(one, rate)))
    )
    computed = [_Read(one, TRUSTED, reading) for one, reading in compared(claim, held, toolkit, others_like)]
    # Figures settle it for the trusted documents, from whose sentences the model could only guess.
    chosen = [at for at in chosen if not (computed and found[at].document in trusted)]
    reader = Reader(toolkit, claim)
    readings = toolkit.side_by_side.map(
        lambda at: (at, reader.read(found[at], is_trusted=trust[at] == TRUSTED)), chosen
    )
    read = _together(reader, [*computed, *(_Read(found[at], trust[at], one) for at, one in readings if one)])
    items = []
    for (one, level, reading), temporal in zip(
        read, scores.temporal_scores([one.found.document.date for one in read]), strict=True
    ):
        source, words = rate(one.document.url), sentence_of(one.document, one.passages[0])
        parts = Scores(
            lexical=round(one.lexical, 3),
            semantic=round(bert_score(toolkit.encoder.run(claim.text), toolkit.encoder.run(words)), 3),
            credibility=credibility(source),
            temporal=round(temporal, 3),
        )
        if level == TRUSTED and not (one.passages[0].cell or one.document.review or claim.form == "open"):
            best = list(dict.fromkeys([*one.passages, *one.others]))[:PASSAGES_FOR_A_JUDGE]
            reading = reading._replace(passages=slices(one.document, best))
        items.append(_item(one.document, source, level, reading, one.relevance, parts))
    return items


def item_of_fact_check(check: FactCheck, rate: RateOutlet) -> EvidenceItem:
    """One that was matched in the library, and whose claim the text makes."""
    source, strength = rate(check.url) if check.url else None, check.strength
    document = Candidate.of_review(Review(check.claim, check.rating), check.url, check.title, check.date, "library")
    reading = rating_as_reading(check.claim, check.rating, min(FACT_CHECK_CHANCE, max(SIDE_FROM, strength)))
    parts = Scores(lexical=strength, semantic=strength, credibility=credibility(source), temporal=1)
    return _item(document, source, TRUSTED, reading._replace(quote=document.text), strength, parts)


def _counts(document: Candidate, rate: RateOutlet) -> bool:
    return trust_in([(document, rate(document.url))], own_evidence_only=False) != [LOW]


def _worth_reading(pages: Sequence[Ranked], trust: Sequence[str], most: int) -> list[int]:
    """Those that count come first. Syndicated copies count once, and a document of ours is not crowded out."""
    counted = [at for at in range(len(pages)) if trust[at] != LOW]
    best = {
        level: max(pages[at].relevance for at in counted if trust[at] == level)
        for level in {*trust[: len(pages)]} - {LOW}
    }
    near = [at for at in counted if pages[at].relevance >= max(best[trust[at]], best.get(TRUSTED, 0)) - RELEVANT_WITHIN]
    leading = [at for at in near if trust[at] == TRUSTED][:2]
    chosen: list[int] = []
    for at in dict.fromkeys([*leading, *near, *([] if near else range(len(pages)))]):
        is_copy = any(_are_copies(pages[at], pages[other]) for other in chosen)
        has_room = trust[at] != TRUSTED or sum(trust[other] == TRUSTED for other in chosen) < TRUSTED_READ
        chosen += [at] if len(chosen) < most and has_room and not is_copy else []
    return chosen


def _are_copies(one: Ranked, other: Ranked) -> bool:
    """The same line under another title, or of another date, may be about something else."""
    texts = [" ".join(slices(each.document, each.passages[:1])) for each in (one, other)]
    return same_words(*texts) and (len(texts[0].split()) > 8 or one.document.title == other.document.title)


def _together(reader: Reader, read: list[_Read]) -> list[_Read]:
    """A claim may join what two documents say, each of which bears out a part."""
    pair = [one for one in read if one.trust == TRUSTED and notices.PARTIAL.is_of(one.reading.reason)][:2]
    if len(pair) < 2 or any(one.reading.side for one in read):
        return read
    texts = [titled(one.document.title, words_of(one.document, one.passages)) for one, *_ in pair]
    if (both := reader.read_text(" ".join(texts), pair[0].found.language)).side != "supports":
        return read
    return [one._replace(reading=both.shown_by(one.found)) if one in pair else one for one in read]


def _paragraph_with(quote: str, text: str) -> str:
    start = text.find(quote)
    return text[text.rfind("\n\n", 0, start) + 1 : f"{text}\n\n".find("\n\n", start + len(quote))].strip()[
        :STORED_CHARS
    ]


def _item(
    document: Candidate, source: Source | None, trust: str, reading: Reading, relevance: float, parts: Scores
) -> EvidenceItem:
    return EvidenceItem(
        id=0,
        url=document.url,
        title=document.title,
        date=document.date,
        origin=document.origin,
        source=source,
        trust=trust,
        quote=reading.quote,
        place=reading.place,
        credit=document.credit,
        stored_passage=_paragraph_with(reading.quote, document.text) if document.credit else None,
        passages=[] if list(reading.passages) == [reading.quote] else list(reading.passages),
        stance=reading.side or "neutral",
        reason=reading.reason,
        p_supports=round(reading.p_supports, 4),
        p_contradicts=round(reading.p_contradicts, 4),
        refutes=reading.side == "contradicts" and has_effect(reading.reason, Effect.REFUTES),
        relevance=round(relevance, 3),
        scores=parts,
        reliability=round(scores.reliability(parts), 3),
    )
