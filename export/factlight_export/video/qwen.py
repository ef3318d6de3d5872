"""Qwen3-VL-Embedding, the paper's encoder, in torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from PIL import Image
from torch import Tensor
from torch.nn.functional import normalize
from transformers import AutoTokenizer, Qwen2VLImageProcessor, Qwen3VLModel

from factlight_server.errors import InvalidInput
from factlight_server.stages.video.encoder import words_at

BASE = "Qwen/Qwen3-VL-Embedding-2B"
_BEFORE = "<|im_start|>system\nRepresent the user's input.<|im_end|>\n<|im_start|>user\n"
_AFTER = "<|im_end|>\n<|im_start|>assistant\n"
_MAX_TOKENS = 128
_MAX_PIXELS = 256 * 32 * 32


class Qwen:
    lora_targets = (
        *("q_proj", "k_proj", "v_proj", "o_proj", "gate_proj", "up_proj", "down_proj"),
        *("attn.qkv", "attn.proj", "mlp.linear_fc1", "mlp.linear_fc2"),
    )

    def __init__(self, folder: Path) -> None:
        self.model, loading = Qwen3VLModel.from_pretrained(
            folder,
            dtype=torch.bfloat16 if torch.cuda.is_available() else torch.float32,
            # The checkpoint wraps this class, and transformers 4.57 would leave the weights random.
            key_mapping={r"^model\.": ""},
            output_loading_info=True,
        )
        if missing := loading["missing_keys"]:
            raise InvalidInput(f"{folder} lacks {len(missing)} of Qwen3-VL's weights, such as {min(missing)}.")
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        # The full processor needs torchvision, for video input that is not used here.
        self._pictures = Qwen2VLImageProcessor.from_pretrained(folder, max_pixels=_MAX_PIXELS)
        self._before = self.tokenizer(_BEFORE, add_special_tokens=False).input_ids
        self._after = self.tokenizer(_AFTER).input_ids

    def text(self, text: str) -> tuple[Tensor, list[str]]:
        text = text.strip() or "NULL"
        options = {"truncation": True, "max_length": _MAX_TOKENS, "return_offsets_mapping": True}
        # A title that spells the template's marks stays text.
        found = self.tokenizer(text, add_special_tokens=False, split_special_tokens=True, **options)
        states, start = self._states(found.input_ids), len(self._before)
        vectors = torch.cat([states[-1:], states[start : start + len(found.input_ids)]])
        return vectors, words_at(text, found.offset_mapping)

    def frames(self, pictures: Sequence[Image.Image]) -> Tensor:
        config, vectors = self.model.config, []
        for picture in pictures:
            seen = self._pictures(images=[picture], return_tensors="pt").to(self.model.device)
            places = [config.image_token_id] * (int(seen["image_grid_thw"].prod()) // self._pictures.merge_size**2)
            vectors.append(
                self._states([config.vision_start_token_id, *places, config.vision_end_token_id], **seen)[-1]
            )
        return torch.stack(vectors)

    def _states(self, ids: list[int], **pictures: Any) -> Tensor:
        chat = torch.tensor([self._before + ids + self._after], device=self.model.device)
        states = self.model(input_ids=chat, attention_mask=torch.ones_like(chat), use_cache=False, **pictures)
        return normalize(states.last_hidden_state[0].float(), dim=-1)
