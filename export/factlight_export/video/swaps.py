"""Fake rows for a set that has only real ones: each video under a like title that belongs to another."""

import random
from collections.abc import Sequence

import torch

from factlight_export.video.datasets import Clip
from factlight_export.video.features import FeatureCache

# A share of the titles, so that a small part's swaps are as hard as a large one's.
_GROUP_SHARE = 0.04
_LEAST_GROUP, _MOST_IN_A_GROUP = 3, 200
_NOISY_SHARE = 0.5


class Swaps:
    def __init__(self, clips: Sequence[Clip], cache: FeatureCache) -> None:
        self._clips = clips
        titles = torch.stack([cache.text(clip.title)[0] for clip in clips])
        self._groups = _alike_groups(titles, max(_LEAST_GROUP, min(_MOST_IN_A_GROUP, round(_GROUP_SHARE * len(clips)))))

    def draw(self, chance: random.Random) -> list[Clip]:
        """Each clip, and its swap. Titles go round in rings, so each is false as often as it is true."""
        swapped = []
        for group in self._groups:
            ring = [self._clips[at] for at in chance.sample(group, len(group))]
            swapped += [
                clip._replace(fake=True, title=other.title)
                for clip, other in zip(ring, ring[1:] + ring[:1], strict=True)
                if other.files != clip.files and other.title != clip.title
            ]
        return [*self._clips, *swapped]


def _alike_groups(titles: torch.Tensor, size: int) -> list[list[int]]:
    """Halves the titles along their widest direction until the groups are small enough."""
    groups, waiting = [], [torch.arange(len(titles))]
    while waiting:
        if len(group := waiting.pop()) < 2 * size:
            groups.append(group.tolist())
            continue
        centred = titles[group] - titles[group].mean(0)
        widest = torch.linalg.svd(centred, full_matrices=False).Vh[0]
        waiting += group[(centred @ widest).argsort(stable=True)].chunk(2)
    return groups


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
