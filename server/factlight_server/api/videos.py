"""Uploaded videos."""

import asyncio
from pathlib import Path
from typing import Any

from litestar import Request, get, post
from litestar.di import NamedDependency
from litestar.exceptions import NotFoundException
from litestar.params import FromPath
from litestar.response import File

from factlight import Upload
from factlight_server.api.access import Caller, only_own_checks
from factlight_server.api.checks import REFUSED, UNKNOWN
from factlight_server.inputs.decoding import MAX_VIDEO_BYTES
from factlight_server.service.service import Service
from factlight_server.store.keys import owner_id


@post("/v1/videos", tags=["Checks"], request_max_body_size=MAX_VIDEO_BYTES, responses=REFUSED)
async def upload_video(service: NamedDependency[Service], key: Caller, request: Request[Any, Any, Any]) -> Upload:
    """The body is the file itself: a video, a sound or a still. Send the id as a check's `video`."""
    await service.admit(key)
    return Upload(id=await service.uploads.add(request.stream(), owner_id(key)))


@get("/v1/checks/{check_id:str}/video", tags=["Checks"], responses=UNKNOWN, guards=[only_own_checks])
async def get_video(service: NamedDependency[Service], check_id: FromPath[str]) -> File:
    """The check's uploaded video, for as long as it is kept."""
    subject = await asyncio.to_thread(service.checks.subject, check_id)
    file = Path(subject.video) if subject and subject.video else None
    if file is None or not await asyncio.to_thread(file.is_file):
        raise NotFoundException("The server holds no video for this check. An upload is kept for a day.")
    return File(file, filename="video", media_type="application/octet-stream")
