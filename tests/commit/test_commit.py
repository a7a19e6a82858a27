import errno
import os
import stat
import sys
import tempfile
import threading
from pathlib import Path

import pytest

from ledger_agents.commit.filesystem import Disk
from ledger_agents.domain.draft import Draft
from ledger_agents.domain.errors import Forbidden, Refusal, Stale
from ledger_agents.domain.record import sha256
from ledger_agents.settings import Settings
from ledger_agents.store import audit, commits
from ledger_agents.store.database import Store
from tests.commit.support import Shelf, appending, as_user, tea
from tests.support import symlink

OLD = tea("Old tea", day=1)
linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux offers this")
as_root = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can act as other users")


class Raced(Disk):
    """Someone saves at the last moment, after every check, and perhaps again just afterwards."""

    def __init__(self, *saves, can_exchange=True):
        self.saves, self.can_exchange = list(saves), can_exchange

    def exchange(self, source, target):
        if self.saves:
            self.saves.pop(0)()
        return self.can_exchange and super().exchange(source, target)


def append(path, text):
    with path.open("ab") as file:
        file.write(text)


def test_a_commit_writes_the_draft_and_is_recorded(shelf):
    receipt = shelf.write(*shelf.review(appending(shelf.main, tea()), proposals=("p1",)))

    assert shelf.main.read_bytes() == OLD + tea()
    assert shelf.names() == ["main.beancount"]
    assert receipt.hashes == {str(shelf.main): sha256(OLD + tea())}
    row = commits.get(shelf.store, receipt.commit)
    assert (row.run, row.actor, row.summary, row.proposals) == ("run", "ada", "Book tea", ["p1"])
    (turn,) = audit.turns(shelf.store, "run")
    assert (turn.kind, turn.hashes, turn.detail["commit"]) == ("commit", receipt.hashes, receipt.commit)


def test_commits_are_listed_newest_first_a_page_at_a_time(shelf):
    ids = [shelf.commit(appending(shelf.main, tea(day=day))).commit for day in (2, 3, 4)]
    first = commits.history(shelf.store, str(shelf.main), limit=2)
    second = commits.history(shelf.store, str(shelf.main), before=first[-1].seq, limit=2)
    assert [commit.id for commit in first + second] == ids[::-1]


def test_a_draft_that_the_clearance_does_not_name_is_refused(shelf):
    _, review_pass = shelf.review(appending(shelf.main, tea()))
    with pytest.raises(Forbidden):
        shelf.write(Draft((appending(shelf.main, tea("Gin")),)), review_pass)
    assert shelf.main.read_bytes() == OLD


@pytest.mark.parametrize("changed", ["main.beancount", "other.beancount", "newly-included.beancount"])
def test_any_change_since_the_review_makes_the_draft_stale(shelf, changed):
    folder = shelf.main.parent
    (folder / "other.beancount").write_bytes(b"")
    reviewed = shelf.review(appending(shelf.main, tea()), includes=(str(folder / "*.beancount"),))
    append(folder / changed, b"; typed meanwhile\n")
    files = shelf.files()

    with pytest.raises(Stale, match=changed):
        shelf.write(*reviewed)
    assert shelf.files() == files
    assert not any(name.startswith(".") for name in shelf.names())
    assert commits.history(shelf.store, str(shelf.main)) == []


@pytest.mark.parametrize("can_exchange", [True, False])
@pytest.mark.parametrize("saved", [OLD + b"; appended\n", b"; rewritten\n", b""])
def test_a_save_at_the_last_moment_is_kept(shelf, saved, can_exchange):
    disk = Raced(lambda: shelf.main.write_bytes(saved), can_exchange=can_exchange)
    with pytest.raises(Stale):
        shelf.commit(appending(shelf.main, tea()), disk=disk)
    assert shelf.main.read_bytes() == saved
    assert shelf.names() == ["main.beancount"]


def test_an_append_to_the_version_that_is_being_taken_back_is_carried_over(shelf):
    disk = Raced(lambda: append(shelf.main, b"; one\n"), lambda: append(shelf.main, b"; two\n"))
    with pytest.raises(Stale):
        shelf.commit(appending(shelf.main, tea()), disk=disk)
    assert shelf.main.read_bytes() == OLD + b"; one\n; two\n"


def test_of_two_saves_that_cannot_be_merged_one_is_set_aside_and_named(shelf):
    disk = Raced(lambda: shelf.main.write_bytes(b"; one\n"), lambda: shelf.main.write_bytes(b"; two\n"))
    with pytest.raises(Refusal) as refusal:
        shelf.commit(appending(shelf.main, tea()), disk=disk)
    (copy,) = shelf.main.parent.glob(".*")
    assert {shelf.main.read_bytes(), copy.read_bytes()} == {b"; one\n", b"; two\n"}
    assert refusal.value.code == "edit-conflict" and str(copy) in refusal.value.message


@linux
def test_a_program_that_opened_the_file_before_the_write_does_not_write_into_the_void(shelf):
    with shelf.main.open("ab") as slow:
        timer = threading.Timer(0.1, lambda: (slow.write(b"; late\n"), slow.close()))
        with pytest.raises(Stale):
            shelf.commit(appending(shelf.main, tea()), disk=Raced(timer.start))
    assert shelf.main.read_bytes() == OLD + b"; late\n"


