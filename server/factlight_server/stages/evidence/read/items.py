"""Takes a claim's documents through Cut, Rank and Read, and gives an evidence item for each that is about it."""

from collections.abc import Mapping, Sequence

from factlight import Claim, EvidenceItem, FactCheck, Scores, Source
from factlight_server import notices
from factlight_server.models.vectors import bert_score
from factlight_server.notices import Effect, has_effect
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.outlets.credibility import credibility
from factlight_server.sources.outlets.ratings import RateOutlet
from factlight_server.stages.evidence.cut.passages import slices, titled
from factlight_server.stages.evidence.gather.independence import same_words
from factlight_server.stages.evidence.gather.trust import LOW, TRUSTED, trust_in
from factlight_server.stages.evidence.rank import scores
from factlight_server.stages.evidence.rank.relevance import Ranked, rank
from factlight_server.stages.evidence.read.reader import Reader, Reading, rating_as_reading
from factlight_server.stages.evidence.thresholds import (
    DOCUMENTS_READ,
    FACT_CHECK_CHANCE,
    FACT_CHECKS_READ,
    RELEVANT_WITHIN,
    SAME_CLAIM_FROM,
    SIDE_FROM,
    SURE_FROM,
    TRUSTED_READ,
)
from factlight_server.stages.evidence.toolkit import Toolkit
from factlight_server.text.words import terms, words


def items_for(
    claim: Claim,
    documents: Sequence[tuple[Candidate, str]],
    toolkit: Toolkit,
    rate: RateOutlet,
    *,
    own_evidence_only: bool = False,
    question: str = "",
    most: int = DOCUMENTS_READ,
) -> list[EvidenceItem]:
    """Each document comes with its language. Passages are ranked for the `question`, if there is one. No ids yet."""
    query = f"{question} {claim.text}".strip()
    # Fact checks are ranked apart, so that those of other claims take no document's place.
    pages, reviews = (
        rank(query, [one for one in documents if bool(one[0].review) == is_review], toolkit.ranker)
        for is_review in (False, True)
    )
    found = [*pages, *(one for one in reviews[:FACT_CHECKS_READ] if one.relevance >= SAME_CLAIM_FROM)]
    sources = [rate(one.document.url) for one in found]
    documents_found = [one.document for one in found]
    trust = trust_in(list(zip(documents_found, sources, strict=True)), own_evidence_only=own_evidence_only)
    reader = Reader(toolkit, claim)
    chosen = [*_worth_reading(pages, trust, most), *range(len(pages), len(found))]
    readings = {at: reading for at in chosen if (reading := reader.read(found[at]))}
    readings |= _together(claim, reader, {at: found[at] for at in readings if trust[at] == TRUSTED}, readings)
    timeliness = scores.temporal_scores([found[at].document.date for at in readings])
    items = []
    for (at, reading), temporal in zip(readings.items(), timeliness, strict=True):
        one = found[at]
        semantic = bert_score(toolkit.encoder.run(claim.text), toolkit.encoder.run(one.sentence))
        parts = Scores(
            lexical=round(one.lexical, 3),
            semantic=round(semantic, 3),
            credibility=credibility(sources[at]),
            temporal=round(temporal, 3),
        )
        items.append(_item(one.document, sources[at], trust[at], reading, one.relevance, parts))
    return items


def item_of_fact_check(check: FactCheck, rate: RateOutlet) -> EvidenceItem:
    """One that was matched in the library, and whose claim the text makes."""
    source, strength = rate(check.url) if check.url else None, check.strength
    document = Candidate(check.url, check.title, check.date, f"Claim: {check.claim} Rating: {check.rating}", "library")
    reading = rating_as_reading(check.claim, check.rating, min(FACT_CHECK_CHANCE, max(SIDE_FROM, strength)))
    parts = Scores(lexical=strength, semantic=strength, credibility=credibility(source), temporal=1)
    return _item(document, source, TRUSTED, reading._replace(quote=document.text), strength, parts)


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


def _together(
    claim: Claim, reader: Reader, trusted: Mapping[int, Ranked], readings: Mapping[int, Reading]
) -> dict[int, Reading]:
    """A claim may compare the subjects of two pages, or join what two documents say, each of which bears out a part."""
    titles = {frozenset(terms(trusted[at].document.title or "")): at for at in reversed([*trusted])}
    compared = [at for title, at in titles.items() if title and title <= set(terms(claim.text))]
    is_open = all(one.sureness < SIDE_FROM for one in readings.values())
    partial = [at for at in trusted if is_open and notices.PARTIAL.is_of(readings[at].reason)]
    pair = compared if (compares := len(compared) == 2 and "than" in words(claim.text)) else partial[:2]
    if len(pair) < 2:
        return {}
    read = {at: slices(trusted[at].document, trusted[at].passages) for at in pair}
    text = " ".join(titled(trusted[at].document.title, " ".join(read[at])) for at in pair)
    both = reader.read_text(text, trusted[pair[0]].language)
    if both.p_supports < SIDE_FROM and not compares:
        return {}
    # The passages may lack the very figures that are compared, and the model then guesses.
    both = both._replace(p_supports=0, p_contradicts=0) if compares and both.sureness < SURE_FROM else both
    return {at: both.shown_by(trusted[at].sentence, read[at]) for at in pair}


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
