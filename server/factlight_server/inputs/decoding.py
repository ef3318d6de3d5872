"""Frames and sound from a file, in constant memory. FFmpeg takes 20 MB, so the first video loads it."""

from __future__ import annotations

import time
from bisect import bisect_left, bisect_right
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from PIL import Image

from factlight_server.errors import InvalidInput
from factlight_server.inputs.pictures import load_picture
from factlight_server.models.session import Floats
from factlight_server.models.video_design import Sampling

if TYPE_CHECKING:
    from av import VideoFrame, VideoStream
    from av.container import InputContainer

SAMPLE_RATE = 16_000
MAX_VIDEO_BYTES = 500_000_000
_MAX_SIDE = 960
_MAX_PIXELS = 4096 * 4096
_MAX_FRAMES = 1_000_000
_MAX_SECONDS_OF_WORK = 120
_STILLS = (b"\xff\xd8\xff", b"\x89PNG")
_CONTAINERS = "mov,matroska,gif,mp3,wav,ogg,flac"
# Playlists and scripts, which name other files, are not among these formats, and no protocol could open one.
_CONFINED = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "none", "max_pixels": str(_MAX_PIXELS)}


class Frame(NamedTuple):
    seconds: float | None
    picture: Image.Image


def examine(file: Path) -> Literal["still", "video", "sound"]:
    """Refuses a file that has neither picture nor sound to give."""
    is_still = _is_still(file)
    if not is_still and _is_only_sound(file):
        if next(read_sound(file, 1), None) is None:
            raise InvalidInput("The sound file is empty or damaged.")
        return "sound"
    read_frames(file, Sampling(frames=1, every=1))
    return "still" if is_still else "video"


def read_frames(file: Path, sampling: Sampling) -> list[Frame]:
    if _is_still(file):
        return [Frame(None, load_picture(file.read_bytes()))]
    with _opened(file) as container:
        stream = _picture_stream(container)
        times, keys = _timeline(container, stream, sampling.frames * sampling.every or _MAX_FRAMES + 1)
    with _opened(file) as container:
        wanted = [times[at] for at in choose(times, sampling)]
        frames = list(_decoded(container, _picture_stream(container), wanted, keys)) if wanted else []
    if not frames:
        raise InvalidInput("The video is damaged: no frame of it can be read.")
    return frames


def frames_each_second(file: Path, most: int) -> Iterator[Frame]:
    """One at a time. They are further apart if there would be more than `most`."""
    if _is_still(file):
        yield Frame(None, load_picture(file.read_bytes()))
        return
    with _opened(file) as container:
        stream = _picture_stream(container)
        times, keys = _timeline(container, stream, _MAX_FRAMES + 1)
        seconds = int((times[-1] - times[0]) * (stream.time_base or 0)) if times else 0
    wanted = [times[at] for at in choose(times, Sampling(frames=min(most, seconds + 1), every=0))]
    with _opened(file) as container:
        frames = _decoded(container, _picture_stream(container), wanted, keys)
        if (first := next(frames, None)) is None:
            raise InvalidInput("The video is damaged: no frame of it can be read.")
        yield first
        yield from frames


def choose(times: Sequence[float], sampling: Sampling) -> list[int]:
    """The places of the frames to keep, given the times of all, in order."""
    if sampling.every:
        return list(range(0, len(times), sampling.every))[: sampling.frames]
    if len(times) <= sampling.frames:
        return list(range(len(times)))
    moments = times[0] + (times[-1] - times[0]) * (np.arange(sampling.frames) + 0.5) / sampling.frames
    return sorted({bisect_left(times, moment) for moment in moments})


def length_of(file: Path) -> float:
    """In seconds, by its header. Nil if that does not say."""
    with _opened(file) as container:
        return (container.duration or 0) / 1e6


def has_sound(file: Path) -> bool:
    if _is_still(file):
        return False
    with _opened(file) as container:
        return bool(container.streams.audio)


def read_sound(file: Path, seconds: int) -> Generator[Floats, None, None]:
    """Mono, in pieces of so many seconds."""
    import av

    with _opened(file) as container:
        resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE, frame_size=seconds * SAMPLE_RATE)
        for packet in container.demux(audio=0):
            # A tag at the end of a file, or a gap in a recording, is no reason to lose the rest.
            with suppress(av.InvalidDataError):
                for frame in packet.decode():
                    yield from (piece.to_ndarray()[0].astype(np.float32) for piece in resampler.resample(frame))
        yield from (piece.to_ndarray()[0].astype(np.float32) for piece in resampler.resample(None))


