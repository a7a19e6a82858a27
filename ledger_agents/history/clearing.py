"""Tells how long a posting may stay outstanding, and whether the bank has already cleared its amount."""

import datetime as dt
from bisect import bisect_left, bisect_right
from decimal import Decimal

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Transaction

OUTSTANDING_DAYS, CLEARING_DAYS = 45, 10


def has_cleared_near(books: Books, account: str, amount: Decimal, date: dt.date) -> bool:
    """Whether the account has a cleared posting of the amount within `CLEARING_DAYS` of the date."""

    def days(ref: tuple[Transaction, int]) -> int:
        return (ref[0].date - date).days

    refs = books.postings.get(account, [])
    near = refs[bisect_left(refs, -CLEARING_DAYS, key=days) : bisect_right(refs, CLEARING_DAYS, key=days)]
    return any(entry.postings[index].marks and entry.postings[index].number == amount for entry, index in near)
