"""Writes the entry for a line that pays open items, in the way that the ledger's earlier payments were written."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from ledger_agents.categories.abroad import stated_in
from ledger_agents.categories.allowed_accounts import AllowedAccounts
from ledger_agents.categories.choice import AccountChoice
from ledger_agents.categories.details import with_payment_details
from ledger_agents.categories.exchange import Exchange, is_named_exchange
from ledger_agents.categories.printed_names import may_be_another
from ledger_agents.categories.splits import Postings
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Posting, Transaction, as_estimate
from ledger_agents.domain.proposal import Proposal, Suggestion
from ledger_agents.domain.statement import Line
from ledger_agents.history.differences import is_discount
from ledger_agents.history.item_names import BankText, numbers_of
from ledger_agents.history.open_items import OpenItems, adding_up
from ledger_agents.history.postings import GUESS_FLAG
from ledger_agents.history.settlements import Settlement, Settlements
from ledger_agents.history.text import account_gist, stem

CLEAR, NAMED, BY_AMOUNT = 0.99, 0.85, 0.6  # confidences; no history measures them
MIN_PAYMENTS = 3  # that show how the user books a payment
_LATEST = 100
_DISCOUNT = re.compile(r"discount|skont|rabatt|escompte|descuento|sconto|korting")
_FEE = re.compile(r"\bfees?\b|charges|gebuhr|geldverkehr|frais|comisi|commission|bankkosten")


class Settling:
    def __init__(self, books: Books, allowed: AllowedAccounts, corrections: Sequence[Proposal]) -> None:
        """`corrections` are the waiting entries that a person has edited. What they settle is no longer open."""
        self._items, self._allowed = OpenItems(books), allowed
        self._exchange = Exchange(books, allowed)
        for proposal in corrections:
            if entry := proposal.new_entry:
                self._items.post(entry)

    def is_outlay(self, line: Line, choice: AccountChoice) -> bool:
        """Whether the choice lays money out, which a later line may pay back."""
        owed = (p for p in choice.postings if self._items.accounts.get(p.account) == "items")
        return line.amount < 0 and any(p.number > 0 and not self._items.is_payment(p.account, p.number) for p in owed)

    def choices(
        self,
        lines: Sequence[Line],
        learnt: Sequence[AccountChoice],
        revised: Collection[str],
        outlays: Mapping[str, Transaction],
    ) -> list[AccountChoice | None]:
        """Returns the choice for each line that pays open items. A revised line had its turn in the first plan.

        `outlays` has, by a line's key, the entry with which it opens an item unless it turns out to pay one.
        """
        waiting = [line for line in lines if line.key not in revised]
        if any(self._items):
            waiting = [x.replace(original=x.original or stated_in(x.description, x.currency)) for x in waiting]
        found = Settlements(self._items).of([line for line in waiting if line.key in outlays]) if outlays else {}
        for key, entry in outlays.items():
            if key not in found:
                self._items.post(entry, is_guess=True)
        found |= Settlements(self._items).of([line for line in waiting if line.key not in outlays])
        return [
            self._choice(line, found[line.key], choice) if line.key in found else None
            for line, choice in zip(lines, learnt, strict=True)
        ]

    def with_outlays(self, line: Line, pay: Decimal, slip: Callable[[Line], AccountChoice]) -> AccountChoice | None:
        """Returns the usual pay slip and the open outlays that the line has on top of the usual pay, if it has any."""
        outlays = (
            item
            for item in self._items
            if self._items.is_outlay(item) and item.entry.date <= line.date and item.currency == line.currency
        )
        chosen = next(adding_up(outlays, line.amount - pay), ()) if line.amount > pay else ()
        if not chosen or not all(self._allowed.takes(line, item.account) for item in chosen):
            return None
        settlement = Settlement([(item, item.amount) for item in chosen], is_named=False)
        choice = slip(line.replace(amount=pay))
        if not choice.postings or any(posting.account == chosen[0].account for posting in choice.postings):
            return None
        postings = (*choice.postings, *_settling(line, settlement, is_whole=True))
        for item in chosen:
            self._items.reduce(item, item.amount, is_guess=True)
        links = tuple(sorted({*choice.links, *settlement.links}))
        return replace(choice, postings=postings, links=links).doubted(f"The rest repays {settlement}")

    def without_item(self, line: Line, learnt: AccountChoice) -> AccountChoice:
        """Returns the choice for a line that pays no open item. If its like did, it may be a second payment."""
        account = learnt.account
        if self._items.accounts.get(account) != "items" or not self._items.is_payment(account, -line.amount):
            return learnt
        return learnt.doubted(f"No open item on {account} fits it")

    def _choice(self, line: Line, settlement: Settlement, learnt: AccountChoice) -> AccountChoice | None:
        """Returns the choice that settles the items, or None if their accounts cannot be posted to."""
        items = [item for item, _ in settlement.parts]
        if not all(self._allowed.takes(line, item.account, item.currency) for item in items):
            return None
        account = items[0].account
        if items[0].is_balance and learnt.account == account and len(learnt.postings) == len(items) == 1:
            return learnt
        if items[0].is_balance and items[1:] and learnt.account in {item.account for item in items}:
            first = Suggestion(account, NAMED, _reason(line, settlement, ()))
            paid = learnt.overruled(first, _settling(line, settlement, is_whole=True))
            return replace(learnt, suggestions=paid.suggestions, postings=paid.postings, sure=False)
        is_usual = any(p.account == account and p.number * line.amount < 0 for p in learnt.postings)
        has_interest = any(self._items.books.kind_of(p.account) == "income" for p in learnt.postings)
        if settlement.left and is_usual and has_interest and not items[0].entry.links:
            return None  # a loan's instalment
        if settlement.left and learnt.sure and learnt.account == account and not items[0].entry.links:
            return learnt  # a steady repayment
        payments = self._payments(account)
        postings, extra = self._postings(line, settlement, payments)
        if not postings:
            return None
        moved = () if extra else self._moved_along(line, settlement, payments)
        confidence = CLEAR if settlement.is_clear else NAMED if settlement.is_named else BY_AMOUNT
        first = Suggestion(account, confidence, _reason(line, settlement, extra))
        invoices = [item.entry for item in items if not item.is_balance]
        is_party = bool(invoices) and BankText.of(line).spells(invoices[0].payee)
        is_party |= bool(invoices) and any(entry.payee == invoices[0].payee for entry in payments)
        is_habit = len(payments) >= MIN_PAYMENTS and not _only_moves(payments[0], account) and not moved
        # An item that was booked at a rate may be settled with a gain or a loss, even in its own currency.
        is_habit &= not any(posting.weight for entry in invoices for posting in entry.postings)
        choice = AccountChoice(
            learnt.overruled(first, postings).suggestions,
            (*postings, *extra, *moved),
            sure=settlement.is_clear and is_habit and not _may_be_a_namesake(line, invoices, payments),
            payee=invoices[0].payee or None if is_party else None,
            narration=None if settlement.is_return else _narration(invoices, payments),
            links=tuple(sorted(settlement.links)),
        )
        own = [entry for entry in payments if invoices and entry.payee == invoices[0].payee]
        past = [(entry, self._items.paid_by[id(entry)]) for entry in (own if len(own) > 1 else payments)]
        return with_payment_details(choice, invoices, past, self._items.books)

    def _postings(
        self, line: Line, settlement: Settlement, payments: Sequence[Transaction]
    ) -> tuple[Postings, Postings]:
        """Returns the postings to the items' accounts, and those for a discount, a fee or an exchange difference."""
        item = settlement.parts[0][0]
        if item.currency != line.currency:
            return self._exchange.postings(line, settlement.parts, payments)
        if any(posting.lot and posting.account == item.account for posting in item.entry.postings):
            return (), ()  # its lot can only leave against the currency of its cost
        extra = self._difference(line, settlement, payments)
        return _settling(line, settlement, is_whole=bool(extra)), extra

    def _payments(self, account: str) -> list[Transaction]:
        """Returns the latest confirmed payments, newest first: the account's, and then those of its siblings."""
        parent = account.rpartition(":")[0]
        siblings = [name for name in self._items.payments if ":" in parent and name.startswith(f"{parent}:")]
        found = (e for name in dict.fromkeys([account, *siblings]) for e in self._items.payments[name][:-_LATEST:-1])
        return [entry for entry in found if entry.flag != GUESS_FLAG and entry.file]

    def _difference(self, line: Line, settlement: Settlement, payments: Sequence[Transaction]) -> Postings:
        """Returns the postings for a discount or a fee: as in an earlier payment, or else to an account so named."""
        if not (difference := settlement.difference):
            return ()
        item = settlement.parts[0][0]
        discount = is_discount(difference, line.amount + difference)
        past = [(entry, extra) for entry in payments if (extra := self._extra(entry, line, difference))]
        own = [posting for entry in payments if entry.payee == item.entry.payee for posting in entry.postings]
        if rates := [p for p in own if self._allowed.is_category(p.account) and is_named_exchange(p.account)]:
            account = self._exchange.account(line, difference, rates)
            return (Posting(account, difference, line.currency),) if account else ()
        if difference < 0 < line.amount:  # a client has paid too much
            return ()
        alike = [(e, extra) for e, extra in past if _was_discount(e, extra, item.account) == discount]
        same = [(entry, extra) for entry, extra in past if entry.payee == item.entry.payee]
        for _, extra in [*(pair for pair in same if pair in alike or _sum(pair[1]) == difference), *alike][:1]:
            return _scaled(extra, difference)
        words = [_DISCOUNT] * discount + [_FEE] * (difference > 0)
        names = [name for word in words for name in self._allowed.categories(line) if word.search(account_gist(name))]
        # Discounts given and discounts taken may each have an account, and so may a bank's fees and a lawyer's.
        kind = "expenses" if difference > 0 else "income"
        names = [name for name in names if _DISCOUNT.search(account_gist(name))] or [
            name for name in names if self._items.books.kind_of(name) == "expenses"
        ]
        names.sort(key=lambda name: (self._items.books.kind_of(name) != kind, "bank" not in name.lower()))
        return (Posting(names[0], difference, line.currency),) if names else ()

    def _extra(self, payment: Transaction, line: Line, difference: Decimal) -> Postings:
        """Returns a payment's postings other than the money and the items, if they make a difference of this sign."""
        rest = [posting for posting in payment.postings if self._items.accounts.get(posting.account) != "items"]
        money = max(rest, key=lambda posting: abs(posting.number), default=None)
        extra = tuple(posting for posting in rest if posting is not money)
        usable = all(p.currency == line.currency and self._allowed.takes(line, p.account) for p in extra)
        is_payment = money and self._items.books.is_own(money.account)
        return extra if usable and is_payment and _sum(extra) * difference > 0 else ()

    def _moved_along(self, line: Line, settlement: Settlement, payments: Sequence[Transaction]) -> Postings:
        """Returns the postings that each payment has beside the money, as when VAT falls due only once it is paid."""
        account = settlement.parts[0][0].account
        moves = [_only_moves(entry, account) for entry in payments[:2]]
        if not moves or not all(moves) or not all(self._allowed.takes(line, p.account) for p in moves[0]):
            return ()
        factor = abs(line.amount) / max(abs(posting.number) for posting in payments[0].postings)
        first, second = moves[0]
        number = (first.number * factor).quantize(first.number)
        return tuple(as_estimate(Posting(p.account, n, p.currency)) for p, n in ((first, number), (second, -number)))


