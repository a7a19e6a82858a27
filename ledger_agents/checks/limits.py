"""The limits that a ledger's own rules set: its `chart` rules and its lock. `floors` checks `min_balance`."""

import datetime as dt
from collections import deque
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property

from ledger_agents.checks.levels import hold
from ledger_agents.checks.trial_differences import Charge, Move, Trial
from ledger_agents.checks.validity import nearest
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Entry, Money, Posting, Transaction
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.rules import ChartRule, Rules, matches

_DAY = dt.timedelta(1)


def check(trial: Trial) -> Iterator[Charge]:
    for rule, floor, account in _floors(trial.after, trial.rules):
        lowering = [move for move in trial.moves.get((account, floor.currency), ()) if move.number < 0]
        if lowering or trial.before.generated != trial.after.generated:
            yield from _days_below(trial, rule, floor, account, deque(lowering))


def as_they_stand(books: Books, rules: Rules, since: dt.date) -> Iterator[Finding]:
    """Each day on which an account falls below its floor."""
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


def _days_below(trial: Trial, rule: ChartRule, floor: Money, account: str, coming: deque[Move]) -> Iterator[Charge]:
    """Blames the latest withdrawals that a day cannot bear, and judges the days after it without them."""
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


_Breach = tuple[str, str, str]  # the rule's name, the evidence and the remedy


def check_lock(entry: Entry, rules: Rules) -> Iterator[Finding]:
    if rules.locked_through and entry.date <= rules.locked_through:
        message = f"{entry.date} is in the period that is locked through {rules.locked_through}."
        yield hold("locked-period", message, "Book a correction after that date, or move locked_through back.")


def only_clears(was: Entry, entry: Entry) -> bool:
    """Whether a change does no more than add marks and turn `!` into `*`."""
    if not isinstance(was, Transaction) or not isinstance(entry, Transaction):
        return False
    flag_is_fine = entry.flag == was.flag or (was.flag, entry.flag) == ("!", "*")
    return (
        flag_is_fine
        and [figures(posting) for posting in was.postings] == [figures(posting) for posting in entry.postings]
        and was.replace(flag="", postings=(), file="", line=0) == entry.replace(flag="", postings=(), file="", line=0)
    )


def figures(posting: Posting) -> tuple[object, ...]:
    """All that a posting adds to the books. Its metadata is left out, since a mark takes over a typed `check`."""
    return posting.account, posting.number, posting.currency, posting.weight, posting.cost


class Limits:
    def __init__(self, books: Books, rules: Rules) -> None:
        self.books = books
        self.chart = rules.chart
        self._by_account: dict[str, list[ChartRule]] = {}

    def on(self, account: str) -> list[ChartRule]:
        if account not in self._by_account:
            self._by_account[account] = [rule for rule in self.chart if matches(account, rule.accounts)]
        return self._by_account[account]

    def check(self, entry: Transaction, was: Transaction | None = None) -> list[Finding]:
        """With `was`, only what the amendment breaks, or breaks further."""
        found = [
            Finding(name, rule.verdict, message, remedy, account=account)
            for account in dict.fromkeys(posting.account for posting in entry.postings)
            for rule in self.on(account)
            for name, message, remedy in _breaches(rule, account, entry, was)
        ]
        old = self.check(was) if was and found else []
        return [finding for finding in found if finding not in old]

    @cached_property
    def misspelt(self) -> dict[str, str]:
        """Patterns that match no account, by the account that was probably meant."""
        accounts = self.books.accounts
        named = {p for rule in self.chart for p in (*rule.accounts, *rule.never_with) if p not in accounts}
        found: dict[str, str] = {}
        for pattern in sorted(p for p in named if not any(matches(account, (p,)) for account in accounts)):
            depth = pattern.removesuffix(":*").count(":") + 1
            heads = {a: ":".join(a.split(":")[:depth]) + ":*" * (a.count(":") >= depth) for a in accounts}
            meant = nearest(pattern, set(heads.values()))
            found |= {account: pattern for account, head in heads.items() if head == meant}
        return found

    def check_spelling(self, account: str) -> Iterator[Finding]:
        if self.chart and (pattern := self.misspelt.get(account)):
            message = f"The chart rule on {pattern} matches no account, and may have been meant for {account}."
            yield hold("idle-rule", message, "Correct the pattern in the rules file, or take it out.", account)


def _breaches(rule: ChartRule, account: str, entry: Transaction, was: Transaction | None) -> Iterator[_Breach]:
    legs = [posting for posting in entry.postings if posting.account == account]
    if not rule.postable:
        yield "not-postable", f"{account} takes no postings.", "Choose another account."
    for key in rule.require_meta:
        if not all(_has(key, entry, leg) for leg in legs):
            yield "missing-meta", f"{account} needs the metadata {key}.", f'Add {key}: "..." to the entry or posting.'
    for leg in legs:
        if rule.side and leg.number and (leg.number > 0) != (rule.side == "debit"):
            message = (
                f"{account} takes only {rule.side}s, and this leg is {'positive' if leg.number > 0 else 'negative'}."
            )
            yield "wrong-side", message, "Check the signs, or choose another account."
    if limit := rule.max_amount:
        total = _total(entry, account, limit.currency)
        if total > limit.number and (was is None or total > _total(was, account, limit.currency)):
            message = f"{account} would move by {Money(total, limit.currency)}, over its limit of {limit}."
            yield "max-amount", message, "Check the amount, or raise max_amount."
    if rule.never_with or rule.only_with is not None:
        yield from _bad_company(rule, account, entry)


def _bad_company(rule: ChartRule, account: str, entry: Transaction) -> Iterator[_Breach]:
    for other in dict.fromkeys(posting.account for posting in entry.postings if posting.account != account):
        if matches(other, rule.never_with):
            yield "never-with", f"{account} may not be in one entry with {other}.", "Check both accounts."
        if rule.only_with is not None and not matches(other, rule.only_with):
            message = f"{account} goes only with {', '.join(rule.only_with) or 'itself'}, not with {other}."
            yield "only-with", message, "Check both accounts."


def _has(key: str, entry: Transaction, leg: Posting) -> bool:
    in_mark = key == "check" and any(mark.cheque for mark in leg.marks)
    return in_mark or any(name == key and value.strip() for name, value in (*entry.meta, *leg.meta))


def _total(entry: Transaction, account: str, currency: str) -> Decimal:
    """A leg in another currency counts at its price or cost."""
    legs = (p if p.currency == currency else p.weight or p for p in entry.postings if p.account == account)
    return abs(sum((leg.number for leg in legs if leg.currency == currency), Decimal(0)))
