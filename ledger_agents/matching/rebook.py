"""Books a line to accounts that a person chose. The proposal's own entries change, so nothing is booked twice.

    2025-03-01 * "Plum Grocer"                      2025-03-01 * "Plum Grocer"
      Assets:Bank    -48.00 USD           ->          Assets:Bank    -48.00 USD
      Expenses:Food   48.00 USD ; weekly              Expenses:Food   40.00 USD ; weekly
                                                      Expenses:Gifts   8.00 USD

The accounts replace the entry's whole other side. A posting whose account is named again keeps its line.
"""

from collections.abc import Sequence
from decimal import Decimal

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Money, Posting, Transaction, as_known
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.proposal import Proposal
from ledger_agents.history.combined_funds import Combined, spread
from ledger_agents.history.owed_accounts import owed_accounts
from ledger_agents.matching.clear import weight_of

Share = tuple[str, Decimal | None]
"""An account and its amount, signed as the posting. Without an amount, it takes the rest."""


class OtherSide:
    """The postings of an entry that say what a proposal's money was for."""

    def __init__(self, entry: Transaction, proposal: Proposal, books: Books) -> None:
        self.entry, line = entry, proposal.lines[0]
        self._bank_sides = {(each.account, each.currency) for each in proposal.lines}
        reported = {name for each in proposal.lines for name in (each.account, *books.funds_of(each.account))}
        far = [i for i, posting in enumerate(entry.postings) if not posting.marks and posting.account not in reported]
        # Another of the user's accounts that pays along with the bank has a statement of its own to answer to.
        own = [
            (i, posting) for i, posting in enumerate(entry.postings) if posting.row and books.is_own(posting.account)
        ]
        paying = {i for i, posting in own if posting.number * line.amount > 0}
        self.places = (
            [i for i in far if i not in paying] if len({each.account for each in proposal.lines}) == 1 else far
        )
        self.postings = [entry.postings[i] for i in self.places]
        is_linked = entry.links and not entry.file
        self._owed = owed_accounts(books).keys() & {posting.account for posting in self.postings} if is_linked else ()
        rest = [posting for i, posting in enumerate(entry.postings) if i not in self.places]
        self.whole = _sum([weight_of(posting) for posting in self.postings])
        total = _sum([weight_of(posting) for posting in entry.postings])
        self._is_off = bool(proposal.is_new and total and total.number)  # an importer's entry may not balance
        # Shares are given in the bank's currency, also where the entry is kept in another.
        if (not self.whole or self.whole.currency != line.currency or self._is_off) and (paid := _sum(rest)):
            self.whole = paid.replace(number=-paid.number)

    def booked_to(self, shares: Sequence[Share]) -> Transaction:
        """Returns the entry with one posting for each share in place of this side."""
        spare, placed, added = list(self.places), {}, []
        postings = self._postings_for(shares)
        # Such a posting would cancel the bank's, and then pass for an outstanding item in the proof.
        if all((posting.account, posting.currency) in self._bank_sides for posting in postings):
            raise Refusal(
                "bad-edit",
                f"{postings[0].account} is the line's own account. Choose where the money went, or where it came from.",
            )
        named = {account for account, _ in shares}
        for posting in postings:
            same = (i for i in spare if self.entry.postings[i].account == posting.account)
            unnamed = (i for i in spare if self.entry.postings[i].account not in named)
            place = next(same, None)
            place = max(unnamed, key=self._size, default=None) if place is None else place
            if place is None:
                added.append(posting)
            else:
                spare.remove(place)
                was = self.entry.postings[place]
                placed[place] = as_known(was).replace(
                    account=posting.account, number=posting.number, currency=posting.currency, weight=posting.weight
                )
        kept = [placed.get(i, posting) for i, posting in enumerate(self.entry.postings) if i not in spare]
        # A new entry that no longer pays its invoice must not keep the invoice's link.
        was_payment = self._owed and named.isdisjoint(self._owed)
        return self.entry.replace(postings=(*kept, *added), links=() if was_payment else self.entry.links)

    def _size(self, place: int) -> Decimal:
        return abs(weight_of(self.entry.postings[place]).number)

    def _postings_for(self, shares: Sequence[Share]) -> list[Posting]:
        model = [] if self._is_off else self.postings
        weights = _sum([weight_of(posting) for posting in model]) if model else self.whole
        if not self.whole or not weights or any(posting.cost for posting in self.postings):
            raise Refusal(
                "not-editable",
                f"{self.entry} holds lots or balances in several currencies. Change its accounts in the ledger.",
            )
        amounts = _filled_in([amount for _, amount in shares], self.whole)
        units = (_sum(model) if model else None) or weights
        numbers, prices = _divided(units.number, amounts), _divided(weights.number, amounts)
        return [
            Posting(account, number, units.currency, weight=weights.replace(number=price) if units != weights else None)
            for (account, _), number, price in zip(shares, numbers, prices, strict=True)
        ]


