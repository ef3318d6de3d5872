"""Chooses, among all documents, the passages that are about a claim."""

import math
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cachetools import LRUCache, cached

from factlight_server.models.background import SideBySide
from factlight_server.models.session import TextModel
from factlight_server.models.vectors import meaning, meanings
from factlight_server.sources.candidate import Candidate
from factlight_server.stages.evidence.cut.passages import PASSAGES_KEPT, Passage, cut, sentence_of
from factlight_server.stages.evidence.thresholds import (
    CHARS_TOGETHER,
    PASSAGES_SCORED,
    PASSAGES_TOGETHER,
    RELEVANT_FROM,
    SHORTLIST,
    SHORTLIST_ACROSS,
    TITLE_CHARS,
)
from factlight_server.text.bm25 import lexical_scores
from factlight_server.text.cells import is_figure
from factlight_server.text.scripts import sounds
from factlight_server.text.words import terms

# Spreads the cross-encoder's logits, which run from about -11 to 11, as the cosines of other languages are spread.
_LOGIT_SCALE = 5


class Ranker(NamedTuple):
    terms: Callable[[str], list[str]]
    shortlist: int
    # For a claim and passages, each from 0 to 1.
    relevances: Callable[[str, Sequence[str]], list[float]]


@dataclass(frozen=True)
class Ranked:
    document: Candidate
    language: str
    # The best first, and as many as may be read together.
    passages: list[Passage]
    relevance: float
    lexical: float
    # All others that the ranker saw and found to be about the claim, the best first.
    others: Sequence[Passage] = ()

    @property
    def sentence(self) -> str:
        return self.document.text[slice(*self.passages[0].sentence)]


def by_cross_encoder(model: TextModel, threads: SideBySide) -> Ranker:
    def relevances(claim: str, passages: Sequence[str]) -> list[float]:
        return threads.map(lambda one: 0.5 + 0.5 * math.tanh(model.run(claim, one)[0] / _LOGIT_SCALE / 2), passages)

    return Ranker(terms, SHORTLIST, relevances)


def by_meaning(encoder: TextModel) -> Ranker:
    """For languages that the cross-encoder does not know. Only names and numbers are shared there, by their sound."""

    def relevances(claim: str, passages: Sequence[str]) -> list[float]:
        wanted = meaning(encoder.run(claim))
        return [max(0, float(wanted @ vector)) for vector in meanings(encoder, passages)]

    return Ranker(sounds, SHORTLIST_ACROSS, relevances)


def rank(claim: str, documents: Sequence[tuple[Candidate, str]], ranker: Ranker) -> list[Ranked]:
    """Those of the documents, each given with its language, that have a passage about the claim. The best first."""
    found = _worth_scoring(claim, documents, ranker)
    texts = [_as_ranked(documents[at][0], passage) for at, passage in found]
    lexical = lexical_scores(claim, texts, ranker.terms)
    chosen = _shortlist([at for at, _ in found], lexical, ranker.shortlist)
    relevance = dict(zip(chosen, ranker.relevances(claim, [texts[place] for place in chosen]), strict=True))
    places: dict[int, list[int]] = {}
    for place in sorted(chosen, key=lambda place: -relevance[place]):
        places.setdefault(found[place][0], []).append(place)
    ranked = []
    for at, own in places.items():
        if relevance[own[0]] >= RELEVANT_FROM:
            together = _together(claim, {found[place][1]: (texts[place], relevance[place]) for place in own}, ranker)
            others = [found[place][1] for place in own[1:] if relevance[place] >= RELEVANT_FROM]
            ranked.append(Ranked(*documents[at], together, relevance[own[0]], lexical[own[0]], others))
    return ranked


def _as_ranked(document: Candidate, passage: Passage) -> str:
    if document.review:
        return document.review.claim
    above = [document.text[slice(*span)][:TITLE_CHARS] for span in passage.above]
    cell = passage.cell
    # Without its figure, or the cell next door would come first for having the claim's.
    words = f"{cell.row_words} {cell.label}" if cell and is_figure(cell.value) else sentence_of(document, passage)
    return ": ".join(dict.fromkeys(filter(None, [(document.title or "")[:TITLE_CHARS], *above, words])))


def _worth_scoring(claim: str, documents: Sequence[tuple[Candidate, str]], ranker: Ranker) -> list[tuple[int, Passage]]:
    """Each with its document's place. A long document has an index, so that a claim's time hardly grows with it."""
    found = []
    for at, (document, language) in enumerate(documents):
        passages = cut(document.text, language)
        if len(passages) > PASSAGES_SCORED:
            index, scores = _index(document.text, language, ranker.terms), Counter[int]({0: len(claim)})
            for places in filter(None, map(index.get, set(ranker.terms(claim)))):
                scores.update(dict.fromkeys(places, round(10 * math.log(1 + len(passages) / len(places)))))
            passages = [passages[place] for place in sorted(place for place, _ in scores.most_common(PASSAGES_SCORED))]
        found += [(at, passage) for passage in passages]
    return found


@cached(LRUCache(20 * PASSAGES_KEPT, lambda index: sum(map(len, index.values())) + 1), lock=threading.Lock())
def _index(text: str, language: str, terms_of: Callable[[str], list[str]]) -> dict[str, list[int]]:
    index: dict[str, list[int]] = {}
    for place, passage in enumerate(cut(text, language)):
        for term in set(terms_of(_as_ranked(Candidate("", None, None, text, ""), passage))):
            index.setdefault(term, []).append(place)
    return index


def _shortlist(owners: Sequence[int], lexical: Sequence[float], room: int) -> list[int]:
    """The best by their words. Up to half the room goes to each document's best, which may be in other words."""
    order = sorted(range(len(owners)), key=lambda place: -lexical[place])
    leading = {owners[place]: place for place in reversed(order)}
    firsts = [place for place in order if leading[owners[place]] == place]
    # A page's opening says what its subject is, and where.
    openings = [owners.index(owners[place]) for place in firsts[:2]]
    return list(dict.fromkeys([*firsts[: room // 2], *openings, *order]))[:room]


def _together(claim: str, found: dict[Passage, tuple[str, float]], ranker: Ranker) -> list[Passage]:
    """A claim's parts may stand far apart, so a passage gains by each of its terms that no earlier one had."""
    wanted = set(ranker.terms(claim))
    worth, room = 1 / max(1, len(wanted)), CHARS_TOGETHER
    held = {passage: set(ranker.terms(text)) for passage, (text, _) in found.items()}
    chosen: list[Passage] = []
    while held and len(chosen) < PASSAGES_TOGETHER:
        best = max(held, key=lambda one: found[one][1] + bool(chosen) * worth * len(held[one] & wanted))
        own, length = held.pop(best), sum(end - start for start, end in best.context)
        if not chosen or (length <= room and (own & wanted or found[best][1] >= RELEVANT_FROM)):
            chosen.append(best)
            wanted, room = wanted - own, room - length
    return chosen
