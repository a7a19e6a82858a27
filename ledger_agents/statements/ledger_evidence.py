"""Looks up a statement's lines in the ledger, as evidence for their account, sign and spelling."""

import datetime as dt
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from operator import attrgetter

from ledger_agents.domain.books import Books
from ledger_agents.domain.funds import find_bank_account
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.history.combined_funds import Combined
from ledger_agents.history.postings import payee_of
from ledger_agents.history.text import plain

SAMPLE = 200  # enough lines for any decision
_LAG = dt.timedelta(4)
_RECENT_POSTINGS = 600
_ONE_SIDED = 0.8
_WORD = re.compile(r"[^\W\d_]{3,}")


def sampled(lines: Sequence[Line]) -> Sequence[Line]:
    """Returns at most SAMPLE lines, evenly spread."""
    return lines[:: len(lines) // SAMPLE + 1]


class LedgerEvidence:
    def __init__(self, books: Books, given: Iterable[str] = ()) -> None:
        """`given` are the accounts that the user has named for the file."""
        self.books, self.given = books, given
        self._payees: dict[str, dict[str, int]] = {}

    def holders(self, lines: Sequence[Line]) -> list[set[str]]:
        """Returns, for each line, the accounts that have a posting of its amount within a few days."""
        if not lines:
            return []
        transactions, by_date = self.books.transactions, attrgetter("date")
        start = bisect_left(transactions, min(map(by_date, lines)) - _LAG, key=by_date)
        end = bisect_right(transactions, max(map(by_date, lines)) + _LAG, key=by_date)
        wanted = {line.amount for line in lines if line.amount}
        found: dict[tuple[Decimal, dt.date], set[str]] = defaultdict(set)
        for transaction in map(self._combined.entry, transactions[start:end]):
            for posting in transaction.postings:
                if posting.number in wanted and self.books.is_own(posting.account):
                    found[posting.number, transaction.date].add(posting.account)
        days = [dt.timedelta(offset) for offset in range(-_LAG.days, _LAG.days + 1)]
        return [{a for day in days for a in found.get((line.amount, line.date + day), ())} for line in lines]

    @cached_property
    def _combined(self) -> Combined:
        """The view of the books in which a fund's postings count for its bank account."""
        return Combined(self.books, {*self.given, *(find_bank_account(self.books, x) for x in self.books.accounts)})

    def overlap(self, lines: Sequence[Line], *, or_flipped: bool = False) -> Counter[str]:
        """Returns how many of the lines each account has; with `or_flipped`, under the better sign."""
        counts = Counter(account for accounts in self.holders(lines) for account in accounts)
        return counts | self.overlap([line.flipped() for line in lines]) if or_flipped else counts

    def balance_sign(self, statement: Statement) -> int:
        """Returns 1 if the ledger has the statement's opening balance, -1 if it has the opposite, and otherwise 0."""
        if not statement.opening_balance or not statement.lines:
            return 0
        own = self.books.bank_balance(statement.account, statement.currency, min(x.date for x in statement.lines))
        return (own == statement.opening_balance) - (own == -statement.opening_balance)

    def usual_side(self, account: str, line: Line) -> int | None:
        """Returns 1 if the line's payee usually pays in, -1 if it is paid, 0 if both, and None if unknown."""
        payees = self._payees_of(account)
        return next((payees[word] for word in _WORD.findall(plain(line.description)) if word in payees), None)

    def familiar(self, account: str, lines: Sequence[Line]) -> int:
        """Returns how many of the lines have a payee that the account knows."""
        return sum(self.usual_side(account, line) is not None for line in lines)

    def _payees_of(self, account: str) -> dict[str, int]:
        """Returns each payee's usual side, by the first word of its name or of the bank's text."""
        if self._combined.banks.get(account, account) != account:
            return {}
        if account not in self._payees:
            sides: dict[str, list[int]] = defaultdict(list)
            for transaction, index in self.books.bank_postings(account)[-_RECENT_POSTINGS:]:
                posting = transaction.postings[index]
                for text in (payee_of(transaction), *(mark.text for mark in posting.marks)):
                    if word := _WORD.search(plain(text)):
                        sides[word[0]].append(1 if posting.number > 0 else -1)
            self._payees[account] = {word: _leaning(seen) for word, seen in sides.items()}
        return self._payees[account]


def _leaning(sides: list[int]) -> int:
    return next((side for side in (1, -1) if sides.count(side) >= _ONE_SIDED * len(sides)), 0)
