"""Every failure as `{"code": ..., "detail": ...}`."""

import logging
import re
from http import HTTPStatus
from typing import Any

from litestar import Request, Response
from litestar.exceptions import HTTPException

from factlight import Problem
from factlight_server.api.access import NotPaired
from factlight_server.errors import InvalidInput, ModelUnavailable, TooMany, is_full_disk
from factlight_server.store.database import OUTAGE

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 16_000_000
_CODES = {400: "invalid_request", 401: "key_required", 403: "forbidden", 404: "not_found", 413: "too_large"}
_DATABASE_RETRY_SECONDS = 2
_TOO_LONG = re.compile(r"Expected `(str|array)` of length <= (\d+)")
_READERS_NAMES = {"url": "address", "html": "page", "q": "search"}


def problem_response(request: Request[Any, Any, Any], error: Exception) -> Response[Problem]:
    status, problem = problem_of(error)
    headers = error.headers if isinstance(error, HTTPException) else None
    if status == 413:
        limit = request.route_handler.resolve_request_max_body_size() or MAX_BODY_BYTES
        problem = Problem(problem.code, f"The request is larger than the limit of {limit // 10**6} MB.")
    elif status in (429, 503):
        headers = {"Retry-After": str(error.seconds if isinstance(error, TooMany) else _DATABASE_RETRY_SECONDS)}
    return Response(problem, status_code=status, headers=headers, media_type="application/json")


def problem_of(error: Exception) -> tuple[int, Problem]:
    if isinstance(error, TooMany):
        return 429, Problem(error.code, str(error))
    if isinstance(error, NotPaired):
        return 403, Problem("not_paired", error.detail)
    if isinstance(error, InvalidInput):
        status, detail = 400, str(error)
    elif isinstance(error, ModelUnavailable):
        status, detail = 503, str(error)
    elif isinstance(error, HTTPException) and error.status_code < 500:
        status, detail = error.status_code, _detail(error)
    else:
        log.error("A request failed", exc_info=error)
        if is_full_disk(error):
            status, detail = 507, "The server cannot write to its disk, which may be full. This was not stored."
        elif isinstance(error, OUTAGE):
            status, detail = 503, "The server's database does not answer. Try again."
        else:
            status, detail = 500, "The server failed. Its log says where."
    return status, Problem(_CODES.get(status, HTTPStatus(status).name.lower()), detail)


def _detail(error: HTTPException) -> str:
    if isinstance(error.extra, list):
        return " ".join(_fault(str(item.get("key")), str(item.get("message"))) for item in error.extra)
    return error.detail


def _fault(field: str, message: str) -> str:
    """A reader can send too much. The other faults are a program's, and are told in its terms."""
    if not (limit := _TOO_LONG.match(message)):
        return f"`{field}`: {message}."
    name = _READERS_NAMES.get(field) or re.sub(r"\[(\d+)\]\.?", lambda at: f" no. {int(at[1]) + 1} ", field).strip()
    if limit[1] == "array":
        return f"Too much was sent as {name}: the limit is {limit[2]} items."
    return f"The {name} is too long: the limit is {limit[2]} characters."
