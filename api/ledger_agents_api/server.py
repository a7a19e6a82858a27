"""Runs the application until it is told to stop."""

import errno
import gc
import logging
import socket
import sys
from contextlib import suppress
from types import FrameType

import uvicorn

from ledger_agents.domain.errors import Refusal
from ledger_agents.service.workspace import Workspace
from ledger_agents.settings import FromEnvironment
from ledger_agents_api.app import create_app
from ledger_agents_api.errors import log
from ledger_agents_api.state import state_of
from ledger_agents_api.web.session import sign_in_link

_SWITCH_SECONDS = 0.0005  # the longest that a busy thread may hold the GIL while the event loop waits
_SHUTDOWN_SECONDS = 30  # for requests that are under way
_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class ServerSettings(FromEnvironment):
    allowed_hosts: str = ""  # names, with commas between them


def serve(workspace: Workspace, main: str | None, host: str, port: int) -> None:
    """Serves until stopped. Port 0 takes any free port. `main` is served beside the added ledgers."""
    with _listen(host, port) as listener:
        app = create_app(workspace, main, [host, *ServerSettings.read().allowed_hosts.replace(",", " ").split()])
        base_url = _url(host, listener.getsockname()[1])

        class Server(uvicorn.Server):
            async def startup(self, sockets: list[socket.socket] | None = None) -> None:
                await super().startup(sockets)
                gc.freeze()  # a full collection stops every request, so it should not walk the libraries too
                if self.started:
                    print(f"Serving on {base_url}\nSign in: {sign_in_link(app, base_url)}", flush=True)

            def handle_exit(self, sig: int, frame: FrameType | None) -> None:
                state_of(app).stopping = True
                super().handle_exit(sig, frame)

        _log_requests()
        sys.setswitchinterval(_SWITCH_SECONDS)
        config = uvicorn.Config(
            app,
            access_log=False,  # it would log query strings
            log_level="warning",
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        with suppress(KeyboardInterrupt):  # uvicorn passes the signal on, once it has stopped in good order
            Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        said = str(error.strerror).partition(" (while ")[0].rstrip(".")  # `os.strerror` knows no error of Winsock's
        reason = "Address already in use" if error.errno == errno.EADDRINUSE else said
        remedy = "Give another --port, or --port 0 for any free one, and check --host."
        raise Refusal("cannot-listen", f"Cannot serve on {host} port {port}: {reason}. {remedy}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio sets it only on sockets that it creates
    return listener


def _url(host: str, port: int) -> str:
    host = _LOOPBACK_FOR.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _log_requests() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
