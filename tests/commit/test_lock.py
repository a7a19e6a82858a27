import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path

import pytest

from ledger_agents.commit.lock import ledger_lock
from ledger_agents.domain.errors import Refusal
from tests.commit.support import as_user
from tests.support import posix_only, symlink

modes = posix_only("a mode does not make a folder read-only on Windows")
HOLD = """
import sys
from ledger_agents.commit.lock import ledger_lock
with ledger_lock(sys.argv[1]):
    print("held", flush=True)
    sys.stdin.read()
"""
COUNT = """
import pathlib, sys
from ledger_agents.commit.lock import ledger_lock
for _ in range(200):
    with ledger_lock(sys.argv[1]):
        path = pathlib.Path(sys.argv[1])
        path.write_text(str(int(path.read_text()) + 1))
"""


@pytest.fixture
def main():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        Path(folder, "main.beancount").write_text("0")
        yield os.path.join(folder, "main.beancount")


@contextmanager
def held_elsewhere(main):
    command = [sys.executable, "-c", HOLD, main]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, umask=0o077) as holder:
        holder.stdout.readline()
        yield holder


def is_free(main):
    try:
        with ledger_lock(main, wait=0.05):
            return True
    except Refusal as refusal:
        assert refusal.code == "ledger-busy"
        return False


def someone_else():
    return as_user(4001) if sys.platform != "win32" and os.geteuid() == 0 else nullcontext()


def test_it_is_re_entrant_excludes_other_threads_and_leaves_no_file(main):
    with ThreadPoolExecutor(1) as other:
        with ledger_lock(main):
            assert is_free(main)
            assert not other.submit(is_free, main).result()
        assert other.submit(is_free, main).result()
    assert os.listdir(os.path.dirname(main)) == ["main.beancount"]


@pytest.mark.parametrize("name", ["main.beancount", "link.beancount"])
def test_it_excludes_another_user_under_any_name_until_the_holder_is_killed(main, name):
    if (link := os.path.join(os.path.dirname(main), name)) != main:
        symlink(link, main)
    with held_elsewhere(main) as holder:
        with someone_else():
            assert not is_free(link)
        holder.kill()
    with someone_else():
        assert is_free(link)


def test_processes_that_remove_the_file_still_never_overlap(main):
    workers = [subprocess.Popen([sys.executable, "-c", COUNT, main]) for _ in range(4)]
    assert [worker.wait() for worker in workers] == [0] * 4
    assert Path(main).read_text() == "800"


@modes
def test_a_ledger_in_a_read_only_folder_can_be_previewed(main):
    os.chmod(os.path.dirname(main), 0o555)
    with someone_else():
        assert is_free(main)


@modes
def test_a_read_only_folder_is_noticed_where_the_system_calls_every_folder_writable(main, monkeypatch):
    os.chmod(os.path.dirname(main), 0o555)
    monkeypatch.setattr(os, "access", lambda *_: True)
    with someone_else():
        assert is_free(main)
