"""The parent's handle on a Beancount child process."""

import contextlib
import re
import struct
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import IO

import msgspec

from ledger_agents.domain.books import Books, LoadError
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.record import Record
from ledger_agents.ledger import subprocess as wire
from ledger_agents.ledger import subprocess_start as children

Overlay = Mapping[str, bytes | None]
"""Bytes that stand in for a file. None says that the file is gone."""

LOAD, STARTING, LOADED, CHECKED, REFUSED = range(5)
"""A load is answered with the books and then with their errors. A refusal may come in place of either."""

_HEADER = struct.Struct("!BQ")


class Load(Record, frozen=True):
    main: str
    overlay: Overlay = {}
    plugins: tuple[str, ...] | None = None


def send(pipe: IO[bytes], kind: int, value: object) -> None:
    body = msgspec.msgpack.encode(value)
    pipe.write(_HEADER.pack(kind, len(body)))
    pipe.write(body)
    pipe.flush()


def receive(pipe: IO[bytes]) -> tuple[int, bytes]:
    """Raises EOFError when the other side is gone."""
    header = pipe.read(_HEADER.size)
    if len(header) == _HEADER.size:
        kind, size = _HEADER.unpack(header)
        if len(body := pipe.read(size)) == size:
            return kind, body
    raise EOFError


LOAD_SECONDS = 600
_SMALL_LEDGER_BYTES = 2_000_000
_BY_ZERO = re.compile(rb'^[^";\n]*[\d)]\s*/\s*(?:\(|[-+]?0+\.?0*(?![\d.,]))', re.MULTILINE)


class BeancountProcess:
    """Loads one thing at a time. A child that crashed is replaced on the next request."""

    def __init__(self) -> None:
        self._child: children.Child | None = None
        self._asked: wire.Load | None = None
        self._reusable = True

    @property
    def busy(self) -> bool:
        return self._asked is not None

    def load(self, request: wire.Load) -> Books:
        self.ask(request)
        return self.books().with_errors(self.errors())

    def ask(self, request: wire.Load) -> None:
        if self.busy or (self._child and self._child.poll() is not None):
            self._discard()
        self._child, self._asked = self._child or children.take(), request
        assert self._child.stdin
        with contextlib.suppress(BrokenPipeError):  # reading the answer reports it
            wire.send(self._child.stdin, wire.LOAD, request)

    def books(self) -> Books:
        """The first part of the answer."""
        reply = self._reply()
        books = msgspec.msgpack.decode(reply, type=Books)
        self._reusable &= not books.options.plugins and len(reply) < _SMALL_LEDGER_BYTES
        return books

    def errors(self) -> tuple[LoadError, ...]:
        """The second part."""
        reply, self._asked = self._reply(), None
        return msgspec.msgpack.decode(reply, type=tuple[LoadError, ...])

    def _reply(self) -> bytes:
        child, request, step = self._child, self._asked, ""
        assert child and child.stdout and request
        watchdog = threading.Timer(LOAD_SECONDS, child.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            while (reply := wire.receive(child.stdout))[0] == wire.STARTING:
                step = msgspec.msgpack.decode(reply[1])
        except EOFError:
            self._discard()
            raise Refusal("ledger-crashed", _crash_message(request, step)) from None
        finally:
            watchdog.cancel()
        if reply[0] == wire.REFUSED:
            self._discard()
            raise Refusal(*msgspec.msgpack.decode(reply[1]))
        return reply[1]

    def close(self) -> None:
        if self._child and self._reusable and not self.busy:
            children.keep_spare(self._child)
            self._child = None
        self._discard()

    def _discard(self) -> None:
        if self._child:
            children.stop(self._child)
        self._child, self._asked, self._reusable = None, None, True


def _crash_message(request: wire.Load, step: str) -> str:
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
