"""`factlight check`."""

import argparse
import asyncio
import secrets
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime

import msgspec

from factlight import AsyncClient, Check, CheckRequest, InvalidRequest, Notice
from factlight_server.cli.render import render, render_progress
from factlight_server.errors import InvalidInput, UserError
from factlight_server.files.requests import requests_from
from factlight_server.files.videos import FileRequest

Runner = Callable[[CheckRequest], AsyncIterator[Check]]


def run(options: argparse.Namespace) -> int:
    overrides = {name: value for name in ("depth", "private", "persuasion") if (value := getattr(options, name))}
    requests = [
        msgspec.structs.replace(request, **overrides)
        for source in options.inputs
        for request in requests_from(source, options.title)
    ]
    if options.title and not any(isinstance(request, FileRequest) for request in requests):
        raise InvalidInput("--title goes with a video or a picture.")
    return asyncio.run(_check_all(requests, options))


async def _check_all(requests: list[CheckRequest], options: argparse.Namespace) -> int:
    failures = 0
    async with _on_server(options.server) if options.server else _in_process() as states_of:
        for request in requests:
            try:
                async for check in states_of(request):
                    if check.stage and not options.json:
                        print(render_progress(check), file=sys.stderr)
            except (UserError, InvalidRequest) as error:
                if len(requests) == 1:
                    raise InvalidInput(str(error)) if isinstance(error, InvalidRequest) else error from None
                check = _refused(request, error)
            failures += check.status == "failed"
            print(msgspec.json.encode(check).decode() if options.json else render(check), flush=True)
    return 1 if failures else 0


def _refused(request: CheckRequest, error: Exception) -> Check:
    """Keeps a batch's output in step with its input."""
    return Check(
        id=secrets.token_hex(12),
        status="failed",
        kind=request.kind,
        title=request.title,
        url=request.url,
        verdict="uncertain",
        confidence=0,
        basis="screen",
        justification="The input could not be checked.",
        warnings=[Notice("not_checked", str(error))],
        checked_at=datetime.now(UTC),
    )


@asynccontextmanager
async def _in_process() -> AsyncIterator[Runner]:
    from factlight_server.checker import Checker
    from factlight_server.settings import read_settings
    from factlight_server.store.database import open_database

    settings = read_settings()
    checker = Checker(settings, open_database(settings.home))
    try:
        yield checker.run
    finally:
        await checker.close()


@asynccontextmanager
async def _on_server(url: str) -> AsyncIterator[Runner]:
    async with AsyncClient(url if "://" in url else f"http://{url}") as client:

        async def states_of(request: CheckRequest) -> AsyncIterator[Check]:
            fields = msgspec.to_builtins(request)
            check = await client.check(video=fields.pop("file", None), **fields)
            if check.status == "running":
                async for state in client.stream(check, timeout=None):
                    yield state
            else:
                yield check

        yield states_of
