"""`factlight check`."""

import argparse
import asyncio
import secrets
import sys
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import UTC, datetime
from typing import Any

import msgspec

from factlight import AsyncClient, Check, CheckRequest, InvalidRequest, Notice
from factlight_server.cli.formats import print_checks
from factlight_server.cli.render import render_progress
from factlight_server.errors import InvalidInput, UserError
from factlight_server.files.requests import requests_from
from factlight_server.files.videos import FileRequest

States = AsyncGenerator[Check, None]

_PROGRESS_SECONDS = 2


def run(options: argparse.Namespace) -> int:
    overrides = {name: value for name in ("depth", "private", "persuasion") if (value := getattr(options, name))}
    requests = [
        msgspec.structs.replace(request, **overrides)
        for source in options.inputs
        for request in requests_from(source, options.title)
    ]
    if options.title and not any(isinstance(request, FileRequest) for request in requests):
        raise InvalidInput("--title goes with a video or a picture.")
    return asyncio.run(_print_all(requests, options))


async def _print_all(requests: list[CheckRequest], options: argparse.Namespace) -> int:
    failures, shown_at, is_batch = 0, time.monotonic(), len(requests) > 1
    if options.server:
        url = options.server if "://" in options.server else f"http://{options.server}"
        states = _in_a_batch(url, requests) if is_batch else _on_server(url, requests[0])
    else:
        states = _in_process(requests)
    done, streams, held = 0, options.format in ("text", "json"), []
    async with aclosing(states):
        async for check in states:
            if check.stage:
                if options.format != "json":
                    print(render_progress(check), file=sys.stderr)
                continue
            done, failures = done + 1, failures + (check.status == "failed")
            if streams:
                print_checks([check], options.format)
            else:
                held.append(check)
            if is_batch and (time.monotonic() - shown_at > _PROGRESS_SECONDS or done == len(requests)):
                print(f"Checked {done} of {len(requests)}.", file=sys.stderr)
                shown_at = time.monotonic()
    print_checks(held, options.format)
    return 1 if failures else 0


def _refused(request: CheckRequest, cause: str) -> Check:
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
        warnings=[Notice("not_checked", cause)],
        checked_at=datetime.now(UTC),
    )


async def _in_process(requests: list[CheckRequest]) -> States:
    from factlight_server.checker import Checker
    from factlight_server.settings import read_settings
    from factlight_server.store.database import open_store

    settings = read_settings()
    checker = Checker(settings, open_store(settings))
    try:
        for request in requests:
            try:
                async for check in checker.run(request):
                    yield check
            except UserError as error:
                if len(requests) == 1:
                    raise
                yield _refused(request, str(error))
    finally:
        await checker.close()


async def _on_server(url: str, request: CheckRequest) -> States:
    async with AsyncClient(url) as client:
        try:
            check = await client.check(**_fields(request))
        except InvalidRequest as error:
            raise InvalidInput(str(error)) from None
        if check.status == "running":
            async for state in client.stream(check, timeout=None):
                yield state
        else:
            yield check


async def _in_a_batch(url: str, requests: list[CheckRequest]) -> States:
    async with AsyncClient(url) as client:
        asked = iter(requests)
        async for outcome in client.batch(map(_fields, requests), timeout=None):
            request = next(asked)
            yield outcome.check or _refused(request, outcome.problem.detail if outcome.problem else "")


def _fields(request: CheckRequest) -> Any:
    fields = msgspec.to_builtins(request)
    return {"video": fields.pop("file", None), **fields}
