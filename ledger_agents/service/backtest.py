"""Measures how well accounts would have been chosen for a ledger's own past months."""

import datetime as dt
import math
from collections.abc import Sequence
from decimal import Decimal
from typing import Self

from pydantic import BaseModel, Field

from ledger_agents.categories.backtest import examples_on, periods
from ledger_agents.categories.categorize import Categoriser
from ledger_agents.checks.chart import nearest
from ledger_agents.domain.books import Books
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.proposal import Proposal, other_postings
from ledger_agents.domain.rules import Rules
from ledger_agents.history.postings import Example

_Z = 1.645  # one-sided, 95%
Replayed = tuple[Proposal, Example]


def _proposed(proposal: Proposal) -> list[str]:
    return [posting.account for posting in other_postings(proposal.new_entry)] if proposal.new_entry else []


def _is_right(proposal: Proposal, example: Example) -> bool:
    return set(_proposed(proposal)) == example.accounts


class Tally(BaseModel):
    lines: int
    right: int = Field(description="The proposed accounts are exactly those in the ledger.")
    sure: int
    sure_wrong: int

    @classmethod
    def of(cls, outcomes: Sequence[Replayed], **more: object) -> Self:
        marks = [(proposal.sure, _is_right(proposal, example)) for proposal, example in outcomes]
        right, sure = sum(right for _, right in marks), sum(sure for sure, _ in marks)
        return cls(lines=len(marks), right=right, sure=sure, sure_wrong=marks.count((True, False)), **more)


class Month(Tally):
    month: str


class Mistake(BaseModel):
    date: dt.date
    description: str
    amount: Decimal
    proposed: list[str]
    booked: list[str]
    reason: str


class BacktestReport(Tally):
    account: str
    months: list[Month]
    mistakes: list[Mistake] = Field(description="The lines that were sure and wrong.")
    sure_wrong_at_most: float | None = Field(description="A 95% upper bound on the share of sure lines that are wrong.")
    by_rule: int = Field(description="Lines that a `categorize` rule matches. It may have been written after them.")
    without_bank_text: int = Field(description="Lines for which the entry's own payee or narration stood in.")


def backtest(books: Books, rules: Rules, account: str, months: int) -> BacktestReport:
    """Proposes each of the account's last months from the entries before that month."""
    examples = _examples(books, rules, account)
    first_days = sorted({example.entry.date.replace(day=1) for example in examples})[-months:]
    by_month = [
        list(zip(Categoriser(period.books, rules).propose(period.lines), period.examples, strict=True))
        for period in periods(books, examples, first_days)
    ]
    outcomes = [outcome for month in by_month for outcome in month]
    mistakes = [_mistake(p, example) for p, example in outcomes if p.sure and not _is_right(p, example)]
    return BacktestReport.of(
        outcomes,
        account=account,
        months=[Month.of(month, month=f"{day:%Y-%m}") for day, month in zip(first_days, by_month, strict=True)],
        mistakes=mistakes,
        sure_wrong_at_most=_upper_bound(len(mistakes), sum(p.sure for p, _ in outcomes)),
        by_rule=sum(any(rule.matches(p.lines[0]) for rule in rules.categorize) for p, _ in outcomes),
        without_bank_text=sum(not example.bank_text for _, example in outcomes),
    )


def _examples(books: Books, rules: Rules, account: str) -> list[Example]:
    if account not in books.accounts:
        twin = nearest(account, books.accounts)
        remedy = f"Did you mean {twin}?" if twin else "Name an account that gets statements, such as Assets:Bank."
        raise Refusal("unknown-account", f"{books.main} has no account {account}. {remedy}")
    if not books.is_own(account):
        raise Refusal("not-a-bank-account", f"{account} gets no statements. Name an asset or a liability.")
    if examples := examples_on(account, books, rules):
        return examples
    raise Refusal("no-history", f"{account} has no confirmed entries to replay. Book some of its lines first.")


def _mistake(proposal: Proposal, example: Example) -> Mistake:
    line = proposal.lines[0]
    return Mistake(
        date=line.date,
        description=line.description,
        amount=line.amount,
        proposed=_proposed(proposal),
        booked=sorted(example.accounts),
        reason=proposal.reason,
    )


def _upper_bound(wrong: int, lines: int) -> float | None:
    """Returns Wilson's upper bound on the share of mistakes. No mistake in 20 lines proves little."""
    if not lines:
        return None
    spread = _Z * math.sqrt(wrong * (1 - wrong / lines) + _Z**2 / 4)
    return round((wrong + _Z**2 / 2 + spread) / (lines + _Z**2), 4)
