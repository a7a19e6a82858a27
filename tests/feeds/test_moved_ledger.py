from pathlib import Path

import pytest

from ledger_agents.domain.errors import Conflict
from ledger_agents.service.edit import Edit, edit
from ledger_agents.service.ledgers import add_ledger, move_ledger, remove_ledger
from ledger_agents.service.reconcile import reconcile
from ledger_agents.service.statement_list import listed
from ledger_agents.service.undo import undo
from ledger_agents.service.withdraw import withdraw
from tests.feeds.nights import START, true_lines, written
from tests.feeds.providers import DAY
from tests.feeds.test_fetching import link, sync
from tests.nightly.helpers import COFFEE, FUEL, STRANGER, Client
from tests.service.helpers import entry, statement

pytestmark = pytest.mark.usefixtures("today")


@pytest.mark.parametrize("added_anew", [False, True])
def test_a_moved_ledger_keeps_its_feed_and_gets_each_line_once(client, simplefin, checking, today, added_anew):
    link(client, simplefin)
    for apply in ("all", "none"):
        checking.add(today.day, f"-{today.day.day}.31", "COMET FUEL 77")
        sync(client, apply)
        today.day += DAY
    store, old = client.ledger.store, client.ledger.main
    new = client.folder.rename(client.folder.with_name("renamed")) / Path(old).name
    if added_anew:
        remove_ledger(store, "home", "ann")
        add_ledger(store, "home", str(new))
    assert move_ledger(store, old if added_anew else "home", str(new), "ann").name == "home"
    checking.add(START + 2 * DAY, "-4.00", "JUNIPER COFFEE 12")
    assert client.office.report("all").booked == 2
    assert written(Client(client.office.workspace, "home", new)) == true_lines(checking)


def test_the_queue_moves_with_its_edits_and_an_undone_line_still_waits_for_a_person(client):
    client.type_in(entry("2025-06-20", "Shop", "-77.00", "Expenses:Gifts"))
    reconcile(client.ledger, [statement(COFFEE, name="first.csv")], "all", "ann")
    client.drop("Assets/Bank/fuel.csv", FUEL)
    undo(client.ledger, client.office.report("sure").commit, "ann")
    reconcile(client.ledger, [statement(STRANGER, "2025-06-21,SHOP,-77.00")], "none", "ann")
    (stranger,) = [each for each in client.waiting() if "QUOKKA" in each.lines[0].description]
    edit(client.ledger, stranger.id, None, Edit(account="Expenses:Gifts", narration="Edited"), "ann")
    before = {each.id: each.version for each in client.waiting()}
    new = client.folder.rename(client.folder.with_name('r\u00e9 "named"')) / "main.beancount"
    new = new.rename(new.with_name("books.beancount"))
    move_ledger(client.workspace.store, "home", str(new), "ann")
    moved = Client(client.workspace, "home", new)
    assert len(before) == 3 and {each.id: each.version for each in moved.waiting()} == before
    assert client.office.report("all").booked == 0
    moved.approve_all()
    assert len(moved.cleared()) == 4 and "Edited" in new.read_text()
    (first,) = [each for each in listed(moved.ledger) if each.file == "first.csv"]
    withdraw(moved.ledger, first.id, "ann", written=True)
    assert "JUNIPER COFFEE 12" not in moved.cleared()


def test_a_ledger_that_is_still_there_gives_its_feed_to_no_other(client, simplefin):
    link(client, simplefin)
    other = client.folder / "other.beancount"
    other.touch()
    with pytest.raises(Conflict, match="still there"):
        move_ledger(client.ledger.store, "home", str(other), "ann")
