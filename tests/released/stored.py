"""Opens a recorded data folder, and asks a Factlight what it holds."""

import tarfile
from datetime import UTC, datetime
from pathlib import Path

from support.databases import execute

ARCHIVES = sorted(Path(__file__).parent.glob("*.tar.xz"))
# Where the data folder stands while it is recorded.
RECORDED_HOME = "/srv/factlight"
_REPORTS = [
    "keys list",
    "library list",
    "sources show https://gazette.example/story",
    "sources show blog.example",
    "feedback",
]


def reports(product, **settings):
    return {command: product.run(*command.split(), **settings).stdout for command in _REPORTS}


def unpack(archive, folder):
    with tarfile.open(archive) as opened:
        # An upload is kept for a day, so the files get today's time.
        opened.extractall(
            folder, filter=lambda entry, path: tarfile.data_filter(entry, path).replace(mtime=None, deep=False)
        )
    return folder


def relocate(database_url, home):
    """To here and now: a stored check names its upload by its whole path, and only today's LLM calls are reported."""
    execute(database_url, "UPDATE llm_spending SET day = :today", today=datetime.now(UTC).date().isoformat())
    for check_id, subject in execute(database_url, "SELECT id, subject FROM checks"):
        moved = bytes(subject).replace(RECORDED_HOME.encode(), str(home).encode())
        execute(database_url, "UPDATE checks SET subject = :moved WHERE id = :id", moved=moved, id=check_id)
