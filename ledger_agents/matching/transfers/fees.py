"""Scores and books the fee of a transfer in which less arrives than was sent."""

import math
import re
from collections import Counter
from decimal import Decimal
from functools import cached_property

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Posting, Transaction
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.rules import Rules
from ledger_agents.history.text import words
from ledger_agents.matching.amount_score import round_step
from ledger_agents.matching.constants import (
    CENT,
    FEE_ACCOUNT_POSTINGS,
    FEE_LOG_RANGE,
    LARGEST_FEE,
    ROUND_FEE_SHARE,
    USUAL_FEE,
    WHOLE_FEE_SHARE,
    WITH_FEE_SHARE,
)

_FEE = re.compile(
    r"(?:bank|service)?(?:fees?|charges?)|commission[sei]?|comision(?:es)?|\w*gebuhr(?:en)?|\w*entgelte?|frais|"
    r"(?:bank)?spesen|bank(?:kosten|omkostninger)|(?:bank)?avgift(?:er)?|(?:bank)?gebyr(?:er)?|tarifas?|oplaty|prowizj[ae]"
)
_BANK = re.compile(r"ban[ckq]\w*|financ\w*|finanz\w*|konto\w*|geldverkehr\w*|wire|transfers?")


def fee_chance(sent: Decimal, received: Decimal) -> float:
    """Returns the probability that a transfer of the amount sent loses exactly the difference."""
    fee = abs(sent) - abs(received)
    share = float(fee / abs(sent))
    if not 0 < share <= LARGEST_FEE:
        return 0.0
    step = (1 - WHOLE_FEE_SHARE - ROUND_FEE_SHARE) * CENT + ROUND_FEE_SHARE * 0.1 * (
        not fee * 10 % 1 or not fee * 4 % 1
    )
    step += 0 if fee % 1 else WHOLE_FEE_SHARE * round_step(fee)
    return WITH_FEE_SHARE * min(step / (FEE_LOG_RANGE * float(fee)), 1) * min(USUAL_FEE / share, 1) ** 2


def size_class(amount: Decimal) -> tuple[bool, int]:
    """Returns a key that amounts of the same sign and about the same size share."""
    return amount > 0, math.floor(math.log(abs(amount)) / -math.log(1 - LARGEST_FEE))


def classes_near(amount: Decimal) -> list[tuple[bool, int]]:
    """Returns the size classes of the amounts that differ from this amount by no more than a fee."""
    sign, size = size_class(amount)
    return [(sign, size + step) for step in (-1, 0, 1)]


class Fees:
    """Books a transfer's fee to the ledger's account for bank fees."""

    def __init__(self, books: Books, rules: Rules) -> None:
        self.books, self.rules = books, rules

    def booked(self, proposal: Proposal) -> Proposal:
        """Returns the transfer with its missing amount booked as a fee. With no fee account, a person picks."""
        (change,), currency = proposal.changes, proposal.lines[0].currency
        entry = change.after
        assert isinstance(entry, Transaction)
        fee = -sum((p.number for p in entry.postings if self.books.is_own(p.account)), Decimal(0))
        reason = f"{proposal.reason}, less a fee of {fee:f} {currency}"
        typed = next((i for i, posting in enumerate(entry.postings) if not self.books.is_own(posting.account)), None)
        if typed is not None:
            number = entry.postings[typed].number - sum(posting.number for posting in entry.postings)
            kept = (entry.postings[typed].replace(number=number),) if number else ()
            entry = entry.replace(postings=(*entry.postings[:typed], *kept, *entry.postings[typed + 1 :]))
            reason = reason if number else f"{proposal.reason} arrived whole, without its fee"
        elif account := next((name for name in self._accounts if self._takes(name, entry, currency)), ""):
            entry = entry.replace(postings=(*entry.postings, Posting(account, fee, currency)))
        else:
            return proposal.replace(reason=f"{reason}. Choose an account for the fee", sure=False, needs_account=True)
        return proposal.replace(changes=(change.replace(after=entry),), reason=reason, sure=False)

    def _takes(self, name: str, entry: Transaction, currency: str) -> bool:
        account = self.books.accounts[name]
        return account.is_open(entry.date) and account.takes(currency) and self.rules.postable(name)

    @cached_property
    def _accounts(self) -> list[str]:
        """The expense accounts for bank fees, best first."""
        expenses = (name for name in self.books.accounts if self.books.kind_of(name) == "expenses")
        ranks = {name: self._signs(name) for name in expenses if not self.rules.is_placeholder(name)}
        found = [name for name, signs in ranks.items() if any(signs)]
        return sorted(found, key=lambda name: (ranks[name], len(self.books.postings.get(name, ()))), reverse=True)

    def _signs(self, account: str) -> tuple[bool, ...]:
        """Returns the signs that an account is for bank fees, strongest first. School and legal fees show none."""
        uses: Counter[str] = Counter()
        recent = self.books.postings.get(account, [])[-FEE_ACCOUNT_POSTINGS:]
        for entry, _ in recent:
            banks = {posting.account: posting.number > 0 for posting in entry.postings if posting.marks}
            uses["transfer"] += len(set(banks.values())) > 1
            uses["fee"] += any(map(_FEE.fullmatch, words(f"{entry.payee} {entry.narration}")))
        name = words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", account.partition(":")[2]))
        fee, bank = (any(map(pattern.fullmatch, name)) for pattern in (_FEE, _BANK))
        nothing_else = bool(name) and all(_FEE.fullmatch(word) or _BANK.fullmatch(word) for word in name)
        return uses["transfer"] > 0, fee and bank, fee and nothing_else, bank and (nothing_else or uses["fee"] > 0)
