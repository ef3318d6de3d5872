"""The video stage: takes a video's frames, reads and hears what it says, and has the footage scored."""

import asyncio
import hashlib
import threading
from collections.abc import Iterator, Sequence
from functools import partial
from heapq import merge
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache
from msgspec.structs import replace
from PIL import Image

from factlight import Footage, Notice
from factlight_server import notices
from factlight_server.errors import UserError
from factlight_server.inputs.decoding import Frame, choose, frames_each_second, has_sound, length_of, read_frames
from factlight_server.inputs.pictures import bytes_of, load_picture
from factlight_server.inputs.subject import Subject
from factlight_server.models.background import in_background
from factlight_server.models.catalog import SPEECH, VIDEO, VIDEO_ENCODER
from factlight_server.models.loader import Models
from factlight_server.models.manifest import is_complete, read_manifest
from factlight_server.models.session import Floats
from factlight_server.models.video_design import Sampling
from factlight_server.stages.video.context import context_of
from factlight_server.stages.video.encoder import Encoder
from factlight_server.stages.video.footage import footage_of
from factlight_server.stages.video.model import OWN_ENCODER, VideoModel, design_in
from factlight_server.stages.video.scenes import not_blank
from factlight_server.stages.video.screen_text import text_along, text_at_a_glance, without_subtitles
from factlight_server.stages.video.siglip import SiglipEncoder
from factlight_server.stages.video.speech import Transcriber
from factlight_server.stages.video.torch_process import TorchProcess
from factlight_server.text.captions import ON_SCREEN, Said, in_pieces

MAX_HOURS = 2
# The title's check waits for no more than this.
_OPENING_SECONDS = 600
# A longer video's frames are more than a second apart.
_MOST_FRAMES_READ = 900
_REMEMBERED_FRAMES = 512
_SUBTITLE_SECONDS = 3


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
        written = heard = ""
        warnings: list[Notice] = []
        if thoroughly:
            written = await in_background(text_at_a_glance, frames)
            heard, warnings = await self.opening_words(subject)
        context = context_of(subject.text or heard, written, subject.comments, sampling.texts)
        encode = partial(self._encode, model.encoder)
        footage = await in_background(footage_of, model, subject.claim or subject.title, context, frames, encode)
        return VideoResult(replace(footage, screen_text=written, transcript=heard), warnings)

    async def opening_words(self, subject: Subject) -> tuple[str, list[Notice]]:
        """What is said in the first minutes, unless a transcript came."""
        warnings: list[Notice] = []
        said = await in_background(list, await self._speech(subject, _OPENING_SECONDS, warnings))
        return "".join(one.words for one in said).strip(), warnings

    async def recording(self, subject: Subject, warnings: list[Notice]) -> Iterator[Said]:
        """All that is said and shown, in order. The work is done as it is taken, and may add to `warnings`."""
        most = 3600 * MAX_HOURS
        speech = in_pieces(subject.text, subject.times) if subject.text else await self._speech(subject, most, warnings)
        shown = _noting_faults(text_along(_frames_along(subject)), notices.FOOTAGE_NOT_READ, warnings)
        if subject.video and await in_background(length_of, Path(subject.video)) > most:
            warnings.append(notices.RECORDING_CUT(hours=MAX_HOURS))
        return without_subtitles(merge(speech, takewhile(lambda one: _place(one) <= most, shown), key=_place))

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

    async def _speech(self, subject: Subject, most_seconds: int, warnings: list[Notice]) -> Iterator[Said]:
        try:
            if subject.text or not subject.video or not await in_background(has_sound, file := Path(subject.video)):
                return iter(())
            if self._transcriber is None:
                self._transcriber = await in_background(Transcriber, await self._models.built(SPEECH), self._threads)
        except UserError as error:
            warnings.append(notices.SPEECH_NOT_CHECKED(cause=error))
            return iter(())
        return _noting_faults(self._transcriber.hear(file, most_seconds), notices.SPEECH_NOT_CHECKED, warnings)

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


def _frames_along(subject: Subject) -> Iterator[Frame]:
    if not subject.video:
        yield from _frames_of(subject, Sampling(frames=len(subject.frames))) if subject.frames else []
    elif subject.has_footage:
        yield from frames_each_second(Path(subject.video), _MOST_FRAMES_READ)


def _place(said: Said) -> float:
    """Text on the screen comes a little late, since a subtitle is known as one by the speech that goes with it."""
    return (said.seconds or 0) + _SUBTITLE_SECONDS * (said.field == ON_SCREEN)


def _noting_faults(said: Iterator[Said], fault: notices.Kind, warnings: list[Notice]) -> Iterator[Said]:
    try:
        yield from said
    except UserError as error:
        warnings.append(fault(cause=error))
