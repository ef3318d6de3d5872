"""Clips as the encoder sees them. Stage 1 reads these from a cache, which also makes it resumable."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from joblib import Memory
from PIL import Image
from tqdm import tqdm

from factlight_export.video.datasets import Clip
from factlight_export.video.head import Features
from factlight_server.errors import InvalidInput
from factlight_server.inputs.decoding import read_frames
from factlight_server.models.session import Floats
from factlight_server.models.video_design import Reading, Sampling, VideoDesign
from factlight_server.stages.video.context import context_of
from factlight_server.stages.video.encoder import Encoder
from factlight_server.stages.video.scenes import not_blank, rounds_of


def texts_of(clip: Clip, sampling: Sampling) -> list[str]:
    context = context_of(clip.transcript, clip.screen_text, clip.comments, sampling.texts)
    return [clip.title, *(piece.text for piece in context)]


def pictures_of(files: Sequence[Path], sampling: Sampling) -> list[Image.Image]:
    try:
        pictures = [frame.picture for file in files[: sampling.frames] for frame in read_frames(file, sampling)]
    except InvalidInput as error:
        raise InvalidInput(f"{files[0]}: {error}") from error
    return [pictures[at] for at in not_blank(pictures)]


def _text(encoder: Encoder, _version: str, text: str) -> Floats:
    return encoder.text(text).vectors


def _frames(
    encoder: Encoder, _version: object, files: Sequence[Path], sampling: Sampling, reading: Reading | None
) -> list[Floats]:
    """Those of each round."""
    pictures = pictures_of(files, sampling)
    rounds = rounds_of(pictures, reading)
    vectors = encoder.frames([pictures[at] for at in rounds[-1]])
    return [vectors[np.searchsorted(rounds[-1], places)] for places in rounds]


class FeatureCache:
    def __init__(self, encoder: Encoder, version: str, design: VideoDesign, folder: Path) -> None:
        self._encoder, self._version, self._design = encoder, version, design
        memory = Memory(folder, verbose=0)
        self._text, self._frames = (memory.cache(encode, ignore=["encoder"]) for encode in (_text, _frames))
        self._texts: dict[str, torch.Tensor] = {}
        self._videos: dict[tuple[Path, ...], list[torch.Tensor]] = {}

    def text(self, text: str) -> torch.Tensor:
        if text not in self._texts:
            self._texts[text] = torch.from_numpy(self._text(self._encoder, self._version, text))
        return self._texts[text]

    def rounds(self, files: tuple[Path, ...]) -> list[torch.Tensor]:
        if files not in self._videos:
            version = self._version, [file.stat().st_size for file in files]
            found = self._frames(self._encoder, version, files, self._design.sampling, self._design.reading)
            self._videos[files] = list(map(torch.from_numpy, found))
        return self._videos[files]

    def of(self, clip: Clip) -> Features:
        texts = [self.text(text) for text in texts_of(clip, self._design.sampling)]
        return Features(texts, self.rounds(clip.files)[clip.round])

    def fill(self, clips: Sequence[Clip]) -> None:
        for clip in tqdm(clips, "Encoding", mininterval=5, delay=2):
            self.of(clip)
