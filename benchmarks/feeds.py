"""A night over many ledgers whose feeds are slow, and sixty nights of each provider under several seeds.

python -m benchmarks.feeds [--ledgers 200] [--transactions 2000] [--seeds 3] [--only night|sixty]
"""

import argparse
import os
import tempfile
from collections import Counter
from contextlib import closing
from decimal import Decimal
from pathlib import Path

from benchmarks.books import ACCOUNT, bank_rows, write_sample
from benchmarks.timing import PROGRAM, Timed, run_parts, target, timed
from ledger_agents.domain.fetch import new_origin
from ledger_agents.feeds.records import Feed, Link, RemoteAccount, now
from ledger_agents.feeds.saved import SavedFeeds
from ledger_agents.nightly.digest import last_digest
from ledger_agents.service.ledgers import add_ledger
from ledger_agents.service.workspace import Workspace
from ledger_agents.settings import Settings
from tests.feeds.nights import clock, play
from tests.feeds.providers import DAY, BankAccount, EnableBanking, SimpleFin
from tests.nightly.helpers import Office

MOST_SHARE = 0.25  # of the time that the feeds would take one after another
MOST_GROWTH = 1.15  # of memory, with five times the ledgers
NEW_LINES = 5


def slow_night(ledgers: int, transactions: int) -> Timed:
    """Times a night on which each ledger's feed takes a second to give its new lines."""
    bank, today = BankAccount("Checking", Decimal(0)), now().date()
    with tempfile.TemporaryDirectory() as name, SimpleFin({"1": bank}) as server:
        home, server.delay = Path(name, "home"), 1
        link = Link(ACCOUNT, today - 14 * DAY)
        access = {"access_url": server.url.replace("://", f"://reader:{server.password}@") + "/simplefin"}
        remote = RemoteAccount("1", "CON-1/1", "Checking", new_origin("CON-1/1"), link=link)
        feed = Feed("bank", "simplefin", access, accounts=(remote,))
        with closing(Workspace.open(Settings(home=home)).store) as store:
            for number in range(ledgers):
                main = str(write_sample(Path(name, str(number)), transactions, 0, seed=1).main.resolve())
                add_ledger(store, f"client-{number}", main)
                with (saved := SavedFeeds(home, main)).locked(feed.name):
                    saved.save(feed)
            rows = bank_rows(transactions, seed=1)
            bank.opening = rows[-1].balance
            for row in rows[-NEW_LINES:]:
                bank.add(today, row.amount - 1, row.text)
            before = os.times()
            took, after = timed([PROGRAM, "nightly", "--apply", "all"], home), os.times()
            digest = last_digest(store)
    if not digest or sum(ledger.booked for ledger in digest.ledgers) != ledgers * NEW_LINES:
        raise SystemExit("The night did not write every line.")
    print(f"{ledgers} ledgers took {sum(after[2:4]) - sum(before[2:4]):.1f} s of CPU")
    return took


def night(sizes: argparse.Namespace) -> list[bool]:
    few, many = (slow_night(count, sizes.transactions) for count in (max(sizes.ledgers // 5, 2), sizes.ledgers))
    most = sizes.ledgers * MOST_SHARE
    return [
        target(f"{sizes.ledgers} ledgers in {many.seconds:.1f} s (under {most:.0f} s)", many.seconds < most),
        target(
            f"flat memory: {few.megabytes:.0f} MB for a fifth of the ledgers, {many.megabytes:.0f} MB for all",
            many.megabytes <= few.megabytes * MOST_GROWTH,
        ),
    ]


def sixty(sizes: argparse.Namespace) -> list[bool]:
    """Plays the nights, which stop at the first line that is lost or doubled."""
    met = []
    for kind in SimpleFin, EnableBanking:
        counts: Counter[str] = Counter()
        for seed in range(1, sizes.seeds + 1):
            bank = {"ACT-1": BankAccount("Checking", Decimal("800.00"))}
            with tempfile.TemporaryDirectory() as name, kind(bank) as server, clock() as today:
                os.environ["LEDGER_AGENTS_ENABLE_BANKING_URL"] = server.url
                with closing(Workspace.open(Settings(home=Path(name, "state")))) as workspace:
                    office = Office(workspace, Path(name))
                    counts += play(office, office.add("home"), server, today, seed)
        said = f"{kind.__name__}: {counts['lines']} lines over {sizes.seeds} times sixty nights"
        waited = f"{counts['asked']} waited after a fetch, and {counts['held in an outage']} from a CSV in an outage"
        met.append(target(f"{said}, none lost or doubled; {waited}", not counts["asked"]))
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ledgers", type=int, default=200)
    parser.add_argument("--transactions", type=int, default=2000)
    parser.add_argument("--seeds", type=int, default=3)
    run_parts(parser, {"night": night, "sixty": sixty})


if __name__ == "__main__":
    main()
