"""Rewrites a few unusual layouts as the usual layout: a date in a single cell, and a signed amount in each row."""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from ledger_agents.statements.amounts import BLANKS, amount
from ledger_agents.statements.dates import full_year, is_date
from ledger_agents.statements.decimal_mark import decimal_mark
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.table.columns import SAMPLE
from ledger_agents.statements.table.find_tables import Table, looks_like_line
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.table.sides import IN, OUT
from ledger_agents.statements.text import excerpt
from ledger_agents.statements.vocabulary import cell_meaning, header_meanings, month_of

_TIMESTAMP = re.compile(r"([1-9][0-9]{9})(?:[0-9]{3}|\.[0-9]+)?")  # in seconds or milliseconds, from 2001 on
_DATE_AND_CLOCK = re.compile(r"\d\d(\d\d)?(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])([01]\d|2[0-3])([0-5]\d)?")
_ENDS = ("source", "target")
_MOVEMENT_HEADER = ["Counterparty", "Amount", "Currency", "Foreign amount", "Foreign currency"]


def reshaped(table: Table, context: FileContext) -> Table:
    table = _with_header_aligned(table)
    if table.header and not any(map(looks_like_line, table.rows[:SAMPLE])):
        table = _with_timestamps_read(_with_date_joined(table))
    return _Transfers(table, context).as_lines()


def _place(table: Table, *meanings: str, without: str = "") -> int | None:
    """Returns the index of the first column whose header has all the meanings."""
    named = enumerate(map(header_meanings, table.header))
    return next((index for index, found in named if found.issuperset(meanings) and without not in found), None)


def _with_cells(row: Row, changed: dict[int, str]) -> Row:
    width = max([len(row.cells), *(index + 1 for index in changed)])
    return Row(row.number, [changed.get(index, row.cell(index)) for index in range(width)])


def _with_header_aligned(table: Table) -> Table:
    """Moves the header left if a stray separator put every name a column to the right of its cells."""
    if len(table.header) < 2 or table.header[0] or "date" not in header_meanings(table.header[1]):
        return table
    rows = table.rows[:SAMPLE]
    shifted = any(is_date(row.cells[0]) for row in rows) and not any(row.cell(1) for row in rows)
    return replace(table, header=table.header[1:]) if shifted else table


def _with_date_joined(table: Table) -> Table:
    """Joins columns of year, month and day into a single date."""
    year, month, day = (_place(table, part) for part in ("year", "month", "day"))
    if year is None or month is None or day is None:
        return table
    rows = [
        _with_cells(row, {year: "", month: "", day: _date(row.cell(year), row.cell(month), row.cell(day))})
        for row in table.rows
    ]
    return replace(table, rows=rows)


def _date(year: str, month: str, day: str) -> str:
    year, month, day = (part.removesuffix(".0") for part in (year, month, day))
    if re.fullmatch("[0-9]{2}", year):
        year = str(full_year(int(year)))
    return "-".join(filter(None, (year, str(month_of(month) or month), day)))


def _with_timestamps_read(table: Table) -> Table:
    """Turns Unix timestamps into dates, unless they could all spell a date and time, as 2505140930 does."""
    places = []
    for index, header in enumerate(table.header):
        stamps = [cell for row in table.rows[:SAMPLE] if _TIMESTAMP.fullmatch(cell := row.cell(index))]
        if "date" in header_meanings(header) and not all(map(_DATE_AND_CLOCK.fullmatch, stamps)):
            places.append(index)
    rows = [_with_cells(row, {index: _day_in_utc(row.cell(index)) for index in places}) for row in table.rows]
    return replace(table, rows=rows)


def _day_in_utc(cell: str) -> str:
    found = _TIMESTAMP.fullmatch(cell)
    return str(dt.datetime.fromtimestamp(int(found[1]), dt.UTC).date()) if found else cell


