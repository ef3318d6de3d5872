"""`/v1/library`."""

from typing import Annotated, Any

from litestar import Controller, Request, delete, get, post
from litestar.di import NamedDependency
from litestar.exceptions import NotFoundException
from litestar.params import FromPath, QueryParameter
from msgspec.structs import replace

from factlight import Feed, Library, LibraryHit, LibraryImport
from factlight_server.api.access import Caller, require_operator
from factlight_server.api.checks import REFUSED, UNKNOWN
from factlight_server.inputs.decoding import MAX_VIDEO_BYTES
from factlight_server.service.service import Service

_MAX_QUERY_CHARS = 1000


class LibraryRoutes(Controller):
    path = "/v1/library"
    tags = ("Library",)

    @get(responses=REFUSED)
    async def get_library(self, service: NamedDependency[Service], key: Caller) -> Library:
        """The files and feeds. Only the operator sees their folders and addresses."""
        library = await service.librarian.listing()
        if not key:
            return library
        return Library(
            files=[
                replace(file, name=_last_part(file.name), problem=file.problem and "It cannot be read.")
                for file in library.files
            ],
            feeds=list(map(without_address, library.feeds)),
        )

    @get("/search", responses=REFUSED)
    async def search_library(
        self,
        service: NamedDependency[Service],
        key: Caller,
        q: Annotated[str, QueryParameter(min_length=1, max_length=_MAX_QUERY_CHARS)],
    ) -> list[LibraryHit]:
        """The documents that the evidence stage would be given for a claim, the best first."""
        await service.admit(key)
        return await service.librarian.search(q.replace("\0", " "))

    @post("/files", request_max_body_size=MAX_VIDEO_BYTES, responses=REFUSED)
    async def add_to_library(
        self,
        service: NamedDependency[Service],
        key: Caller,
        request: Request[Any, Any, Any],
        name: Annotated[str, QueryParameter(description="The file's name, whose ending says how it is read.")],
        replaces: Annotated[bool, QueryParameter(name="replace", description="Replace one of that name.")] = False,
        date: Annotated[str, QueryParameter(max_length=64, description="When a picture was published.")] = "",
        url: Annotated[str, QueryParameter(max_length=2000, description="Where it was published.")] = "",
    ) -> LibraryImport:
        """The body is the file itself. Without `replace`, it is refused if an earlier upload would lose by it."""
        require_operator(key, to="change its library")
        return await service.librarian.add(name, request.stream(), replace=replaces, date=date.strip(), url=url.strip())

    @delete("/files/{file_id:int}", responses=UNKNOWN)
    async def remove_from_library(self, service: NamedDependency[Service], key: Caller, file_id: FromPath[int]) -> None:
        """Removes a file's documents. A feed is no longer updated either."""
        require_operator(key, to="change its library")
        if not await service.librarian.remove(file_id):
            raise NotFoundException("The library has no such file.")

    @post("/update", status_code=202, responses=REFUSED)
    async def update_library(
        self,
        service: NamedDependency[Service],
        key: Caller,
        url: Annotated[
            str | None, QueryParameter(max_length=2000, description="Another feed than the default.")
        ] = None,
    ) -> Library:
        """Starts to fetch a feed of fact checks, which is then kept fresh. `GET /v1/library` shows the progress."""
        require_operator(key, to="change its library")
        await service.librarian.update(url)
        return await service.librarian.listing()

    @post("/wikipedia", status_code=202, responses=REFUSED)
    async def fetch_wikipedia(
        self,
        service: NamedDependency[Service],
        key: Caller,
        language: Annotated[str, QueryParameter(description="One of the setup's `wikipedia_languages`.")] = "en",
        size: Annotated[str, QueryParameter(description="One of its `wikipedia_sizes`.")] = "top_mini",
    ) -> Library:
        """Starts to download a copy of Wikipedia, in place of an older one in that language."""
        require_operator(key, to="change its library")
        await service.librarian.fetch_wikipedia(language, size)
        return await service.librarian.listing()


def without_address(feed: Feed) -> Feed:
    return replace(feed, url=_last_part(feed.url), detail=None)


def _last_part(name: str) -> str:
    return name.partition("?")[0].replace("\\", "/").rpartition("/")[2].rpartition("@")[2]
