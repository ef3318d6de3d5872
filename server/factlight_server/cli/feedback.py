"""`factlight feedback`."""

import argparse
import json
import sys

from factlight_server.settings import read_settings
from factlight_server.store.corrections import Corrections
from factlight_server.store.database import open_store


def run(_options: argparse.Namespace) -> int:
    count = 0
    for row in Corrections(open_store(read_settings())).training_rows():
        print(json.dumps(row))
        count += 1
    print(f"Corrections: {count}.", file=sys.stderr)
    return 0