class _Transfers:
    """Rewrites rows that have a source amount, a target amount, and a direction that says which is the account's."""

    def __init__(self, table: Table, context: FileContext) -> None:
        self._table, self._context = table, context
        self._places = {"direction": _place(table, "direction"), "status": _place(table, "status")}
        for end in _ENDS:
            self._places |= {
                f"{end} amount": _place(table, end, "amount", "after_fees"),
                f"{end} currency": _place(table, end, "currency", without="fee"),
                f"{end} fee": _place(table, end, "fee", "amount", without="after_fees"),
                f"{end} fee currency": _place(table, end, "fee", "currency"),
                f"{end} name": _place(table, end, "name"),
            }
            if self._places[f"{end} amount"] is None and not any("fee" in header_meanings(h) for h in table.header):
                self._places[f"{end} amount"] = _place(table, end, "amount")
        used = {place for name, place in self._places.items() if name != "status"}
        self._kept = [index for index in range(len(table.header)) if index not in used]

    def as_lines(self) -> Table:
        table = self._table
        needed = ["direction", *(f"{end} {part}" for end in _ENDS for part in ("amount", "currency"))]
        if any(self._places[name] is None for name in needed) or "balance" in table.meanings:
            return table
        kept = self._kept
        mark = decimal_mark(
            self._context, [self._cell(r, f"{end} amount") for r in table.rows[:SAMPLE] for end in _ENDS]
        )
        rows = [
            Row(row.number, [*map(row.cell, kept), *movement])
            for row in table.rows
            for movement in self._movements(row, mark)
        ]
        return Table([*(table.header[index] for index in kept), *_MOVEMENT_HEADER], table.titles, rows)

    def _cell(self, row: Row, name: str) -> str:
        return "" if (place := self._places[name]) is None else row.cell(place)

    def _movements(self, row: Row, mark: str) -> Iterator[list[str]]:
        """Yields the cells of each movement in the row. An exchange between the holder's currencies has two."""
        state, direction = self._cell(row, "status"), self._cell(row, "direction")
        if cell_meaning(state) in ("pending", "cancelled") or not (direction or self._cell(row, "source amount")):
            if not any(map(row.cell, self._kept)):
                self._context.skip(row.number, "note", str(row))
            else:
                yield [self._cell(row, name) for name in ("target name", "source amount", "source currency")]
            return
        if state and cell_meaning(state) != "booked":
            problem = f'"{excerpt(state)}" does not say whether the money moved'
            raise self._context.bad_row(row.number, problem, "Download the statement of each currency instead.")
        if (side := cell_meaning(direction)) not in (IN, OUT, "exchange"):
            raise self._context.bad_value(row.number, direction, "a direction")
        if side != IN:
            yield self._movement(row, -self._number(row, "source amount", mark) - self._fee(row, mark), mark, *_ENDS)
        if side != OUT:
            yield self._movement(row, self._number(row, "target amount", mark), mark, *reversed(_ENDS))

    def _movement(self, row: Row, number: Decimal, mark: str, own: str, other: str) -> list[str]:
        name, *rest = (f"{other} name", f"{own} currency", f"{other} amount", f"{other} currency")
        return [self._cell(row, name), f"{number:f}".replace(".", mark), *(self._cell(row, each) for each in rest)]

    def _number(self, row: Row, name: str, mark: str) -> Decimal:
        if (number := amount(self._cell(row, name), mark)) is None or number < 0:
            raise self._context.bad_value(row.number, self._cell(row, name), f"a {name}")
        return number

    def _fee(self, row: Row, mark: str) -> Decimal:
        """Returns the source's fee. The source amount is what was left after the fee, so both went out."""
        fee = Decimal(0) if self._cell(row, "source fee") in BLANKS else self._number(row, "source fee", mark)
        if fee and (code := self._cell(row, "source fee currency")) not in ("", self._cell(row, "source currency")):
            raise self._context.bad_value(row.number, code, "the currency of the amount that the fee is on")
        return fee
