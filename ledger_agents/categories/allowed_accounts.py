"""Decides which accounts may be offered for a line."""

from collections.abc import Collection, Sequence
from functools import cache
from itertools import islice

from ledger_agents.categories.abroad import foreign_part
from ledger_agents.categories.merchant_kinds import is_named_cash
from ledger_agents.categories.predict import Guess
from ledger_agents.categories.reasons import evidence_for
from ledger_agents.categories.years import with_years_moved
from ledger_agents.domain.entries import Posting
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import Line
from ledger_agents.history.combined_funds import Combined
from ledger_agents.history.postings import GUESS_FLAG

TRANSFER_LIKENESS = 0.6  # a wrong expense is a nuisance, but a wrong transfer spoils another account's balance
_LATEST_POSTINGS = 100
_FEW_REFUNDS = 3


class AllowedAccounts:
    def __init__(self, combined: Combined, rules: Rules) -> None:
        self._books = books = combined.books
        self._banks = combined.banks
        self._kinds = {name: books.kind_of(name) for name in books.accounts}
        self._gets_refunds = cache(self._mostly_gets_refunds)
        self._accounts = {
            name: account
            for name, account in books.accounts.items()
            if (rules.postable(name) or name in combined.funded) and not rules.is_placeholder(name)
        }

    def takes(self, line: Line, name: str, currency: str = "") -> bool:
        """Returns whether the line can be posted to the account on its day, and the account is not the line's own."""
        account = self._accounts.get(name)
        if not account or self._banks.get(name, name) == line.account:
            return False
        return account.is_open(line.date) and account.takes(currency or line.currency)

    def take_all(self, line: Line, postings: Sequence[Posting], refused: Collection[str]) -> bool:
        return all(p.account not in refused and self.takes(line, p.account, p.currency) for p in postings)

    def is_category(self, account: str) -> bool:
        return self._kinds.get(account) in ("income", "expenses")

    def categories(self, line: Line) -> list[str]:
        """Returns the income and expense accounts that can take the line, the most used first."""
        allowed = (name for name in self._accounts if self.is_category(name) and self.takes(line, name))
        return sorted(allowed, key=lambda name: -len(self._books.postings.get(name, ())))

    def admits(self, line: Line, guess: Guess) -> bool:
        """Returns whether a guess may be offered. Only income and expenses may be guessed without a similar entry."""
        if not self.takes(line, guess.account) and not self._takes_otherwise(line, guess):
            return False
        incoming = line.amount > 0
        if self.is_category(guess.account):
            if incoming == (self._kinds[guess.account] == "income"):
                return True
            # Money that goes against the account's direction is a refund, and something must speak for that.
            return guess.used and ((incoming and self._gets_refunds(line.account)) or bool(evidence_for(line, guess)))
        is_in_use = guess.used or is_named_cash(guess.account)
        if guess.named and is_in_use and not self._gets_statements(guess.account):
            return True  # such as cash for a cash machine
        return guess.likeness >= TRANSFER_LIKENESS and any(
            posting.account == guess.account and (posting.currency == line.currency or foreign_part(example, posting))
            for example in guess.precedents
            if (example.bank.number > 0) == incoming
            for posting in example.others
        )

    def _takes_otherwise(self, line: Line, guess: Guess) -> bool:
        """Returns whether the line can go where like entries went: in their currency, or to a later year's account."""
        if guess.likeness < TRANSFER_LIKENESS or not guess.precedents:
            return False
        last = with_years_moved(self._books, guess.precedents, line.date)[0][0]
        foreign = (p.currency for p in last.others if p.account == last.account and foreign_part(last, p))
        return self.takes(line, last.account, next(foreign, ""))

    def _mostly_gets_refunds(self, account: str) -> bool:
        """Returns whether most money that came into the account was booked to expenses, as on a purchase card."""
        came_in = (
            entry
            for entry, at in reversed(self._books.postings.get(account, []))
            if entry.postings[at].number > 0 and entry.flag != GUESS_FLAG
        )
        refunds = [
            any(p.number < 0 and self._kinds.get(p.account) == "expenses" for p in entry.postings)
            for entry in islice(came_in, _LATEST_POSTINGS)
        ]
        return sum(refunds) >= _FEW_REFUNDS and sum(refunds) * 2 > len(refunds)

    def _gets_statements(self, account: str) -> bool:
        latest = self._books.postings.get(account, [])[-_LATEST_POSTINGS:]
        return any(entry.postings[at].marks for entry, at in latest)
