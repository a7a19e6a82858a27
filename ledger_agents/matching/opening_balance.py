"""The opening balance of an account that has no history."""

import datetime as dt
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cache

from ledger_agents.domain.books import KINDS, Books
from ledger_agents.domain.entries import Directive, Posting, Transaction, within
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Change, Proposal, bank_posting
from ledger_agents.domain.record import digest
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import period_of
from ledger_agents.matching.bank_balances import first_balance
from ledger_agents.matching.deduplicate import AccountCurrency, StatementLines
from ledger_agents.matching.identity.cleared_lines import share
from ledger_agents.matching.identity.seen_lines import KEY_LENGTH
from ledger_agents.matching.outstanding import is_called_opening, opens_account, says_opening
from ledger_agents.matching.projected_books import ProjectedBooks
from ledger_agents.matching.uncleared import UnclearedPosting, shifted

OPENING = "Opening balance, by the statement"
OFFSET = "Opening balance, less what is now booked before it"


def counted_twice(
    books: Books,
    statement_lines: StatementLines,
    pocket: AccountCurrency,
    new: Sequence[Transaction],
    projected: Callable[[], ProjectedBooks],
) -> list[Transaction]:
    """For each opening balance after the statements' first day, an entry that takes out all that is booked before it.

    The balance from that day on stays as it is. `new` holds any opening balance that is proposed before them.
    """
    account, currency = pocket
    statements, written = statement_lines.pockets[pocket], list(_openings(books, pocket))
    start = period_of(statements[0])[0]
    booked = [(item.date, item.entry.narration, item.amount) for item in written]
    booked += [(entry.date, OPENING, bank_posting(entry).number) for entry in new]
    offsets = []
    for item in (item for item in written if item.entry.narration != OFFSET and item.date >= start):
        is_misdated = item.amount == first_balance(statements, statement_lines.lines_of(pocket))
        if item.place in projected().changed or (is_misdated and item.entry.narration != OPENING):
            continue  # it is a first deposit, or the very balance with which the statements begin
        # The product dates an opening balance on the day before the statement, unless the account opens only then.
        counts_its_day = item.entry.narration == OPENING and books.accounts[account].opened < item.date
        twice = _cleared(projected(), pocket, before=shifted(item.date, counts_its_day))
        twice += sum(number for date, text, number in booked if date < item.date or (date, text) == (item.date, OFFSET))
        if twice and start < shifted(item.date, counts_its_day):
            equity = next(other.account for other in item.others if books.kind_of(other.account) == "equity")
            legs = Posting(account, -twice, currency), Posting(equity, twice, currency)
            offsets.append(Transaction(item.date, "*", "", OFFSET, legs))
            booked.append((item.date, OFFSET, -twice))
    return offsets


def _openings(books: Books, pocket: AccountCurrency) -> Iterator[UnclearedPosting]:
    """The account's opening balances and their offsets. After the first, other entries against equity are none."""
    legs = (UnclearedPosting.of(*leg) for leg in books.postings.get(pocket[0], ()) if not leg[0].postings[leg[1]].marks)
    items = [item for item in legs if item.posting.currency == pocket[1]]
    offset = {item.date for item in items if item.entry.narration == OFFSET}
    for item in items:
        is_candidate = item is items[0] or item.date in offset or item.entry.narration == OPENING
        if is_candidate and opens_account(books, item) and is_called_opening(item):
            yield item


def _cleared(projected: ProjectedBooks, pocket: AccountCurrency, before: dt.date) -> Decimal:
    postings = ((entry.date, entry.postings[index]) for entry, index in projected.legs(pocket[0]))
    shares = (
        share(posting, mark)
        for date, posting in postings
        for mark in posting.marks
        if posting.currency == pocket[1] and (mark.date or date) < before
    )
    return sum(shares, Decimal(0))


NEW_ACCOUNT = "Opening-Balances"
IN_FLIGHT_DAYS = 60  # an entry this much older than the first statement may still be one of its lines


