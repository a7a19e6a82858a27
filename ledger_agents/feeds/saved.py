"""Keeps each feed, with its secrets, in a file of the state folder that only its owner can read."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from ledger_agents.domain.errors import Conflict, NotFound, Refusal
from ledger_agents.domain.record import short_id
from ledger_agents.feeds.records import Feed
from ledger_agents.files.held import retried
from ledger_agents.files.write import remove, sync, sync_folder

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}")
_WAIT_SECONDS = 60


class SavedFeeds:
    """The feeds of one ledger. Whoever changes a feed holds `locked` from reading it to saving it."""

    def __init__(self, home: Path, main: str) -> None:
        self._folder = home / "feeds" / short_id(main)

    def names(self) -> list[str]:
        return sorted(path.stem for path in self._folder.glob("*.json"))

    def get(self, name: str) -> Feed:
        path = self._path(name, "json")
        try:
            return msgspec.json.decode(path.read_bytes(), type=Feed)
        except FileNotFoundError:
            remedy = f"It has {', '.join(names)}." if (names := self.names()) else "Connect one first."
            raise NotFound("unknown-feed", f"The ledger has no feed {name}. {remedy}") from None
        except (OSError, ValueError):
            remedy = "Check its owner, or remove the feed and connect it again."
            raise Refusal("damaged-feed", f"{path} cannot be read. {remedy}") from None

    def readable(self) -> Iterator[Feed]:
        """Yields every feed whose file is not damaged."""
        for name in self.names():
            with suppress(Refusal):
                yield self.get(name)

    def save(self, feed: Feed) -> None:
        new = self._path(feed.name, "new")
        remove(new)
        with open(new, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(msgspec.json.encode(feed))
        sync(str(new))
        retried(lambda: new.replace(self._path(feed.name, "json")))
        sync_folder(str(self._folder))

    def remove(self, name: str) -> None:
        for suffix in ("json", "new"):
            remove(self._path(name, suffix))

    def move_to(self, other: "SavedFeeds") -> None:
        """Gives every feed to another ledger. A name that is taken there stops it before anything is moved."""
        if taken := sorted(set(self.names()) & set(other.names())):
            raise Conflict("already-added", f"The new path has a feed {taken[0]} too. `feed remove` that one first.")
        for name in self.names():
            with self.locked(name), other.locked(name):
                self._path(name, "json").replace(other._path(name, "json"))
                sync_folder(str(other._folder))

    @contextmanager
    def locked(self, name: str) -> Iterator[None]:
        from filelock import FileLock, Timeout

        lock = FileLock(self._path(name, "lock"), timeout=_WAIT_SECONDS, mode=0o600)
        self._folder.parent.mkdir(mode=0o700, exist_ok=True)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        try:
            with lock:
                yield
        except Timeout:
            raise Conflict("feed-busy", f"The feed {name} is being fetched. Try again when that has ended.") from None

    def _path(self, name: str, suffix: str) -> Path:
        if not _NAME.fullmatch(name):  # not quoted, since a token may have been typed in the name's place
            raise Refusal("bad-name", "A feed's name has up to 40 letters, digits and dashes, such as `bank`.")
        return self._folder / f"{name}.{suffix}"
