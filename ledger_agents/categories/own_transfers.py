"""Recognises a transfer from one side alone, by the account that it names or by earlier transfers with another text.

2025-02-22 * "Visa" "Card payment"          The card's first statement has "PAYMENT - THANK YOU". No entry is worded
  Assets:Bank        -412.37 USD            like that, but money has only ever come onto the card in this way.
    source_desc: "CRD AUTOPAY 4410"
  Liabilities:Card
"""

import re
from collections.abc import Sequence
from functools import cache, cached_property, partial

from ledger_agents.domain.books import Books
from ledger_agents.domain.statement import Line
from ledger_agents.history.item_names import BankText
from ledger_agents.history.own_accounts import OwnAccounts
from ledger_agents.history.postings import Example
from ledger_agents.history.text import folded
from ledger_agents.history.transfers import past_by_account, says_transfer

_FEWEST = 2
_MOST_OF_ALL = 0.7
_DAYS_APART = 5
_PAYMENT = re.compile(r"payment|pymt|pmt|direct debit|zahlung|ausgleich|lastschrift|einzug|paiement|prelev|pago|pagam")
_CARD = re.compile(r"\bcrd\b|credit ?card|kreditkarte|autopay|\bcc\b|\bepay")


class OwnTransfers:
    def __init__(self, books: Books) -> None:
        self._books = books
        self._past = cache(partial(past_by_account, books))

    def like(self, line: Line) -> Sequence[Example]:
        """Returns the earlier transfers that a line with an unknown text seems to repeat, newest first."""
        past = self._past(line.account, line.amount > 0)
        unseen = [
            examples
            for account, examples in past.items()
            if len(examples) >= _FEWEST and self._books.is_own(account) and not examples[0].bank.marks
        ]
        signs = [(self._signs(line, its, len(its) / sum(map(len, past.values()))), its) for its in unseen]
        count, examples = max(signs, key=lambda each: each[0], default=(0, []))
        return examples if count >= 2 else ()

    def named(self, line: Line) -> str:
        """Returns the account that a text such as TRANSFER TO SAVINGS names, if it names one and nothing else."""
        text = line.description
        if not says_transfer(text) or self._own.subject(text, line.account) - {"card"}:
            return ""
        named = self._own.numbered(text, line.account) or set(self._own.named(text, line.account))
        return named.pop() if len(named) == 1 else ""

    @cached_property
    def _own(self) -> OwnAccounts:
        return OwnAccounts(self._books, ())

    def _signs(self, line: Line, examples: Sequence[Example], share: float) -> int:
        """Returns how many signs there are that the line is such a transfer."""
        text, other, last = folded(line.description), examples[0].account, examples[0]
        onto_card = line.amount > 0 and self._books.kind_of(line.account) == "liabilities"
        pays_card = line.amount < 0 and self._books.kind_of(other) == "liabilities"
        is_worded = says_transfer(text) or bool(onto_card and _PAYMENT.search(text))
        is_same_amount = all(example.bank.number == line.amount for example in examples[:_FEWEST])
        is_usual_day = not _DAYS_APART < abs(line.date.day - last.entry.date.day) < 31 - _DAYS_APART
        bank_text = BankText.of(line)
        return sum(
            (
                is_worded,
                share >= _MOST_OF_ALL or (onto_card and is_worded),
                is_same_amount and is_usual_day,
                bank_text.names_account(other) or bank_text.spells(last.entry.payee),
                bool(pays_card and _CARD.search(text)),
            )
        )
