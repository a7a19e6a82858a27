"""The messages that pass between this process and a Beancount child process."""

import struct
from collections.abc import Mapping
from typing import IO

import msgspec

from ledger_agents.domain.record import Record

Overlay = Mapping[str, bytes | None]
"""Bytes that stand in for a file. None says that the file is gone."""

LOAD, STARTING, LOADED, CHECKED, REFUSED = range(5)
"""A load is answered with the books and then with their errors. A refusal may come in place of either."""

_HEADER = struct.Struct("!BQ")


class Load(Record, frozen=True):
    main: str
    overlay: Overlay = {}
    plugins: tuple[str, ...] | None = None
    fingerprint: bool = False  # the only answer is the fingerprint of the books with their errors


def send(pipe: IO[bytes], kind: int, value: object) -> None:
    body = msgspec.msgpack.encode(value)
    pipe.write(_HEADER.pack(kind, len(body)))
    pipe.write(body)
    pipe.flush()


def receive(pipe: IO[bytes]) -> tuple[int, bytes]:
    """Returns the next message's kind and body. Raises EOFError when the other process is gone."""
    header = pipe.read(_HEADER.size)
    if len(header) == _HEADER.size:
        kind, size = _HEADER.unpack(header)
        if len(body := pipe.read(size)) == size:
            return kind, body
    raise EOFError
