"""Ends connections whose request has stopped arriving."""

import asyncio
import time
from typing import Any, ClassVar, cast

from litestar.exceptions import ClientException
from litestar.types import ASGIApp, Receive, ReceiveMessage, Scope, Send
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

# So that a byte now and then does not keep an upload open.
_LEAST_BYTES_A_SECOND = 2000


def with_header_deadline(seconds: float) -> type[HttpToolsProtocol]:
    return type("HeaderDeadline", (_HeaderDeadline,), {"seconds": seconds})


class _HeaderDeadline(HttpToolsProtocol):
    """uvicorn waits without limit for the headers of a request."""

    seconds: ClassVar[float]
    _deadline: asyncio.TimerHandle | None = None

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._wait_for_headers()

    def on_headers_complete(self) -> None:
        self._stop_waiting()
        super().on_headers_complete()

    def on_response_complete(self) -> None:
        if not self.pipeline:
            self._wait_for_headers()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def _wait_for_headers(self) -> None:
        self._stop_waiting()
        self._deadline = self.loop.call_later(self.seconds, self.transport.close)

    def _stop_waiting(self) -> None:
        if self._deadline:
            self._deadline.cancel()


def with_body_deadline(app: ASGIApp, seconds: float) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        allowance, has_more = seconds, True

        async def receiving() -> ReceiveMessage:
            nonlocal allowance, has_more
            if not has_more:
                return await receive()
            started = time.monotonic()
            try:
                async with asyncio.timeout(allowance):
                    message: Any = await receive()
            except TimeoutError:
                detail = "The request stopped arriving, or came too slowly."
                raise ClientException(detail, status_code=408, headers={"Connection": "close"}) from None
            earned = len(message.get("body", b"")) / _LEAST_BYTES_A_SECOND
            allowance = min(seconds, allowance - (time.monotonic() - started) + earned)
            has_more = message.get("more_body", False)
            return cast(ReceiveMessage, message)

        await app(scope, receiving, send)

    return guarded