def openings(
    statement_lines: StatementLines, books: Books, rules: Rules, proposals: Sequence[Proposal]
) -> list[Proposal]:
    """One for each account that needs it. Those that need a new equity account share one, which opens it."""
    projected = cache(lambda: ProjectedBooks(books, proposals))
    found, homeless = [], []
    for pocket, statements in statement_lines.pockets.items():
        start, opened = period_of(statements[0])[0], books.accounts.get(pocket[0])
        date = start if opened and opened.opened == start else shifted(start, -1)
        equity, entries = _equity_account(books, rules, date, pocket[1]), []
        if _may_lack_history(statement_lines, pocket, books) and (
            leg := _opening_leg(statement_lines, pocket, projected())
        ):
            other = Posting(equity or _new_account(books), -leg.number, leg.currency)
            entries.append(Transaction(date, "*", "", OPENING, (leg, other)))
        needs_account = bool(entries) and not equity
        if opened and opened.is_open(start) and start > (rules.locked_through or dt.date.min):
            entries += counted_twice(books, statement_lines, pocket, entries, projected)
        if needs_account:
            homeless += entries
        elif entries:
            found.append(_proposal(entries, []))
    if homeless:
        found.append(_proposal(homeless, [Directive(min(e.date for e in homeless), "open", _new_account(books))]))
    return found


def _may_lack_history(statement_lines: StatementLines, pocket: AccountCurrency, books: Books) -> bool:
    start = period_of(statement_lines.pockets[pocket][0])[0]
    legs = ((entry, entry.postings[index]) for entry, index in books.postings.get(pocket[0], ()))
    first = next((entry.date for entry, posting in legs if posting.currency == pocket[1]), start)
    padded = any(within(pocket[0], pad.account) for pad in books.of_kind("pad"))
    # A pad on a fund is no written posting, but gives the account a balance.
    filled = any(leg.account == pocket[0] for entry in books.generated if entry.date <= start for leg in entry.postings)
    return first >= shifted(start, -IN_FLIGHT_DAYS) and not padded and not filled


def _opening_leg(statement_lines: StatementLines, pocket: AccountCurrency, projected: ProjectedBooks) -> Posting | None:
    """None unless all that the account holds reached the bank, or will, after the statements began."""
    statements = statement_lines.pockets[pocket]
    balance, start = first_balance(statements, statement_lines.lines_of(pocket)), period_of(statements[0])[0]
    if not balance:
        return None
    legs = [(entry, i) for entry, i in projected.legs(pocket[0]) if entry.postings[i].currency == pocket[1]]
    first = min((entry.date for entry, index in legs if not entry.postings[index].marks), default=None)
    for entry, index in legs:
        item = UnclearedPosting.of(entry, index)
        marks = item.posting.marks
        earlier = min((mark.date or entry.date for mark in marks), default=entry.date) < start
        typed = entry.date == first and item.amount == balance and entry.narration != OPENING
        opening = not marks and (typed or (item.date <= start and opens_account(projected.books, item)))
        if earlier or opening:
            return None
    return Posting(pocket[0], balance, pocket[1])


def _equity_account(books: Books, rules: Rules, date: dt.date, currency: str) -> str | None:
    usable = [
        name
        for name, account in books.accounts.items()
        if books.kind_of(name) == "equity"
        and account.is_open(date)
        and account.takes(currency)
        and rules.postable(name)
    ]
    named = [name for name in usable if says_opening(name)]
    return next(iter(named or (usable if len(usable) == 1 else ())), None)


def _new_account(books: Books) -> str:
    """An account of this name may exist, and be unusable on that day."""
    name = f"{books.options.roots[KINDS.index('equity')]}:{NEW_ACCOUNT}"
    while name in books.accounts:
        name += ":Earlier"
    return name


def _reason(entry: Transaction) -> str:
    leg = bank_posting(entry)
    if entry.narration == OPENING:
        return f"{leg.account} has no earlier history, and its statement opens with {leg.number:f} {leg.currency}"
    return f"The opening balance of {leg.account} on {entry.date} already counts {-leg.number:f} {leg.currency}"


def _proposal(entries: list[Transaction], opens: list[Directive]) -> Proposal:
    legs = [bank_posting(entry) for entry in entries]
    reason = "; ".join(map(_reason, entries))
    doubt = Finding(
        "opening-balance",
        "hold",
        reason + ".",
        "Approve it if the books start here. If there are earlier statements, reject it and reconcile those first.",
        str(entries[0]),
        legs[0].account,
    )
    changes = (*(Change(None, directive) for directive in opens), *(Change(None, entry) for entry in entries))
    name = digest([(entry.date, bank_posting(entry)) for entry in entries])[:KEY_LENGTH]
    return Proposal(name, "opening", (), changes, reason, confidence=1.0, doubts=(doubt,))
