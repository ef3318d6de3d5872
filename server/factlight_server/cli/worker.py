"""`factlight worker`."""

import argparse
import asyncio

from prometheus_client import start_http_server

from factlight_server.cli.signals import until_signalled
from factlight_server.errors import UserError
from factlight_server.service.logs import start_logging
from factlight_server.service.service import Service
from factlight_server.settings import read_settings


def run(options: argparse.Namespace) -> int:
    settings = read_settings()
    start_logging(settings.log_level)
    if options.metrics_port:
        try:
            start_http_server(options.metrics_port, options.host)
        except (OSError, OverflowError) as error:
            raise UserError(f"Cannot serve metrics on {options.host}:{options.metrics_port}: {error}.") from error
    until_signalled(_work(Service(settings, screens=False)))
    return 0


async def _work(service: Service) -> None:
    async with service.running():
        print("Factlight is taking jobs.", flush=True)
        await asyncio.Event().wait()
