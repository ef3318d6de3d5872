"""SigLIP in torch, giving the same vectors as its ONNX form."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn.functional import normalize
from transformers import SiglipModel

from factlight_server.models.session import read_tokenizer
from factlight_server.stages.video.siglip import pixels_of, tokens_of


class TextTower(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.tower = model.text_model

    def forward(self, input_ids: Tensor) -> Tensor:
        """The sentence's vector, then each token's, all through the projection into the frames' space."""
        states = self.tower(input_ids).last_hidden_state[0]
        return normalize(self.tower.head(torch.cat([states[-1:], states[:-1]])), dim=-1)


class VisionTower(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.tower = model.vision_model

    def forward(self, pixels: Tensor) -> Tensor:
        return normalize(self.tower(pixels).pooler_output, dim=-1)


class Siglip:
    lora_targets = ("q_proj", "k_proj", "v_proj", "self_attn.out_proj", "fc1", "fc2")

    def __init__(self, folder: Path) -> None:
        self.model = SiglipModel.from_pretrained(folder, attn_implementation="eager")
        self.length = self.model.config.text_config.max_position_embeddings
        self.side = self.model.config.vision_config.image_size
        self.tokenizer = read_tokenizer(folder, self.length)

    def text(self, text: str) -> tuple[Tensor, list[str]]:
        ids, words = tokens_of(self.tokenizer, text, self.length)
        return TextTower(self.model)(torch.tensor([ids], device=self.model.device))[: len(words)], words

    def frames(self, pictures: Sequence[Image.Image]) -> Tensor:
        pixels = torch.from_numpy(np.stack([pixels_of(picture, self.side) for picture in pictures]))
        vectors: Tensor = VisionTower(self.model)(pixels.to(self.model.device))
        return vectors
