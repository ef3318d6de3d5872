"""What the library keeps of a picture or a video."""

from pathlib import Path

from factlight_server.errors import InvalidInput
from factlight_server.inputs.decoding import frames_each_second
from factlight_server.inputs.files.text import IMAGE_FORMATS, format_of, read_bytes
from factlight_server.inputs.files.videos import VIDEO_FORMATS
from factlight_server.inputs.likeness import Still, still_of
from factlight_server.inputs.pictures import load_picture

MEDIA_FORMATS = IMAGE_FORMATS | VIDEO_FORMATS
# A longer video's frames are further apart.
_MAX_FRAMES = 600


def stills_in(path: Path) -> tuple[Still, ...]:
    picture = None if format_of(path) in VIDEO_FORMATS - IMAGE_FORMATS else read_bytes(path)
    try:
        if picture is not None:
            return (still_of(load_picture(picture)),)
        return tuple(still_of(frame.picture, frame.seconds) for frame in frames_each_second(path, _MAX_FRAMES))
    except InvalidInput as error:
        raise InvalidInput(f"{path}: {error}") from error
