"""Opening images within limits."""

import base64
import io

import pi_heif
from PIL import Image, ImageOps, ImageStat

from factlight_server.errors import InvalidInput

pi_heif.register_heif_opener()

_CODECS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF", "HEIF")
_MAX_PIXELS = 50_000_000
_MAX_SIDE = 1280
_QUALITY = 88
# Of 255 levels.
_LIGHT_FROM, _PLAIN_UNDER = 170, 40


def bytes_of(data_url: str) -> bytes:
    try:
        return base64.b64decode(data_url.partition(";base64,")[2])
    except ValueError as error:
        raise InvalidInput("An image is not a base64 data URL.") from error


def open_picture(data: bytes) -> Image.Image:
    """Reads the header alone, so a small file that unpacks to a huge picture is refused at once."""
    too_large = InvalidInput(f"The image has more than the limit of {_MAX_PIXELS // 10**6} million pixels.")
    try:
        picture = Image.open(io.BytesIO(data), formats=_CODECS)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError) as error:
        raise InvalidInput("The image is not a JPEG, PNG, WebP, GIF, AVIF or HEIC.") from error
    if picture.width * picture.height > _MAX_PIXELS:
        raise too_large
    return picture


def load_picture(data: bytes) -> Image.Image:
    """Upright, in RGB, and no larger than is needed. A transparent one is put on white, or on black if it is light."""
    picture = open_picture(data)
    try:
        picture.thumbnail((_MAX_SIDE, _MAX_SIDE))
        upright = ImageOps.exif_transpose(picture).convert("RGBA")
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InvalidInput("The image is damaged.") from error
    drawn = ImageStat.Stat(upright.convert("L"), upright.getchannel("A"))
    ground = "black" if drawn.count[0] and drawn.mean[0] > _LIGHT_FROM and drawn.stddev[0] < _PLAIN_UNDER else "white"
    return Image.alpha_composite(Image.new("RGBA", upright.size, ground), upright).convert("RGB")


def as_jpeg(picture: Image.Image, quality: int = _QUALITY) -> bytes:
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=quality)
    return file.getvalue()


def as_data_url(picture: Image.Image, quality: int = _QUALITY) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(as_jpeg(picture, quality)).decode()}"
