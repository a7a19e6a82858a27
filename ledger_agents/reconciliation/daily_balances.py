"""Lists the bank's and the books' balances day by day, and finds the day on which they part."""

import datetime as dt
from collections import defaultdict
from decimal import Decimal

from ledger_agents.domain.days import shifted
from ledger_agents.domain.reconciliation import DailyBalance
from ledger_agents.domain.statement import period_of
from ledger_agents.matching.bank_balances import closing_balance, is_dated_later, opening_balance
from ledger_agents.matching.identity.cleared_lines import share
from ledger_agents.reconciliation.difference import BankComparison


def days_of(comparison: BankComparison) -> list[DailyBalance]:
    """Returns the balances on each day on which any of them moves, from the day before the statements to their last."""
    first = shifted(comparison.start, -1)
    banks, waits = bank_days(comparison), _changes_in_outstanding(comparison)
    dates = {first, comparison.end, *banks, *waits, *(entry.date for entry, _ in comparison.refs)}
    days: list[DailyBalance] = []
    outstanding, bank = Decimal(0), None
    for date in sorted(dates):
        outstanding += waits.get(date, 0)
        bank = banks.get(date, bank)
        if first <= date <= comparison.end:
            book = comparison.projected.balance(comparison.account, comparison.currency, shifted(date, 1))
            days.append(DailyBalance(date, bank, book, book - outstanding))
    return days


def parting_day(days: list[DailyBalance]) -> dt.date | None:
    """Returns the first day from which the bank and the books never agree again."""
    parted = None
    for day in days:
        if day.bank is not None:
            parted = None if day.bank == day.cleared else parted or day.date
    return parted


def bank_days(comparison: BankComparison) -> dict[dt.date, Decimal]:
    """Returns the bank's balance at the end of each day with lines. Where statements overlap, the later counts."""
    days: dict[dt.date, Decimal] = {}
    for statement in [*comparison.statements, comparison.last]:
        balance, closing = opening_balance(statement), closing_balance(statement)
        if balance is None:
            continue
        first, last = period_of(statement)
        days.setdefault(shifted(first, -1), balance)
        for line in statement.lines:
            balance = balance + line.amount if line.balance is None else line.balance
            days[line.date] = balance
        if closing is not None and not is_dated_later(statement):
            days[last] = closing
    return days


def _changes_in_outstanding(comparison: BankComparison) -> dict[dt.date, Decimal]:
    """Returns, by day, the change in the sum of outstanding postings."""
    changes: dict[dt.date, Decimal] = defaultdict(Decimal)
    for entry, index in comparison.refs:
        written = entry.postings[index]
        for mark in written.marks:
            if mark.date and mark.date != entry.date and written.currency == comparison.currency:
                changes[entry.date] += share(written, mark)
                changes[mark.date] -= share(written, mark)
    for posting in comparison.uncleared:
        changes[posting.date] += posting.amount
    return changes
