"""A virus scanner or an indexer holds a file. On Windows the file is really held; elsewhere its refusal is imitated."""

import errno
import os
import sys
import threading
from contextlib import ExitStack

import pytest

from ledger_agents.commit.filesystem import Disk
from ledger_agents.domain.errors import Refusal, Stale
from ledger_agents.files import held, native
from ledger_agents.files.write import replace_file
from tests.commit.support import appending, tea

OLD = tea("Old tea", day=1)
MOMENT = 0.1


@pytest.fixture
def hold(monkeypatch):
    """Returns a function that opens a file, and closes it after some seconds or with the test."""
    opened, timers = [], []

    def refusing(call):
        def refuse_if_open(*paths, **options):
            files = [os.stat(path) for path in paths if os.path.exists(path)]
            if any(os.path.samestat(file, its) for file in files for handle, its in opened if not handle.closed):
                raise PermissionError(errno.EACCES, "The file is being used by another process")
            return call(*paths, **options)

        return refuse_if_open

    if sys.platform != "win32":
        monkeypatch.setattr(held, "HELD", (PermissionError,))
        monkeypatch.setattr(native, "rename", lambda *_: False)
        for owner, name in (os, "replace"), (os, "unlink"), (native, "require_unheld"):
            monkeypatch.setattr(owner, name, refusing(getattr(owner, name)))

    with ExitStack() as stack:

        def hold_file(path, seconds=None):
            opened.append((handle := stack.enter_context(open(path, "rb")), os.stat(path)))
            with pytest.raises(PermissionError):
                native.require_unheld(str(path))
            if seconds:
                timers.append(threading.Timer(seconds, handle.close))
                timers[-1].start()
            return handle

        yield hold_file
        for timer in timers:
            timer.join()


class Scanned(Disk):
    """Every file is opened as soon as it has a new name."""

    def __init__(self, hold):
        self.hold = hold

    def create(self, path, data, like):
        super().create(path, data, like)
        self.hold(path, MOMENT)

    def link(self, source, target):
        super().link(source, target)
        self.hold(target, MOMENT)

    def replace(self, source, target, *recheck):
        super().replace(source, target, *recheck)
        self.hold(target, MOMENT)


class SavedDuringTheWait(Disk):
    """The ledger is held after the last check. When the first rename has failed, it is let go and someone saves."""

    def __init__(self, hold, main, save):
        self.hold, self.main, self.save = hold, str(main), save

    def replace(self, source, target, recheck=tuple):
        if target != self.main or not self.save:
            return super().replace(source, target, recheck)
        handle, save, self.save = self.hold(target), self.save, None
        return super().replace(source, target, lambda: (handle.close(), save(), recheck()))


def save_by_rename(path, data):
    path.with_suffix(".tmp").write_bytes(data)
    os.replace(path.with_suffix(".tmp"), path)


def test_a_commit_waits_for_a_scanner_at_every_step(shelf, hold):
    other = shelf.main.with_name("other.beancount")
    other.write_bytes(OLD)
    hold(shelf.main, MOMENT)
    receipt = shelf.commit(appending(other, tea()), appending(shelf.main, tea()), disk=Scanned(hold))
    assert (shelf.main.read_bytes(), other.read_bytes()) == (OLD + tea(), OLD + tea())
    assert (shelf.names(), receipt.notes) == (["main.beancount", "other.beancount"], ())


def test_a_file_that_stays_held_is_refused_and_nothing_is_left_behind(shelf, hold, monkeypatch):
    monkeypatch.setattr(held, "WAIT_SECONDS", MOMENT)
    handle = hold(shelf.main)
    with pytest.raises(Refusal) as refusal:
        shelf.commit(appending(shelf.main, tea()))
    assert (refusal.value.code, shelf.names(), shelf.main.read_bytes()) == ("file-in-use", ["main.beancount"], OLD)
    handle.close()
    shelf.commit(appending(shelf.main, tea()))
    assert shelf.main.read_bytes() == OLD + tea()


@pytest.mark.parametrize("name", ["main.beancount", "other.beancount"])
@pytest.mark.parametrize(
    "save", [save_by_rename, lambda path, data: path.write_bytes(data)], ids=["renamed", "in place"]
)
def test_a_save_during_the_wait_is_kept_and_makes_the_draft_stale(shelf, hold, name, save):
    saved = shelf.main.with_name(name)
    shelf.main.with_name("other.beancount").write_bytes(OLD)
    files = shelf.files() | {str(saved): b"; saved\n"}
    disk = SavedDuringTheWait(hold, shelf.main, lambda: save(saved, b"; saved\n"))
    with pytest.raises(Stale):
        shelf.commit(appending(shelf.main, tea()), disk=disk)
    assert (shelf.files(), shelf.names()) == (files, ["main.beancount", "other.beancount"])


def test_the_rules_and_decisions_files_wait_too(tmp_path, hold):
    (path := tmp_path / "ledger-agents.yaml").write_bytes(b"old")
    hold(path, MOMENT)
    replace_file(path, b"new")
    assert (path.read_bytes(), os.listdir(tmp_path)) == (b"new", [path.name])
