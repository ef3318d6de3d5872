"""Runs the commands that need torch in forks of one process, since importing it takes longer than most of them do."""

import multiprocessing
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

COMMANDS = ("train", "export")

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(["factlight_export.commands"])


def _child(arguments, environment, outputs):
    from factlight_export.__main__ import main

    os.environ.clear()
    os.environ.update(environment)
    for descriptor, file in enumerate(outputs, 1):
        os.dup2(os.open(file, os.O_WRONLY | os.O_CREAT), descriptor)
    sys.exit(main(arguments))


def run_forked(arguments, environment):
    with TemporaryDirectory() as folder:
        outputs = [Path(folder) / name for name in ("stdout", "stderr")]
        process = _forks.Process(target=_child, args=(arguments, environment, outputs))
        process.start()
        process.join()
        return subprocess.CompletedProcess(arguments, process.exitcode, *(file.read_text() for file in outputs))
