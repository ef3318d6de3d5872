"""Failures whose message is written for the person who has to mend them."""

import errno

_POSTGRESQL_DISK_FULL = "53100"


class UserError(Exception):
    """Shown as one line, without a traceback."""


class InvalidInput(UserError):
    """A request, file or setting that cannot be used as it is."""


class ModelUnavailable(UserError):
    """A model is still building, or could not be built."""


class TooMany(UserError):
    """A rate limit or the queue is full. Trying again after `seconds` may work."""

    def __init__(self, message: str, code: str, seconds: int) -> None:
        super().__init__(message)
        self.code = code
        self.seconds = seconds


def is_full_disk(error: BaseException) -> bool:
    """Whether the file system, SQLite or PostgreSQL had no room to write."""
    cause = getattr(error, "orig", error)
    return (
        getattr(cause, "errno", None) in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
        or getattr(cause, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR"))
        or getattr(cause, "sqlstate", None) == _POSTGRESQL_DISK_FULL
    )
