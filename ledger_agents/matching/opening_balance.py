"""Proposes an opening balance for an account without history, and corrects it when older statements arrive."""

import datetime as dt
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cache

from ledger_agents.domain.books import KINDS, Books
from ledger_agents.domain.days import shifted
from ledger_agents.domain.entries import Directive, Open, Pad, Posting, Transaction, within
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Change, Proposal, bank_posting
from ledger_agents.domain.record import digest
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import period_of
from ledger_agents.matching.bank_balances import first_balance
from ledger_agents.matching.constants import BEFORE_OPENING_DAYS
from ledger_agents.matching.deduplicate import AccountCurrency, StatementLines
from ledger_agents.matching.identity.cleared_lines import share
from ledger_agents.matching.identity.seen_lines import KEY_LENGTH
from ledger_agents.matching.outstanding import is_called_opening, opens_account, says_opening
from ledger_agents.matching.projected_books import ProjectedBooks
from ledger_agents.matching.uncleared import UnclearedPosting

NEW_ACCOUNT = "Opening-Balances"
OPENING = "Opening balance, by the statement"
OFFSET = "Opening balance, less what is now booked before it"


def offsets_to_openings(
    books: Books,
    statement_lines: StatementLines,
    account_currency: AccountCurrency,
    new: Sequence[Transaction],
    projected: Callable[[], ProjectedBooks],
) -> list[Transaction]:
    """Returns an offsetting entry for each opening balance that is dated after the statements' first day.

    Such a balance already counts the lines that are now booked before it. The offset takes them out again, so that
    the balance from that day on stays as it is. `new` holds any opening balance proposed before the statements.
    """
    account, currency = account_currency
    statements, written = statement_lines.by_account[account_currency], list(_openings(books, account_currency))
    start = period_of(statements[0])[0]
    booked = [(posting.date, posting.entry.narration, posting.amount) for posting in written]
    booked += [(entry.date, OPENING, bank_posting(entry).number) for entry in new]
    offsets = []
    for posting in (posting for posting in written if posting.entry.narration != OFFSET and posting.date >= start):
        is_misdated = posting.amount == first_balance(statements, statement_lines.lines_of(account_currency))
        if posting.place in projected().changed or (is_misdated and posting.entry.narration != OPENING):
            continue  # it is a first deposit, or the very balance with which the statements begin
        # The product dates an opening balance on the day before the statement, unless the account opens only then.
        counts_its_day = posting.entry.narration == OPENING and books.accounts[account].opened < posting.date
        twice = _cleared(projected(), account_currency, before=shifted(posting.date, counts_its_day))
        twice += sum(
            number for date, text, number in booked if date < posting.date or (date, text) == (posting.date, OFFSET)
        )
        if twice and start < shifted(posting.date, counts_its_day):
            equity = next(other.account for other in posting.others if books.kind_of(other.account) == "equity")
            postings = Posting(account, -twice, currency), Posting(equity, twice, currency)
            offsets.append(Transaction(posting.date, "*", "", OFFSET, postings))
            booked.append((posting.date, OFFSET, -twice))
    return offsets


def _openings(books: Books, account_currency: AccountCurrency) -> Iterator[UnclearedPosting]:
    """Yields the account's opening balances and their offsets. Later entries against equity do not count."""
    refs = books.mark_index(account_currency[0]).not_wholly_marked
    unmarked = (UnclearedPosting.of(entry, index) for entry, index in refs if not entry.postings[index].marks)
    postings = [posting for posting in unmarked if posting.currency == account_currency[1]]
    offset = {posting.date for posting in postings if posting.entry.narration == OFFSET}
    for posting in postings:
        is_candidate = posting is postings[0] or posting.date in offset or posting.entry.narration == OPENING
        if is_candidate and opens_account(books, posting) and is_called_opening(posting):
            yield posting


def _cleared(projected: ProjectedBooks, account_currency: AccountCurrency, before: dt.date) -> Decimal:
    """Returns the sum that the bank had cleared in the account before a day."""
    postings = ((entry.date, entry.postings[index]) for entry, index in projected.refs_of(account_currency[0]))
    shares = (
        share(posting, mark)
        for date, posting in postings
        for mark in posting.marks
        if posting.currency == account_currency[1] and (mark.date or date) < before
    )
    return sum(shares, Decimal(0))