def _may_be_a_namesake(line: Line, invoices: Sequence[Transaction], payments: Sequence[Transaction]) -> bool:
    """Returns whether only a word of a longer name ties the line to the invoices, as TAMARIND CAFE to Tamarind Inc."""
    if not invoices or any(numbers_of(entry) & BankText.of(line).numbers for entry in invoices):
        return False
    party = invoices[0].payee
    known = (mark.text for e in payments if e.payee == party for posting in e.postings for mark in posting.marks)
    return may_be_another(party, line.counterparty or line.description) and stem(line.description) not in map(
        stem, known
    )


def _only_moves(payment: Transaction, account: str) -> Postings:
    """Returns the two smallest postings of a payment with four, if they cancel each other."""
    small = sorted(payment.postings, key=lambda posting: abs(posting.number))[:2]
    is_move = len(payment.postings) == 4 and not _sum(small) and abs(small[0].number) > 0
    return tuple(small) if is_move and all(posting.account != account for posting in small) else ()


def _settling(line: Line, settlement: Settlement, *, is_whole: bool) -> Postings:
    """Returns a posting for each of the items' accounts. A difference that has no account stays open."""
    totals: dict[str, Decimal] = defaultdict(Decimal)
    for item, amount in settlement.parts:
        totals[item.account] -= amount
    totals[item.account] += 0 if is_whole else settlement.difference
    return tuple(Posting(account, number, line.currency) for account, number in totals.items())


