"""The audit chain's head, kept outside the database so that a cut-off tail shows.

A head is an empty file named after its row. It is made once that row is durable, and only then are older ones removed.
So it needs no lock, is never half written, and can lag behind the database but never lead it. A head whose row is lost
stays until a person accepts the loss from this state folder: no row in the database can excuse it.
"""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.record import sha256
from ledger_agents.store.database import Store

_NAME = re.compile(r"(\d+)-([0-9a-f]{64})")


class Head(NamedTuple):
    seq: int
    hash: str

    def __str__(self) -> str:
        return f"{self.seq}-{self.hash}"


def parse(name: str) -> Head | None:
    return Head(int(found[1]), found[2]) if (found := _NAME.fullmatch(name)) else None


def folder(store: Store) -> Path:
    """Returns the folder of this database's heads. Several databases may have been used with one state folder."""
    return store.home / "audit-heads" / ("sqlite" if store.is_sqlite else sha256(store.name.encode())[:16])


def read(store: Store) -> list[Head]:
    try:
        return sorted(filter(None, map(parse, os.listdir(folder(store)))))
    except FileNotFoundError:
        return []
    except OSError as error:
        raise Refusal("bad-home", f"{error.filename}: {error.strerror}. Check its owner and permissions.") from None


def advance(store: Store, head: Head, passed: Iterable[Head]) -> None:
    """Records the new head, and then removes the `passed` heads."""
    place = folder(store)
    with suppress(OSError):  # the row is stored already, and the next one moves the head on
        for level in (place.parent, place):
            level.mkdir(mode=0o700, exist_ok=True)
        (place / str(head)).touch(mode=0o600)
        remove(store, [old for old in passed if old != head])


def remove(store: Store, heads: Iterable[Head]) -> None:
    for head in heads:
        (folder(store) / str(head)).unlink(missing_ok=True)
