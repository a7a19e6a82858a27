import shutil
from contextlib import suppress

import pytest

from ledger_agents.commit.filesystem import Disk
from ledger_agents.commit.recovery import recover
from ledger_agents.settings import Settings
from ledger_agents.store import audit, commits
from ledger_agents.store.database import Store
from tests.commit.simulation.machine import Crash
from tests.commit.support import Shelf, appending, tea

OLD = tea("Old tea", day=1)


class Dying(Disk):
    """The process dies once it has published so many files."""

    def __init__(self, files):
        self.files = files

    def read(self, path):
        if not self.files:
            raise Crash
        return super().read(path)

    def names(self, folder):
        raise Crash

    def exchange(self, source, target):
        self.files -= 1
        return super().exchange(source, target)


def crash(shelf, published):
    card = shelf.main.with_name("card.beancount")
    card.write_bytes(OLD)
    with suppress(Crash):
        shelf.commit(appending(shelf.main, tea()), appending(card, tea("Bun")), disk=Dying(published))
    assert shelf.main.read_bytes() == OLD + tea()
    return card


def test_with_nothing_to_do_there_is_nothing_to_say(shelf):
    shelf.commit(appending(shelf.main, tea()))
    assert recover(shelf.store, str(shelf.main)) == []


def test_a_commit_that_reached_all_its_files_stands_and_can_be_undone(shelf):
    card = crash(shelf, published=2)
    (note,) = recover(shelf.store, str(shelf.main))
    (commit,) = commits.history(shelf.store, str(shelf.main))
    assert f"had written commit {commit.id}" in note
    assert shelf.names() == ["card.beancount", "main.beancount"]
    assert card.read_bytes() == OLD + tea("Bun")


def test_it_stands_even_if_its_entry_was_edited_before_recovery(shelf):
    crash(shelf, published=2)
    shelf.edit(tea(), tea().replace(b"Expenses:Tea", b"Expenses:Gifts"))
    recover(shelf.store, str(shelf.main))
    assert len(commits.history(shelf.store, str(shelf.main))) == 1


def test_half_a_commit_is_taken_back_around_the_users_edits(shelf):
    card = crash(shelf, published=1)
    shelf.edit(b"Old tea", b"Older tea")
    (note,) = recover(shelf.store, str(shelf.main))
    assert "is not in the ledger" in note
    assert (shelf.main.read_bytes(), card.read_bytes()) == (tea("Older tea", day=1), OLD)
    assert [turn.kind for turn in audit.turns(shelf.store, "run")] == ["abandoned"]


def test_half_a_commit_that_the_user_has_worked_on_stays_and_is_named(shelf):
    crash(shelf, published=1)
    shelf.edit(b'"Tea"\n', b'"Tea"\n  receipt: 7\n')
    edited = shelf.main.read_bytes()
    assert "have been edited, so they stay" in recover(shelf.store, str(shelf.main))[-1]
    assert shelf.main.read_bytes() == edited


@pytest.mark.parametrize("published", [1, 2])
def test_a_run_with_another_database_recovers_and_the_first_learns_of_it_later(shelf, tmp_path, published):
    crash(shelf, published)
    other = Store.open(Settings(home=tmp_path / "other"))
    assert len(recover(other, str(shelf.main))) == 1
    assert shelf.main.read_bytes() == OLD + tea() * (published == 2)
    assert shelf.names() == ["card.beancount", "main.beancount"]
    assert [turn.kind for turn in audit.matching(other, [])] == ["recovery"]

    recover(shelf.store, str(shelf.main))
    assert len(commits.history(shelf.store, str(shelf.main))) == (published == 2)


def test_a_copy_of_the_folder_is_recovered_without_touching_the_original(shelf, tmp_path):
    crash(shelf, published=1)
    copy = Shelf(shelf.store, shutil.copytree(shelf.main.parent, tmp_path / "copy") / shelf.main.name)
    names = shelf.names()
    recover(shelf.store, str(copy.main))
    assert (copy.main.read_bytes(), copy.names()) == (OLD, ["card.beancount", "main.beancount"])
    assert (shelf.main.read_bytes(), shelf.names()) == (OLD + tea(), names)


def test_what_the_user_typed_in_a_file_that_the_commit_never_reached_stays(shelf):
    class DyingEarly(Dying):
        def make_folder(self, folder):
            raise Crash

    include = b'include "2031/*.beancount"\n'
    with suppress(Crash):
        new = appending(shelf.main.parent / "2031" / "bank.beancount", tea())
        shelf.commit(new, appending(shelf.main, include), disk=DyingEarly(2))
    shelf.main.write_bytes(OLD + include)
    assert "is not in the ledger" in recover(shelf.store, str(shelf.main))[0]
    assert shelf.main.read_bytes() == OLD + include
