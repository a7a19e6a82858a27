import re
import sys
from decimal import Decimal

import pytest

from ledger_agents.domain.errors import Conflict
from ledger_agents.nightly.feed_links import change_links, take_back_links
from ledger_agents.service import feeds
from tests.feeds.nights import BANK, START, connect, true_lines, written
from tests.feeds.providers import DAY, BankAccount
from tests.feeds.test_fetching import link, sync
from tests.nightly.helpers import fates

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


@pytest.fixture
def wrongly_written(client, checking, today, wrongly_linked):
    """Three nights' lines are in the wrong account. Returns the ledger's text from before."""
    before = client.main.read_text()
    for day in (0, 10, 31):
        today.day = START + day * DAY
        checking.add(today.day, f"-1{day}.31", "COMET FUEL 77")
        sync(client, "all")
    assert written(client, SAVINGS) >= true_lines(checking)
    return before


@pytest.mark.parametrize("way", ["link", "skip first", "add again"])
def test_lines_go_to_no_second_account_until_they_are_taken_back(
    client, simplefin, checking, today, wrongly_written, way
):
    name = "bank"
    if way == "skip first":
        relink(client, **{"ACT-1": "skip"})
    elif way == "add again":
        feeds.remove_feed(client.ledger, name, "ann")
        connect(client, simplefin, name := "other")
    change_links(client.ledger, name, {"ACT-1": BANK}, "ann")
    for _ in range(2):
        today.day += DAY
        checking.add(today.day, "-4.00", "JUNIPER COFFEE 12")
        report = client.office.report("all")
        assert set(fates(report).values()) == {"written-elsewhere"} and not written(client)
    (status,) = feeds.list_feeds(client.ledger).feeds
    assert [(each.account, each.lines) for each in status.accounts[0].elsewhere] == [(SAVINGS, 4)]
    with pytest.raises(Conflict, match="Confirm"):
        take_back_links(client.ledger, name, [SAVINGS], "ann")
    take_back_links(client.ledger, name, [SAVINGS], "ann", written=True)
    assert client.main.read_text() == wrongly_written and client.files("archive") == []
    assert client.office.report("sure").state == "done" and not client.waiting()
    assert written(client) == true_lines(checking) and not feeds.list_feeds(client.ledger).feeds[0].problems


@pytest.mark.usefixtures("wrongly_written")
def test_lines_that_are_kept_stay_and_the_feed_goes_on_after_them(client, checking, today):
    (left,) = relink(client, **{"ACT-1": BANK}).accounts[0].elsewhere
    assert not sync(client).ok
    before = written(client, SAVINGS)
    assert not change_links(client.ledger, "bank", {"ACT-1": BANK}, "ann", left.keep_since).problems
    assert sync(client).ok
    today.day += DAY
    line = checking.add(today.day, "-4.00", "JUNIPER COFFEE 12")
    assert sync(client, "all").ok and written(client, SAVINGS) == before
    assert (line.date, line.amount) in written(client) and not written(client) & before


@pytest.mark.usefixtures("wrongly_linked")
def test_lines_that_were_moved_by_hand_hold_nothing_up(client, checking):
    sync(client, "sure")
    client.main.write_text(client.main.read_text().replace(f"  {SAVINGS}", f"  {BANK}"))
    assert not relink(client, **{"ACT-1": BANK}).problems
    assert sync(client).ok and written(client) == true_lines(checking)


def test_what_a_command_wrote_under_a_wrong_link_is_taken_back_and_written_once(client):
    (client.folder / "download.py").write_text("print('date,description,amount\\n2025-06-03,JUNIPER COFFEE 12,-4.00')")
    feeds.add_command(client.ledger, "bank", f"{sys.executable} download.py", "ann")
    relink(client, output=SAVINGS)
    sync(client, "all")
    relink(client, output=BANK)
    assert not sync(client, "all").ok and not written(client)
    take_back_links(client.ledger, "bank", [SAVINGS], "ann", written=True)
    assert sync(client, "all").ok and written(client).total() == 1 and not written(client, SAVINGS)
    assert client.files("inbox") == []


