"""Real PostgreSQL and Redis, each on a free loopback port with a folder of its own."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg
from sqlalchemy import create_engine, text

from support.product import eventually


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Postgres:
    def __init__(self):
        initdb = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None) or shutil.which("initdb")
        self._programs, self._port = Path(initdb).parent, free_port()
        self._folder = Path(tempfile.mkdtemp(prefix="factlight-postgres-"))
        # It refuses to run as root.
        self._user = "nobody" if os.getuid() == 0 else None
        if self._user:
            shutil.chown(self._folder, self._user)

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", self._folder / "data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        self._run("pg_ctl", "start", "-l", "log", "-o", f"-p {self._port} -h 127.0.0.1 -k ''")

    def stop(self):
        """As in a crash."""
        self._run("pg_ctl", "stop", "-m", "immediate")

    def new_database(self):
        server, name = f"postgresql://factlight@127.0.0.1:{self._port}", f"test_{secrets.token_hex(4)}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def dump(self, url, *options):
        return subprocess.run([self._programs / "pg_dump", *options, url], check=True, capture_output=True).stdout

    def restore(self, dump):
        url = self.new_database()
        command = [self._programs / "psql", url, "-v", "ON_ERROR_STOP=1", "-f", dump]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return url

    def __enter__(self):
        self._run("initdb", "-U", "factlight", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)


class Redis:
    def __init__(self):
        self._port = free_port()
        self.url = f"redis://127.0.0.1:{self._port}/0"

    def start(self):
        command = ["redis-server", "--port", str(self._port), "--bind", "127.0.0.1", "--save", ""]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        eventually(self._listens)

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self._port)) == 0

    def stop(self):
        self._process.kill()
        self._process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()


def execute(url, statement, **values):
    engine = create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    try:
        with engine.begin() as connection:
            result = connection.execute(text(statement), values)
            return result.all() if result.returns_rows else None
    finally:
        engine.dispose()


def age_heartbeats(url):
    """As if the seconds had passed after which a silent worker counts as dead. A live one soon beats again."""
    execute(url, "UPDATE workers SET seen_at = 0")
