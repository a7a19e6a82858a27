"""Statements that are older than an account's opening balance, which already counts their lines."""

import datetime as dt
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Posting, Transaction
from ledger_agents.matching.bank import first_balance
from ledger_agents.matching.carried import is_called_opening, opens_account
from ledger_agents.matching.identity.cleared import share
from ledger_agents.matching.items import Item, shifted
from ledger_agents.matching.outlook import Outlook
from ledger_agents.matching.survey import Pocket, Survey, period_of

OPENING = "Opening balance, by the statement"
OFFSET = "Opening balance, less what is now booked before it"


def counted_twice(
    books: Books, survey: Survey, pocket: Pocket, new: Sequence[Transaction], outlook: Callable[[], Outlook]
) -> list[Transaction]:
    """For each opening balance after the statements' first day, an entry that takes out all that is booked before it.

    The balance from that day on stays as it is. `new` holds any opening balance that is proposed before them.
    """
    account, currency = pocket
    statements, written = survey.pockets[pocket], list(_openings(books, pocket))
    start = period_of(statements[0])[0]
    booked = [(item.date, item.entry.narration, item.amount) for item in written]
    booked += [(entry.date, OPENING, entry.postings[0].number) for entry in new]
    offsets = []
    for item in (item for item in written if item.entry.narration != OFFSET and item.date >= start):
        is_misdated = item.amount == first_balance(statements, survey.lines_of(pocket))
        if item.place in outlook().changed or (is_misdated and item.entry.narration != OPENING):
            continue  # it is a first deposit, or the very balance with which the statements begin
        # The product dates an opening balance on the day before the statement, unless the account opens only then.
        counts_its_day = item.entry.narration == OPENING and books.accounts[account].opened < item.date
        twice = _cleared(outlook(), pocket, before=shifted(item.date, counts_its_day))
        twice += sum(number for date, text, number in booked if date < item.date or (date, text) == (item.date, OFFSET))
        if twice and start < shifted(item.date, counts_its_day):
            equity = next(other.account for other in item.others if books.kind_of(other.account) == "equity")
            legs = Posting(account, -twice, currency), Posting(equity, twice, currency)
            offsets.append(Transaction(item.date, "*", "", OFFSET, legs))
            booked.append((item.date, OFFSET, -twice))
    return offsets


def _openings(books: Books, pocket: Pocket) -> Iterator[Item]:
    """The account's opening balances and their offsets. After the first, other entries against equity are none."""
    legs = (Item.of(*leg) for leg in books.postings.get(pocket[0], ()) if not leg[0].postings[leg[1]].marks)
    items = [item for item in legs if item.posting.currency == pocket[1]]
    offset = {item.date for item in items if item.entry.narration == OFFSET}
    for item in items:
        is_candidate = item is items[0] or item.date in offset or item.entry.narration == OPENING
        if is_candidate and opens_account(books, item) and is_called_opening(item):
            yield item


def _cleared(outlook: Outlook, pocket: Pocket, before: dt.date) -> Decimal:
    postings = ((entry.date, entry.postings[index]) for entry, index in outlook.legs(pocket[0]))
    shares = (
        share(posting, mark)
        for date, posting in postings
        for mark in posting.marks
        if posting.currency == pocket[1] and (mark.date or date) < before
    )
    return sum(shares, Decimal(0))