def test_two_swapped_links_are_taken_back_together(client, simplefin, checking):
    savings = simplefin.accounts["ACT-2"] = BankAccount("Savings", Decimal(0))
    checking.add(START, "-4.00", "JUNIPER COFFEE 12")
    savings.add(START, "-41.10", "COMET FUEL 77")
    link(client, simplefin, **{"ACT-1": SAVINGS, "ACT-2": BANK})
    sync(client, "all")
    relink(client, **{"ACT-1": BANK, "ACT-2": SAVINGS})
    take_back_links(client.ledger, "bank", [BANK, SAVINGS], "ann", written=True)
    sync(client, "all")
    assert (written(client), written(client, SAVINGS)) == (true_lines(checking), true_lines(savings))


@pytest.mark.parametrize("wrong", [{"ACT-1": SAVINGS, "ACT-2": BANK}, {"ACT-1": SAVINGS}])
def test_a_wrong_links_lines_do_not_shorten_the_right_links_first_period(client, simplefin, checking, today, wrong):
    savings = simplefin.accounts["ACT-2"] = BankAccount("Savings", Decimal(0))
    for day in (0, 40):
        today.day = START + day * DAY
        checking.add(today.day, "-4.00", "JUNIPER COFFEE 12")
        savings.add(today.day, "-41.10", "COMET FUEL 77")
    connect(client, simplefin)
    change_links(client.ledger, "bank", wrong, "ann")
    sync(client, "all")
    change_links(client.ledger, "bank", {"ACT-1": BANK, "ACT-2": SAVINGS}, "ann")
    take_back_links(client.ledger, "bank", wrong.values(), "ann", written=True)
    sync(client, "all")
    assert (written(client), written(client, SAVINGS)) == (true_lines(checking), true_lines(savings))


def test_an_account_has_one_link_among_all_feeds(client, simplefin, enable_banking, checking):
    checking.add(START, "-4.00", "JUNIPER COFFEE 12")
    link(client, simplefin)
    sync(client)
    assert connect(client, enable_banking, "eu").accounts[0].suggestion != BANK
    assert not connect(client, simplefin, "twin").accounts[0].elsewhere
    feeds.add_command(client.ledger, "own", sys.executable, "ann")
    for name, links in (("eu", {"ACT-1": BANK}), ("own", {"output": BANK}), ("twin", {"ACT-1": SAVINGS})):
        with pytest.raises(Conflict, match="the feed bank"):
            change_links(client.ledger, name, links, "ann")
    relink(client, **{"ACT-1": "skip"})
    assert change_links(client.ledger, "eu", {"ACT-1": BANK}, "ann").ok


def test_quitting_the_prompts_keeps_the_answers_that_were_given(client, simplefin, terminal):
    simplefin.accounts["ACT-2"] = BankAccount("Savings", Decimal(0))
    assert terminal("feed", "add", "home", "bank", "--simplefin", simplefin.token(), typed="y\n").exit_code == 1
    assert [each.account for each in feeds.list_feeds(client.ledger).feeds[0].accounts] == [BANK, None]


@pytest.mark.usefixtures("wrongly_linked")
def test_the_terminal_gives_the_command_that_takes_the_lines_back(client, terminal):
    sync(client, "sure")
    said = terminal("feed", "link", "home", "bank", f"ACT-1={BANK}").stdout
    command = re.search("take those lines back: ledger-agents (.*)", said)[1].split()
    assert terminal(*command, typed="n\n").exit_code == 1 and written(client, SAVINGS)
    assert terminal(*command, typed="y\n").exit_code == 0 and not written(client, SAVINGS)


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


def test_a_feed_that_is_removed_and_added_again_files_the_fetches_that_waited(client, simplefin, checking, today):
    checking.add(START, "-19.00", "QUOKKA WORKSHOP")
    today.day = START + 40 * DAY
    checking.add(today.day, "-4.00", "JUNIPER COFFEE 12")
    link(client, simplefin)
    sync(client, "sure")
    (fetched,) = client.files("inbox")
    feeds.remove_feed(client.ledger, "bank", "ann")
    assert f"was right, link it to {BANK} again" in connect(client, simplefin).problems[-1].message
    assert not change_links(client.ledger, "bank", {"ACT-1": BANK}, "ann").problems
    assert client.files("inbox") == [fetched] and len(client.waiting()) == 1
