"""Gives postings their amount in another currency: the bank's figure where it has one, and otherwise an estimate."""

import datetime as dt
import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cache, cached_property

from ledger_agents.categories.behaviours import rounded
from ledger_agents.categories.splits import Postings
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Money, Posting, as_estimate
from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import Example, example_of
from ledger_agents.history.prices import PriceTable

_LATEST = 300  # postings that show whether an account's purchases abroad get a price
_TRIP = dt.timedelta(21)
_SAME_PRICE = Decimal("0.1")  # how far the cost of a subscription moves with the rate
_FIGURE = r"\d+(?:[.,']\d{3})*(?:[.,]\d\d)?"
_CODES = (
    "AED ARS AUD BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK JPY KRW MAD MXN MYR NOK NZD "
    "PHP PLN RON RSD RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR"
)
_CODE = "|".join(_CODES.split())
_STATED = re.compile(rf"(?<![\w.,/-])(?:({_FIGURE}) ?({_CODE})|({_CODE}) ?({_FIGURE}))(?![\w/]|[.,]\d)")
_CENTS = re.compile(r"[.,](\d\d)$")


def stated_in(text: str, home: str) -> Money | None:
    """Returns the amount in another currency that a bank's text gives, such as 11.99 EUR or EUR 11,99."""
    found = []
    for start in (word.start() for word in re.finditer(r"\w+", text)) if _STATED.search(text) else ():
        if (match := _STATED.match(text, start)) and (code := match[2] or match[3]) != home:
            figure = match[1] or match[4]
            number = Decimal(re.sub(r"\D", "", figure)).scaleb(-2 if _CENTS.search(figure) else 0)
            found += [Money(number, code)] if number else []
    # In "SHOP 4410 EUR 11.99", the shop's number also stands beside the currency.
    return min(found, key=lambda money: money.number.as_tuple().exponent, default=None)


def without_stated(text: str, home: str) -> str:
    """Returns the text with `#` for the code of its foreign amount, so that the code is not taken for a name."""
    if not (stated := stated_in(text, home)):
        return text
    return re.sub(rf"\b{stated.currency}\b", "#", text)


def foreign_part(example: Example, posting: Posting) -> Decimal | None:
    """Returns the worth of an example's posting in the bank's currency, if it was written in another."""
    bank = example.bank
    if posting.currency == bank.currency or posting.cost:
        return None
    if posting.weight and posting.weight.currency == bank.currency:
        return posting.weight.number
    if bank.weight and bank.weight.number and bank.weight.currency == posting.currency:
        return posting.number / bank.weight.number * bank.number
    return None


class Abroad:
    def __init__(self, books: Books) -> None:
        self._books = books
        self._is_habit = cache(self._prices_purchases)

    def priced(self, line: Line, postings: Postings, examples: Sequence[Example]) -> Postings:
        """Returns the postings in the currencies that the payee's examples, or else the account's, have them in."""
        stated = line.original or stated_in(line.description, line.currency)
        past = [(p, worth) for e in examples[:1] for p in e.others if (worth := foreign_part(e, p))]
        accounts = {posting.account for posting, _ in past}
        if not past and stated and postings and self._wants_price(line, postings, examples):
            accounts = {max(postings, key=lambda posting: abs(posting.number)).account}
        abroad = [p for p in postings if p.account in accounts and p.currency == line.currency and p.number]
        if not abroad:
            return postings
        total = sum((posting.number for posting in abroad), Decimal(0))
        if stated and (not past or not self._books.is_own(abroad[0].account) or stated.currency == past[0][0].currency):
            units, is_estimate = Money(abs(stated.number).copy_sign(total), stated.currency), len(abroad) > 1
        elif not self._books.is_own(abroad[0].account) and not _is_always_abroad(line, examples):
            return postings
        else:
            units, is_estimate = self._estimate(line, total, past, examples), True
        converted = {p: _converted(p, units, total) for p in abroad if total and units.number}
        converted = {p: as_estimate(new) if is_estimate else new for p, new in converted.items()}
        return tuple(converted.get(posting, posting) for posting in postings)

    def _wants_price(self, line: Line, postings: Postings, examples: Sequence[Example]) -> bool:
        """Whether a purchase abroad gets a price, though the payee's last entry had none."""
        if any(self._books.is_own(posting.account) for posting in postings):
            return False
        was_abroad = examples and (line.original or stated_in(examples[0].bank_text, line.currency))
        return not was_abroad and self._is_habit(line.account)

    def _prices_purchases(self, account: str) -> bool:
        """Whether the account's latest purchase abroad was written with a price."""
        for entry, at in self._books.postings.get(account, [])[: -_LATEST - 1 : -1]:
            example = example_of(entry, entry.postings[at])
            if example and not self._books.is_own(example.account):
                if any(foreign_part(example, posting) for posting in example.others):
                    return True
                if stated_in(example.bank_text, example.bank.currency):
                    return False
        return False

    def _estimate(
        self, line: Line, total: Decimal, past: Sequence[tuple[Posting, Decimal]], examples: Sequence[Example]
    ) -> Money:
        """Returns a price abroad that has stayed the same, or else the amount at the latest known rate."""
        currency = past[0][0].currency
        units, worth = sum((p.number for p, _ in past), Decimal(0)), sum((worth for _, worth in past), Decimal(0))
        before = [sum(p.number for p in example.others if p.currency == currency) for example in examples[1:2]]
        if before == [units] and worth and abs(total / worth - 1) <= _SAME_PRICE:
            return Money(units, currency)
        rate = self._prices.latest(currency, line.currency, line.date) or abs(past[0][1] / past[0][0].number)
        return Money((total / rate).quantize(past[0][0].number), currency)

    @cached_property
    def _prices(self) -> PriceTable:
        return PriceTable(self._books)


def _is_always_abroad(line: Line, examples: Sequence[Example]) -> bool:
    """Whether the payee charges in another currency even when the bank does not say so, unlike a chain on a trip."""
    last, first = examples[0].entry.date, examples[-1].entry.date
    if len(examples) > 1 and last - first < _TRIP < line.date - last:
        return False
    return all(
        any(foreign_part(e, p) for p in e.others) and not stated_in(e.bank_text, e.bank.currency) for e in examples[:3]
    )


def _converted(posting: Posting, units: Money, total: Decimal) -> Posting:
    number = rounded(units.number * posting.number / total, max(-int(units.number.as_tuple().exponent), 0))
    return posting.replace(number=number, currency=units.currency, weight=Money(posting.number, posting.currency))
