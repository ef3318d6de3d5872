"""The SDK's exceptions.

FactlightError
├── ConnectionFailed
├── Timeout
├── CheckFailed
└── ApiError
    ├── InvalidRequest   400, 413, 422
    ├── NotAllowed       401, 403
    ├── NotFound         404
    ├── RateLimited      429
    └── ServerError      5xx, or a reply that is not Factlight's
"""

from factlight._result import Check


class FactlightError(Exception):
    """The base of everything the SDK raises."""


class ConnectionFailed(FactlightError):
    """The server could not be reached."""


class Timeout(FactlightError, TimeoutError):
    """Time ran out. If `check` is set, it is the latest state, and the job goes on at the server."""

    def __init__(self, message: str, check: Check | None = None) -> None:
        super().__init__(message)
        self.check = check


class CheckFailed(FactlightError):
    """The check's job failed. `check` holds what had been found until then."""

    def __init__(self, check: Check) -> None:
        super().__init__(" ".join(warning.message for warning in check.warnings))
        self.check = check


class ApiError(FactlightError):
    """The server refused the request."""

    def __init__(self, message: str, *, status: int, code: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.retry_after = retry_after


class InvalidRequest(ApiError):
    pass


class NotAllowed(ApiError):
    pass


class NotFound(ApiError):
    pass


class RateLimited(ApiError):
    pass


class ServerError(ApiError):
    pass
