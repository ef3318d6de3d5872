"""Fake rows for a set that has only real ones: each video under a like title that belongs to another."""

import random
from collections.abc import Sequence

import torch

from factlight_export.video.datasets import Clip
from factlight_export.video.features import FeatureCache

# Shares of the titles, so that a small part's swaps are as hard as a large one's. The very nearest often fit as well.
_NEAREST, _FURTHEST = 0.004, 0.075
_LEAST_CHOICE = 3
_NOISY_SHARE = 0.5


class Swaps:
    def __init__(self, clips: Sequence[Clip], cache: FeatureCache) -> None:
        self._clips = clips
        titles = torch.stack([cache.text(clip.title)[0] for clip in clips])
        nearest, furthest = round(_NEAREST * len(clips)), max(_LEAST_CHOICE, round(_FURTHEST * len(clips)))
        self._others = []
        for clip, title in zip(clips, titles, strict=True):
            ranked = (clips[at] for at in (titles @ title).topk(min(len(clips), 2 * furthest)).indices)
            others = [one.title for one in ranked if one.files != clip.files and one.title != clip.title]
            self._others.append(others[nearest:furthest] or others)

    def draw(self, chance: random.Random) -> list[Clip]:
        """Each clip, and its swap."""
        swapped = [
            clip._replace(fake=True, title=chance.choice(others))
            for clip, others in zip(self._clips, self._others, strict=True)
            if others
        ]
        return [*self._clips, *swapped]


def with_stray_text(clips: Sequence[Clip], chance: random.Random) -> list[Clip]:
    """For a set with no other text than titles. Its head will be served some, and must learn not to be moved by it."""
    if any(clip.transcript or clip.screen_text or clip.comments for clip in clips):
        return list(clips)
    return [
        clip._replace(comments=tuple(one.title for one in chance.choices(clips, k=chance.randint(1, 4))))
        if chance.random() < _NOISY_SHARE
        else clip
        for clip in clips
    ]
