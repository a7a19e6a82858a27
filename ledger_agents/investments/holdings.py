"""Compares a broker's positions with the books, whatever source gave the positions."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal

from ledger_agents.domain.books import Books
from ledger_agents.domain.days import shifted
from ledger_agents.domain.reconciliation import Holding
from ledger_agents.domain.statement import Statement
from ledger_agents.domain.trades import ZERO, Security, trimmed
from ledger_agents.investments.habits import Habits
from ledger_agents.investments.securities import Securities

BalanceOf = Callable[[str, str, dt.date], Decimal]
"""From an account, a commodity and a day to the units at the start of that day."""


def securities_in(statements: Sequence[Statement]) -> Iterator[Security]:
    for statement in statements:
        yield from (position.security for position in statement.positions or ())
        yield from (line.trade.security for line in statement.lines if line.trade and line.trade.security)


def with_positions(statements: Sequence[Statement]) -> Statement | None:
    """Returns the latest of an account's statements that lists positions."""
    return next((statement for statement in reversed(statements) if statement.positions is not None), None)


def positions_day(statement: Statement) -> dt.date:
    days = [position.date for position in statement.positions or ()]
    return max(days, default=statement.closing_date or statement.end or dt.date.min)


def units_by_symbol(statement: Statement, securities: Securities) -> dict[str, Decimal]:
    units: dict[str, Decimal] = defaultdict(Decimal)
    for position in statement.positions or ():
        units[securities.symbol(position.security)] += position.units
    return units


def holdings(statements: Sequence[Statement], books: Books, balance: BalanceOf) -> list[Holding]:
    """Returns each security that the broker or the books hold, on the day of the latest positions."""
    if not (statement := with_positions(statements)):
        return []
    habits, day = Habits(books, statement.account), positions_day(statement)
    at_broker = units_by_symbol(statement, Securities(books, securities_in(statements)))
    found = []
    for symbol in sorted({*at_broker, *habits.holdings}):
        accounts = tuple(dict.fromkeys([habits.holding(symbol).account, *habits.holdings.get(symbol, ())]))
        in_books = sum((balance(account, symbol, shifted(day, 1)) for account in accounts), ZERO)
        if in_books or at_broker.get(symbol):
            found.append(Holding(symbol, accounts, day, trimmed(at_broker.get(symbol, ZERO)), trimmed(in_books)))
    return found
