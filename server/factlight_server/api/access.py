"""Who may call: this machine's programs and browser extensions, never another site's page."""

import hmac
from urllib.parse import urlsplit

from litestar.datastructures import Headers
from litestar.exceptions import NotAuthorizedException, PermissionDeniedException
from litestar.middleware import ASGIMiddleware
from litestar.types import ASGIApp, Receive, Scope, Send

from factlight_server.settings import LOOPBACK_HOSTS

_EXTENSIONS = ("chrome-extension://", "moz-extension://")


class Access(ASGIMiddleware):
    def __init__(self, api_key: str | None) -> None:
        self._api_key = api_key

    async def handle(self, scope: Scope, receive: Receive, send: Send, next_app: ASGIApp) -> None:
        headers = Headers.from_scope(scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        is_api = scope["path"].startswith("/v1/")
        # A site can point its own name at 127.0.0.1. With a key set, that gains it nothing.
        if self._api_key is None and not _is_loopback(host):
            raise PermissionDeniedException("This server answers only to 127.0.0.1 and localhost.")
        if origin is None:
            foreign = is_api and headers.get("sec-fetch-site") in ("cross-site", "same-site")
        else:
            foreign = origin not in (f"http://{host}", f"https://{host}") and not origin.startswith(_EXTENSIONS)
        if foreign:
            raise PermissionDeniedException("Other sites' pages may not call this server.")
        if self._api_key and is_api and scope["path"] != "/v1/health":
            sent = headers.get("authorization", "").encode()
            if not hmac.compare_digest(sent, f"Bearer {self._api_key}".encode()):
                raise NotAuthorizedException("Send the server's key as `Authorization: Bearer KEY`.")
        await next_app(scope, receive, send)


def _is_loopback(host: str) -> bool:
    try:
        return urlsplit(f"//{host}").hostname in LOOPBACK_HOSTS
    except ValueError:
        return False
