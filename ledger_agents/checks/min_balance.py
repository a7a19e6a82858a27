"""Checks that no account ends a day below the `min_balance` of a chart rule."""

import datetime as dt
from collections import deque
from collections.abc import Iterator
from decimal import Decimal

from ledger_agents.checks.trial_differences import Blame, Move, Trial
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Money
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.rules import ChartRule, Rules, matches

_DAY = dt.timedelta(1)


def check(trial: Trial) -> Iterator[Blame]:
    for rule, floor, account in _floors(trial.after, trial.rules):
        lowering = [move for move in trial.moves.get((account, floor.currency), ()) if move.number < 0]
        if lowering or trial.before.generated != trial.after.generated:
            yield from _days_below(trial, rule, floor, account, deque(lowering))


def check_books(books: Books, rules: Rules, since: dt.date) -> Iterator[Finding]:
    """Yields a finding for each day on which an account falls below its floor."""
    for rule, floor, account in _floors(books, rules):
        below = False
        for day, balance in _closing_balances(books, account, floor.currency).items():
            if day < since:
                continue
            if balance < floor.number and not below:
                yield _finding(rule, floor, account, day, balance)
            below = balance < floor.number


def _floors(books: Books, rules: Rules) -> Iterator[tuple[ChartRule, Money, str]]:
    for rule in rules.chart:
        if floor := rule.min_balance:
            yield from ((rule, floor, account) for account in books.accounts if matches(account, rule.accounts))


def _closing_balances(books: Books, account: str, currency: str) -> dict[dt.date, Decimal]:
    days = {entry.date for entry, _ in books.postings.get(account, ())}
    days |= {entry.date for entry in books.generated if any(p.account == account for p in entry.postings)}
    return {day: _at_end(books, account, currency, day) for day in sorted(days)}


def _at_end(books: Books, account: str, currency: str, day: dt.date) -> Decimal:
    return books.balance(account, currency, min(day, dt.date.max - _DAY) + _DAY)


def _days_below(trial: Trial, rule: ChartRule, floor: Money, account: str, coming: deque[Move]) -> Iterator[Blame]:
    """Blames the latest withdrawals that take a day below the floor, and checks later days without them."""
    made: list[Move] = []
    returned = Decimal(0)
    for day in sorted({*_closing_balances(trial.after, account, floor.currency), *(move.date for move in coming)}):
        while coming and coming[0].date <= day:
            made.append(coming.popleft())
        balance = _at_end(trial.after, account, floor.currency, day)
        if balance + returned >= floor.number:
            continue
        least = min(floor.number, _at_end(trial.before, account, floor.currency, day))  # an old breach may stay
        while balance + returned < least:
            finding = _finding(rule, floor, account, day, balance + returned)
            if not made:  # a pad or a plugin lowered it
                yield finding, trial.touching([account])
                return
            returned -= made[-1].number
            yield finding, [made.pop().change]


def _finding(rule: ChartRule, floor: Money, account: str, day: dt.date, balance: Decimal) -> Finding:
    message = f"{account} ends {day} at {Money(balance, floor.currency)}, below its floor of {floor}."
    remedy = "Check the amount and the account, or enter the missing deposit first."
    return Finding("min-balance", rule.verdict, message, remedy, account=account)
