"""Works out the bank's opening and closing balances from what its statements give."""

import datetime as dt
from collections.abc import Sequence
from decimal import Decimal

from ledger_agents.domain.statement import Line, Statement, period_of
from ledger_agents.matching.clear import total


def is_dated_later(statement: Statement) -> bool:
    """Whether the closing balance is dated after the statement's last day, and so may count unlisted lines."""
    return statement.closing_date is not None and statement.closing_date > period_of(statement)[1]


def closing_balance(statement: Statement) -> Decimal | None:
    """Returns the bank's balance at the end of the statement's last day, if known."""
    if statement.closing_balance is None:
        if statement.opening_balance is None or statement.broken_off:  # its last amount may be cut short
            return None
        return statement.opening_balance + total(statement.lines)
    as_of = statement.closing_date or dt.date.max
    return statement.closing_balance + total([line for line in statement.lines if line.date > as_of])


def opening_balance(statement: Statement) -> Decimal | None:
    """Returns the bank's balance before the statement's first line, if known."""
    if statement.opening_balance is not None:
        return statement.opening_balance
    closing = closing_balance(statement)
    return (
        None
        if closing is None or is_dated_later(statement) or statement.broken_off
        else closing - total(statement.lines)
    )


def first_balance(statements: Sequence[Statement], lines: Sequence[Line]) -> Decimal | None:
    """Returns the bank's balance before all the distinct `lines` of the statements, which come oldest first."""
    for statement in statements:
        if (balance := opening_balance(statement)) is not None:
            first, own = period_of(statement)[0], {line.key for line in statement.lines}
            if first > period_of(statements[0])[0] and gaps(statements):
                return None
            return balance - total([line for line in lines if line.date <= first and line.key not in own])
    return None


def last_statement(statements: Sequence[Statement]) -> Statement:
    """Returns the statement whose closing balance counts: the latest with a balance, or else the latest."""
    return max(
        statements,
        key=lambda s: (closing_balance(s) is not None, not is_dated_later(s), period_of(s)[1], *_fullness(s)),
    )


def _fullness(statement: Statement) -> tuple[dt.date, int]:
    """Returns a sort key for downloads that end on the same day. The later download has more of that day's lines."""
    last = max((line.date for line in statement.lines), default=dt.date.min)
    return last, sum(line.date == last for line in statement.lines)


def gaps(statements: Sequence[Statement]) -> list[tuple[Statement, Statement, Decimal]]:
    """Returns neighbouring statements whose balances do not join, each pair with the missing amount."""
    found, latest = [], statements[0]
    for statement in statements[1:]:
        closed, opened = closing_balance(latest), opening_balance(statement)
        follows = period_of(statement)[0] > period_of(latest)[1] and not is_dated_later(latest)
        if follows and closed is not None and opened is not None and closed != opened:
            found.append((latest, statement, opened - closed))
        latest = max(latest, statement, key=lambda s: period_of(s)[1])
    return found
