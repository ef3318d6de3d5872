"""What is fitted before the first step: H-Forge's thresholds, and the head's start from the encoder's similarity."""

from collections.abc import Sequence

import numpy as np
import torch
from msgspec.structs import replace
from sklearn.linear_model import LogisticRegression
from torch.nn.functional import normalize

from factlight_export.video.head import Features, Similarity
from factlight_server.models.video_design import Forge
from factlight_server.stages.video.hypergraph import best_and_margin

_WEAKEST_SHARE, _NARROWEST_SHARE = 0.5, 0.1


def fitted_forge(design: Forge, samples: Sequence[Features]) -> Forge:
    """Half of the titles' tokens are similar enough to some frame, and nine in ten have margin enough."""
    found = [best_and_margin((texts[0] @ frames.T).numpy()) for texts, frames in samples]
    margins = [margin for _, margin in found if margin is not None] or [np.zeros(1, np.float32)]
    return replace(
        design,
        least_similarity=round(float(np.quantile(np.concatenate([best for best, _ in found]), _WEAKEST_SHARE)), 4),
        least_margin=round(float(np.quantile(np.concatenate(margins), _NARROWEST_SHARE)), 5),
    )


@torch.no_grad()
def start_from_similarity(part: Similarity, samples: Sequence[Features], fake: Sequence[bool], design: Forge) -> None:
    part.usual_title.copy_(torch.stack([texts[0][0] for texts, _ in samples]).mean(0))
    part.usual_video.copy_(normalize(torch.stack([frames.mean(0) for _, frames in samples])).mean(0))
    rows = []
    for texts, frames in samples:
        vectors = torch.cat([texts[0][:1], frames if design.uses_frames else frames[:0]])[None]
        is_frame = (torch.arange(vectors.shape[1]) > 0).float()[None]
        weights = torch.softmax(part.frame_scores(vectors) - 1e4 * (1 - is_frame), 1) * is_frame
        rows.append(part.cosines(vectors, is_frame, weights)[0])
    _fit(part.mix, torch.stack(rows), fake)
    middles = [torch.stack([texts[0][0], frames[len(frames) // 2]])[None] for texts, frames in samples]
    _fit(part.plain, torch.cat([part.frame_scores(pair)[:, 1:] for pair in middles]), fake)


def _fit(layer: torch.nn.Linear, features: torch.Tensor, fake: Sequence[bool]) -> None:
    fitted = LogisticRegression(class_weight="balanced", max_iter=1000).fit(features.numpy(), fake)
    layer.weight.copy_(torch.from_numpy(fitted.coef_))
    layer.bias.copy_(torch.from_numpy(fitted.intercept_))
