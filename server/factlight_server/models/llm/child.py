"""The built-in model's process: one call a line on standard input, one reply a line on standard output."""

import os
import signal
import sys
from pathlib import Path

import msgspec

from factlight_server.models.llm.form_filler import FormFiller
from factlight_server.models.llm.interface import Call


def main(file: str, threads: str) -> None:
    # Ctrl-C reaches the whole process group; the parent decides when this process ends.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(15)
    filler = FormFiller(Path(file), int(threads))
    for line in sys.stdin.buffer:
        sys.stdout.buffer.write(msgspec.json.encode(filler.fill(msgspec.json.decode(line, type=Call))) + b"\n")
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
