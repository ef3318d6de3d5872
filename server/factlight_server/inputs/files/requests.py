"""Check requests from what is typed after `factlight check`."""

import base64
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from factlight import CheckRequest
from factlight_server.errors import InvalidInput
from factlight_server.extras import require_extra
from factlight_server.inputs.files.rows import CONTENT_COLUMNS, TABLE_FORMATS, Row, order_of_dates, stream_rows
from factlight_server.inputs.files.text import (
    IMAGE_FORMATS,
    PAGE_FORMATS,
    TEXT_FORMATS,
    format_of,
    read_bytes,
    read_text,
    read_titled_text,
)
from factlight_server.inputs.files.videos import SOUND_FORMATS, VIDEO_FORMATS, FileRequest, comments_in, file_named
from factlight_server.text.dates import date_if_clear
from factlight_server.text.safety import whole_characters

_FORMATS = PAGE_FORMATS | TEXT_FORMATS | TABLE_FORMATS | IMAGE_FORMATS | VIDEO_FORMATS | SOUND_FORMATS
_MAX_IMAGE_BYTES = 11 * 2**20
_SHOWN_TITLE_CHARS = 200
_ROWS_FOR_DATES = 10_000
_HAS_ADDRESS = re.compile(r"://|\w\.[a-z]{2,}/")


class BadRow(NamedTuple):
    error: InvalidInput
    title: str | None = None


def requests_from(source: str, title: str | None = None) -> Iterable[CheckRequest | BadRow]:
    """`title` is what a video or a picture is said to show. A table's rows are read as they are taken."""
    path, title = Path(source), title and whole_characters(title)
    # Unlike Path.exists, this does not raise on a claim too long to be a file name.
    if not os.path.exists(source):  # noqa: PTH110
        source = whole_characters(source)
        if link := _link(source):
            return [_request(source, {"url": link})]
        if len(source.split()) < 2 or (format_of(path) in _FORMATS and not _HAS_ADDRESS.search(source)):
            raise InvalidInput(f"{source}: no such file. To check a claim, put all its words in one pair of quotes.")
        return [_request("The claim", {"kind": "claim", "title": source})]
    if format_of(path) in VIDEO_FORMATS | SOUND_FORMATS or (title and format_of(path) in IMAGE_FORMATS):
        return [_request(source, {"kind": "video", "title": title, "file": str(path.resolve())}, FileRequest)]
    if format_of(path) in PAGE_FORMATS:
        return [_request(source, {"html": read_text(path)})]
    if format_of(path) in TEXT_FORMATS:
        title, text = read_titled_text(path)
        return [_request(source, {"title": title, "text": text})]
    if format_of(path) in IMAGE_FORMATS:
        data = base64.b64encode(read_bytes(path, _MAX_IMAGE_BYTES)).decode()
        return [_request(source, {"kind": "claim", "image": f"data:image/{format_of(path)[1:]};base64,{data}"})]
    if format_of(path) in TABLE_FORMATS:
        # A file that is no table at all is refused before anything is checked.
        if not list(islice(stream_rows(path), 1)):
            raise InvalidInput(f"{path}: holds no rows")
        return _from_table(path)
    raise InvalidInput(f"{source}: not a file of a known kind ({', '.join(sorted(_FORMATS))})")


def _link(source: str) -> str | None:
    """Intake finds a link among words too, so a client without the server's packages loses little."""
    if re.fullmatch(r"(?:https?://|www\.)\S+", source, re.IGNORECASE):
        return source if "://" in source else f"https://{source}"
    # .md and .mov are also countries' and companies' domains.
    is_file_name = "/" not in source and format_of(Path(source)) in _FORMATS
    if is_file_name or not re.fullmatch(r"(?:[\w-]+[.:])+[\w-]+(?:[/?]\S*)?", source):
        return None
    require_extra("server", "A link without https://")
    from factlight_server.inputs.links import link_in

    return link_in(source)


def _from_table(path: Path) -> Iterator[CheckRequest | BadRow]:
    day_first = None
    with suppress(InvalidInput):
        day_first = order_of_dates(islice(stream_rows(path), _ROWS_FOR_DATES))
    try:
        for row in stream_rows(path):
            yield (
                BadRow(row)
                if isinstance(row, InvalidInput)
                else _request_or_fault(replace(row, day_first=day_first), path.parent)
            )
    except InvalidInput as error:
        yield BadRow(InvalidInput(f"{error}. The rest of the file was not read."))


def _request_or_fault(row: Row, folder: Path) -> CheckRequest | BadRow:
    try:
        return request_of(row, folder)
    except InvalidInput as error:
        return BadRow(error, str(row.fields.get("title", ""))[:_SHOWN_TITLE_CHARS] or None)


def request_of(row: Row, folder: Path) -> CheckRequest:
    """A row with only a title is a claim. A `video` names a file in `folder`."""
    content = {column: row.text(column) for column in CONTENT_COLUMNS if column in row.fields}
    if not content and "video" not in row.fields:
        raise row.error("needs a `title`, `text`, `url` or `video`")
    kind = "claim" if content.keys() <= {"title", "url"} else "article"
    fields = row.fields | content | {"kind": row.text("kind").lower() or (kind if "title" in content else "article")}
    # An article's own date is when its claims were made.
    published = date_if_clear(row.text("date"), row.day_first)
    fields["made_on"] = row.text("made_on") or (published and published.isoformat())
    if "depth" in fields:
        fields["depth"] = row.text("depth").lower()
    if isinstance(fields.get("evidence"), str):
        try:
            fields["evidence"] = msgspec.json.decode(fields["evidence"])
        except (msgspec.DecodeError, RecursionError):
            fields["evidence"] = [{"text": fields["evidence"]}]
    # In tables these columns hold file names and counts, not the data that the API takes.
    unused = {"video", "frames", "frame_times", *([] if row.text("image").startswith("data:") else ["image"])}
    frames = fields.get("frames")
    if isinstance(frames, list) and all(str(frame).startswith("data:") for frame in frames):
        unused -= {"frames", "frame_times"}
    fields = {name: value for name, value in fields.items() if name not in unused} | {"comments": comments_in(row)}
    if "video" in row.fields:
        file = file_named(row, row.text("video"), folder)
        return _request(row.place, fields | {"kind": "video", "file": str(file)}, FileRequest)
    return _request(row.place, fields)


def _request(place: str, fields: dict[str, Any], kind: type[CheckRequest] = CheckRequest) -> CheckRequest:
    try:
        return msgspec.convert(fields, kind, strict=False)
    except msgspec.ValidationError as error:
        raise InvalidInput(f"{place}: {error}") from error
