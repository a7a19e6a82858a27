"""A machine that fails on schedule: real files and a real database, with a shadow of what has reached the platter."""

import errno
import os
import shutil
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ledger_agents.commit.filesystem import Disk
from ledger_agents.domain.errors import Refusal
from ledger_agents.store.database import Store

FAULTS = ("crash", "power-cut", "full-disk", "io-error", "short-write")
_NEED_SPACE = ("create", "append", "sync", "make_folder", "link", "begin", "commit")


class Crash(BaseException):
    """The process is gone. Nothing that it tries from here on has any effect."""


@dataclass(eq=False)
class Inode:
    data: bytes
    synced: bytes


class Machine(Disk):
    """Each step first asks the schedule what happens to it."""

    def __init__(self, root, dice, can_exchange):
        self.root, self.dice, self.can_exchange = str(root), dice, can_exchange
        self.folders = {self.root: {}}  # the inode of each name, or None for a folder
        self.unsynced = {self.root: [{}]}  # every state of a folder that a power cut could bring back
        self.start({}, None)

    def start(self, schedule, outsider):
        """A new process. `schedule` gives an event for some of its steps; `outsider` plays those that are no fault."""
        self.schedule, self.outsider = schedule, outsider
        self.steps, self.met = [], []
        self.dead = self.full = self.power_was_cut = False

    def step(self, name, partly=lambda: None):
        if self.dead:
            raise Crash
        event = self.schedule.get(len(self.steps))
        self.steps.append(name)
        if event:
            self.met.append((name, event))
        if event in ("crash", "power-cut"):
            partly()
            self.dead, self.power_was_cut = True, event == "power-cut"
            raise Crash
        if event == "io-error":
            raise OSError(errno.EIO, "Input/output error")
        if event == "short-write":
            partly()
        elif event == "full-disk":
            self.full = True
        elif event:
            self.outsider(event)
        if (self.full or event == "short-write") and name in _NEED_SPACE:
            raise OSError(errno.ENOSPC, "No space left on device")

    def read(self, path):
        self.step("read")
        return super().read(path)

    def names(self, folder):
        self.step("names")
        return super().names(folder)

    def create(self, path, data, like):
        def write(part):
            Disk.create(self, path, part, like)
            self._name({path: Inode(part, b"")})

        self.step("create", lambda: write(data[: self.dice.randrange(len(data) + 1)]))
        write(data)

    def append(self, path, data):
        self.step("append")
        super().append(path, data)
        self._inode(path).data += data

    def sync(self, path):
        self.step("sync")
        self._inode(path).synced = self._inode(path).data

    def sync_folder(self, folder):
        self.step("sync_folder")
        os.stat(folder)
        del self.unsynced[folder][:-1]

    def make_folder(self, folder):
        self.step("make_folder")
        super().make_folder(folder)
        self.folders[folder], self.unsynced[folder] = {}, [{}]
        self._name({folder: None})

    def remove_folder(self, folder):
        self.step("remove_folder")
        super().remove_folder(folder)
        self._name({}, gone=folder)

    def remove(self, path):
        self.step("remove")
        if os.path.lexists(path):
            super().remove(path)
            self._name({}, gone=path)

    def replace(self, source, target, *recheck):
        self.step("replace")
        super().replace(source, target, *recheck)
        self._name({target: self._inode(source)}, gone=source)

    def move(self, source, target, *recheck):
        self.step("move")
        super().move(source, target, *recheck)
        self._name({target: self._inode(source)}, gone=source)

    def exchange(self, source, target):
        if not self.can_exchange:
            return False
        self.step("exchange")
        if not super().exchange(source, target):  # the machine that runs the simulation cannot
            return False
        self._name({source: self._inode(target), target: self._inode(source)})
        return True

    def link(self, source, target):
        self.step("link")
        super().link(source, target)
        self._name({target: self._inode(source)})

    def save(self, path, data, in_place):
        """What a careful editor does: the save is durable when it returns."""
        if in_place:
            self._inode(path).data = self._inode(path).synced = data
        else:
            Path(path).unlink(missing_ok=True)
            self._name({path: Inode(data, data)})
            del self.unsynced[os.path.dirname(path)][:-1]
        Path(path).write_bytes(data)

    def lose_unsynced_data(self):
        """Each folder falls back to one of its unsynced states, and each file's unsynced bytes may be lost."""
        shutil.rmtree(self.root)
        self._restore(self.root, {})

    def _restore(self, folder, restored):
        os.mkdir(folder)
        self.folders[folder] = dict(self.dice.choice(self.unsynced[folder]))
        self.unsynced[folder] = [dict(self.folders[folder])]
        for path, inode in self.folders[folder].items():
            if inode is None:
                self._restore(path, restored)
            elif inode in restored:
                os.link(restored[inode], path)
            else:
                torn = inode.synced or inode.data[: len(inode.data) // 2]
                inode.data = inode.synced = self.dice.choice([inode.synced, torn, inode.data])
                Path(restored.setdefault(inode, path)).write_bytes(inode.data)

    def _inode(self, path):
        return self.folders[os.path.dirname(path)][path]

    def _name(self, inodes, gone=None):
        folder = os.path.dirname(gone or next(iter(inodes)))
        self.folders[folder].update(inodes)
        self.folders[folder].pop(gone, None)
        self.unsynced[folder].append(dict(self.folders[folder]))


class FailingStore(Store):
    """A transaction may fail before it begins, before it commits, or after it has committed."""

    def __init__(self, store, machine):
        super().__init__(store.home, store.engine)
        self.machine = machine

    @contextmanager
    def reading(self):
        self._step("query")
        with super().reading() as session:
            yield session

    @contextmanager
    def writing(self):
        self._step("begin")
        with super().writing() as session:
            yield session
            self._step("commit")
        self._step("answer")

    def _step(self, name):
        try:
            self.machine.step(name)
        except OSError as error:
            raise Refusal("database-failed", error.strerror) from None