@linux
def test_a_file_that_stays_open_for_writing_is_left_alone(shelf):
    with shelf.main.open("ab") as held:
        with pytest.raises(Refusal, match="open for writing"):
            shelf.commit(appending(shelf.main, tea()))
        held.write(b"; much later\n")
    assert shelf.main.read_bytes() == OLD + b"; much later\n"


def test_a_file_that_appears_where_one_is_to_be_created_is_not_overwritten(shelf):
    new = shelf.main.with_name("2031.beancount")
    reviewed = shelf.review(appending(new, tea()))
    new.write_bytes(b"; mine\n")
    with pytest.raises(Stale):
        shelf.write(*reviewed)
    assert new.read_bytes() == b"; mine\n"


def test_a_failure_at_the_second_file_takes_back_the_first_and_its_folders(shelf):
    class Failing(Disk):
        def exchange(self, source, target):
            raise OSError(errno.EIO, "Input/output error")

    new = shelf.main.parent / "2031" / "01" / "bank.beancount"
    with pytest.raises(Refusal, match=r"Input/output error\. Nothing was changed"):
        shelf.commit(appending(new, tea()), appending(shelf.main, b'include "2031/*/*"\n'), disk=Failing())
    assert (shelf.names(), shelf.main.read_bytes()) == (["main.beancount"], OLD)


def test_ctrl_c_in_the_middle_takes_the_commit_back(shelf):
    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        new = appending(shelf.main.with_name("new.beancount"), tea())
        shelf.commit(new, appending(shelf.main, tea()), disk=Raced(interrupt))
    assert (shelf.names(), shelf.main.read_bytes()) == (["main.beancount"], OLD)


def test_a_writer_that_lost_its_lock_leaves_its_successors_work_alone(shelf):
    with pytest.raises(Stale):
        shelf.commit(appending(shelf.main, tea()), disk=Raced(lambda: shelf.commit(appending(shelf.main, tea()))))
    assert (shelf.names(), shelf.main.read_bytes()) == (["main.beancount"], OLD + tea())
    assert len(commits.history(shelf.store, str(shelf.main))) == 1


def test_a_symbolic_link_stays_a_link(shelf, tmp_path):
    real = shelf.main.rename(tmp_path / "real.beancount")
    symlink(shelf.main, real)
    shelf.commit(appending(shelf.main, tea()))
    assert shelf.main.is_symlink() and real.read_bytes() == OLD + tea()


@linux
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_the_mode_survives_and_a_new_file_gets_it_too(shelf, mode):
    shelf.main.chmod(mode)
    new = shelf.main.parent / "2031" / "bank.beancount"
    shelf.commit(appending(new, tea()), appending(shelf.main, tea()))
    assert {stat.S_IMODE(path.stat().st_mode) for path in (new, shelf.main)} == {mode}


@linux
def test_extended_attributes_survive(shelf):
    os.setxattr(shelf.main, "user.colour", b"green")
    shelf.commit(appending(shelf.main, tea()))
    assert os.getxattr(shelf.main, "user.colour") == b"green"


@as_root
def test_the_owner_survives_a_write_by_root(shelf):
    os.chown(shelf.main, 4001, 4000)
    shelf.commit(appending(shelf.main, tea()))
    assert (shelf.main.stat().st_uid, shelf.main.stat().st_gid) == (4001, 4000)


@as_root
def test_another_member_of_the_group_can_write_and_is_told_of_the_new_owner():
    with tempfile.TemporaryDirectory() as folder:
        main, home = Path(folder, "main.beancount"), Path(folder, "home")
        main.write_bytes(OLD)
        shared = Shelf(Store.open(Settings(home=home)), main)
        shared.commit(appending(main, b""))  # imports what the other user might not be able to read
        for path in (home, *home.rglob("*")):
            os.chown(path, 4002, 4002)
        for path, mode in ((folder, 0o770), (main, 0o660)):
            os.chown(path, 4001, 4000)
            os.chmod(path, mode)
        with as_user(4002, groups=[4000]):
            receipt = shared.commit(appending(shared.main, tea()))
        assert (shared.main.read_bytes(), shared.main.stat().st_gid) == (OLD + tea(), 4000)
    assert "now belongs to you" in receipt.notes[0]


def test_a_read_only_file_is_not_replaced(shelf):
    shelf.main.chmod(0o444)
    with pytest.raises(Refusal, match="read-only"):
        shelf.commit(appending(shelf.main, tea()))
    assert shelf.main.read_bytes() == OLD


def test_a_hard_link_is_not_silently_split(shelf, tmp_path):
    os.link(shelf.main, tmp_path / "other-name")
    with pytest.raises(Refusal, match="hard links"):
        shelf.commit(appending(shelf.main, tea()))
    assert shelf.main.samefile(tmp_path / "other-name")


def test_the_database_keeps_the_change_and_no_copy_of_the_ledger(shelf):
    shelf.main.write_bytes(b"".join(tea(sha256(bytes(number)), day=1) for number in range(2000)))
    shelf.commit(appending(shelf.main, tea()))
    (plan,) = commits.plans(shelf.store, str(shelf.main), commits.State.COMMITTED)
    assert len(plan) < 1000
