"""`factlight check`."""

import argparse
import asyncio
import os
import secrets
import sys
import time
from collections import deque
from collections.abc import AsyncGenerator, Iterable, Iterator
from contextlib import aclosing
from datetime import UTC, datetime
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, cast

import msgspec
from msgspec.structs import replace

from factlight import AsyncClient, Check, CheckRequest, Document, InvalidRequest
from factlight_server import notices
from factlight_server.cli.formats import printing
from factlight_server.cli.render import render_progress
from factlight_server.errors import InvalidInput, UserError
from factlight_server.extras import require_extra
from factlight_server.inputs.files.requests import BadRow, requests_from
from factlight_server.inputs.files.text import OFFICE_FORMATS, format_of
from factlight_server.inputs.files.videos import FileRequest
from factlight_server.text.safety import whole_characters

States = AsyncGenerator[Check, None]
Requests = Iterator[CheckRequest | BadRow]

_PROGRESS_SECONDS = 2
_OVERRIDES = (
    "depth",
    "private",
    "persuasion",
    "every_claim",
    "own_evidence_only",
    "also_search",
    "made_on",
    "question",
)


def run(options: argparse.Namespace) -> int:
    overrides = {name: value for name in _OVERRIDES if (value := getattr(options, name))}
    sources = [_requests_from(source, options.title) for source in options.inputs]
    if options.title and not any(isinstance(one, list) and isinstance(one[0], FileRequest) for one in sources):
        raise InvalidInput("--title goes with a video, a sound or a picture.")
    evidence = [document for path in options.evidence for document in _documents_in(path)]
    requests: Requests = (
        request if isinstance(request, BadRow) else _as_asked(request, evidence, overrides)
        for request in chain.from_iterable(sources)
    )
    first = list(islice(requests, 2))
    if len(first) == 1 and isinstance(first[0], BadRow):
        raise first[0].error
    requests, is_batch = chain(first, requests), len(first) > 1
    if not options.server:
        states = _in_process(requests, options.format, is_batch=is_batch, may_search=not options.private)
    else:
        url = options.server if "://" in options.server else f"http://{options.server}"
        states = _in_a_batch(url, requests) if is_batch else _on_server(url, cast(CheckRequest, first[0]))
    return asyncio.run(_print_all(states, options.format, is_batch=is_batch))


def _requests_from(source: str, title: str | None) -> Iterable[CheckRequest | BadRow]:
    if format_of(path := Path(source)) not in OFFICE_FORMATS or not os.path.isfile(source):  # noqa: PTH113
        return requests_from(source, title)
    return [_valid(CheckRequest(text="".join(part.text for part in _documents_in(path))), source)]


def _documents_in(path: Path) -> list[Document]:
    require_extra("server", "Reading a file")
    from factlight_server.service.own_files import documents_in

    return documents_in(path)


def _as_asked(request: CheckRequest, evidence: list[Document], overrides: dict[str, Any]) -> CheckRequest | BadRow:
    if evidence:
        # At depth `auto` a sure screen is the answer, and the files would go unread.
        depth = "evidence" if request.depth == "auto" else request.depth
        request = replace(request, evidence=[*request.evidence, *evidence], depth=depth)
        if isinstance(fault := _valid(request, "With --evidence"), BadRow):
            return fault
    return replace(request, **overrides)


def _valid(request: CheckRequest, place: str) -> CheckRequest | BadRow:
    """The limits that a server would apply."""
    try:
        return msgspec.convert(msgspec.to_builtins(request), type(request))
    except msgspec.ValidationError as error:
        return BadRow(InvalidInput(f"{place}: {error}"), request.title)


async def _print_all(states: States, form: str, *, is_batch: bool) -> int:
    done, failures, shown_at = 0, 0, time.monotonic()
    with printing(form) as show:
        async with aclosing(states):
            async for check in states:
                if check.stage:
                    await _show_progress(form, check)
                    continue
                show(check)
                done, failures = done + 1, failures + (check.status == "failed")
                if is_batch and time.monotonic() - shown_at > _PROGRESS_SECONDS:
                    print(f"Checked {done} so far.", file=sys.stderr)
                    shown_at = time.monotonic()
    if is_batch:
        print(f"Checked {done - failures} of {done}.", file=sys.stderr)
    return 1 if failures else 0


async def _show_progress(form: str, check: Check) -> None:
    if form != "json":
        print(render_progress(check), file=sys.stderr)


def _refused(request: CheckRequest | BadRow, cause: object) -> Check:
    """Keeps a batch's output in step with its input."""
    known = CheckRequest(title=request.title) if isinstance(request, BadRow) else request
    return Check(
        id=secrets.token_hex(12),
        status="failed",
        kind=known.kind,
        title=known.title,
        url=known.url,
        verdict="uncertain",
        confidence=0,
        basis="screen",
        justification="The input could not be checked.",
        warnings=[notices.NOT_CHECKED(cause=whole_characters(str(cause)))],
        checked_at=datetime.now(UTC),
    )


async def _in_process(requests: Requests, form: str, *, is_batch: bool, may_search: bool) -> States:
    from factlight_server.check.cascade import Cascade
    from factlight_server.cli.contact import ask_for_contact
    from factlight_server.settings import read_settings
    from factlight_server.store.database import open_store

    settings = read_settings()
    cascade = Cascade(settings, store := open_store(settings))
    if may_search:
        ask_for_contact(settings, store)
    try:
        for request in requests:
            try:
                if isinstance(request, BadRow):
                    raise request.error
                yield await cascade.run(request, partial(_show_progress, form))
            except UserError as error:
                if not is_batch:
                    raise
                yield _refused(request, error)
    finally:
        await cascade.close()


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


async def _in_a_batch(url: str, requests: Requests) -> States:
    taken: deque[CheckRequest | BadRow] = deque()

    def to_send() -> Iterator[Any]:
        for request in requests:
            taken.append(request)
            if not isinstance(request, BadRow):
                yield _fields(request)

    async with AsyncClient(url) as client:
        async for outcome in client.batch(to_send(), timeout=None):
            while isinstance(request := taken.popleft(), BadRow):
                yield _refused(request, request.error)
            yield outcome.check or _refused(request, outcome.problem.detail if outcome.problem else "")
    for last in taken:
        yield _refused(last, cast(BadRow, last).error)


def _fields(request: CheckRequest) -> Any:
    fields = msgspec.to_builtins(request)
    return {"video": fields.pop("file", None), **fields}
