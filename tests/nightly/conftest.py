import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ledger_agents.service.workspace import Workspace
from tests.nightly.helpers import Office


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch):
    """No test may reach the developer's own chat, or start a night by the clock."""
    monkeypatch.delenv("LEDGER_AGENTS_NOTIFY", raising=False)
    monkeypatch.setenv("LEDGER_AGENTS_SCHEDULE", "off")
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def open_office(tmp_path):
    """It reads the settings when it is called."""
    opened = []

    def open_one():
        opened.append(Workspace.open())
        return Office(opened[-1], tmp_path)

    yield open_one
    for workspace in opened:
        workspace.close()
        workspace.store.close()


@pytest.fixture
def office(open_office):
    return open_office()


@pytest.fixture
def client(office):
    return office.add("home")


@pytest.fixture
def chat(monkeypatch):
    """A chat service on loopback, which the night is told to notify."""

    class Hook(BaseHTTPRequestHandler):
        def do_POST(self):
            server.messages.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(server.status)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hook) as server:
        server.messages, server.status = [], 200
        server.url = f"json://robot:hunter2@127.0.0.1:{server.server_port}/hook"
        monkeypatch.setenv("LEDGER_AGENTS_NOTIFY", server.url)
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.shutdown()
