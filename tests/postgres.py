"""A real PostgreSQL server on loopback. A conftest or test module imports the fixtures that it needs.

`postgres_url` is an empty database for one test. `database` gives settings, and `store` (which needs it) a store, for
SQLite and then PostgreSQL.
"""

import atexit
import functools
import glob
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest

from ledger_agents.settings import Settings
from ledger_agents.store.database import Store
from tests.support import missing

STARTUP_SECONDS = 60


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _program(name):
    found = shutil.which(name) or max(glob.glob(f"/usr/lib/postgresql/*/bin/{name}"), default=None)
    return found or missing("PostgreSQL")


@contextmanager
def running_server():
    """Gives the server's URL, without a database."""
    if sys.platform == "win32":
        pytest.skip("the tests start PostgreSQL with POSIX's users and signals")
    initdb, postgres = _program("initdb"), _program("postgres")
    with tempfile.TemporaryDirectory(prefix="ledger-agents-postgres-") as folder:
        password, port = secrets.token_hex(8), free_port()
        Path(folder, "password").write_text(password)
        as_user = {"cwd": folder}
        if os.geteuid() == 0:  # the server refuses to run as root
            shutil.chown(folder, "postgres")
            as_user |= {"user": "postgres", "group": "postgres", "extra_groups": []}
        options = ["--username=books", "--pwfile=password", "--auth=password", "--encoding=UTF8", "--no-locale"]
        subprocess.run([initdb, "--no-sync", *options, "data"], check=True, capture_output=True, **as_user)
        with open(Path(folder, "log"), "w") as log:
            command = [postgres, "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", "", "-F"]
            server = subprocess.Popen(command, stdout=log, stderr=log, **as_user)
        try:
            url = f"postgresql://books:{password}@127.0.0.1:{port}"
            _wait_for(url, server, Path(log.name))
            yield url
        finally:
            server.send_signal(signal.SIGQUIT)
            server.wait()


def _wait_for(url, server, log):
    deadline = time.monotonic() + STARTUP_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        try:
            return psycopg.connect(f"{url}/postgres").close()
        except psycopg.OperationalError:
            time.sleep(0.05)
    raise RuntimeError(f"PostgreSQL did not start:\n{log.read_text()}")


@functools.cache
def shared_server():
    """One for the whole test process, however many modules import these fixtures."""
    server = running_server()
    url = server.__enter__()
    atexit.register(server.__exit__, None, None, None)
    return url


@contextmanager
def empty_database(server):
    name = f"test_{secrets.token_hex(4)}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield f"{server}/{name}"
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def postgres_url():
    with empty_database(shared_server()) as url:
        yield url


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def database(request, monkeypatch):
    """Settings for each database in turn. Child processes get the same through the environment."""
    if request.param == "sqlite":
        yield Settings.read()
        return
    with empty_database(shared_server()) as url:
        monkeypatch.setenv("LEDGER_AGENTS_DATABASE_URL", url)
        yield Settings.read()


@pytest.fixture
def store(database):
    opened = Store.open(database)
    yield opened
    opened.close()
