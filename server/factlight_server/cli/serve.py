"""`factlight serve`."""

import argparse
import asyncio
import logging
import signal
import socket
import sys
from contextlib import suppress

import uvicorn

from factlight_server.api.app import create_app
from factlight_server.errors import InvalidInput, UserError
from factlight_server.service import Service
from factlight_server.settings import LOOPBACK_HOSTS, read_settings


class _Server(uvicorn.Server):
    def __init__(self, service: Service) -> None:
        config = uvicorn.Config(
            create_app(service),
            lifespan="off",
            log_level="warning",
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
    if options.host not in LOOPBACK_HOSTS and not settings.api_key:
        raise InvalidInput(f"Serving on {options.host} opens the server to other machines. Set FACTLIGHT_API_KEY.")
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    with _bind(options.host, options.port) as listener:
        asyncio.run(_serve(Service(settings), listener))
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


async def _serve(service: Service, listener: socket.socket) -> None:
    host, port = listener.getsockname()[:2]
    main = asyncio.current_task()
    assert main
    # Either signal takes the orderly way out, which ends builds and hands jobs back.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: main.get_loop().call_soon_threadsafe(main.cancel))
    with suppress(asyncio.CancelledError):
        async with service.running():
            listener.listen()
            print(f"Factlight is serving on http://{f'[{host}]' if ':' in host else host}:{port}", flush=True)
            await _Server(service).serve([listener])
            # uvicorn raises the signal again as it returns; let that land before the clean-up starts.
            await asyncio.sleep(0.01)
