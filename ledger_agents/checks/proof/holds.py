"""Holds the proposals whose bank lines may be in the books already."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal

from ledger_agents.checks.levels import hold
from ledger_agents.checks.proof.balances import Side, added_up, closing_of
from ledger_agents.checks.proof.pairing import Pairing, as_recorded
from ledger_agents.checks.proof.partly_loaded import unloaded
from ledger_agents.checks.proof.periods import Periods
from ledger_agents.checks.proof.reconciled import Evidence
from ledger_agents.checks.proof.records import (
    Leg,
    Recorded,
    cleared_by,
    declared_cleared,
    legs_from,
    open_amount,
    recorded_in,
)
from ledger_agents.checks.proof.suspects import Suspects
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Balance, Mark, Posting, Transaction, successors
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.domain.rebase import rebase
from ledger_agents.domain.statement import Line

BOOKING = ("match", "amend", "transfer", "new")
_Booked = Sequence[tuple[Proposal, Line]]


def holds(
    proposals: Sequence[Proposal], evidence: Evidence, books: Books, answered: Collection[str] = ()
) -> dict[str, list[Finding]]:
    """The findings by proposal id. `proposals` are a whole plan, since one line's posting is no suspect for another.

    `answered` are the keys of the lines of which a person has said whether they repeat another.
    """
    booking = [proposal for proposal in proposals if proposal.action in (*BOOKING, "opening")]
    # A person's edit may name an entry that has moved since.
    changes = rebase([proposal for proposal in booking if proposal.edited_by], books).changes
    changes += [change for proposal in booking if not proposal.edited_by for change in proposal.changes]
    by_account: dict[tuple[str, str], list[tuple[Proposal, Line]]] = defaultdict(list)
    for proposal in booking:
        for line in proposal.lines:
            by_account[line.account, line.currency].append((proposal, line))
    found: dict[str, dict[str, Finding]] = defaultdict(dict)
    for (account, currency), booked in by_account.items():
        periods = evidence.periods(account, currency)
        if not any(period.current for period in periods.ranked):
            continue
        for proposal, finding in (
            *_with_suspects(booked, periods, books, changes, answered),
            *_opening_a_difference(booked, periods, books, changes),
            *_before_a_proved_balance(booked, periods, books, changes),
        ):
            found[proposal.id].setdefault(finding.rule, finding)
    return {name: list(findings.values()) for name, findings in found.items()}


def holds_while_unloaded(proposals: Sequence[Proposal], books: Books) -> dict[str, list[Finding]]:
    """Holds every bank line of an account whose postings may not all have loaded."""
    remedy = "Mend the ledger, since that part may hold this line. bean-check lists the errors."
    found = {}
    for account in {line.account for proposal in proposals for line in proposal.lines} if books.errors else ():
        if cause := unloaded(books, {account, *books.funds_of(account)}):
            found[account] = [hold("partly-loaded", cause, remedy)]
    return {p.id: found[line.account] for p in proposals for line in p.lines if line.account in found}


def _left_alone(
    books: Books, account: str, legs: Sequence[Leg], changes: Sequence[Change]
) -> tuple[list[Recorded], list[Recorded]]:
    """The cleared lines and the uncleared postings that the changes leave as they are."""
    changed: dict[tuple[str, int], list[tuple[Transaction, Transaction]]] = defaultdict(list)
    for change in changes:
        if isinstance(was := change.before, Transaction):
            meant = change.after if isinstance(change.after, Transaction) else was.replace(postings=())
            changed[was.file, was.line].append((was, meant))

    def as_planned(leg: Leg) -> Posting | None:
        entry, index = leg
        for was, meant in changed.get((entry.file, entry.line), ()):
            if (posting := successors(was, meant)[0][index]) != was.postings[index]:
                return posting
        return entry.postings[index]

    def stays(record: Recorded) -> bool:
        """Whether the cleared line outlasts the plan. An amended line is neither listed nor a suspect."""
        assert record.leg
        was, now = record.leg[0].postings[record.leg[1]], as_planned(record.leg)
        if now is None or now is was:
            return now is was
        return record.mark in now.marks and cleared_by(now, record.mark) == cleared_by(was, record.mark)

    cleared = list(filter(stays, recorded_in(books, legs)))
    declared = declared_cleared(books, account)
    typed = [
        Recorded(amount, Mark(cheque=dict(leg[0].postings[leg[1]].meta).get("check", "")), day, leg)
        for leg in legs
        if (amount := open_amount(books, leg)) and (day := leg[0].date.toordinal()) >= declared
        if as_planned(leg) is leg[0].postings[leg[1]]
    ]
    return cleared, typed


def _with_suspects(
    booked: _Booked, periods: Periods, books: Books, changes: Sequence[Change], answered: Collection[str]
) -> Iterator[tuple[Proposal, Finding]]:
    account, currency = booked[0][1].account, booked[0][1].currency
    legs = legs_from(books, account, currency, min(period.start for period in periods.ranked))
    cleared, typed = _left_alone(books, account, legs, changes)
    proposed = [as_recorded(line) for _, line in booked]
    suspects = Suspects(Pairing(periods, cleared, proposed), cleared, proposed, typed)
    for (proposal, row), line in zip(booked, proposed, strict=True):
        if proposal.question:  # a person is asked already
            continue
        if row.key not in answered and (finding := suspects.among_cleared(line)):
            yield proposal, finding
        # Where the reconciler is not sure, it has named the runners-up itself.
        entry = proposal.changes[0].after if proposal.sure and proposal.changes else None
        if isinstance(entry, Transaction) and not proposal.edited_by:
            is_new = proposal.changes[0].before is None
            if finding := suspects.among_typed(line, entry, is_new=is_new):
                yield proposal, finding


def _opening_a_difference(
    booked: _Booked, periods: Periods, books: Books, changes: Sequence[Change]
) -> Iterator[tuple[Proposal, Finding]]:
    """Finds new entries without which the books would agree with the bank, as when a lump sum was typed for them."""
    current = [period for period in periods.ranked if period.current]
    closings = [(period, closing) for period in current if (closing := closing_of(period.statement)) is not None]
    if not closings:
        return
    (period, closing), start = closings[-1], min(period.start for period in current)
    end, statement = dt.date.fromordinal(period.end), period.statement
    new = [(p, line) for p, line in booked if line.date <= end and all(c.before is None for c in p.changes)]
    if not new:
        return
    side = Side.of(books, statement.account, statement.currency, start, changes)
    # A line without an account has no entry yet, or only a part of one.
    excess = side.balance(end) + added_up(line.amount for p, line in new if not p.changes) - closing
    outstanding = added_up(amount for date, amount in side.uncleared(end) if date.toordinal() >= start)
    all_new = added_up(line.amount for _, line in new)
    for proposal, line in new:
        if line.amount and line.amount == excess - outstanding:
            yield proposal, _difference("this line", statement.file, line.amount)
        elif all_new and all_new in (excess, excess - outstanding):
            yield proposal, _difference("the new lines", statement.file, all_new)


def _before_a_proved_balance(
    booked: _Booked, periods: Periods, books: Books, changes: Sequence[Change]
) -> Iterator[tuple[Proposal, Finding]]:
    """Finds new entries that move a later balance which agreed with the bank, and which no statement restates."""
    current = [period for period in periods.ranked if period.current]
    account, currency = booked[0][1].account, booked[0][1].currency
    restated = max((period.end for period in current if closing_of(period.statement) is not None), default=0)
    new = [(p, line) for p, line in booked if line.amount and all(c.before is None for c in p.changes)]
    after = max(restated + 1, min((line.date.toordinal() for _, line in new), default=dt.date.max.toordinal()))
    own = (d for d in books.of_kind(Balance) if d.account == account and "bank_balance" in dict(d.meta))
    proved = next((d for d in own if d.amount and d.amount.currency == currency and d.date.toordinal() > after), None)
    if proved is None:
        return
    earlier = [(proposal, line) for proposal, line in new if line.date < proved.date]
    side = Side.of(books, account, currency, after, changes)
    moved = added_up(amount for date, amount in side.moved if date < proved.date)
    if moved := moved + added_up(line.amount for proposal, line in earlier if not proposal.changes):
        message = f"The books agreed with the bank on {proved.date} without it. The new lines move them by {moved:f}."
        finding = hold("opens-difference", message, "Reject it if the bank took it back, or hand in a later statement.")
        yield from ((proposal, finding) for proposal, _ in earlier)


def _difference(without: str, file: str, amount: Decimal) -> Finding:
    message = f"Without {without}, the books agree with the balance of {file}. Writing would move them by {amount:f}."
    return hold("opens-difference", message, "Look for an entry, a pad or an opening balance that counts it already.")
