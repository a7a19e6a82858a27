"""Plays nights against a provider's server, and compares the books with the bank after each."""

import datetime as dt
import random
from collections import Counter
from contextlib import contextmanager
from decimal import Decimal
from types import SimpleNamespace
from unittest.mock import patch

from ledger_agents.feeds import records
from ledger_agents.service import feeds
from tests.feeds.providers import DAY, EnableBanking, SimpleFin, error, pem

BANK, START = "Assets:Bank", dt.date(2025, 6, 2)
RULES = (
    '  - {description: "MARLOW*", account: "Expenses:Gifts"}\n  - {description: "PAYROLL*", account: "Income:Pay"}\n'
)


@contextmanager
def clock():
    """Yields an object whose `day` is the feeds' today."""
    today = SimpleNamespace(day=START)
    moment = SimpleNamespace(now=lambda zone: dt.datetime.combine(today.day, dt.time(9), zone))
    with patch.object(records, "dt", SimpleNamespace(UTC=dt.UTC, datetime=moment)):
        yield today


def connect(client, provider, name="bank"):
    if isinstance(provider, SimpleFin):
        return feeds.add_simplefin(client.ledger, name, provider.token(), "ann", any_server=True)
    feeds.add_enable_banking(client.ledger, name, feeds.Bank(provider.APPLICATION, "fjord bank", "fi"), pem(), "ann")
    return feeds.give_consent(client.ledger, name, provider.consent(), "ann")


def written(client, account=BANK):
    """Counts the account's postings from June on, as Beancount loads them."""
    entries = [entry for entry in client.entries() if entry.date >= dt.date(2025, 6, 1)]
    postings = [(entry, p) for entry in entries for p in getattr(entry, "postings", ()) if p.account == account]
    return Counter((entry.date, posting.units.number) for entry, posting in postings)


def true_lines(account):
    return Counter((line.date, line.amount) for line in account.booked)


def _live_a_day(account, day, chance):
    def odd():
        return Decimal(chance.randrange(-9000, -500)) / 100

    if chance.random() < 0.4:
        account.add(day, odd(), "MARLOW DINER PENDING", pending=True)
    if day.weekday() >= 5:  # the bank books nothing at weekends
        return
    for line in [line for line in account.lines if line.pending and line.date < day and chance.random() < 0.5]:
        account.lines.remove(line)
        if chance.random() < 0.85:  # otherwise it was only a hold
            account.add(day, line.amount - chance.choice([0, 3]), "MARLOW DINER 0412")
    for _ in range(chance.choice([0, 1, 2, 2])):
        account.add(day, "-4.00", "JUNIPER COFFEE 12")
    if chance.random() < 0.6:
        account.add(day, odd(), "COMET FUEL 77")
    if chance.random() < 0.35:  # a late posting, which may be the twin of a line that is already written
        late = chance.choice([(odd(), "COMET FUEL 77"), ("-4.00", "JUNIPER COFFEE 12")])
        account.add(max(START, day - chance.randint(1, 9) * DAY), *late)
    if day.day in (10, 25):
        account.add(day, "900.00", "PAYROLL ORCHARD LTD")


def play(office, client, provider, today, seed, nights=60):
    """Returns the counts of lines, failed nights and proposals that waited. Only those are approved by a person."""
    chance, ((remote, account),), counts = random.Random(seed), provider.accounts.items(), Counter()
    client.set_rules(RULES)
    connect(client, provider)
    feeds.link_accounts(client.ledger, "bank", {remote: BANK}, "ann", since=START)
    limited = error(429, "ASPSP_RATE_LIMIT_EXCEEDED") if isinstance(provider, EnableBanking) else (429, "")
    outages = {7: (500, ""), 8: limited, 15: (200, ""), **dict.fromkeys(range(24, 28), (503, "<html>"))}
    outages |= dict.fromkeys((38, 39), error(403, "REVOKED_SESSION"))
    books, text = written(client), client.main.read_bytes()
    for night in range(nights):
        today.day, before = START + night * DAY, books
        _live_a_day(account, today.day, chance)
        provider.fault = outages.get(night)
        if night == 40:
            provider.numbering = "B"
            connect(client, provider)
        if night in (26, 47):  # during an outage, and beside a working feed
            recent = [line for line in account.booked if line.date > today.day - 20 * DAY]
            client.drop(f"Assets/Bank/{night}.csv", *(f"{x.date},{x.text} CARD 4417,{x.amount}" for x in recent))
        (report,) = office.night("sure").ledgers
        assert (report.state == "failed") == (night in outages), (night, report.feeds, report.error, report.files)
        counts["failed"] += report.state == "failed"
        if waiting := report.waiting + report.blocked:
            counts["held in an outage" if night in outages else "asked"] += waiting
            client.approve_all()
        if text != (text := client.main.read_bytes()):
            books = written(client)
        assert not books - true_lines(account), f"doubled on night {night}"
        assert not before - books, f"taken out on night {night}"
        if night not in outages:
            assert books == true_lines(account), f"lost on night {night}"
            assert not report.differences, night
    return counts + Counter(lines=len(account.booked))
