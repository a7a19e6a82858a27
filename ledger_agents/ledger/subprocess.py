"""Sends loads to a Beancount child process, and reads its answers."""

import contextlib
import re
import threading
from pathlib import Path

import msgspec

from ledger_agents.domain.books import Books, LoadError
from ledger_agents.domain.errors import Refusal
from ledger_agents.ledger import subprocess_messages as messages
from ledger_agents.ledger import subprocess_start

LOAD_SECONDS = 600
_SMALL_LEDGER_BYTES = 2_000_000
_BY_ZERO = re.compile(rb'^[^";\n]*[\d)]\s*/\s*(?:\(|[-+]?0+\.?0*(?![\d.,]))', re.MULTILINE)


class BeancountProcess:
    """Runs one load at a time. A child that crashed is replaced on the next request."""

    def __init__(self) -> None:
        self._child: subprocess_start.Child | None = None
        self._asked: messages.Load | None = None
        self._reusable = True

    @property
    def busy(self) -> bool:
        return self._asked is not None

    def load(self, request: messages.Load) -> Books:
        self.ask(request)
        return self.books().with_errors(self.errors())

    def ask(self, request: messages.Load) -> None:
        if self.busy or (self._child and self._child.poll() is not None):
            self._discard()
        self._child, self._asked = self._child or subprocess_start.take(), request
        assert self._child.stdin
        with contextlib.suppress(OSError):  # a broken pipe, EINVAL on Windows; reading the answer reports it
            messages.send(self._child.stdin, messages.LOAD, request)

    def books(self) -> Books:
        """Waits for the books, which arrive before their errors."""
        reply = self._reply()
        books = msgspec.msgpack.decode(reply, type=Books)
        self._reusable &= not books.options.plugins and len(reply) < _SMALL_LEDGER_BYTES
        return books

    def errors(self) -> tuple[LoadError, ...]:
        """Waits for the errors of the load."""
        reply, self._asked = self._reply(), None
        return msgspec.msgpack.decode(reply, type=tuple[LoadError, ...])

    def fingerprint(self) -> str:
        """Waits for the fingerprint that was asked for, and ends the child, which has grown large."""
        reply = self._reply()
        self._discard()
        return msgspec.msgpack.decode(reply, type=str)

    def _reply(self) -> bytes:
        child, request, step = self._child, self._asked, ""
        assert child and child.stdout and request
        watchdog = threading.Timer(LOAD_SECONDS, child.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            while (reply := messages.receive(child.stdout))[0] == messages.STARTING:
                step = msgspec.msgpack.decode(reply[1])
        except EOFError:
            self._discard()
            raise Refusal("ledger-crashed", _crash_message(request, step)) from None
        finally:
            watchdog.cancel()
        if reply[0] == messages.REFUSED:
            self._discard()
            raise Refusal(*msgspec.msgpack.decode(reply[1]))
        return reply[1]

    def close(self) -> None:
        if self._child and self._reusable and not self.busy:
            subprocess_start.keep_spare(self._child)
            self._child = None
        self._discard()

    def _discard(self) -> None:
        if self._child:
            subprocess_start.stop(self._child)
        self._child, self._asked, self._reusable = None, None, True


def _crash_message(request: messages.Load, step: str) -> str:
    if step in ("", "booking", "plugins"):
        return (
            f"Beancount crashed, or took over {LOAD_SECONDS} s, while loading {request.main}. "
            "Run bean-check on it, and try it without its plugins."
        )
    content = request.overlay.get(step) or Path(step).read_bytes()
    if division := _BY_ZERO.search(content):
        line = content.count(b"\n", 0, division.end()) + 1
        return f"{step}:{line}: a division by zero crashes Beancount. Correct that amount."
    return f"Beancount crashed while parsing {step}. Run bean-check on it, and look at what was edited last."
