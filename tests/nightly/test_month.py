"""Thirty nights, with people at work in between, against one run over the whole month."""

import datetime as dt
import random
from dataclasses import dataclass
from decimal import Decimal

import pytest

from ledger_agents.domain.statement import Source
from ledger_agents.service import approve, review
from ledger_agents.service.edit import Edit, edit
from ledger_agents.service.reconcile import reconcile
from tests.nightly.helpers import Client, table
from tests.service.helpers import BANK, CARD, LEDGER, entry

DAYS = [dt.date(2025, 6, day) for day in range(1, 31)]
OVERLAP = dt.timedelta(days=6)
SHOPS = {"JUNIPER COFFEE": "Expenses:Coffee", "COMET FUEL": "Expenses:Fuel", "MARZIPAN TOYS": "Expenses:Gifts"}


@dataclass(frozen=True)
class Row:
    account: str
    date: dt.date
    text: str
    amount: Decimal


def simulated_month(rng):
    """The bank's rows, and the entries that are typed in on each day, before the bank has them."""
    rows, typed = [], dict.fromkeys(DAYS, "")
    amounts = iter(Decimal(-cents).scaleb(-2) for cents in rng.sample(range(2000, 4500), 200))
    for number, day in enumerate(DAYS):
        rows += [Row(BANK, day, "JUNIPER COFFEE", Decimal("-4.00"))] * rng.choice([0, 1, 1, 2])  # twins too
        if rng.random() < 0.4:
            rows.append(Row(CARD, day, f"COMET FUEL {number}", next(amounts)))
        if number % 7 == 3:  # no rule knows this shop
            rows.append(Row(BANK, day, f"MARZIPAN TOYS {number}", next(amounts)))
        if number % 5 == 4:
            amount, written = next(amounts), DAYS[number - rng.randint(0, 3)]
            rows.append(Row(BANK, day, f"HALCYON FLOWERS {number}", amount))
            typed[written] += entry(written, "Halcyon Flowers", amount, "Expenses:Gifts")
        if number in (12, 25):
            amount = Decimal(100 + number)
            rows += [Row(BANK, day, "CARD PAYMENT", -amount), Row(CARD, day, "PAYMENT THANK YOU", amount)]
    typed[DAYS[20]] += entry(DAYS[20], "Uncashed cheque", "-77.70", "Expenses:Gifts")
    return rows, typed


def download(rows, account, first, last):
    balance, lines = Decimal("800.00") if account == BANK else Decimal(0), []
    for row in (row for row in rows if row.account == account and row.date <= last):
        balance += row.amount
        lines += [f"{row.date},{row.text},{row.amount:.2f},{balance:.2f}"] * (row.date >= first)
    return table(*lines).encode() if lines else None


def review_everything(client):
    """A bookkeeper who knows where each shop belongs."""
    for proposal in client.waiting():
        right = [account for shop, account in SHOPS.items() for line in proposal.lines if shop in line.description]
        if proposal.action == "new" and right and right[0] not in [p.account for p in proposal.entries[0].postings]:
            edit(client.ledger, proposal.id, None, Edit(account=right[0]), "ann")
    if looked_at := {proposal.id: proposal.version for proposal in client.waiting()}:
        approve.approve(client.ledger, looked_at, "ann")  # by id, so that no guess is flagged
    assert review.list_proposals(client.ledger, "ann").proposals == []


def books_of(client):
    """Each transaction with its marks. Payees are left out, as they are learnt from the entries before them."""

    def leg(posting):
        return (
            posting.account,
            posting.units.number,
            str(posting.meta.get("date")),
            str(posting.meta.get("source_desc")),
        )

    return sorted((e.date, e.flag, sorted(map(leg, e.postings))) for e in client.entries() if hasattr(e, "postings"))


@pytest.mark.parametrize(("seed", "apply"), [(1, "sure"), (2, "none")])
def test_thirty_nights_end_with_the_same_books_as_one_run(office, tmp_path, seed, apply):
    rng = random.Random(seed)
    rows, typed = simulated_month(rng)
    nightly, downloads, booked = office.add("home"), 0, 0
    for day in DAYS:
        nightly.type_in(typed[day] + f"; seen on {day}\n" * (day.day % 4 == 0))
        is_due = day == DAYS[-1] or day.day % 3 == 0 or rng.random() < 0.6
        for account in (BANK, CARD) if is_due else ():
            if content := download(rows, account, day - OVERLAP, day):
                nightly.drop(f"{account.replace(':', '/')}/export-{day.day}.csv", content=content)
                downloads += 1
        report = office.report(apply)
        assert report.state == "done"
        booked += report.booked
        if day == DAYS[-1] or rng.random() < 0.25:
            review_everything(nightly)
    last = office.report(apply)

    (tmp_path / "once").mkdir()
    once = Client(office.workspace, "once", tmp_path / "once" / "main.beancount")
    once.main.write_text(LEDGER + "".join(typed.values()))
    once.set_rules("")
    whole = [Source(f"{a}.csv", download(rows, a, DAYS[0], DAYS[-1]), a) for a in (BANK, CARD)]
    reconcile(once.ledger, whole, apply, "ann")
    review_everything(once)

    assert books_of(nightly) == books_of(once)
    assert nightly.cleared() == sorted(row.text for row in rows)
    assert (nightly.files("inbox"), len(nightly.files("archive"))) == ([], downloads)
    assert (last.waiting, last.differences, booked > len(rows) // 2) == (0, [], apply == "sure")
