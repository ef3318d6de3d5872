"""`/v1/documents`."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, Any

from litestar import Request, post
from litestar.di import NamedDependency
from litestar.params import QueryParameter

from factlight import Document
from factlight_server.api.access import Caller
from factlight_server.api.checks import BUSY, REFUSED
from factlight_server.errors import InvalidInput
from factlight_server.service.own_files import documents_in
from factlight_server.service.service import Service
from factlight_server.store.scratch import scratch_folder

_MAX_FILE_BYTES = 20_000_000
_MAX_NAME_BYTES = 200
_FILE_NAME = re.compile(r"^[^\x00-\x1f/\\]{1,200}\.\w{1,20}")
# Each may take a process of 1 GB, so few are read at once, and away from the threads that serve checks.
_reader = ThreadPoolExecutor(3, "documents")


@post(
    "/v1/documents", tags=["Checks"], status_code=200, request_max_body_size=_MAX_FILE_BYTES, responses=REFUSED | BUSY
)
async def read_documents(
    service: NamedDependency[Service],
    key: Caller,
    request: Request[Any, Any, Any],
    name: Annotated[str, QueryParameter(description="The file's name, whose ending says how it is read.")],
) -> list[Document]:
    """The body is a text, page, PDF, Word file or table. Gives Markdown to send as `evidence`, and stores nothing."""
    await service.admit(key)
    if not _FILE_NAME.fullmatch(name) or len(name.encode(errors="replace")) > _MAX_NAME_BYTES:
        raise InvalidInput("`name` must be the file's name with its ending, such as minutes.pdf, and no folder.")
    content = await request.body()
    return await asyncio.get_running_loop().run_in_executor(_reader, _read, name, content, service.settings.home)


def _read(name: str, content: bytes, home: Path) -> list[Document]:
    with scratch_folder(home) as folder:
        # On Windows a colon would name a drive.
        path = Path(folder, name.replace(":", "_"))
        path.write_bytes(content)
        try:
            return documents_in(path)
        except InvalidInput as error:
            raise InvalidInput(str(error).replace(str(path), name)) from error
