"""Runs `factlight` in forks of one process, since its imports take longer than most commands do."""

import multiprocessing
import os
import signal
import sys
from contextlib import chdir
from multiprocessing import forkserver
from pathlib import Path

_forks = multiprocessing.get_context("forkserver")


def start_forkserver():
    _forks.set_forkserver_preload(["support.preloaded"])
    # It finds modules in its working folder, and ignores our path.
    with chdir(Path(__file__).parents[1]):
        forkserver.ensure_running()


def _child(arguments, environment, stdout, stderr_path):
    from factlight_export import __main__ as export
    from factlight_server import cli

    os.environ.clear()
    os.environ.update(environment)
    os.dup2(stdout.fileno(), 1)
    stdout.close()
    sys.stdout = os.fdopen(1, "w", closefd=False)
    if stderr_path:
        os.dup2(os.open(stderr_path, os.O_WRONLY | os.O_APPEND), 2)
    sys.exit((export if arguments[0] in cli.EXPORT_COMMANDS else cli).main(arguments))


class Forked:
    """As much of `subprocess.Popen` as the tests use."""

    def __init__(self, arguments, environment, log=None):
        reading, writing = _forks.Pipe(duplex=False)
        with reading, writing:
            self._process = _forks.Process(target=_child, args=(arguments, environment, writing, log and log.name))
            self._process.start()
            self.stdout = os.fdopen(os.dup(reading.fileno()), encoding="utf-8")
        self.pid = self._process.pid

    def send_signal(self, number):
        if self._process.is_alive():
            os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def wait(self, timeout=None):
        self._process.join(timeout)
        assert self._process.exitcode is not None, "the process did not end"
        return self._process.exitcode
