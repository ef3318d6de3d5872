"""A chat model in onnxruntime. It keeps the key-value cache of its last prompt, and computes only what differs."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from factlight_server.models.session import Floats, open_session

# Bounds the memory that a long prompt takes.
_TOKENS_AT_ONCE = 256
_PAST = "past_key_values"


class Decoder:
    def __init__(self, file: Path, threads: int) -> None:
        cores = os.cpu_count() or 1
        self._session = open_session(file, threads or max(min(4, cores), cores // 2))
        inputs = self._session.get_inputs()
        self._takes_positions = any(one.name == "position_ids" for one in inputs)
        self._cache: dict[str, Any] = {
            one.name: np.zeros((1, one.shape[1], 0, one.shape[3]), np.float16 if "16" in one.type else np.float32)
            for one in inputs
            if one.name.startswith(_PAST)
        }
        self._cached: list[int] = []

    def reusable(self, tokens: list[int]) -> int:
        """How many of the tokens are in the cache. The last is always computed, for its logits."""
        pairs = zip(self._cached, tokens[:-1], strict=False)
        limit = min(len(self._cached), len(tokens) - 1)
        return next((at for at, (old, new) in enumerate(pairs) if old != new), limit)

    def logits(self, tokens: list[int]) -> Floats:
        """For the token after `tokens`."""
        outputs = ["logits", *(name.replace(_PAST, "present") for name in self._cache)]
        for start in range(self.reusable(tokens), len(tokens), _TOKENS_AT_ONCE):
            end = min(len(tokens), start + _TOKENS_AT_ONCE)
            inputs = {
                "input_ids": np.array([tokens[start:end]], np.int64),
                "attention_mask": np.ones((1, end), np.int64),
            }
            inputs |= {"position_ids": np.arange(start, end, dtype=np.int64)[None]} if self._takes_positions else {}
            past = {name: np.ascontiguousarray(kept[:, :, :start]) for name, kept in self._cache.items()}
            logits, *present = self._session.run(outputs, inputs | past)
            self._cache, self._cached = dict(zip(self._cache, present, strict=True)), tokens[:end]
        last: Floats = logits[0, -1].astype(np.float32)
        return last
