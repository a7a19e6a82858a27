"""Compares each security at the broker with the books, and asserts the units where the two agree."""

import datetime as dt
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ledger_agents.domain.entries import SIGNATURE, Balance, Money, Pad, within
from ledger_agents.domain.fetch import assertion_date
from ledger_agents.domain.reconciliation import Holding
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import Statement
from ledger_agents.matching.projected_books import ProjectedBooks

HELD_WITH = "held_with"  # on an assertion of units: the cash account whose statement listed them


def compared(statements: Sequence[Statement], projected: ProjectedBooks) -> tuple[Holding, ...]:
    """Returns the holdings of an account's statements, or none if they list no positions."""
    if all(statement.positions is None for statement in statements):
        return ()
    from ledger_agents.investments.holdings import holdings

    return tuple(holdings(statements, projected.books, projected.balance))


def unit_assertions(statements: Sequence[Statement], projected: ProjectedBooks, rules: Rules) -> Iterator[Balance]:
    """Yields an assertion for each holding that agrees, unless the ledger has one or a pad would answer to it."""
    if not (found := compared(statements, projected)) or any(statement.typed for statement in statements):
        return
    directives = [*projected.books.directives, *projected.directives]
    asserted = {(d.account, d.date, d.amount.currency) for d in directives if isinstance(d, Balance)}
    padded = [d.account for d in directives if isinstance(d, Pad)]
    listing = [statement for statement in statements if statement.positions is not None][-1]
    for holding in found:
        date = assertion_date(listing.file, holding.date)
        if holding.difference or date <= (rules.locked_through or dt.date.min) or holding.date > dt.date.today():
            continue
        for account in holding.accounts:
            units = projected.balance(account, holding.security, date, children=True)
            opened = projected.books.accounts.get(account)
            is_free = (account, date, holding.security) not in asserted and not any(within(account, p) for p in padded)
            if units and is_free and (not opened or opened.is_open(date)):
                meta = (HELD_WITH, statements[0].account), SIGNATURE
                yield Balance(date, account, Money(units, holding.security), Decimal(0), meta=meta)
