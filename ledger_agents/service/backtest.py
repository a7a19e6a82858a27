"""Measures how well entries would have been proposed for a ledger's own past months."""

import datetime as dt
import math
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import starmap
from typing import Literal, Self

from pydantic import BaseModel, Field

from ledger_agents.categories.backtest import examples_on, periods
from ledger_agents.categories.categorize import Categoriser
from ledger_agents.checks.chart import nearest
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Posting
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.proposal import Proposal, other_postings
from ledger_agents.domain.rules import Rules
from ledger_agents.history.postings import Example

_Z = 1.645  # one-sided, 95%
Replayed = tuple[Proposal, Example]
Part = Literal["accounts", "amounts", "links", "tags"]


def _proposed(proposal: Proposal) -> list[str]:
    return [posting.account for posting in other_postings(proposal.new_entry)] if proposal.new_entry else []


def _totals(postings: Sequence[Posting]) -> dict[tuple[str, str], Decimal]:
    totals: dict[tuple[str, str], Decimal] = defaultdict(Decimal)
    for posting in postings:
        totals[posting.account, posting.currency] += posting.number
    return {key: number for key, number in totals.items() if number}


def _differences(proposal: Proposal, example: Example) -> list[Part]:
    """Returns the parts in which the proposed entry differs from the booked entry."""
    entry, booked = proposal.new_entry, example.entry
    if not entry or set(_proposed(proposal)) != example.accounts:
        return ["accounts"]
    same: dict[Part, bool] = {
        "amounts": _totals(other_postings(entry)) == _totals(example.others),
        "links": entry.links == booked.links,
        "tags": entry.tags == booked.tags,
    }
    return [part for part, is_same in same.items() if not is_same]


def _is_mistake(proposal: Proposal, example: Example) -> bool:
    return proposal.sure and not {"accounts", "amounts"}.isdisjoint(_differences(proposal, example))


class Tally(BaseModel):
    lines: int
    right: int = Field(description="The proposed accounts are exactly those in the ledger.")
    whole: int = Field(description="So are every posting's amount, the links and the tags.")
    sure: int
    sure_wrong: int = Field(description="Sure, and some posting's account or amount differs.")

    @classmethod
    def of(cls, outcomes: Sequence[Replayed], **more: object) -> Self:
        differences = list(starmap(_differences, outcomes))
        return cls(
            lines=len(outcomes),
            right=sum("accounts" not in parts for parts in differences),
            whole=differences.count([]),
            sure=sum(proposal.sure for proposal, _ in outcomes),
            sure_wrong=sum(starmap(_is_mistake, outcomes)),
            **more,
        )


class Month(Tally):
    month: str


class Mistake(BaseModel):
    date: dt.date
    description: str
    amount: Decimal
    proposed: list[str]
    booked: list[str]
    differs: list[Part]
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
    mistakes = [_mistake(p, example) for p, example in outcomes if _is_mistake(p, example)]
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
        differs=_differences(proposal, example),
        reason=proposal.reason,
    )


def _upper_bound(wrong: int, lines: int) -> float | None:
    """Returns Wilson's upper bound on the share of mistakes. No mistake in 20 lines proves little."""
    if not lines:
        return None
    spread = _Z * math.sqrt(wrong * (1 - wrong / lines) + _Z**2 / 4)
    return round((wrong + _Z**2 / 2 + spread) / (lines + _Z**2), 4)
