"""Videos on this machine, and the columns of a row that is about one."""

from pathlib import Path

import msgspec

from factlight import CheckRequest
from factlight_server.inputs.files.rows import Row

VIDEO_FORMATS = {".mp4", ".m4v", ".mov", ".webm", ".mkv", ".gif"}
SOUND_FORMATS = {".mp3", ".m4a", ".wav", ".ogg", ".oga", ".opus", ".flac"}


class FileRequest(CheckRequest, frozen=True, kw_only=True):
    """Only the command line makes these. The API takes no path, so a caller cannot have a file opened."""

    file: str


def file_named(row: Row, name: str, *folders: Path) -> Path:
    places = [folder / name.replace("\\", "/") for folder in folders]
    try:
        return next(place for place in places if place.is_file()).resolve()
    except (StopIteration, OSError, ValueError) as error:
        raise row.error(f"there is no file {places[0]}") from error


def comments_in(row: Row) -> list[str]:
    """A list, or in a cell a JSON list or one comment a line. A number is only their count."""
    cell = row.fields.get("comments", [])
    if isinstance(cell, str):
        try:
            cell = msgspec.json.decode(cell, type=list[str] | int)
        except (msgspec.DecodeError, RecursionError):
            cell = cell.splitlines()
    return [comment for comment in cell if isinstance(comment, str)] if isinstance(cell, list) else []
