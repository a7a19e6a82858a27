import sys
from decimal import Decimal

import pytest

from ledger_agents.nightly.feed_links import change_links
from ledger_agents.service import feeds
from ledger_agents.service.withdraw import withdraw
from tests.feeds.nights import BANK, START, true_lines, written
from tests.feeds.providers import DAY, BankAccount
from tests.feeds.test_fetching import link, sync

pytestmark = pytest.mark.usefixtures("today")
SAVINGS = "Assets:Savings"


@pytest.fixture
def wrongly_linked(client, simplefin, checking):
    checking.add(START, "-4.00", "JUNIPER COFFEE 12")
    link(client, simplefin, **{"ACT-1": SAVINGS})


def relink(client, **links):
    return change_links(client.ledger, "bank", links, "ann", START)


@pytest.mark.usefixtures("wrongly_linked")
@pytest.mark.parametrize("steps", [[BANK], ["skip", BANK]])
def test_what_waited_under_a_wrong_link_is_written_only_to_the_right_account(client, checking, today, steps):
    sync(client, "none")
    for account in steps:
        assert relink(client, **{"ACT-1": account}).ok and not client.waiting()
    today.day += DAY
    checking.add(today.day, "-41.10", "COMET FUEL 77")
    assert client.office.night("all").ok
    assert written(client) == true_lines(checking) and not written(client, SAVINGS)


def test_two_links_can_be_swapped_and_a_users_own_file_still_waits(client, simplefin, checking):
    savings = simplefin.accounts["ACT-2"] = BankAccount("Savings", Decimal(0))
    checking.add(START, "-4.00", "JUNIPER COFFEE 12")
    savings.add(START, "-41.10", "COMET FUEL 77")
    link(client, simplefin, **{"ACT-1": SAVINGS, "ACT-2": BANK})
    client.drop("Assets/Savings/own.csv", "2025-05-20,COMET FUEL 1,-9.00")
    client.office.night("none")
    relink(client, **{"ACT-1": BANK, "ACT-2": SAVINGS})
    assert len(client.waiting()) == 1 and "Assets/Savings/own.csv" in client.files("inbox")
    sync(client, "all")
    assert (written(client), written(client, SAVINGS)) == (true_lines(checking), true_lines(savings))


@pytest.mark.usefixtures("wrongly_linked")
def test_what_a_wrong_link_wrote_is_named_and_can_be_withdrawn(client, checking):
    sync(client, "all")
    (warning,) = relink(client, **{"ACT-1": BANK}).problems
    assert warning.code == "written-elsewhere" and written(client, SAVINGS)
    withdraw(client.ledger, warning.message.split()[-1].rstrip("."), "ann", written=True)
    sync(client, "all")
    assert written(client) == true_lines(checking) and not written(client, SAVINGS)


@pytest.mark.usefixtures("wrongly_linked")
def test_the_same_link_again_leaves_the_queue_alone(client):
    sync(client, "none")
    before = client.waiting()
    relink(client, **{"ACT-1": SAVINGS})
    assert before and client.waiting() == before


def test_a_commands_output_from_before_its_link_follows_the_link(client):
    (client.folder / "download.py").write_text("print('date,description,amount\\n2025-06-03,UNHEARD OF,-4.00')")
    feeds.add_command(client.ledger, "bank", f"{sys.executable} download.py", "ann")
    assert not sync(client).ok
    relink(client, output=BANK)
    assert sync(client, "all").ok and written(client).total() == 1
    assert client.files("inbox") == []
