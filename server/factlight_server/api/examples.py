"""`/v1/examples`."""

from importlib.resources import files

import msgspec
from litestar import get

from factlight import CheckRequest


@get("/v1/examples", tags=["Server"], sync_to_thread=True)
def list_examples() -> list[CheckRequest]:
    """Invented stories, each ready to be sent as a check."""
    stories = sorted((file for file in files("factlight_examples").iterdir() if file.name.endswith(".json")), key=str)
    return [msgspec.json.decode(file.read_bytes(), type=CheckRequest) for file in stories]
