"""Every failure as `{"code": ..., "detail": ...}`."""

import logging
from http import HTTPStatus
from typing import Any

from litestar import Request, Response
from litestar.exceptions import HTTPException

from factlight import Problem
from factlight_server.errors import InvalidInput, ModelUnavailable

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 16_000_000
_CODES = {400: "invalid_request", 401: "key_required", 403: "forbidden", 404: "not_found", 413: "too_large"}


def problem_response(request: Request[Any, Any, Any], error: Exception) -> Response[Problem]:
    headers = None
    if isinstance(error, InvalidInput):
        status, detail = 400, str(error)
    elif isinstance(error, ModelUnavailable):
        status, detail = 503, str(error)
    elif isinstance(error, HTTPException) and error.status_code < 500:
        status, detail, headers = error.status_code, _detail(request, error), error.headers
    else:
        log.error("A request failed", exc_info=error)
        status, detail = 500, "The server failed. Its log says why."
    code = _CODES.get(status, HTTPStatus(status).name.lower())
    return Response(Problem(code, detail), status_code=status, headers=headers, media_type="application/json")


def _detail(request: Request[Any, Any, Any], error: HTTPException) -> str:
    if error.status_code == 413:
        limit = request.route_handler.resolve_request_max_body_size() or MAX_BODY_BYTES
        return f"The request is larger than the limit of {limit // 10**6} MB."
    if isinstance(error.extra, list):
        return "; ".join(f"`{item.get('key')}`: {item.get('message')}" for item in error.extra)
    return error.detail
