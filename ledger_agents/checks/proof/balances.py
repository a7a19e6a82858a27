"""Compares a statement's balances with its own lines, and with the books."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal

from msgspec import Struct

from ledger_agents.checks.proof.records import Leg, cleared_by, legs_from, open_amount
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.funds import cancels_out, reported
from ledger_agents.domain.proposal import Change
from ledger_agents.domain.reconciliation import Outstanding
from ledger_agents.domain.statement import Statement


def added_up(amounts: Iterable[Decimal]) -> Decimal:
    return sum(amounts, Decimal(0))


def closing_of(statement: Statement) -> Decimal | None:
    """The bank's balance after the statement's last line."""
    if statement.closing_balance is not None:
        as_of = statement.closing_date or dt.date.max
        return statement.closing_balance + added_up(line.amount for line in statement.lines if line.date > as_of)
    if statement.opening_balance is not None:
        return statement.opening_balance + added_up(line.amount for line in statement.lines)
    return None


def shortfall_of(statement: Statement) -> Decimal:
    """Returns the closing balance less the opening balance and the lines."""
    closing = closing_of(statement)
    if closing is None or statement.opening_balance is None:
        return Decimal(0)
    return closing - statement.opening_balance - added_up(line.amount for line in statement.lines)


class Side(Struct, frozen=True):
    """The books' side of one account in one currency, with some changes laid over it."""

    books: Books
    legs: Sequence[Leg]
    moved: Sequence[tuple[dt.date, Decimal]]  # what the changes add and take away
    accounts: frozenset[str]  # the account, and its funds
    currency: str

    @classmethod
    def of(cls, books: Books, account: str, currency: str, start: int, changes: Sequence[Change] = ()) -> "Side":
        accounts = frozenset({account, *books.funds_of(account)})

        def own_legs(entries: Iterable[object]) -> list[Leg]:
            return [
                (entry, index)
                for entry in entries
                if isinstance(entry, Transaction)
                for index in reported(entry, accounts)
                if entry.postings[index].currency == currency
            ]

        gone, come = own_legs(change.before for change in changes), own_legs(change.after for change in changes)
        places = {(entry.file, entry.line) for entry, _ in gone}
        kept = [leg for leg in legs_from(books, account, currency, start) if (leg[0].file, leg[0].line) not in places]
        moved = [(e.date, sign * e.postings[i].number) for sign, legs in ((-1, gone), (1, come)) for e, i in legs]
        return cls(books, kept + come, moved, accounts, currency)

    def balance(self, end: dt.date) -> Decimal:
        """The books' balance at the end of a day, with each cleared amount counted on its bank's date."""
        after = end + dt.timedelta(end < dt.date.max)
        total = added_up(self.books.balance(account, self.currency, after) for account in self.accounts)
        total += added_up(amount for date, amount in self.moved if date <= end)
        for entry, index in self.legs:
            for mark in entry.postings[index].marks:
                if mark.date and (mark.date <= end) != (entry.date <= end):
                    total += cleared_by(entry.postings[index], mark) * (1 if mark.date <= end else -1)
        return total

    def uncleared(self, end: dt.date) -> list[tuple[dt.date, Decimal]]:
        """The dates and amounts that may be outstanding."""
        return [
            (entry.date, amount)
            for entry, amount in self._open(end)
            if not cancels_out(entry, self.accounts, self.currency)
        ]

    def cancelling(self, end: dt.date) -> list[Transaction]:
        """The entries in which an uncleared posting undoes a cleared one."""
        return [entry for entry, _ in self._open(end) if cancels_out(entry, self.accounts, self.currency)]

    def _open(self, end: dt.date) -> list[tuple[Transaction, Decimal]]:
        amounts = ((leg[0], open_amount(self.books, leg)) for leg in self.legs if leg[0].date <= end)
        return [(entry, amount) for entry, amount in amounts if amount]

    def expected_at_bank(self, end: dt.date, outstanding: Iterable[Outstanding]) -> Decimal:
        """The balance that the bank should show. An item counts as outstanding only if it is an uncleared posting."""
        real = Counter(self.uncleared(end)) & Counter((item.date, item.amount) for item in outstanding)
        return self.balance(end) - added_up(amount for _, amount in real.elements())
