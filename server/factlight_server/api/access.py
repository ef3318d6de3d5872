"""Who may call: this machine's programs and paired extensions, never another site's page; with keys, their holders."""

import hmac
from contextlib import suppress
from typing import Any, NoReturn
from urllib.parse import urlsplit

from litestar import Request
from litestar.connection import ASGIConnection
from litestar.datastructures import Headers
from litestar.di import NamedDependency
from litestar.exceptions import NotAuthorizedException, NotFoundException, PermissionDeniedException
from litestar.middleware import ASGIMiddleware
from litestar.types import ASGIApp, Receive, Scope, Send

from factlight_server.service.service import Service
from factlight_server.settings import LOOPBACK_HOSTS
from factlight_server.store.database import OUTAGE, look_up
from factlight_server.store.keys import Key, owner_id

Caller = NamedDependency[Key | None]

_OPEN = ("/v1/health", "/v1/ready")
_EXTENSIONS = ("chrome-extension://", "moz-extension://")


class NotPaired(PermissionDeniedException):
    pass


class Access(ASGIMiddleware):
    def __init__(self, service: Service, *, is_exposed: bool) -> None:
        self._service = service
        self._own_key = service.settings.api_key
        self._always_needs_key = is_exposed or self._own_key is not None
        self._had_keys = False

    async def handle(self, scope: Scope, receive: Receive, send: Send, next_app: ASGIApp) -> None:
        headers = Headers.from_scope(scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        # The router's pattern, since it also takes other spellings of a path.
        route = scope["path_template"]
        is_api = route.startswith(("/v1/", "/metrics"))
        needs_key = await self._needs_key()
        # A site can point its own name at 127.0.0.1. Where a key is needed, that gains it nothing.
        if not needs_key and not _is_loopback(host):
            raise PermissionDeniedException("This server answers only to 127.0.0.1 and localhost.")
        if origin is None:
            foreign = is_api and headers.get("sec-fetch-site") in ("cross-site", "same-site")
        else:
            foreign = origin not in (f"http://{host}", f"https://{host}") and not origin.startswith(_EXTENSIONS)
        if foreign:
            raise PermissionDeniedException("Other sites' pages may not call this server.")
        is_guarded, authorization = is_api and route not in _OPEN, headers.get("authorization", "")
        if is_guarded and not needs_key and _is_from_an_extension(headers, host):
            secret = authorization.partition(" ")[2]
            if not await look_up(self._service.store, lambda: self._service.pairings.knows(secret)):
                raise NotPaired("This extension is not paired with the server. Open its options to pair it.")
        key = await self._key_in(authorization) if is_guarded and needs_key else None
        scope["state"].update(key=key, key_required=needs_key)
        await next_app(scope, receive, send)

    async def _needs_key(self) -> bool:
        if not self._always_needs_key:
            # While the database is down, the last answer holds.
            with suppress(*OUTAGE):
                self._had_keys = await look_up(self._service.store, self._service.keys.are_required)
        return self._always_needs_key or self._had_keys

    async def _key_in(self, authorization: str) -> Key | None:
        """None for the operator's own key, which has no limits."""
        scheme, _, secret = authorization.partition(" ")
        if scheme.lower() == "bearer":
            if self._own_key and hmac.compare_digest(secret.encode(), self._own_key.encode()):
                return None
            if key := await look_up(self._service.store, lambda: self._service.keys.find(secret)):
                return key
        cause = "This server does not accept that key." if scheme.lower() == "bearer" else "This server needs a key."
        raise NotAuthorizedException(cause, headers={"WWW-Authenticate": "Bearer"})


async def key_of(request: Request[Any, Any, Any]) -> Key | None:
    key: Key | None = request.state.key
    return key


def require_operator(key: Key | None, to: str) -> None:
    if key:
        raise PermissionDeniedException(f"Only the person who runs this server can {to}.")


async def only_own_checks(connection: ASGIConnection[Any, Any, Any, Any], _handler: object) -> None:
    """Another key's check looks just like one that does not exist."""
    if (check_id := connection.path_params.get("check_id")) is not None:
        service: Service = connection.app.state.service
        if await service.owner_of(check_id) != owner_id(connection.state.key):
            unknown_check()


def unknown_check() -> NoReturn:
    raise NotFoundException("There is no such check. It may have been deleted.")


def _is_from_an_extension(headers: Headers, host: str) -> bool:
    """Its GET has no origin, and Firefox even calls it same-origin. But unlike our own pages it names no referrer."""
    is_by_script = "sec-fetch-site" in headers and headers.get("sec-fetch-mode") != "navigate"
    is_of_a_page = headers.get("referer", "").startswith((f"http://{host}/", f"https://{host}/"))
    return (is_by_script and not is_of_a_page) or headers.get("origin", "").startswith(_EXTENSIONS)


def _is_loopback(host: str) -> bool:
    try:
        return urlsplit(f"//{host}").hostname in LOOPBACK_HOSTS
    except ValueError:
        return False