def other_sides(proposal: Proposal, books: Books) -> list[OtherSide]:
    """Returns the other side of each entry that the proposal changes or adds."""
    return [OtherSide(c.after, proposal, books) for c in proposal.changes if isinstance(c.after, Transaction)]


def rebooked(proposal: Proposal, shares: Sequence[Share], books: Books) -> Proposal:
    """Returns the proposal with its entries booked to the shares. Several entries can only go to one account."""
    sides = other_sides(proposal, books)
    if not proposal.needs_account and not all(side.postings for side in sides):
        raise Refusal(
            "not-editable",
            "This entry posts only to the line's own account. Edit its text, or take the edits back."
            if proposal.is_new and len(proposal.lines) == 1
            else "This is a transfer, and a bank has shown each side of it. "
            "If it is none, unmatch it and edit each line.",
        )
    if len(sides) > 1 and len(shares) > 1:
        raise Refusal(
            "not-editable",
            f"This line clears {len(sides)} entries, and a split does not say which of them to divide. "
            "Split that entry in the ledger, or give one account for all.",
        )
    if len(sides) > 1:
        _filled_in([shares[0][1]], _sum([side.whole for side in sides if side.whole]) or Money(Decimal(0), ""))
        shares = [(shares[0][0], None)]
    booked = {id(side.entry): side.booked_to(shares) for side in sides}
    return proposal.replace(changes=tuple(c.replace(after=booked.get(id(c.after), c.after)) for c in proposal.changes))


def with_funds(proposal: Proposal, shares: Sequence[Share], books: Books) -> Proposal:
    """Returns the proposal with the bank's side of its entry shared out among the account's funds."""
    account, (change, *others) = proposal.lines[0].account, proposal.changes
    combined, entry = Combined(books, [account]), change.after
    assert isinstance(entry, Transaction)
    bank = next((posting for posting in combined.entry(entry).postings if posting.account == account), None)
    if others or not bank:
        raise Refusal("not-editable", "This line belongs to several entries. Change their funds in the ledger.")
    amounts = _filled_in([amount for _, amount in shares], Money(bank.number, bank.currency))
    postings = [Posting(name, amount, bank.currency) for (name, _), amount in zip(shares, amounts, strict=True)]
    postings = (
        [bank.replace(account=postings[0].account)]
        if len(postings) == 1
        else spread(bank.replace(marks=()), bank, postings)
    )
    kept = []
    for was in entry.postings:
        if was.account not in combined.banks:
            kept.append(was)
        elif postings:
            kept.append(postings.pop(0).replace(meta=was.meta, row=was.row, elided=was.elided))
    ordered = (*kept, *postings) if change.before else (*kept[:1], *postings, *kept[1:])
    return proposal.replace(changes=(change.replace(after=entry.replace(postings=ordered)),))


def _sum(amounts: Sequence[Money] | Sequence[Posting]) -> Money | None:
    """Returns the total, if the amounts have one currency."""
    if len({amount.currency for amount in amounts}) != 1:
        return None
    total = sum((amount.number for amount in amounts), Decimal(0))
    # A weight that Beancount has worked out from a price has trailing zeros.
    return Money(round(total, 2) if total == round(total, 2) and _places(total) > 2 else total, amounts[0].currency)


def _places(number: Decimal) -> int:
    return -int(number.as_tuple().exponent)


def _filled_in(amounts: Sequence[Decimal | None], whole: Money) -> list[Decimal]:
    """Returns the amounts with a blank one set to the rest. Refuses amounts that do not add up to the whole."""
    rest = whole.number - sum(amount for amount in amounts if amount is not None)
    blanks = amounts.count(None)
    if blanks > 1 or (rest and not blanks):
        raise Refusal("bad-split", f"The legs must sum to {whole}. Leave one amount out for the rest.")
    return [rest if amount is None else amount for amount in amounts]


def _divided(number: Decimal, amounts: Sequence[Decimal]) -> list[Decimal]:
    """Divides the number in the amounts' proportions, to its own decimal places or to cents."""
    whole = sum(amounts)
    if number == whole:
        return list(amounts)
    parts = [
        round(number * amount / whole, max(_places(number), 2)) if whole else Decimal(0) for amount in amounts[:-1]
    ]
    return [*parts, number - sum(parts)]
