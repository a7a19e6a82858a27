"""Proves a reconciliation statement, or says what is unproved."""

import datetime as dt
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec import Struct

from ledger_agents.checks.levels import named
from ledger_agents.checks.proof.balances import Side, added_up, closing_of, shortfall_of
from ledger_agents.checks.proof.pairing import UNDATED_SHIFT, Pairing, as_recorded, face
from ledger_agents.checks.proof.partly_loaded import unloaded
from ledger_agents.checks.proof.periods import Periods
from ledger_agents.checks.proof.records import Recorded, declared_cleared, is_marked_after, recorded_in
from ledger_agents.domain.books import Books
from ledger_agents.domain.proposal import Change
from ledger_agents.domain.reconciliation import Reconciliation
from ledger_agents.domain.statement import Line, Statement

MOST_NAMED = 3  # of each kind of fault


class Evidence(Struct, frozen=True):
    """What the banks have said, for any number of accounts. The lines' keys are never read."""

    statements: Sequence[Statement]
    earlier: Sequence[Statement] = ()  # of about the same days, with nothing left to decide
    rejected: Sequence[Line] = ()

    def periods(self, account: str, currency: str) -> Periods:
        def its(statements: Sequence[Statement]) -> list[Statement]:
            return [each for each in statements if (each.account, each.currency) == (account, currency)]

        return Periods(its(self.statements), its(self.earlier))


def proved(report: Reconciliation, evidence: Evidence, books: Books, changes: Sequence[Change] = ()) -> Reconciliation:
    """The report with the outcome of the proof, for the books with these changes in."""
    periods = evidence.periods(report.account, report.currency)
    side = Side.of(books, report.account, report.currency, min(each.start for each in periods.ranked), changes)
    rejected = [line for line in evidence.rejected if (line.account, line.currency) == (report.account, side.currency)]
    lines = [*filter(None, [unloaded(books, side.accounts)]), *_about_lines(periods, side, report.account, rejected)]
    balance = list(_about_balance(report, periods, side, lines_proved=not lines))
    balance += [
        f"The broker holds {holding.broker_units:f} {holding.security}, and the books {holding.book_units:f}."
        for holding in report.holdings
        if holding.difference
    ]
    return replace(report, proved=not lines and not balance, lines_proved=not lines, unproved=(*lines, *balance))


def _about_lines(periods: Periods, side: Side, account: str, rejected: Sequence[Line]) -> Iterator[str]:
    reach = periods.ranked[-1].end + UNDATED_SHIFT
    legs = [leg for leg in side.legs if not is_marked_after(leg, reach)]  # an old month has years of them
    records, declared = recorded_in(side.books, legs), declared_cleared(side.books, account)
    rows = [
        (rank, row)
        for rank, row in Pairing(periods, records).unpaired
        if periods.ranked[rank].current
        and row.day >= declared
        and not periods.superseding(rank, row.day, row.mark.bank_id, edges=True)
    ]
    yield from _first_few(
        [
            f'{periods.ranked[rank].statement.file} lists {row.mark.date} "{row.text}" {row.amount:f}, '
            "which has no cleared posting of its own."
            for rank, row in _without_void(rows, rejected)
        ],
        "lines have no cleared posting",
    )
    start = max(declared, min(each.start for each in periods.ranked if each.current))
    end = max(each.end for each in periods.ranked if each.current)
    unlisted = [
        f"{record} has {record.amount:f} marked as cleared, which {period.statement.file} does not list."
        for record in records
        if start <= record.day <= end and not _may_be_of_another_month(record, start, end)
        if (period := periods.lacking(record))
    ]
    unlisted += [
        f"{record} carries the mark of a line of {record.mark.date}, so it may be a copy."
        for record in records
        if record.is_misdated and not record.listed_in and record.day < start <= record.day + record.days_late <= end
    ]
    yield from _first_few(unlisted, "cleared postings are on no statement")
    last = periods.ranked[-1]
    if last.statement.broken_off:
        yield f"{last.statement.file} breaks off, so it may lack lines."


def _may_be_of_another_month(record: Recorded, start: int, end: int) -> bool:
    """Whether a mark without a date is so near the first or last day that the bank may have booked it outside."""
    return not record.mark.date and not record.listed_in and not start + 2 < record.day < end - 5


def _without_void(rows: list[tuple[int, Recorded]], rejected: Sequence[Line]) -> list[tuple[int, Recorded]]:
    """Leaves out the lines that a person rejected, if they cancel out as a charge and its reversal do."""
    void = Counter(face(as_recorded(line)) for line in rejected)
    if not void or added_up(line.amount for line in rejected):
        return rows
    seen: Counter[object] = Counter()
    kept = []
    for rank, row in rows:
        seen[rank, face(row)] += 1
        if seen[rank, face(row)] > void[face(row)]:
            kept.append((rank, row))
    return kept


def _first_few(faults: Sequence[str], rest: str) -> list[str]:
    more = len(faults) - MOST_NAMED
    return [*faults[:MOST_NAMED], f"{more:,} more {rest}."] if more > 1 else list(faults)


def _about_balance(report: Reconciliation, periods: Periods, side: Side, *, lines_proved: bool) -> Iterator[str]:
    current = [period for period in periods.ranked if period.current]
    for period in current:
        if period.statement.typed:
            yield f"{period.statement.file} was typed by an assistant, so it is no bank's word."
        if shortfall := shortfall_of(period.statement):
            yield f"The opening balance and lines of {period.statement.file} miss its closing balance by {shortfall:f}."
    closings = [
        (period.statement, closing)
        for period in current
        if period.end == report.end.toordinal() and (closing := closing_of(period.statement)) is not None
    ]
    if not closings:
        proved_part = "The lines are proved, but not the balance" if lines_proved else "The balance is not proved"
        # A page's lines are only as good as their reading, which the books cannot prove.
        if lines_proved and any(line.place for period in current for line in period.statement.lines[:1]):
            proved_part = "The lines as read are in the books, but the balance is not proved"
        yield f"{proved_part}: the statement gives none."
        return
    expected = side.expected_at_bank(report.end, report.outstanding)
    statement, closing = next((each for each in closings if each[1] == report.bank_balance), closings[-1])
    if closing != expected and (statement.closing_date or dt.date.min) > report.end:
        yield f"The balance is not proved: {statement.file} gives it for {statement.closing_date}, after its last day."
    elif closing != expected and report.difference is None:
        yield f"The balance is not proved: {statement.file} counts lines that the bank has corrected since."
    elif closing != expected:
        yield f"The books differ from the closing balance of {statement.file} by {closing - expected:f}."
        cancelling = [
            f"{named(entry)} has postings on {report.account} that cancel out. Book its other side to another account."
            for entry in side.cancelling(report.end)
        ]
        yield from _first_few(list(dict.fromkeys(cancelling)), "entries cancel out")
