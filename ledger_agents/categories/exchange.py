"""Settles items in another currency, with the exchange gain or loss where the ledger books those.

2025-03-02 * "Lark" ^inv-7                      2025-03-20 * "Lark" ^inv-7
  Assets:Receivable   100.00 EUR @ 1.10 USD       Assets:Bank         112.00 USD
  Income:Design      -110.00 USD                  Assets:Receivable  -100.00 EUR @ 1.10 USD
                                                  Income:Exchange      -2.00 USD
"""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property

from ledger_agents.categories.allowed_accounts import AllowedAccounts
from ledger_agents.categories.behaviours import rounded
from ledger_agents.categories.splits import Postings, places
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Money, Posting, Transaction, as_estimate
from ledger_agents.domain.lots import PostingPrice
from ledger_agents.domain.statement import Line
from ledger_agents.history.open_items import OpenItem
from ledger_agents.history.prices import PriceTable
from ledger_agents.history.text import account_gist

_EXCHANGE = re.compile(
    r"\bfx|forex|exchange|currency|kurs(?:gewinn|verlust|diff)|wahrung|waehrung|\bchange\b|cambi|koers|valuta"
)
_LOSS, _GAIN = re.compile(r"loss|verlust|perte|perdida|verlies"), re.compile(r"gain|gewinn|gananci|winst")


def is_named_exchange(account: str) -> bool:
    return bool(_EXCHANGE.search(account_gist(account)))


class Exchange:
    def __init__(self, books: Books, allowed: AllowedAccounts) -> None:
        self._books, self._allowed = books, allowed

    def postings(
        self, line: Line, parts: Sequence[tuple[OpenItem, Decimal]], payments: Sequence[Transaction]
    ) -> tuple[Postings, Postings]:
        """Returns the postings that settle the items, and the gain or loss. `payments` are the latest, newest first."""
        abroad = [e for e in payments if any(p.weight and p.account == parts[0][0].account for p in e.postings)]
        past = [p for entry in abroad for p in entry.postings if self._allowed.is_category(p.account)]
        booked = [self._as_booked(item, amount, line, by_prices=bool(past)) for item, amount in parts]
        settled = tuple(posting for posting in booked if posting)
        if len(settled) == len(parts):
            fees = self._usual_fees(line, [entry for entry in abroad if entry.payee == parts[0][0].entry.payee])
            past = [posting for posting in past if all(posting.account != fee.account for fee in fees)]
            settled += fees
            worth = sum(((posting.weight or posting).number for posting in settled), Decimal(0))
            if not (difference := rounded(-line.amount - worth, places(line, ()))):
                return settled, ()
            # Payments at a price of their own show that the ledger books no gains. A lot leaves only at its cost.
            is_own_price = abroad and not past and not any(posting.lot for posting in settled)
            if not is_own_price and (account := self.account(line, difference, past)):
                return settled, (Posting(account, difference, line.currency),)
            if any(posting.lot for posting in settled):
                return (), ()
        item, total = parts[0][0], sum((amount for _, amount in parts), Decimal(0))
        return (Posting(item.account, -total, item.currency, weight=Money(-line.amount, line.currency)),), ()

    def account(self, line: Line, difference: Decimal, past: Sequence[Posting]) -> str:
        """Returns the account for a gain or a loss: that of the earlier postings, or else an account so named."""
        past = [posting for posting in past if self._allowed.takes(line, posting.account)]
        named = [name for name in self._allowed.categories(line) if is_named_exchange(name)]
        past = [posting for posting in past if posting.account in named] or past
        if same_way := [posting.account for posting in past if posting.number * difference > 0]:
            return same_way[0]
        ours, theirs, kind = (_LOSS, _GAIN, "expenses") if difference > 0 else (_GAIN, _LOSS, "income")

        def misfit(name: str) -> tuple[bool, bool, bool]:
            words = account_gist(name)
            return (
                "fee" in words,
                bool(theirs.search(words) and not ours.search(words)),
                self._books.kind_of(name) != kind,
            )

        return min([*(posting.account for posting in past), *named], key=misfit, default="")

    def _usual_fees(self, line: Line, payments: Sequence[Transaction]) -> Postings:
        """Returns the expenses that the party's latest payments have had at one amount, beside another difference."""
        sides = [[p for p in entry.postings if self._allowed.is_category(p.account)] for entry in payments[:3]]
        if len(sides) < 2 or len(sides[0]) < 2:
            return ()
        same = set.intersection(*({(p.account, p.number, p.currency) for p in its} for its in sides))
        fees = (Posting(*each) for each in sorted(same) if each[2] == line.currency and not is_named_exchange(each[0]))
        return tuple(as_estimate(fee) for fee in fees if self._allowed.takes(line, fee.account))

    def _as_booked(self, item: OpenItem, amount: Decimal, line: Line, *, by_prices: bool) -> Posting | None:
        """Returns the posting that takes the amount off the item at the rate of the item's own day, if it is known."""
        was = next(p for p in item.entry.postings if (p.account, p.currency) == (item.account, item.currency))
        posting = Posting(item.account, -amount, item.currency)
        if was.weight and was.weight.currency == line.currency:
            if was.lot:
                return posting.with_lot(was.lot)
            if was.price and not was.price.is_total:
                return posting.with_price(was.price)
            worth = rounded(-amount * was.weight.number / was.number, places(line, ()))
            return posting.replace(weight=Money(worth, line.currency))
        rate = self._prices.latest(item.currency, line.currency, item.entry.date) if by_prices else None
        return posting.with_price(PostingPrice(round(rate, 6).normalize(), line.currency)) if rate else None

    @cached_property
    def _prices(self) -> PriceTable:
        return PriceTable(self._books)
