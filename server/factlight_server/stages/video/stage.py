"""The video stage: takes a video's frames, reads and hears what it says, and has the footage scored."""

import asyncio
import hashlib
import threading
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache
from msgspec.structs import replace
from PIL import Image

from factlight import Footage, Notice
from factlight_server import notices
from factlight_server.errors import UserError
from factlight_server.inputs.decoding import Frame, choose, has_sound, read_frames
from factlight_server.inputs.pictures import bytes_of, load_picture
from factlight_server.inputs.subject import Subject
from factlight_server.models.background import in_background
from factlight_server.models.catalog import SPEECH, VIDEO, VIDEO_ENCODER
from factlight_server.models.loader import Models
from factlight_server.models.manifest import is_complete, read_manifest
from factlight_server.models.ocr import read_picture_text
from factlight_server.models.session import Floats
from factlight_server.models.video_design import Sampling
from factlight_server.stages.video.context import context_of
from factlight_server.stages.video.encoder import Encoder
from factlight_server.stages.video.footage import footage_of
from factlight_server.stages.video.model import OWN_ENCODER, VideoModel, design_in
from factlight_server.stages.video.scenes import not_blank
from factlight_server.stages.video.siglip import SiglipEncoder
from factlight_server.stages.video.speech import Transcriber
from factlight_server.stages.video.torch_process import TorchProcess

_READ_FRAMES = 4
_REMEMBERED_FRAMES = 512


class VideoResult(NamedTuple):
    footage: Footage
    warnings: list[Notice]


class VideoStage:
    def __init__(self, models: Models, threads: int) -> None:
        self._models = models
        self._threads = threads
        self._model: VideoModel | None = None
        self._transcriber: Transcriber | None = None
        self._loading = asyncio.Lock()
        # The job scores the same frames again, once it has their text.
        self._vectors: LRUCache[bytes, Floats] = LRUCache(_REMEMBERED_FRAMES)
        self._encoding = threading.Lock()

    @property
    def is_quick(self) -> bool:
        """Whether frames can be scored while the caller waits: nothing is left to build, and the encoder is ONNX."""
        folder = self._models.folder(VIDEO)
        if not is_complete(folder) or design_in(folder).encoder != "siglip":
            return False
        return (folder / OWN_ENCODER).is_dir() or is_complete(self._models.folder(VIDEO_ENCODER))

    async def run(self, subject: Subject, *, thoroughly: bool) -> VideoResult:
        """Only a thorough look reads the text in the frames and listens to the sound."""
        model = await self._loaded()
        sampling = model.design.sampling
        frames = await in_background(_frames_of, subject, sampling)
        written, heard, warnings = "", "", []
        if thoroughly:
            written = await in_background(_text_in, frames)
            try:
                heard = await self._hear(Path(subject.video)) if subject.video and not subject.text else ""
            except UserError as error:
                warnings.append(notices.SPEECH_NOT_CHECKED(cause=error))
        context = context_of(subject.text or heard, written, subject.comments, sampling.texts)
        encode = partial(self._encode, model.encoder)
        footage = await in_background(footage_of, model, subject.claim or subject.title, context, frames, encode)
        return VideoResult(replace(footage, screen_text=written, transcript=heard), warnings)

    async def _loaded(self) -> VideoModel:
        async with self._loading:
            if self._model is None:
                folder = await self._models.built(VIDEO)
                self._model = await in_background(VideoModel, folder, await self._encoder_for(folder))
        return self._model

    async def _encoder_for(self, folder: Path) -> Encoder:
        if design_in(folder).encoder == "qwen":
            return TorchProcess(folder)
        is_usual = read_manifest(folder).base == VIDEO_ENCODER.base and not (folder / OWN_ENCODER).is_dir()
        source = await self._models.built(VIDEO_ENCODER) if is_usual else folder / OWN_ENCODER
        return await in_background(SiglipEncoder, source, self._threads)

    async def _hear(self, file: Path) -> str:
        if not await in_background(has_sound, file):
            return ""
        if self._transcriber is None:
            self._transcriber = await in_background(Transcriber, await self._models.built(SPEECH), self._threads)
        return await in_background(self._transcriber.transcribe, file)

    def _encode(self, encoder: Encoder, pictures: Sequence[Image.Image]) -> Floats:
        vectors = []
        for picture in pictures:
            key = hashlib.sha256(b"%d" % picture.width + picture.tobytes()).digest()
            with self._encoding:
                if key not in self._vectors:
                    self._vectors[key] = encoder.frames([picture])[0]
                vectors.append(self._vectors[key])
        return np.stack(vectors)


def _frames_of(subject: Subject, sampling: Sampling) -> list[Frame]:
    if subject.video:
        frames = read_frames(Path(subject.video), sampling)
    else:
        places = choose(range(len(subject.frames)), Sampling(frames=sampling.frames))
        times = subject.frame_times
        frames = [Frame(times[at] if times else None, load_picture(bytes_of(subject.frames[at]))) for at in places]
    return [frames[at] for at in not_blank([frame.picture for frame in frames])]


def _text_in(frames: Sequence[Frame]) -> str:
    places = choose(range(len(frames)), Sampling(frames=_READ_FRAMES))
    return "\n".join(dict.fromkeys(filter(None, (read_picture_text(frames[at].picture) for at in places))))
