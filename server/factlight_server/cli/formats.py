"""Finished checks on standard output, in the format asked for."""

import io
import json
import sys
from collections.abc import Iterable

import msgspec

from factlight import Check, claim_review, write_csv
from factlight_server.cli.render import render


def print_checks(checks: Iterable[Check], form: str) -> None:
    if form == "csv":
        if isinstance(sys.stdout, io.TextIOWrapper):
            # The writer ends its own lines, and Windows would double them.
            sys.stdout.reconfigure(newline="")
        write_csv(checks, sys.stdout)
    elif form == "claimreview":
        reviews = [claim_review(check) for check in checks]
        print(json.dumps([review for review in reviews if review], ensure_ascii=False, indent=2))
        if left_out := reviews.count(None):
            print(f"Left out {left_out} of {len(reviews)}, which weighed no evidence.", file=sys.stderr)
    else:
        for check in checks:
            print(msgspec.json.encode(check).decode() if form == "json" else render(check), flush=True)
