from pathlib import Path

import pytest

from ledger_agents.domain.errors import Conflict
from ledger_agents.service.ledgers import add_ledger, move_ledger, remove_ledger
from tests.feeds.nights import START, true_lines, written
from tests.feeds.providers import DAY
from tests.feeds.test_fetching import link, sync
from tests.nightly.helpers import Client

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
    assert move_ledger(store, old if added_anew else "home", str(new)).name == "home"
    checking.add(START + 2 * DAY, "-4.00", "JUNIPER COFFEE 12")
    assert client.office.report("all").booked == 2
    assert written(Client(client.office.workspace, "home", new)) == true_lines(checking)


def test_a_ledger_that_is_still_there_gives_its_feed_to_no_other(client, simplefin):
    link(client, simplefin)
    other = client.folder / "other.beancount"
    other.touch()
    with pytest.raises(Conflict, match="still there"):
        move_ledger(client.ledger.store, "home", str(other))
