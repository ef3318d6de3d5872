"""Runs the installed `factlight` command as a person would."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path
from tempfile import NamedTemporaryFile

import httpx

from factlight import Client
from support.forked import Forked, start_forkserver

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
SMALL_LLM = "HuggingFaceTB/SmolLM2-135M-Instruct"


def example(name, **changes):
    fields = json.loads((EXAMPLES / f"{name}.json").read_text(encoding="utf-8"))
    del fields["note"]
    return fields | changes


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return result


def held_at_the_judge(client, llm):
    llm.may_judge.clear()
    check = client.check(**example("bridge", refresh=True))
    eventually(lambda: any("As the Judge" in prompt for prompt in llm.prompts))
    return check


class Server:
    def __init__(self, product, process):
        self.product = product
        self.process = process
        self.url = next(line for line in process.stdout if "serving on" in line).split()[-1]
        self._clients = []
        self.client = self.connect(retries=4)
        self.http = httpx.Client(base_url=self.url, timeout=60, transport=httpx.HTTPTransport(retries=4))

    def connect(self, api_key=None, **options):
        """A client that is closed when the server stops."""
        self._clients.append(Client(self.url, api_key=api_key, **options))
        return self._clients[-1]

    def finish(self, **fields):
        return self.client.wait(self.client.check(**fields), timeout=300)

    def stop(self, how=signal.SIGTERM):
        for client in self._clients:
            client.close()
        self.http.close()
        self.process.send_signal(how)
        self.process.stdout.close()
        return self.process.wait(60)


class Product:
    def __init__(self, home, models, *, forks=True):
        """Without `forks`, each command is the installed program, started afresh."""
        self._forks = forks
        if forks:
            start_forkserver()
        self.home = home
        self._settings = {
            "home": home,
            "models": models,
            "threads": 1,
            "offline": 1,
            "llm": "off",
            "llm_model": SMALL_LLM,
        }
        self._servers, self._workers = [], []

    def environment(self, **settings):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("FACTLIGHT_")}
        chosen = self._settings | settings
        return inherited | {f"FACTLIGHT_{name.upper()}": str(value) for name, value in chosen.items()}

    def run(self, *arguments, **settings):
        with NamedTemporaryFile("a+", encoding="utf-8") as log:
            process = self._start(*map(str, arguments), log=log, **settings)
            with process.stdout:
                printed = process.stdout.read()
            return subprocess.CompletedProcess(arguments, process.wait(), printed, Path(log.name).read_text("utf-8"))

    def json_lines(self, *arguments, **settings):
        done = self.run(*arguments, "--json", **settings)
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    def serve(self, *options, port=0, **settings):
        self._servers.append(Server(self, self._start("serve", "--port", str(port), *options, **settings)))
        return self._servers[-1]

    def work(self, **settings):
        self._workers.append(worker := self._start("worker", **settings))
        assert "taking jobs" in worker.stdout.readline()
        return worker

    def _start(self, *arguments, log=None, **settings):
        environment = self.environment(**settings)
        if self._forks:
            return Forked(list(arguments), environment, log)
        return subprocess.Popen(
            ["factlight", *arguments], env=environment, stdout=subprocess.PIPE, stderr=log, text=True
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for worker in self._workers:
            worker.kill()
            worker.stdout.close()
            worker.wait()
        for server in self._servers:
            server.stop()
