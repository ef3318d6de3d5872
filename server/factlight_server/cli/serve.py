"""`factlight serve`."""

import argparse
import asyncio
import socket
import sys

import uvicorn

from factlight_server.api.app import create_app
from factlight_server.api.stalls import with_header_deadline
from factlight_server.cli.contact import ask_for_contact
from factlight_server.cli.library import offer_downloads
from factlight_server.cli.signals import until_signalled
from factlight_server.errors import InvalidInput, UserError
from factlight_server.service.logs import start_logging
from factlight_server.service.service import Service
from factlight_server.settings import LOOPBACK_HOSTS, read_settings


class _Server(uvicorn.Server):
    def __init__(self, service: Service, *, is_exposed: bool) -> None:
        config = uvicorn.Config(
            create_app(service, is_exposed=is_exposed),
            interface="asgi3",
            http=with_header_deadline(service.settings.stall_seconds),
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            timeout_graceful_shutdown=10,
        )
        super().__init__(config)
        self._service = service

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Event streams would otherwise hold the shutdown up until their checks finish.
        self._service.stopping.set()
        await super().shutdown(sockets)


def run(options: argparse.Namespace) -> int:
    settings = read_settings()
    start_logging(settings.log_level)
    service, is_exposed = Service(settings, works=not options.no_jobs), options.host not in LOOPBACK_HOSTS
    if is_exposed and not (settings.api_key or service.keys.all()):
        remedy = "Make a key with `factlight keys add NAME`, or set FACTLIGHT_API_KEY."
        raise InvalidInput(f"Serving on {options.host} opens the server to other machines. {remedy}")
    with _bind(options.host, options.port) as listener:
        ask_for_contact(settings, service.store)
        offer_downloads(settings, service.store)
        until_signalled(_serve(service, listener, is_exposed=is_exposed))
    return 0


def _bind(host: str, port: int) -> socket.socket:
    """Done first, so that a port in use is reported before any model is built."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    if sys.platform != "win32":
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except (OSError, OverflowError) as error:
        listener.close()
        raise UserError(f"Cannot serve on {host}:{port}: {error}. Choose another --port.") from error
    return listener


async def _serve(service: Service, listener: socket.socket, *, is_exposed: bool) -> None:
    host, port = listener.getsockname()[:2]
    async with service.running():
        server = _Server(service, is_exposed=is_exposed)
        listener.listen()
        print(f"Factlight is serving on http://{f'[{host}]' if ':' in host else host}:{port}", flush=True)
        await server.serve([listener])
        # uvicorn raises the signal again as it returns; let that land before the clean-up starts.
        await asyncio.sleep(0.01)
