"""The opening balance of an account that has no history."""

import datetime as dt
from collections.abc import Sequence
from functools import cache

from ledger_agents.domain.books import KINDS, Books
from ledger_agents.domain.entries import Directive, Posting, Transaction, within
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.domain.record import digest
from ledger_agents.domain.rules import Rules
from ledger_agents.matching.bank import first_balance
from ledger_agents.matching.carried import opens_account, says_opening
from ledger_agents.matching.earlier import OPENING, counted_twice
from ledger_agents.matching.identity.seen import KEY_LENGTH
from ledger_agents.matching.items import Item, shifted
from ledger_agents.matching.outlook import Outlook
from ledger_agents.matching.survey import Pocket, Survey, period_of

NEW_ACCOUNT = "Opening-Balances"
IN_FLIGHT_DAYS = 60  # an entry this much older than the first statement may still be one of its lines


def openings(survey: Survey, books: Books, rules: Rules, proposals: Sequence[Proposal]) -> list[Proposal]:
    """One for each account that needs it. Those that need a new equity account share one, which opens it."""
    outlook = cache(lambda: Outlook(books, proposals))
    found, homeless = [], []
    for pocket, statements in survey.pockets.items():
        start, opened = period_of(statements[0])[0], books.accounts.get(pocket[0])
        date = start if opened and opened.opened == start else shifted(start, -1)
        equity, entries = _equity_account(books, rules, date, pocket[1]), []
        if _may_lack_history(survey, pocket, books) and (leg := _opening_leg(survey, pocket, outlook())):
            other = Posting(equity or _new_account(books), -leg.number, leg.currency)
            entries.append(Transaction(date, "*", "", OPENING, (leg, other)))
        needs_account = bool(entries) and not equity
        if opened and opened.is_open(start) and start > (rules.locked_through or dt.date.min):
            entries += counted_twice(books, survey, pocket, entries, outlook)
        if needs_account:
            homeless += entries
        elif entries:
            found.append(_proposal(entries, []))
    if homeless:
        found.append(_proposal(homeless, [Directive(min(e.date for e in homeless), "open", _new_account(books))]))
    return found


def _may_lack_history(survey: Survey, pocket: Pocket, books: Books) -> bool:
    start = period_of(survey.pockets[pocket][0])[0]
    legs = ((entry, entry.postings[index]) for entry, index in books.postings.get(pocket[0], ()))
    first = next((entry.date for entry, posting in legs if posting.currency == pocket[1]), start)
    padded = any(within(pocket[0], pad.account) for pad in books.of_kind("pad"))
    # A pad on a fund is no written posting, but gives the account a balance.
    filled = any(leg.account == pocket[0] for entry in books.generated if entry.date <= start for leg in entry.postings)
    return first >= shifted(start, -IN_FLIGHT_DAYS) and not padded and not filled


def _opening_leg(survey: Survey, pocket: Pocket, outlook: Outlook) -> Posting | None:
    """None unless all that the account holds reached the bank, or will, after the statements began."""
    statements = survey.pockets[pocket]
    balance, start = first_balance(statements, survey.lines_of(pocket)), period_of(statements[0])[0]
    if not balance:
        return None
    legs = [(entry, i) for entry, i in outlook.legs(pocket[0]) if entry.postings[i].currency == pocket[1]]
    first = min((entry.date for entry, index in legs if not entry.postings[index].marks), default=None)
    for entry, index in legs:
        item = Item.of(entry, index)
        marks = item.posting.marks
        earlier = min((mark.date or entry.date for mark in marks), default=entry.date) < start
        typed = entry.date == first and item.amount == balance and entry.narration != OPENING
        opening = not marks and (typed or (item.date <= start and opens_account(outlook.books, item)))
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
    leg = entry.postings[0]
    if entry.narration == OPENING:
        return f"{leg.account} has no earlier history, and its statement opens with {leg.number:f} {leg.currency}"
    return f"The opening balance of {leg.account} on {entry.date} already counts {-leg.number:f} {leg.currency}"


def _proposal(entries: list[Transaction], opens: list[Directive]) -> Proposal:
    legs = [entry.postings[0] for entry in entries]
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
    name = digest([(entry.date, entry.postings[0]) for entry in entries])[:KEY_LENGTH]
    return Proposal(name, "opening", (), changes, reason, confidence=1.0, doubts=(doubt,))
