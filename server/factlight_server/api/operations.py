"""Health, readiness and metrics, and the record of each request."""

import asyncio
import logging
import time
from typing import Any

from litestar import Request, Response, get
from litestar.di import NamedDependency
from litestar.openapi import ResponseSpec
from litestar.types import ASGIApp, Message, Receive, Scope, Send
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from factlight import Health, Problem
from factlight_server.errors import ModelUnavailable
from factlight_server.service import metrics
from factlight_server.service.service import Service

log = logging.getLogger(__name__)

_NOT_READY = {503: ResponseSpec(Problem, description="It cannot take checks now.", generate_examples=False)}
_METHODS = ("GET", "POST", "PUT", "DELETE")


@get("/v1/health", tags=["Server"])
async def get_health(service: NamedDependency[Service], request: Request[Any, Any, Any]) -> Health:
    """The server's version, its execution provider and the state of each model. Needs no key."""
    return await service.health(key_required=request.state.key_required)


@get("/v1/ready", tags=["Server"], status_code=204, responses=_NOT_READY)
async def get_ready(service: NamedDependency[Service]) -> None:
    """Whether the server can take checks: it can write to its database, and is not shutting down. Needs no key."""
    if service.stopping.is_set():
        raise ModelUnavailable("The server is shutting down.")
    if not await asyncio.to_thread(service.can_store):
        raise ModelUnavailable("The server's disk is full. Delete checks, or free some space.")


@get("/metrics", include_in_schema=False)
async def get_metrics(service: NamedDependency[Service]) -> Response[bytes]:
    metrics.UNFINISHED.set(await asyncio.to_thread(service.checks.count_unfinished))
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST.partition("; charset")[0])


def recorded(app: ASGIApp) -> ASGIApp:
    """Records the route's pattern and never the path, whose parts a caller chooses."""

    async def record(scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def sending(message: Message) -> None:
            await send(message)
            if message["type"] == "http.response.start":
                seconds, route, status = (
                    time.perf_counter() - started,
                    scope.get("path_template", ""),
                    message["status"],
                )
                method = next((known for known in _METHODS if known == scope.get("method")), "other")
                metrics.REQUESTS.labels(method, route, status).observe(seconds)
                key = scope.get("state", {}).get("key")
                fields = {"method": method, "route": route, "status": status, "ms": round(1000 * seconds, 1)}
                log.info("request", extra={"fields": fields | {"key": key and key.name}})

        await app(scope, receive, sending)

    return record
