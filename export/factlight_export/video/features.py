"""Clips as the encoder sees them. Stage 1 reads these from a cache, which also makes it resumable."""

from collections.abc import Sequence
from pathlib import Path

import torch
from joblib import Memory
from PIL import Image
from tqdm import tqdm

from factlight_export.video.datasets import Clip
from factlight_export.video.head import Features
from factlight_server.errors import InvalidInput
from factlight_server.inputs.decoding import read_frames
from factlight_server.models.session import Floats
from factlight_server.models.video_design import Sampling
from factlight_server.stages.video.context import context_of
from factlight_server.stages.video.encoder import Encoder


def texts_of(clip: Clip, sampling: Sampling) -> list[str]:
    context = context_of(clip.transcript, clip.screen_text, clip.comments, sampling.texts)
    return [clip.title, *(piece.text for piece in context)]


def pictures_of(files: Sequence[Path], sampling: Sampling) -> list[Image.Image]:
    try:
        return [frame.picture for file in files[: sampling.frames] for frame in read_frames(file, sampling)]
    except InvalidInput as error:
        raise InvalidInput(f"{files[0]}: {error}") from error


def _text(encoder: Encoder, _version: str, text: str) -> Floats:
    return encoder.text(text).vectors


def _frames(encoder: Encoder, _version: object, files: Sequence[Path], sampling: Sampling) -> Floats:
    return encoder.frames(pictures_of(files, sampling))


class FeatureCache:
    def __init__(self, encoder: Encoder, version: str, sampling: Sampling, folder: Path) -> None:
        self._encoder, self._version, self._sampling = encoder, version, sampling
        memory = Memory(folder, verbose=0)
        self._text, self._frames = (memory.cache(encode, ignore=["encoder"]) for encode in (_text, _frames))
        self._loaded: dict[object, torch.Tensor] = {}

    def text(self, text: str) -> torch.Tensor:
        if text not in self._loaded:
            self._loaded[text] = torch.from_numpy(self._text(self._encoder, self._version, text))
        return self._loaded[text]

    def frames(self, files: tuple[Path, ...]) -> torch.Tensor:
        if files not in self._loaded:
            version = self._version, [file.stat().st_size for file in files]
            self._loaded[files] = torch.from_numpy(self._frames(self._encoder, version, files, self._sampling))
        return self._loaded[files]

    def of(self, clip: Clip) -> Features:
        return Features([self.text(text) for text in texts_of(clip, self._sampling)], self.frames(clip.files))

    def fill(self, clips: Sequence[Clip]) -> None:
        for clip in tqdm(clips, "Encoding", mininterval=5, delay=2):
            self.of(clip)
