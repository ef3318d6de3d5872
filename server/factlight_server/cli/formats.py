"""Finished checks on standard output, each as soon as it comes, in the format asked for."""

import io
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import msgspec

from factlight import Check, claim_review, write_csv
from factlight_server.cli.render import render
from factlight_server.text.safety import printable_json

Show = Callable[[Check], None]


@contextmanager
def printing(form: str) -> Iterator[Show]:
    if form == "claimreview":
        with _claim_reviews() as show:
            yield show
    elif form == "csv":
        yield _start_csv()
    else:
        yield lambda check: print(_as_json(check) if form == "json" else render(check), flush=True)


def _as_json(check: Check) -> str:
    return printable_json(msgspec.json.encode(check).decode())


def _start_csv() -> Show:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # The writer ends its own lines, and Windows would double them.
        sys.stdout.reconfigure(newline="")
    write_csv([], sys.stdout)

    def show(check: Check) -> None:
        write_csv([check], sys.stdout, header=False)
        sys.stdout.flush()

    return show


@contextmanager
def _claim_reviews() -> Iterator[Show]:
    shown = left_out = 0

    def show(check: Check) -> None:
        nonlocal shown, left_out
        if review := claim_review(check):
            markup = printable_json(json.dumps(review, ensure_ascii=False, indent=2))
            print("," if shown else "[", "  " + markup.replace("\n", "\n  "), sep="\n", end="", flush=True)
        shown, left_out = shown + bool(review), left_out + (not review)

    yield show
    print("\n]" if shown else "[]")
    if left_out:
        print(f"Left out {left_out} of {shown + left_out}, which weighed no evidence.", file=sys.stderr)
