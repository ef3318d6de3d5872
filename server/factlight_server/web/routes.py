"""`/`, `/setup`, `/pair`, `/library` and `/checks/{id}`: fixed pages, which their scripts fill from the API."""

import mimetypes
from pathlib import Path

from litestar import MediaType, Router, get
from litestar.params import FromPath
from litestar.static_files import create_static_files_router

from factlight_server.web.downloads import extension_file, extension_files

_FOLDER = Path(__file__).parent
_HOME, _REPORT, _LIBRARY, _SETUP, _PAIR = (
    (_FOLDER / f"{name}.html").read_text(encoding="utf-8") for name in ("home", "check", "library", "setup", "pair")
)
_POLICY = "default-src 'self'; img-src 'self' data:; media-src blob:; frame-ancestors 'none'; base-uri 'none'"

# Windows' registry may call scripts plain text, and browsers then refuse them as modules.
mimetypes.add_type("text/javascript", ".js")


@get("/", media_type=MediaType.HTML)
async def home_page() -> str:
    return _HOME


@get("/checks/{check_id:str}", media_type=MediaType.HTML)
async def report_page(check_id: FromPath[str]) -> str:
    return _REPORT


@get("/library", media_type=MediaType.HTML)
async def library_page() -> str:
    return _LIBRARY


@get("/setup", media_type=MediaType.HTML)
async def setup_page() -> str:
    return _SETUP


@get("/pair", media_type=MediaType.HTML)
async def pair_page() -> str:
    return _PAIR


pages = Router(
    "/",
    route_handlers=[
        home_page,
        report_page,
        library_page,
        setup_page,
        pair_page,
        extension_files,
        extension_file,
        create_static_files_router("/static", [_FOLDER / "static"]),
        create_static_files_router("/client", [_FOLDER / "client"], name="client"),
    ],
    include_in_schema=False,
    response_headers={
        "Content-Security-Policy": _POLICY,
        "Referrer-Policy": "same-origin",
        "Cache-Control": "no-cache",
    },
)
