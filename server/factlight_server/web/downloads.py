"""`/extension`: the built browser extension, so that a reader needs no Node.js."""

import io
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from litestar import Response, get
from litestar.exceptions import NotFoundException
from litestar.params import FromPath

# In a wheel, and in a checkout.
_PLACES = (Path(__file__).parent / "extension", Path(__file__).parents[3] / "extension" / ".output")
_BROWSERS = ("chrome", "firefox")


def _builds() -> dict[str, Path]:
    folders = ((browser, place / f"{browser}-mv3") for place in reversed(_PLACES) for browser in _BROWSERS)
    return {f"factlight-{browser}.zip": folder for browser, folder in folders if (folder / "manifest.json").is_file()}


@get("/extension", sync_to_thread=True)
def extension_files() -> list[str]:
    return list(_builds())


@get("/extension/{name:str}", sync_to_thread=True)
def extension_file(name: FromPath[str]) -> Response[bytes]:
    if (folder := _builds().get(name)) is None:
        raise NotFoundException("This server has no such build of the extension.")
    with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted(filter(Path.is_file, folder.rglob("*"))):
            archive.write(file, file.relative_to(folder))
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(packed.getvalue(), media_type="application/zip", headers=headers)
