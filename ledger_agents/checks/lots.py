"""Checks what a draft does to lots. Beancount accepts a sale of what is not held, and units without a cost."""

from collections.abc import Iterator
from decimal import Decimal

from ledger_agents.checks.levels import about, hold
from ledger_agents.checks.trial_differences import Blame, Trial
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Transaction


def check(trial: Trial) -> Iterator[Blame]:
    for (account, currency), moves in trial.moves.items():
        if (account, currency) not in trial.after.held_at_cost:
            continue
        for change in (move.change for move in moves):
            postings = change.after.postings if isinstance(change.after, Transaction) else ()
            if any((p.account, p.currency) == (account, currency) and not p.cost for p in postings):
                message = f"{account} holds {currency} in lots, and this posting has no cost, so no lot would change."
                remedy = "Write the cost in braces. For a sale, `{}` leaves the choice to the booking method."
                yield about(change.entry, [hold("missing-cost", message, remedy, account)])[0], [change]
        if short := _short(trial.after, account, currency):
            known = {entry.content() for entry, _ in _short(trial.before, account, currency)}
            for entry, held in (each for each in short if each[0].content() not in known):
                message = f"This sells more {currency} than {account} holds, and leaves {held:f}."
                finding = hold("oversold", message, "Book the purchase first, or correct the units.", account)
                yield about(entry, [finding])[0], trial.by_content.get(entry.content()) or trial.sharing_lots(entry)


def _short(books: Books, account: str, currency: str) -> list[tuple[Transaction, Decimal]]:
    """Returns the entries that leave the account's lots of a commodity below zero, each with the units left."""
    held, found = Decimal(0), []
    for entry, index in books.postings.get(account, ()):
        posting = entry.postings[index]
        if posting.currency == currency and posting.lot:
            held += posting.number
            is_last = not any(p.account == account and p.currency == currency for p in entry.postings[index + 1 :])
            if held < 0 and posting.number < 0 and is_last:
                found.append((entry, held))
    return found