def _sum(postings: Sequence[Posting]) -> Decimal:
    return sum((posting.number for posting in postings), Decimal(0))


def _was_discount(payment: Transaction, extra: Postings, account: str) -> bool:
    if any(_FEE.search(account_gist(posting.account)) for posting in extra):
        return False
    total = _sum([posting for posting in payment.postings if posting.account == account])
    named = any(_DISCOUNT.search(account_gist(posting.account)) for posting in extra)
    return named or bool(total and is_discount(_sum(extra), -total))


def _scaled(extra: Postings, total: Decimal) -> Postings:
    """Returns the postings in the same proportions for a new total. A discount may also take back its VAT."""
    main, *rest = sorted(extra, key=lambda posting: -abs(posting.number))
    parts = [Posting(p.account, round(p.number * total / _sum(extra), 2), p.currency) for p in rest]
    return Posting(main.account, total - _sum(parts), main.currency), *parts


def _narration(invoices: Sequence[Transaction], payments: Sequence[Transaction]) -> str | None:
    """Returns the narration of the latest payments, with this invoice's number where they have their own."""
    if len(payments) < 2 or not invoices:
        return None
    patterns = {re.sub(r"\d+(?:[-/]\d+)*", "\0", entry.narration) for entry in payments[:2]}
    if len(patterns) > 1 or any(mark.text == e.narration for e in payments[:2] for p in e.postings for mark in p.marks):
        return None
    pattern = patterns.pop()
    if "\0" not in pattern:
        return pattern
    texts = (" ".join([*entry.links, entry.narration]) for entry in invoices if numbers_of(entry))
    numbers = [found[0] for text in texts if (found := re.search(r"\d+(?:[-/]\d+)*", text))]
    return pattern.replace("\0", ", ".join(numbers)) if numbers and pattern.count("\0") == 1 else None


def _reason(line: Line, settlement: Settlement, extra: Postings) -> str:
    if settlement.is_return:
        return f"Takes back the payment {settlement}, so its amount is owed again"
    if extra:
        return f"Pays {settlement}, with a difference of {abs(_sum(extra))} that goes to {extra[0].account}"
    left = settlement.left or settlement.difference * (1 if line.amount > 0 else -1)
    if left:
        rest = f"leaves {left} open" if left > 0 else f"is {-left} more than is owed"
        return f"Pays towards {settlement}, and {rest}"
    if settlement.cites_another:
        return f"Has the amount of {settlement}, but cites another invoice, which may have been paid twice"
    return f"Pays {settlement}" if settlement.is_named else f"Has the amount of {settlement}, which is open"