def openings(
    statement_lines: StatementLines, books: Books, rules: Rules, proposals: Sequence[Proposal]
) -> list[Proposal]:
    """Returns a proposal for each account that needs an opening balance or an offset.

    Accounts that need a new equity account share one proposal, which also opens that account.
    """
    projected = cache(lambda: ProjectedBooks(books, proposals))
    found, without_equity = [], []
    for account_currency, statements in statement_lines.by_account.items():
        start, opened = period_of(statements[0])[0], books.accounts.get(account_currency[0])
        date = start if opened and opened.opened == start else shifted(start, -1)
        equity, entries = equity_account(books, rules, date, account_currency[1]), []
        if _may_lack_history(statement_lines, account_currency, books) and (
            posting := _opening_posting(statement_lines, account_currency, projected())
        ):
            other = Posting(equity or _new_account(books), -posting.number, posting.currency)
            entries.append(Transaction(date, "*", "", OPENING, (posting, other)))
        needs_account = bool(entries) and not equity
        if opened and opened.is_open(start) and start > (rules.locked_through or dt.date.min):
            entries += offsets_to_openings(books, statement_lines, account_currency, entries, projected)
        if needs_account:
            without_equity += entries
        elif entries:
            found.append(_proposal(entries, []))
    if without_equity:
        found.append(_proposal(without_equity, [Open(min(e.date for e in without_equity), _new_account(books))]))
    return found


def _may_lack_history(statement_lines: StatementLines, account_currency: AccountCurrency, books: Books) -> bool:
    start = period_of(statement_lines.by_account[account_currency][0])[0]
    dated = ((entry, entry.postings[index]) for entry, index in books.postings.get(account_currency[0], ()))
    first = next((entry.date for entry, posting in dated if posting.currency == account_currency[1]), start)
    padded = any(within(account_currency[0], pad.account) for pad in books.of_kind(Pad))
    # A pad on a fund is no written posting, but gives the account a balance.
    filled = any(
        generated.account == account_currency[0]
        for entry in books.generated
        if entry.date <= start
        for generated in entry.postings
    )
    return first >= shifted(start, -BEFORE_OPENING_DAYS) and not padded and not filled


def _opening_posting(
    statement_lines: StatementLines, account_currency: AccountCurrency, projected: ProjectedBooks
) -> Posting | None:
    """Returns the opening balance's posting, or None if the account has money from before the statements."""
    statements = statement_lines.by_account[account_currency]
    balance, start = first_balance(statements, statement_lines.lines_of(account_currency)), period_of(statements[0])[0]
    if not balance:
        return None
    refs = [
        (entry, i)
        for entry, i in projected.refs_of(account_currency[0])
        if entry.postings[i].currency == account_currency[1]
    ]
    first = min((entry.date for entry, index in refs if not entry.postings[index].marks), default=None)
    for entry, index in refs:
        posting = UnclearedPosting.of(entry, index)
        marks = posting.written.marks
        earlier = min((mark.date or entry.date for mark in marks), default=entry.date) < start
        typed = entry.date == first and posting.amount == balance and entry.narration != OPENING
        opening = not marks and (typed or (posting.date <= start and opens_account(projected.books, posting)))
        if earlier or opening:
            return None
    return Posting(account_currency[0], balance, account_currency[1])


def equity_account(books: Books, rules: Rules, date: dt.date, currency: str) -> str | None:
    """Returns the equity account that is named for opening balances, or else the only usable equity account."""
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
    """Returns an unused name for an equity account. The usual name may exist, and be unusable on that day."""
    name = f"{books.options.roots[KINDS.index('equity')]}:{NEW_ACCOUNT}"
    while name in books.accounts:
        name += ":Earlier"
    return name


def _reason(entry: Transaction) -> str:
    posting = bank_posting(entry)
    account, number, currency = posting.account, posting.number, posting.currency
    if entry.narration == OPENING:
        return f"{account} has no earlier history, and its statement opens with {number:f} {currency}"
    return f"The opening balance of {account} on {entry.date} already counts {-number:f} {currency}"


def _proposal(entries: list[Transaction], opens: list[Directive]) -> Proposal:
    postings = [bank_posting(entry) for entry in entries]
    reason = "; ".join(map(_reason, entries))
    finding = Finding(
        "opening-balance",
        "hold",
        reason + ".",
        "Approve it if the books start here. If there are earlier statements, reject it and reconcile those first.",
        str(entries[0]),
        postings[0].account,
    )
    changes = (*(Change(None, directive) for directive in opens), *(Change(None, entry) for entry in entries))
    name = digest([(entry.date, bank_posting(entry)) for entry in entries])[:KEY_LENGTH]
    return Proposal(name, "opening", (), changes, reason, confidence=1.0, findings=(finding,))
