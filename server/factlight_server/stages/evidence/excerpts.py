"""The sentences of each document that bear on a claim. Training and serving both choose them here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import NamedTuple

from factlight_server.models.session import Floats, TextModel
from factlight_server.models.vectors import meaning
from factlight_server.sources.candidate import Candidate
from factlight_server.text.bm25 import lexical_scores
from factlight_server.text.letters import plain_letters
from factlight_server.text.powers import with_powers_written_out
from factlight_server.text.words import MAX_PASSAGE_CHARS, sentence_spans, terms

# Characters read of the most promising documents. Each of the others gets one passage.
_ALLOWANCES = (1400, 900, 600)
MAX_EXCERPT_CHARS = _ALLOWANCES[0]
_TITLE_CHARS = 150
# For each character of the allowance, so that the encoder's time is bounded too.
_SENTENCES_COMPARED = 1 / 80
# What a search by meaning found may share no word with the claim.
_MATCHED_PROMISE = 0.5
_LEXICAL_WEIGHT = 0.3
_NEW_TERMS_WEIGHT = 0.6


@dataclass(frozen=True)
class Excerpt:
    document: Candidate
    # Slices of the document's text, in its order.
    passages: list[str]
    # The chosen sentences, the closest to the claim first.
    sentences: list[str]
    # The closest sentence with its chosen neighbours.
    quote: str
    lexical: float

    @property
    def text(self) -> str:
        return titled(self.document.title, " ".join(self.passages))


class _Sentence(NamedTuple):
    start: int
    end: int
    text: str
    lexical: float


def titled(title: str | None, passage: str) -> str:
    """What the stance model reads. A page often names its subject only in its title."""
    whole = f"Title: {title[:_TITLE_CHARS]}. Text: {passage}" if title else passage
    return " ".join(with_powers_written_out(plain_letters(whole)).split())


def excerpt_of_all(text: str) -> Excerpt:
    """A text that is short enough to be read whole."""
    return Excerpt(Candidate("", None, None, text, ""), [text], [text[a:b] for a, b in sentence_spans(text)], text, 1)


def excerpts(
    claim: str, documents: Sequence[Candidate], encoder: TextModel, allowances: Sequence[int] = _ALLOWANCES
) -> Iterator[Excerpt]:
    """The most promising document's first. Each is made only when asked for."""
    claim_meaning = meaning(encoder.run(claim))
    ranked = sorted(
        (one for one in zip(documents, _scored_sentences(claim, documents), strict=True) if one[1]),
        key=lambda one: -max(_promise(one[0], sentence) for sentence in one[1]),
    )
    for (document, sentences), allowance in zip(ranked, chain(allowances, repeat(MAX_PASSAGE_CHARS)), strict=False):
        order = sorted(range(len(sentences)), key=lambda at: -_promise(document, sentences[at]))
        if len(document.text) > MAX_PASSAGE_CHARS:
            compared = {at: sentences[at] for at in order[: int(allowance * _SENTENCES_COMPARED)]}
            order = _by_what_they_add(claim, claim_meaning, compared, encoder)
        yield _excerpt(document, sentences, _within(allowance, sentences, order))


def _scored_sentences(claim: str, documents: Sequence[Candidate]) -> list[list[_Sentence]]:
    spans = [list(sentence_spans(document.text)) for document in documents]
    texts = [[document.text[start:end] for start, end in own] for document, own in zip(documents, spans, strict=True)]
    lexical = iter(lexical_scores(claim, list(chain(*texts))))
    return [
        [_Sentence(*span, text, next(lexical)) for span, text in zip(own_spans, own_texts, strict=True)]
        for own_spans, own_texts in zip(spans, texts, strict=True)
    ]


def _promise(document: Candidate, sentence: _Sentence) -> float:
    return max(sentence.lexical, _MATCHED_PROMISE if sentence.text in (document.matched or "") else 0)


def _by_what_they_add(claim: str, claim_meaning: Floats, found: dict[int, _Sentence], encoder: TextModel) -> list[int]:
    """A claim's parts may stand far apart, so a sentence gains by each of its terms that no earlier one had."""
    closeness = {
        at: float(claim_meaning @ meaning(encoder.run(one.text))) + _LEXICAL_WEIGHT * one.lexical
        for at, one in found.items()
    }
    held = {at: set(terms(one.text)) for at, one in found.items()}
    wanted = set(terms(claim))
    worth = _NEW_TERMS_WEIGHT / max(1, len(wanted))
    order = []
    while closeness:
        order.append(best := max(closeness, key=lambda at: closeness[at] + worth * len(held[at] & wanted)))
        wanted -= held[best]
        del closeness[best]
    return order


def _within(allowance: int, sentences: Sequence[_Sentence], order: Sequence[int]) -> list[int]:
    """The best sentence's neighbours come early: one says who "he" is, and the other may say "This is false"."""
    best = order[0]
    chosen = []
    for at in dict.fromkeys([best, best + 1, *order[1:3], best - 1, *order[3:], *(at + 1 for at in order)]):
        if 0 <= at < len(sentences) and len(sentences[at].text) <= allowance:
            chosen.append(at)
            allowance -= len(sentences[at].text)
    return sorted(chosen, key=lambda at: order.index(at) if at in order else len(order))


def _excerpt(document: Candidate, sentences: Sequence[_Sentence], chosen: Sequence[int]) -> Excerpt:
    def cut(first: int, last: int) -> str:
        return document.text[sentences[first].start : sentences[last].end]

    firsts = [at for at in sorted(chosen) if at - 1 not in chosen]
    lasts = [at for at in sorted(chosen) if at + 1 not in chosen]
    first = last = chosen[0]
    while last + 1 in chosen and len(cut(first, last + 1)) <= MAX_PASSAGE_CHARS:
        last += 1
    while first - 1 in chosen and len(cut(first - 1, last)) <= MAX_PASSAGE_CHARS:
        first -= 1
    return Excerpt(
        document,
        passages=list(map(cut, firsts, lasts)),
        sentences=[sentences[at].text for at in chosen],
        quote=cut(first, last),
        lexical=max(sentences[at].lexical for at in chosen),
    )
