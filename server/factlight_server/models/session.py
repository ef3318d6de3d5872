"""A transformer served by onnxruntime and tokenizers."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from cachetools import TTLCache, cached
from numpy.typing import NDArray
from tokenizers import Tokenizer

from factlight_server.errors import InvalidInput
from factlight_server.models.manifest import read_manifest

Floats = NDArray[np.float32]
# Cutting a text to this many characters a token spares tokenising what would be dropped.
CHARS_PER_TOKEN_AT_MOST = 12
_REMEMBERED = 512
_SCORES_KEPT, _SCORES_KEPT_SECONDS = 30_000, 3600
_CUDA = "CUDAExecutionProvider"


class TextModel:
    def __init__(self, folder: Path, threads: int = 0, device: str = "cpu") -> None:
        self.folder = folder
        self.manifest = read_manifest(folder)
        self._session = open_session(folder / "model.onnx", threads, device)
        self.provider: str = self._session.get_providers()[0]
        self.tokenizer = read_tokenizer(folder, self.manifest.max_tokens)
        self._input_names = [node.name for node in self._session.get_inputs()]
        # int8 scales are set per call, so in a batch neighbours would shift a result.
        self.can_batch = self.manifest.precision != "int8"
        self._scores: TTLCache[bytes, Floats] = TTLCache(_SCORES_KEPT, _SCORES_KEPT_SECONDS)
        self._lock = threading.Lock()

    def run(self, text: str, pair: str | None = None) -> Floats:
        encoding = self.tokenizer.encode(text, pair)
        return self.run_ids(encoding.ids, encoding.type_ids)

    def remembering(self) -> "TextModel":
        """The same model, which reads no text twice. For one check, whose claims share their sources."""
        twin = copy(self)
        twin.run = lru_cache(_REMEMBERED)(self.run)  # type: ignore[method-assign]
        return twin

    def remembering_for(self, owner: str) -> "TextModel":
        """The same classifier, which reads no text twice for one key, so an edited draft is quick. It keeps no text."""

        def digest(text: str, pair: str | None = None) -> bytes:
            return hashlib.blake2b(repr((owner, text, pair)).encode(), digest_size=16).digest()

        twin = copy(self)
        twin.run = cached(self._scores, digest, self._lock)(self.run)  # type: ignore[method-assign]
        return twin

    def run_ids(self, ids: list[int], types: list[int] | None = None) -> Floats:
        output: Floats = self._run(np.array([ids]), np.ones((1, len(ids))), np.array([types or [0] * len(ids)]))[0]
        return output

    def run_batch(self, texts: Sequence[list[int]]) -> Floats:
        """Single texts as token ids, padded to the longest."""
        if not self.can_batch:
            return np.stack([self.run_ids(ids) for ids in texts])
        lengths = np.array([len(ids) for ids in texts])
        mask = np.arange(lengths.max()) < lengths[:, None]
        ids = np.zeros(mask.shape, np.int64)
        ids[mask] = np.concatenate(texts)
        return self._run(ids, mask, np.zeros_like(ids))

    def _run(self, ids: NDArray[Any], mask: NDArray[Any], types: NDArray[Any]) -> Floats:
        columns = {"input_ids": ids, "attention_mask": mask, "token_type_ids": types}
        inputs = {name: columns[name].astype(np.int64) for name in self._input_names}
        output: Floats = self._session.run(None, inputs)[0]
        return output


@contextmanager
def _loading(folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Neither library has an exception class of its own to catch.
        raise InvalidInput(f"{folder} cannot be loaded; delete it and build it again: {error}") from error


def require_device(device: str) -> None:
    if device == "cuda" and _CUDA not in onnxruntime.get_available_providers():
        raise InvalidInput("FACTLIGHT_DEVICE is cuda, but onnxruntime has no CUDA. Install `gpu` in place of `server`.")


def open_session(file: Path, threads: int = 0, device: str = "cpu") -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Threads that spin between calls would take the cores from the other models.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    with _loading(file.parent):
        session = onnxruntime.InferenceSession(file, options, [_CUDA if device == "cuda" else "CPUExecutionProvider"])
    # Left to itself, onnxruntime goes on with the CPU.
    if device == "cuda" and session.get_providers()[0] != _CUDA:
        raise InvalidInput("FACTLIGHT_DEVICE is cuda, but CUDA did not start. Check the driver, CUDA and cuDNN.")
    session.disable_fallback()
    return session


def read_tokenizer(folder: Path, max_tokens: int) -> Tokenizer:
    with _loading(folder):
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(max_tokens)
    # "</s>" typed in a page is text, not a separator.
    tokenizer.encode_special_tokens = True
    return tokenizer


def softmax(logits: Sequence[float] | Floats) -> Floats:
    """Along the last axis."""
    weights = np.exp(np.asarray(logits) - np.max(logits, -1, keepdims=True))
    shares: Floats = weights / weights.sum(-1, keepdims=True)
    return shares
