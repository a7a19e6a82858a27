"""A real `ledger-agents serve` process on a free loopback port."""

import os
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import httpx
import pytest

from ledger_agents.service.ledgers import add_ledger
from ledger_agents.service.tokens import create_token
from ledger_agents.settings import Settings
from ledger_agents.store.database import Store
from tests.cli.program import PROGRAM

PATIENCE_SECONDS = 90


@dataclass
class Server:
    process: subprocess.Popen
    home: Path
    log: Path
    url: str
    sign_in_link: str

    @cached_property
    def store(self):
        return Store.open(Settings(home=self.home, database_url=None))

    def add(self, name, main):
        add_ledger(self.store, name, str(main))

    def token(self, role="approver", name=None, only=()):
        return create_token(self.store, name or role, role, only, "test").token

    def client(self, role="approver", name=None, only=(), path="/api/v1"):
        """A client with a new token, or with none if `role` is None."""
        headers = {"Authorization": f"Bearer {self.token(role, name, only)}"} if role else {}
        # It speaks plain HTTP, and loading the certificates would take longer than most tests do.
        return httpx.Client(
            base_url=self.url + path, headers=headers, timeout=PATIENCE_SECONDS, trust_env=False, verify=False
        )


def environment(home, **settings):
    others = {name: value for name, value in os.environ.items() if not name.startswith("LEDGER_AGENTS_")}
    return others | {f"LEDGER_AGENTS_{name.upper()}": str(value) for name, value in {"home": home, **settings}.items()}


@contextmanager
def serving(folder, *arguments, **settings):
    """Keeps its state and its log in `folder`. Settings are named as in `loaded_ledgers=2`."""
    home, log = Path(folder, "home"), Path(folder, "server.log")
    command = [PROGRAM, "serve", *map(str, arguments), "--port", "0"]
    with (
        log.open("a") as errors,
        subprocess.Popen(
            command, env=environment(home, **settings), stdout=subprocess.PIPE, stderr=errors, text=True
        ) as process,
    ):
        try:
            lines = [process.stdout.readline(), process.stdout.readline()]
            assert all(lines), log.read_text()
            yield Server(process, home, log, *(line.split()[-1] for line in lines))
        finally:
            process.terminate()
            try:
                process.wait(PATIENCE_SECONDS)
            finally:
                process.kill()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One for many tests, since it takes seconds to start. Each test adds a ledger of its own."""
    with serving(tmp_path_factory.mktemp("server")) as running:
        yield running
