"""How alike a text and a fact check are when they may share no language."""

import math
from collections.abc import Sequence

import numpy as np

from factlight_server.models.session import Floats, TextModel
from factlight_server.models.vectors import directions
from factlight_server.sources.candidate import Candidate
from factlight_server.stages.published.signals import Signals, are_rivals, crowd_of, same_time
from factlight_server.text.posts import Post
from factlight_server.text.scripts import capitalised, sound, words_in_any_script

_SHORTEST_SOUND = 2
_COMMON = 500


def foreign_signals_of(
    post: Post, vector: Floats, found: Sequence[tuple[Candidate, Floats]], encoder: TextModel
) -> list[Signals]:
    """`covered` and `particular` count names by their sound, and `letters` compares words by their meaning."""
    if not found:
        return []
    ours = {_heard(word) for word in words_in_any_script(f"{post.words} {post.author}")}
    theirs = [_names(check.review.claim if check.review else "") for check, _ in found]
    vectors = [own for _, own in found]
    cosines, rivals = np.einsum("cv,v->c", np.array(vectors), vector), are_rivals(vectors)
    crowd = crowd_of(cosines, rivals)

    said = directions(encoder.run(post.words))

    def rarity(name: str, at: int) -> float:
        # A short sound is matched by chance more often.
        return min(1, len(name) / 4) / (1 + sum(name in theirs[other] for other in np.flatnonzero(rivals[at])))

    return [
        Signals(
            cosine=float(cosines[at]),
            crowd=crowd,
            covered=(len(theirs[at] & ours) + 0.5) / (len(theirs[at]) + 1),
            particular=math.log1p(sum(rarity(name, at) for name in theirs[at] & ours)),
            letters=_aligned(encoder, said, check.review.claim if check.review else ""),
            same_time=same_time(post.date, check.date),
        )
        for at, (check, _) in enumerate(found)
    ]


def _aligned(encoder: TextModel, said: Floats, claim: str) -> float:
    """How well each piece of the claim has a counterpart in the text. Rare pieces, which have high ids, count most."""
    weights = np.log(np.maximum(encoder.tokenizer.encode(claim).ids, _COMMON) / _COMMON) + 1e-6
    best = np.einsum("cv,sv->cs", directions(encoder.run(claim)), said).max(axis=1)
    return float(np.average(best, weights=weights))


def _names(claim: str) -> set[str]:
    numbers = [word for word in words_in_any_script(claim) if word.isdecimal()]
    return {one for one in map(_heard, [*capitalised(claim), *numbers]) if len(one) >= _SHORTEST_SOUND}


def _heard(word: str) -> str:
    return str(int(word[:18])) if word.isdecimal() else sound(word)
