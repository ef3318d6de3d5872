"""Failures whose message is written for the person who has to mend them."""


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
