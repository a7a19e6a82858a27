"""Tells an employer's pay from its other payments, and finds the expense that a small payment may repay."""

import datetime as dt
import re
from collections.abc import Sequence
from decimal import Decimal

from ledger_agents.categories.allowed_accounts import AllowedAccounts
from ledger_agents.categories.predict import REFUND_DAYS, Prediction
from ledger_agents.domain.books import Books
from ledger_agents.domain.proposal import Suggestion
from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import Example
from ledger_agents.history.text import account_gist, folded

REPAID, UNKNOWN = 0.6, 0.2  # confidences; no history measures them
_LATEST, _FEWEST = 12, 3
_SMALL = 3  # the usual pay is more than this many times such a line
_STEADY = 2
_WAGES = re.compile(r"salar|\bwages?\b|payroll|gehalt|\blohn|salaire|nomina|sueldo|stipendio")
_REPAYS = re.compile(r"reimb|\bexpenses?\b|erstattung|auslage|spesen|reisekost|\bfrais\b|reembols|rimbors|declaratie")


def is_below_pay(line: Line, examples: Sequence[Example], books: Books) -> bool:
    """Whether the examples are steady pay slips, and the line is far smaller or says that it repays expenses."""
    if line.amount <= 0:
        return False
    latest = [example for example in examples if example.bank.account == line.account][:_LATEST]
    slips = sorted(example.bank.number for example in latest if _is_pay_slip(example, books))
    if len(slips) < _FEWEST or len(slips) * 2 <= len(latest):
        return False
    least, usual = slips[0], slips[len(slips) // 2]
    is_worded = _REPAYS.search(folded(line.description)) and not _REPAYS.search(folded(latest[0].text))
    return usual <= least * _STEADY and line.amount * (1 if is_worded else _SMALL) < least


def usual_pay(line: Line, prediction: Prediction, books: Books) -> Decimal | None:
    """Returns the amount of the latest plain pay slip among the entries that a line is most like."""
    latest = [example for guess in prediction.guesses[:1] for example in guess.precedents[:_FEWEST]]
    slips = [example for example in latest if example.bank.account == line.account and _is_pay_slip(example, books)]
    return min(slips, key=lambda slip: len(slip.others)).bank.number if slips else None


def _is_pay_slip(example: Example, books: Books) -> bool:
    """Whether the entry has more income than came to the bank, or its account is named for wages."""
    income = sum(-posting.number for posting in example.others if books.kind_of(posting.account) == "income")
    is_wage = income > 0 and _WAGES.search(account_gist(example.account))
    return example.bank.number > 0 and bool(example.bank.number < income or is_wage)


def repaid(
    line: Line, alike: Sequence[Example], wages: str, books: Books, allowed: AllowedAccounts
) -> Suggestion | None:
    """Returns the account of an expense with the line's amount, of the payer's small payments, or with a fit name."""
    for entry in reversed(books.transactions):
        if entry.date < line.date - dt.timedelta(REFUND_DAYS):
            break
        for posting in entry.postings if entry.date <= line.date and len(entry.postings) == 2 else ():
            is_expense = books.kind_of(posting.account) == "expenses" and allowed.takes(line, posting.account)
            if is_expense and (posting.number, posting.currency) == (line.amount, line.currency):
                return Suggestion(posting.account, REPAID, f"Too small for a pay slip. It has the amount of {entry}")
    for example in (example for example in alike if example.bank.account == line.account):
        if (
            example.bank.number > 0
            and example.account != wages
            and len(example.others) == 1
            and allowed.takes(line, example.account)
        ):
            return Suggestion(example.account, REPAID, f"Too small for a pay slip. It is booked like {example.entry}")
    for name in allowed.categories(line):
        if (found := _REPAYS.search(account_gist(name))) and not found[0].startswith(("expense", "frais")):
            return Suggestion(name, REPAID, "Too small for a pay slip, so it may repay expenses")
    return None
