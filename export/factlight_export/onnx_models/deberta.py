"""DeBERTa's attention, rearranged so that a call does only the work that depends on its input."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn


class _Distances(NamedTuple):
    """The buckets of distance that a text of this length has, and which of them each pair of tokens is in."""

    first: Tensor
    end: Tensor
    of_pairs: Tensor


class _Attention(nn.Module):
    def __init__(self, original: Any, distance_vectors: Tensor) -> None:
        super().__init__()
        self.heads, self.width = original.num_attention_heads, original.attention_head_size
        self.query, self.key, self.value = original.query_proj, original.key_proj, original.value_proj
        # Content to content, content to position and position to content share one scale.
        self.scale = (3 * self.width) ** -0.5
        self.distance_keys = nn.Buffer(self._by_head(self.key(distance_vectors[None])).contiguous())
        self.distance_queries = nn.Buffer(self._by_head(self.query(distance_vectors[None])).contiguous() * self.scale)

    def forward(
        self, states: Tensor, padding: Tensor, *_flags: bool, relative_pos: _Distances, **_unused: Any
    ) -> tuple[Tensor, None]:
        first, end, of_pairs = relative_pos
        queries = self._by_head(self.query(states) * self.scale)
        keys = self._by_head(self.key(states))
        to_position = queries @ self.distance_keys[:, :, first:end].transpose(2, 3)
        from_position = keys @ self.distance_queries[:, :, first:end].transpose(2, 3)
        scores = queries @ keys.transpose(2, 3) + to_position.gather(3, of_pairs)
        scores = scores + from_position.gather(3, of_pairs.transpose(2, 3)).transpose(2, 3) + padding
        return (scores.softmax(-1) @ self._by_head(self.value(states))).transpose(1, 2).flatten(2), None

    def _by_head(self, states: Tensor) -> Tensor:
        return states.view(states.shape[0], -1, self.heads, self.width).transpose(1, 2)


def fold_positions(model: Any) -> None:
    """Changes a DeBERTa-v3 in place, for export. Its outputs stay the same. Any other model is left alone."""
    config = model.config
    if config.model_type != "deberta-v2" or not config.relative_attention:
        return
    encoder = model.base_model.encoder
    usual = encoder.layer[0].attention.self
    if encoder.conv or not usual.share_att_key or sorted(usual.pos_att_type) != ["c2p", "p2c"]:
        return
    span, signed_buckets = usual.pos_ebd_size, encoder.get_rel_pos

    def distances(states: Tensor, *_unused: Any) -> _Distances:
        buckets = (signed_buckets(states) + span).clamp(0, 2 * span - 1)
        first = buckets.min()
        of_pairs = (buckets - first)[None].expand(states.shape[0], config.num_attention_heads, -1, -1)
        return _Distances(first, buckets.max() + 1, of_pairs)

    with torch.no_grad():
        distance_vectors = encoder.get_rel_embedding()[: 2 * span]
        for layer in encoder.layer:
            layer.attention.self = _Attention(layer.attention.self, distance_vectors)
    encoder.get_rel_pos = distances
    # Small enough for fp16.
    encoder.get_attention_mask = lambda mask: (1 - mask[:, None, None].float()) * -1e4
