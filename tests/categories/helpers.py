"""Ledgers and bank lines for these tests, written briefly."""

import datetime as dt
from decimal import Decimal
from itertools import count
from textwrap import dedent

from ledger_agents.categories.categorize import Categoriser
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import Line
from tests.support import books_from

BANK = "Assets:Current"
TODAY = dt.date(2024, 7, 1)
CHART = [
    BANK,
    "Assets:Reserve",
    "Liabilities:Loan",
    "Income:Wages",
    *(f"Expenses:{name}" for name in ("Food", "Hobby", "House", "Interest", "Music", "Tax", "Unsorted")),
]
_keys = count()


def entry(date, text, amount, *others, payee="", narration="", flag="*", source=BANK):
    """An entry that a bank line cleared, or with no `text` one that was typed. A posting may give its own amount."""
    mark = f'    source_desc: "{text}"\n' if text else ""
    rest = "".join(f"  {leg}\n" for leg in others)
    return f'{date} {flag} "{payee}" "{narration}"\n  {source} {amount} EUR\n{mark}{rest}\n'


def weekly(times, text, amount, *others, until=TODAY, **details):
    """`{}` in the text becomes a reference that is never the same."""
    days = [until - dt.timedelta(weeks=back) for back in range(times, 0, -1)]
    return "".join(entry(day, text.format(day.toordinal() * 7), amount, *others, **details) for day in days)


def ledger(*parts):
    return "".join(f"2015-01-01 open {account}\n" for account in CHART) + "".join(map(dedent, parts))


def books(*parts):
    loaded = books_from(ledger(*parts))
    assert not loaded.errors
    return loaded


def line(text, amount="-10.00", date=TODAY, **details):
    return Line(date, Decimal(amount), "EUR", text, **{"account": BANK, "key": f"k{next(_keys)}", **details})


def categoriser(*parts, **rules):
    return Categoriser(books(*parts), Rules.model_validate(rules))


def propose(history, bank_line, **rules):
    (proposal,) = categoriser(history, **rules).propose([bank_line])
    return proposal


def others(proposal):
    return {leg.account: str(leg.number) for leg in proposal.new_entry.postings[1:]}


def account(proposal):
    (name,) = others(proposal)
    return name


HABITS = (
    weekly(40, "FENWICK LARDER {}", "-31.00", "Expenses:Food", payee="Fenwick's")
    + weekly(40, "QUAVER STREAMING {}", "-9.00", "Expenses:Music", payee="Quaver")
    + weekly(40, "ORBIT LABS PAY {}", "700.00", "Income:Wages", payee="Orbit Labs")
)
