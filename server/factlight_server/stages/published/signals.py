"""How alike a text and a fact check are."""

import math
from collections.abc import Callable, Sequence
from datetime import date

import msgspec
import numpy as np
from numpy.typing import NDArray

from factlight_server.models.session import Floats, TextModel
from factlight_server.sources.candidate import Candidate
from factlight_server.text.posts import Post
from factlight_server.text.words import keywords, stem, terms

Rarity = Callable[[str], float]

# WordPiece lists whole words from here on, the commonest first.
_FIRST_WORD = 1996
_RAREST = 40_000
_LETTERS = 4
_SAME_CLAIM_COSINE = 0.8
_CROWD = 8
# So that a library far smaller or larger than the one that the weights were fitted with behaves alike.
_LEAST_CROWD, _MOST_CROWD = 0.4, 0.62


class Signals(msgspec.Struct, frozen=True):
    cosine: float
    # The mean cosine of the fact checks of other claims that come next. A much checked subject is close to many.
    crowd: float
    # The share of the rated claim's words that the text has, by rarity.
    covered: float
    # The rarity of the words that both have, each divided among the claims found that have it.
    particular: float
    # The overlap in runs of four letters, which survive misspellings and tags.
    letters: float
    # From -1 for years apart to 1 for the same week. Nil unless both are dated.
    same_time: float


def rarity_by(encoder: TextModel) -> Rarity:
    """A word's place in the encoder's vocabulary, which unlike a count in the library is as good for a small one."""

    def rarity(word: str) -> float:
        place = encoder.tokenizer.token_to_id(word)
        return math.log(20 + (_RAREST if place is None else abs(place - _FIRST_WORD))) / math.log(_RAREST) - 0.25

    return rarity


def signals_of(post: Post, vector: Floats, found: Sequence[tuple[Candidate, Floats]], rarity: Rarity) -> list[Signals]:
    if not found:
        return []
    ours, our_letters = _weighed(f"{post.words} {post.author}", rarity), _letters(post.words)
    claims = [check.review.claim if check.review else "" for check, _ in found]
    texts = [f"{claim} {check.title or ''}" for claim, (check, _) in zip(claims, found, strict=True)]
    vectors = [theirs for _, theirs in found]
    cosines, rivals = np.einsum("cv,v->c", np.array(vectors), vector), are_rivals(vectors)
    has_term = np.array([[term in theirs for term in ours] for theirs in map(set, map(terms, texts))], bool)
    crowd = crowd_of(cosines, rivals)
    all_signals = []
    for at, (check, _) in enumerate(found):
        theirs, letters = _weighed(claims[at], rarity), _letters(texts[at])
        divided = has_term[at] * list(ours.values()) / (1 + has_term[rivals[at]].sum(axis=0))
        all_signals.append(
            Signals(
                cosine=float(cosines[at]),
                crowd=crowd,
                covered=sum(weight for term, weight in theirs.items() if term in ours) / (sum(theirs.values()) or 1),
                particular=math.log1p(divided.sum()),
                letters=len(letters & our_letters) / math.sqrt(max(1, len(letters) * len(our_letters))),
                same_time=same_time(post.date, check.date),
            )
        )
    return all_signals


def crowd_of(cosines: Floats, rivals: NDArray[np.bool_]) -> float:
    next_best = sorted(cosines[rivals[cosines.argmax()]], reverse=True)[:_CROWD]
    crowd = np.mean([*next_best, *[_LEAST_CROWD] * (_CROWD - len(next_best))])
    return float(np.clip(crowd, _LEAST_CROWD, _MOST_CROWD))


def has_a_crowd(signals: Sequence[Signals]) -> bool:
    return len(signals) > _CROWD and signals[0].crowd > _LEAST_CROWD


def are_rivals(vectors: Sequence[Floats]) -> NDArray[np.bool_]:
    """For each two fact checks, whether they are of different claims."""
    return np.asarray(np.einsum("av,bv->ab", np.array(vectors), np.array(vectors)) < _SAME_CLAIM_COSINE)


def _weighed(text: str, rarity: Rarity) -> dict[str, float]:
    return {stem(word.replace(",", "")): rarity(word) for word in keywords(text)}


def _letters(text: str) -> set[str]:
    joined = "".join(keywords(text))
    return {joined[at : at + _LETTERS] for at in range(len(joined) - _LETTERS + 1)}


def same_time(ours: date | None, theirs: date | None) -> float:
    if not (ours and theirs):
        return 0.0
    return float(np.interp(math.log1p(abs((ours - theirs).days)), np.log1p([7, 730]), [1, -1]))
