"""`factlight checks`."""

import argparse
from collections.abc import Iterable

from factlight import Check
from factlight_server.cli.formats import printing
from factlight_server.errors import InvalidInput
from factlight_server.settings import read_settings
from factlight_server.store.checks import Checks
from factlight_server.store.database import open_store


def run(options: argparse.Namespace) -> int:
    stored = Checks(open_store(read_settings()))

    def finished(check_id: str) -> Check:
        check = stored.get(check_id)
        if check is None or check.status == "running":
            raise InvalidInput(f"No finished check has the id {check_id!r}.")
        return check

    checks: Iterable[Check] = list(map(finished, options.ids)) or stored.finished()
    with printing(options.format) as show:
        for check in checks:
            show(check)
    return 0