def _is_still(file: Path) -> bool:
    try:
        with file.open("rb") as opened:
            start, size = opened.read(12), file.stat().st_size
    except OSError as error:
        raise InvalidInput(f"The video cannot be read: {error.strerror}.") from error
    if not start:
        raise InvalidInput("The video file is empty.")
    if size > MAX_VIDEO_BYTES:
        raise InvalidInput(f"The video is larger than the limit of {MAX_VIDEO_BYTES // 10**6} MB.")
    return start.startswith(_STILLS) or start[8:] == b"WEBP"


@contextmanager
def _opened(file: Path) -> Iterator[InputContainer]:
    import av

    try:
        with file.open("rb") as source, av.open(source, "r", options=_CONFINED, metadata_errors="ignore") as container:
            yield container
    except (av.FFmpegError, OSError) as error:
        raise InvalidInput(
            "The file is damaged, or is not an MP4, WebM, MOV, GIF, MP3, M4A, WAV, Ogg or still picture."
        ) from error


def _is_only_sound(file: Path) -> bool:
    with _opened(file) as container:
        return bool(container.streams.audio) and not _moving_pictures(container)


def _moving_pictures(container: InputContainer) -> VideoStream | None:
    import av

    # A song's cover is stored as a video stream.
    cover = av.stream.Disposition.attached_pic
    return next((one for one in container.streams.video if not one.disposition & cover), None)


def _picture_stream(container: InputContainer) -> VideoStream:
    stream = _moving_pictures(container)
    if stream is None:
        raise InvalidInput("The file has sound but no picture." if container.streams.audio else "The file is no video.")
    if stream.codec_context is None:
        raise InvalidInput("The video's codec is not supported.")
    if not 0 < stream.width * stream.height <= _MAX_PIXELS:
        raise InvalidInput("The video is damaged, or larger than the limit of 4096 by 4096 pixels.")
    # A stream may change its size midway.
    stream.codec_context.options = {"max_pixels": str(_MAX_PIXELS)}
    return stream


def _timeline(container: InputContainer, stream: VideoStream, most: int) -> tuple[list[int], list[int]]:
    """The times of all frames and of the key frames. A header's duration is often missing or wrong."""
    times, keys = [], []
    for packet in container.demux(stream):
        if packet.pts is not None and not packet.is_discard:
            times.append(packet.pts)
            keys += [packet.pts] * packet.is_keyframe
        if len(times) == most:
            break
    if len(times) > _MAX_FRAMES:
        raise InvalidInput(f"The video has more than the limit of {_MAX_FRAMES:,} frames.")
    return sorted(times), sorted(keys)


def _decoded(container: InputContainer, stream: VideoStream, wanted: list[int], keys: list[int]) -> Iterator[Frame]:
    import av

    deadline = time.monotonic() + _MAX_SECONDS_OF_WORK
    frames, reached = container.decode(stream), keys[0] if keys else 0
    for target in wanted:
        before = bisect_right(keys, target)
        # A GIF's frames are drawn over each other, whatever its packets say.
        if before and keys[before - 1] > reached and container.format.name != "gif":
            container.seek(keys[before - 1], stream=stream)
            frames = container.decode(stream)
        try:
            for frame in frames:
                if time.monotonic() > deadline:
                    raise InvalidInput(f"The video takes more than the limit of {_MAX_SECONDS_OF_WORK} s to decode.")
                if (reached := frame.pts or 0) >= target:
                    left = deadline - time.monotonic()
                    yield Frame(round(max(0, frame.time or 0), 3), _upright(frame))
                    # What the caller does with a frame is no decoding.
                    deadline = time.monotonic() + left
                    break
        except av.InvalidDataError:
            # A download that was cut short still has its earlier frames.
            return


def _upright(frame: VideoFrame) -> Image.Image:
    picture: Image.Image = frame.to_image()
    picture.thumbnail((_MAX_SIDE, _MAX_SIDE))
    return picture.rotate(frame.rotation, expand=True)
