"""Tells side tables, as of interest, instalments or upcoming payments, from the lines of another account or month."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from ledger_agents.domain.statement import period_of
from ledger_agents.statements.parsed import Parsed
from ledger_agents.statements.pdf.document import Document, Entry, Table
from ledger_agents.statements.pdf.labels import Figure, account_number
from ledger_agents.statements.pdf.strays import dated_entries, kind_of_table

_MOST_TRIES = 5
_EFFORT = 5_000  # tries times the document's rows, as each try reads them all
_NEAR = 5  # rows
_SAMPLE = 60  # entries or tables


def side_tables(document: Document) -> list[list[Table]]:
    """Returns the sets of tables that the statement may add up without, the likeliest first."""
    tables = [table for table in document.tables if dated_entries(table)]
    if len(tables) < 2:
        return []
    printed = {figure.token.value for figure in document.figures if figure.token.value}
    numbers = [(at.index, number) for at in document.outside if (number := account_number(at))]
    by_heading: defaultdict[object, list[Table]] = defaultdict(list)
    for table in reversed(tables):
        if not _has_own_balances(table, printed) and not _has_own_number(table, tables, numbers):
            by_heading[kind_of_table(table), *table.headings[:1]].append(table)
    largest = max(tables, key=lambda table: len(table.entries))
    unlike = [table for its in by_heading.values() for table in its if not _looks_like(table, largest)]
    sets = dict.fromkeys(tuple(its) for its in (*by_heading.values(), unlike) if 0 < len(its) < len(tables))
    tries = min(_MOST_TRIES, _EFFORT // len(document.rows) + 1)
    return [list(its) for its in sorted(sets, key=lambda its: not set(its) <= set(unlike))[:tries]]


def are_no_lines(tables: Sequence[Table], document: Document, parsed: Parsed) -> bool:
    """Returns whether tables may be left out of a reading that is proved without them.

    A table that looks like the lines, or has a running balance, must lie ahead. If it does both, it is the next month.
    So is a table with a closing balance of its own, even if it does not lead to that balance.
    """
    kept = [table for table in document.tables if table not in tables and dated_entries(table)][:_SAMPLE]
    end = max(period_of(statement)[1] for statement in parsed.statements)
    balances = {abs(b or 0) for s in parsed.statements for b in (s.opening_balance, s.closing_balance)}
    sizes = {abs(line.amount) for line in parsed.lines}
    if any(sizes & _sums(its) for its in (tables, *([table] for table in tables))):
        return False  # the table's total stands in for its lines
    has_loose_line = _has_loose_line(document, parsed)  # which may be a subtotal of tables that lack a row
    if _surround_a_line(tables, parsed) or _lead_to_an_opening(tables, parsed):
        return False
    for table in tables:
        entries = dated_entries(table)
        dates = [entry.dates[0] for entry in entries]
        days = [date.date.on(parsed.date_format) if date.date and not date.yearless else None for date in dates]
        ahead = all(day and day > end for day in days)
        alike = any(_looks_like(table, other) for other in kept)
        closings = [f for f in _figures_below(table, document) if alike or f.kind in ("closing", "carried")]
        is_closed = {abs(figure.token.value) for figure in closings} - _sums([table]) - balances
        if is_closed or (has_loose_line and not ahead) or alike + _has_running_balance(entries) > ahead:
            return False
    return True


def _has_loose_line(document: Document, parsed: Parsed) -> bool:
    """Returns whether a reading takes an undated row outside the tables for a line."""
    loose = {(at.row.page, round(at.row.top, 1)) for at in document.outside if not at.of("date") and at.of("money")}
    return any(line.place and (line.place.page, line.place.box[1]) in loose for line in parsed.lines)


def _figures_below(table: Table, document: Document) -> list[Figure]:
    last = dated_entries(table)[-1].rows[-1].index
    return [figure for figure in document.figures if 0 < figure.at.index - last <= _NEAR]


def _surround_a_line(tables: Sequence[Table], parsed: Parsed) -> bool:
    """Returns whether a line stands between the tables' rows on a page, as the total of a day does."""
    tops: defaultdict[int, list[float]] = defaultdict(list)
    for row in (entry.rows[0].row for table in tables for entry in dated_entries(table)):
        tops[row.page].append(row.top)
    places = (line.place for line in parsed.lines if line.place and line.place.page in tops)
    return any(min(tops[place.page]) < place.box[1] < max(tops[place.page]) for place in places)


def _lead_to_an_opening(tables: Sequence[Table], parsed: Parsed) -> bool:
    """Returns whether a table ends with the balance that the reading opens with, as an earlier page does."""
    openings = {abs(statement.opening_balance) for statement in parsed.statements if statement.opening_balance}
    return any(abs(table.entries[-1].amounts[-1].value) in openings for table in tables)


def _sums(tables: Sequence[Table]) -> set[Decimal]:
    """Returns the sizes of the tables' sums: of the first and the last amounts, by sign and in all."""
    entries = [entry for table in tables for entry in dated_entries(table)]
    columns = ([entry.amounts[index].value for entry in entries] for index in (0, -1))
    parts = (part for its in columns for part in (its, [x for x in its if x > 0], [x for x in its if x < 0]))
    return {abs(sum(part, Decimal(0))) for part in parts if len(part) > 1}


def _looks_like(table: Table, other: Table) -> bool:
    """Returns whether a table has another's header and dates, and most of its amounts in the other's columns."""
    if kind_of_table(table) != kind_of_table(other):
        return False
    own, others = ([x for entry in dated_entries(t)[:_SAMPLE] for x in entry.amounts] for t in (table, other))
    in_line = [any(token.overlaps(each) for each in others) for token in own if token.apart]
    return 3 * sum(in_line) >= 2 * len(in_line)


def _has_running_balance(entries: Sequence[Entry]) -> bool:
    """Returns whether the last amount of most entries differs from that of the next by one of their other amounts."""
    steps = [
        abs(a.amounts[-1].value - b.amounts[-1].value) in {abs(x.value) for x in (*a.amounts[:-1], *b.amounts[:-1])}
        for a, b in pairwise(entries)
        if a.amounts[-1].value != b.amounts[-1].value
    ]
    return 2 * sum(steps) > len(steps)


def _has_own_balances(table: Table, printed: set[Decimal]) -> bool:
    """Returns whether a table's sum leads from one printed figure to another. A sum of zero fits any statement."""
    total = sum((entry.amounts[0].value for entry in dated_entries(table)), Decimal(0))
    return not total or any(value + total in printed for value in printed)


def _has_own_number(table: Table, tables: Sequence[Table], numbers: Sequence[tuple[int, str]]) -> bool:
    """Returns whether an account's number is printed above a table, and nowhere above the table before."""
    before = max((other.end for other in tables if other.end < table.start), default=None)
    if before is None:
        return any(_has_own_number(following, tables, numbers) for following in tables[1:2])
    return bool({n for index, n in numbers if index < table.start} - {n for index, n in numbers if index < before})
