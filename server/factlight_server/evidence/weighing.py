"""Finds each document's most telling passage, and scores its reliability and stance."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from factlight import EvidenceItem, Scores
from factlight_server.debunks import is_debunking_title, is_hearsay, refutes
from factlight_server.evidence import scores
from factlight_server.evidence.candidates import Candidate, is_copy, shingles
from factlight_server.evidence.reviews import stance_of_review
from factlight_server.evidence.stance import stance_of
from factlight_server.evidence.words import passages
from factlight_server.language import is_english
from factlight_server.outlets.ratings import RateOutlet
from factlight_server.outlets.urls import page_key
from factlight_server.planted import without_planted
from factlight_server.runtime.session import TextModel

_SCORED = 24
_READ = 12
# K1' of the paper's Table 5.
_KEPT = 10
_PASSAGES_PER_DOCUMENT = 3
_MIN_LEXICAL = 0.05
_MIN_RELEVANCE = 0.2


@dataclass(frozen=True)
class Scales:
    encoder: TextModel
    nli: TextModel
    rate: RateOutlet

    def weigh(self, claim: str, candidates: Sequence[Candidate], first_id: int = 1) -> list[EvidenceItem]:
        """One item a page, the most reliable first, with the stance model's probabilities but no side yet."""
        read: list[EvidenceItem] = []
        pages: dict[str, EvidenceItem] = {}
        for candidate, item in sorted(self._scored(claim, candidates), key=_most_promising_first):
            if len(read) == _READ:
                break
            # Syndicated copies count once. Two fact-checkers' ratings of one claim are no copies.
            if not candidate.review and any(same_words(item.quote, other.quote) for other in read):
                continue
            read.append(item := self._with_stance(claim, item, candidate))
            page = page_key(candidate.url) or candidate.text
            pages[page] = max(pages.get(page, item), item, key=_how_telling)
        kept = sorted(pages.values(), key=lambda item: -item.reliability)[:_KEPT]
        return [replace(item, id=number) for number, item in enumerate(kept, first_id)]

    def _scored(self, claim: str, candidates: Sequence[Candidate]) -> list[tuple[Candidate, EvidenceItem]]:
        shortlist = _shortlist(claim, candidates)
        documents = list(dict.fromkeys(candidate for candidate, _, _ in shortlist))
        timeliness = dict(zip(documents, scores.temporal_scores([one.date for one in documents]), strict=True))
        sources = {document: self.rate(document.url) for document in documents}
        claim_vectors = self.encoder.run(claim)
        scored = []
        for candidate, passage, lexical in shortlist:
            vectors = self.encoder.run(candidate.review.claim if candidate.review else passage)
            parts = Scores(
                lexical=round(lexical, 3),
                semantic=round(scores.bert_score(claim_vectors, vectors), 3),
                credibility=scores.credibility(sources[candidate]),
                temporal=round(timeliness[candidate], 3),
            )
            item = EvidenceItem(
                id=0,
                url=candidate.url,
                title=candidate.title,
                date=candidate.date,
                origin=candidate.origin,
                source=sources[candidate],
                quote=passage,
                stance="neutral",
                p_supports=0,
                p_contradicts=0,
                relevance=round(float(scores.meaning(claim_vectors) @ scores.meaning(vectors)), 3),
                scores=parts,
                reliability=round(scores.reliability(parts), 3),
            )
            if item.relevance >= _MIN_RELEVANCE:
                scored.append((candidate, item))
        return scored

    def _with_stance(self, claim: str, item: EvidenceItem, document: Candidate) -> EvidenceItem:
        if document.review:
            supports, contradicts = stance_of_review(self.nli, claim, document.review)
            explicit = contradicts > supports
        else:
            supports, contradicts = stance_of(self.nli, passage=item.quote, claim=claim)
            explicit = refutes(item.quote) and not refutes(claim)
            if not refutes(claim):
                supports *= 0 if explicit or is_hearsay(item.quote) else 0.5 if _is_debunk(document) else 1
        return replace(item, p_supports=round(supports, 3), p_contradicts=round(contradicts, 3), refutes=explicit)


def _is_debunk(document: Candidate) -> bool:
    """A debunk opens by retelling the claim, and says that it is false in its title or further down."""
    return is_debunking_title(document.title or "") or refutes(document.text[:4000])


def _shortlist(claim: str, candidates: Sequence[Candidate]) -> list[tuple[Candidate, str, float]]:
    """The passages worth the encoder's time, each with its BM25 score."""
    pairs = [(one, passage) for one in candidates for passage in ([one.text] if one.review else passages(one.text))]
    lexical = scores.lexical_scores(claim, [passage for _, passage in pairs])
    # A debunk's conclusion shares fewer words with the claim than its retelling does.
    promise = [
        max(score, 0.5) if passage == one.matched else score * (2 if score > _MIN_LEXICAL and refutes(passage) else 1)
        for score, (one, passage) in zip(lexical, pairs, strict=True)
    ]
    taken: Counter[Candidate] = Counter()
    shortlist: list[tuple[Candidate, str, float]] = []
    for at in sorted(range(len(pairs)), key=lambda at: -promise[at]):
        candidate, passage = pairs[at]
        if promise[at] < _MIN_LEXICAL or len(shortlist) == _SCORED:
            break
        # The longer side of a planted instruction is still a slice of its document.
        passage = max(without_planted(passage).split("\n\n"), key=len).strip()
        if passage and taken[candidate] < _PASSAGES_PER_DOCUMENT and is_english(passage):
            taken[candidate] += 1
            shortlist.append((candidate, passage, lexical[at]))
    return shortlist


def _most_promising_first(scored: tuple[Candidate, EvidenceItem]) -> float:
    candidate, item = scored
    return -(item.reliability + item.relevance + (0.25 if candidate.review or refutes(item.quote) else 0))


def _how_telling(item: EvidenceItem) -> tuple[bool, float]:
    """A page that both retells a claim and refutes it is against it."""
    return item.refutes and item.p_contradicts > 0.4, item.relevance * max(item.p_supports, item.p_contradicts)


def same_words(passage: str, other: str) -> bool:
    """Nearly identical. Sharing most words is not enough: the rest may be the number that differs."""
    first, second = shingles(passage), shingles(other)
    return is_copy(first | second, first & second)
