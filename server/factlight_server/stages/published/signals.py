"""How alike a text and a fact check are."""

import math
from collections.abc import Callable, Sequence
from datetime import date

import msgspec
import numpy as np

from factlight_server.models.session import Floats, TextModel
from factlight_server.sources.candidate import Candidate
from factlight_server.text.posts import Post
from factlight_server.text.words import keywords, names, stem

Rarity = Callable[[str], float]

# WordPiece lists whole words from here on, the commonest first.
_FIRST_WORD = 1996
_RAREST = 40_000
_LETTERS = 4


class Signals(msgspec.Struct, frozen=True):
    cosine: float
    # By rarity: the share of the fact check's words that the text has, the reverse, and the amount that they share.
    of_theirs: float
    of_ours: float
    shared: float
    # The overlap in runs of four letters, which survive misspellings and tags.
    letters: float
    # The share of the fact check's names that the text lacks.
    names_missing: float
    # From -1 for years apart to 1 for the same week. Nil unless both are dated.
    same_time: float


def rarity_by(encoder: TextModel) -> Rarity:
    """A word's place in the encoder's vocabulary, which unlike a count in the library is as good for a small one."""

    def rarity(word: str) -> float:
        place = encoder.tokenizer.token_to_id(word)
        return math.log(20 + (_RAREST if place is None else abs(place - _FIRST_WORD))) / math.log(_RAREST) - 0.25

    return rarity


def signals_of(post: Post, vector: Floats, found: Sequence[tuple[Candidate, Floats]], rarity: Rarity) -> list[Signals]:
    said = f"{post.words} {post.author}"
    ours, our_body, our_letters = _weighed(said, rarity), _weighed(post.words, rarity), _letters(post.words)
    all_signals = []
    for check, their_vector in found:
        assert check.review
        claim = check.review.claim
        theirs, whole = _weighed(claim, rarity), _weighed(f"{claim} {check.title or ''}", rarity)
        named = [{stem(word) for word in keywords(name)} for name in names(claim)]
        letters = _letters(f"{claim} {check.title or ''}")
        all_signals.append(
            Signals(
                cosine=float(np.sum(vector * their_vector)),
                of_theirs=_share(theirs, ours),
                of_ours=_share(our_body, whole),
                shared=math.log1p(sum(weight for term, weight in whole.items() if term in ours)),
                letters=len(letters & our_letters) / math.sqrt(max(1, len(letters) * len(our_letters))),
                names_missing=sum(not name & ours.keys() for name in named if name) / max(1, len(named)),
                same_time=_same_time(post.date, check.date),
            )
        )
    return all_signals


def _weighed(text: str, rarity: Rarity) -> dict[str, float]:
    return {stem(word.replace(",", "")): rarity(word) for word in keywords(text)}


def _share(terms: dict[str, float], among: dict[str, float]) -> float:
    return sum(weight for term, weight in terms.items() if term in among) / (sum(terms.values()) or 1)


def _letters(text: str) -> set[str]:
    joined = "".join(keywords(text))
    return {joined[at : at + _LETTERS] for at in range(len(joined) - _LETTERS + 1)}


def _same_time(ours: date | None, theirs: date | None) -> float:
    if not (ours and theirs):
        return 0.0
    return float(np.interp(math.log1p(abs((ours - theirs).days)), np.log1p([7, 730]), [1, -1]))
