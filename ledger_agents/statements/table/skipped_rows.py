"""Separates a table's lines from pending rows, cancelled rows, sums and notes. Every skipped row is noted."""

import re
from collections.abc import Sequence

from msgspec import Struct

from ledger_agents.statements.amounts import BLANKS, amount_parts, proved_mark
from ledger_agents.statements.dates import date_parts, lacks_year, loose_date_parts
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.table.balance_steps import explained_steps
from ledger_agents.statements.table.find_tables import Table, has_values
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.table.roles import Roles
from ledger_agents.statements.table.sides import numbers
from ledger_agents.statements.text import fold
from ledger_agents.statements.vocabulary import (
    SUMMARIES,
    cell_meaning,
    currency_of,
    header_meanings,
    is_summary,
    may_start_label,
)

_PENDING_PREFIXES = ("pending:", "pending - ", "(pending)", "[pending]")
_PENDING_KINDS = ("pending", "hold")  # other words for it, such as "scheduled", are also kinds of booked lines


class SplitRows(Struct):
    rows: list[Row] = []  # lines, and rows that may continue their text
    left_out: list[tuple[Row, str]] = []  # each with its kind

    def of_kind(self, kind: str) -> list[Row]:
        return [row for row, its_kind in self.left_out if its_kind == kind]


def split_rows(table: Table, roles: Roles) -> SplitRows:
    """Splits the rows by their dates, statuses and labels, before the columns of money are known."""
    split = SplitRows()
    dates = roles.all("date")[0].cells(table.rows)
    statuses, labels = _by_status(table.rows, roles), _by_label(table, roles)
    section = _section(table.titles[-1]) or "" if table.titles else ""
    kind = ""
    for index, (row, date) in enumerate(zip(table.rows, dates, strict=True)):
        if kind == "summary" and holds_figures_of(table.rows[index - 1], row):
            split.left_out.append((row, kind))
            continue
        if date[:1].isdigit() or date_parts(date):
            kind = statuses.get(index) or labels.get(index) or section
        elif (opened := _section(row)) is not None:
            section, kind = opened, "note"
        else:
            wraps_one_left_out = kind and not has_values(row)
            kind = statuses.get(index) or _undated(row, date, roles) or ("note" if wraps_one_left_out else section)
        if kind:
            split.left_out.append((row, kind))
        else:
            split.rows.append(row)
    return split


def holds_figures_of(labels: Row, row: Row) -> bool:
    """Returns whether the row has nothing but the numbers for a summary's row of labels above it."""
    if labels.filled < 2 or has_values(labels):
        return False
    return all(amount_parts(cell) and not date_parts(cell) for cell in row.cells if cell)


def _section(row: Row) -> str | None:
    """Returns "pending" for the heading of pending lines, "" for that of booked lines, and otherwise None."""
    if row.filled != 1:
        return None
    heading = " ".join(word for word in fold(str(row)).split() if not currency_of(word))
    return {"pending": "pending", "booked": ""}.get(cell_meaning(heading))


def _by_status(rows: Sequence[Row], roles: Roles) -> dict[int, str]:
    """Returns the kind of each row that a status column rules out, by the row's index."""
    kinds: dict[int, str] = {}
    for column in (*roles.all("status"), *(c for c in roles.columns if c.means("direction"))):
        named = {"pending": "pending", "cancelled": "cancelled", "memo": "note"}
        named |= {"pending": {"yes": "pending"}, "booked": {"no": "pending"}}.get(cell_meaning(column.header), {})
        kinds |= {i: kind for i, cell in enumerate(column.cells(rows)) if (kind := named.get(_status(cell)))}
    return kinds


def _status(cell: str) -> str:
    """Returns the meaning of a status cell. A reason may follow the status, as in "Declined: no funds"."""
    if "pending" in fold(cell).split():
        return "pending"
    return cell_meaning(cell) or cell_meaning(re.split(r"[:(,]| - ", cell)[0])


def _by_label(table: Table, roles: Roles) -> dict[int, str]:
    """Returns the kind of each dated row whose text is a summary's label or says pending, by the row's index."""
    rows, columns = table.rows, roles.all("description", "counterparty", "payee", "payer")
    kinds = {len(rows) - 1: "summary"} if not table.header and _ends_on_balance(rows) else {}
    for column in (*columns, *roles.all("type"), *(c for c in roles.free("text") if c.means("reference"))):
        for index, cell in enumerate(column.cells(rows)):
            if not cell or not may_start_label(cell[:4]):
                continue
            if cell.lower().startswith(_PENDING_PREFIXES) or (cell.lower() in _PENDING_KINDS and column not in columns):
                kinds[index] = "pending"
            elif is_summary(cell):
                texts = [rows[index].cell(other.index) for other in columns]
                if all(text in BLANKS or cell_meaning(text) in SUMMARIES for text in texts):
                    kinds[index] = "summary"
    return kinds


def _ends_on_balance(rows: Sequence[Row]) -> bool:
    """Returns whether the last row is shorter than all others, and has an account number for its text."""
    last = rows[-1].cells
    coded = sum(map(str.isdigit, last[-1])) > 0.7 * len(last[-1]) > 5
    return len(rows) > 1 and coded and all(len(last) < len(row.cells) - 1 for row in rows[:-1])


def _undated(row: Row, date: str, roles: Roles) -> str:
    """Returns the kind of a row without a date, or an empty string if the row is kept."""
    if cell_meaning(date) == "pending":
        return "pending"
    other, balance = roles.one("other-date"), next((c for c in roles.columns if c.means("balance")), None)
    if date in BLANKS and other and date_parts(row.cell(other.index)):
        # Not booked yet, unless the row says that it is. A balance says so only if no text opens with "pending".
        texts = (row.cell(column.index).partition(" ")[0] for column in roles.all("description", "counterparty"))
        if "pending" in map(cell_meaning, texts):
            return "pending"
        booked = any(cell_meaning(row.cell(column.index)) == "booked" for column in roles.all("status"))
        return "" if booked or (balance and amount_parts(row.cell(balance.index))) else "pending"
    labels = [cell.partition(":")[0] for cell in row.cells if cell]
    if any(cell_meaning(label) in SUMMARIES for label in labels):
        return "summary"
    ends = (labels[0].partition(" ")[0], labels[0].rpartition(" ")[2], labels[0][:2], labels[0][-2:])  # or unspaced
    if has_values(row) and ("balance" in header_meanings(labels[0]) or "total" in map(cell_meaning, ends)):
        return "summary"
    return "pending" if date in BLANKS and "pending" in map(cell_meaning, labels) else ""


def remaining_rows(split: SplitRows, roles: Roles, context: FileContext) -> list[Row]:
    """Returns the rows that remain once the columns of money are known, and notes the others as skipped."""
    date = roles.all("date")[0].index
    money = [column.index for column in roles.all("amount", "debit", "credit", "balance")]
    counted = _needed_by_balance(split, roles, "pending") | _needed_by_balance(split, roles, "summary")
    for row, kind in split.left_out:
        if row.number not in counted:
            context.skip(row.number, kind, str(row))
    kept = []
    for row in sorted([*split.rows, *counted.values()]) if counted else split.rows:
        if not row.cell(date)[:1].isdigit() and _is_remark(row, row.cell(date), money):
            context.skip(row.number, "note", str(row))
        else:
            kept.append(row)
    return kept


def _needed_by_balance(split: SplitRows, roles: Roles, kind: str) -> dict[int, Row]:
    """Returns the skipped rows of a kind that later balances build on, and that are therefore lines.

    Examples are a wallet's top-up that is called pending, and a payee that is named like a sum.
    """
    amount, balance, date = roles.one("amount"), roles.one("balance"), roles.all("date")[0]
    if not amount or not balance:
        return {}
    rows = [row for row in split.of_kind(kind) if amount_parts(row.cell(balance.index))]
    if kind == "summary" and split.rows:  # an opening balance also chains, but no line comes before it
        first, last = split.rows[0].number, split.rows[-1].number
        rows = [r for r in rows if first < r.number < last and date_parts(r.cell(date.index)) and r.cell(amount.index)]
    mark = proved_mark(amount.sample) or "."

    def breaks(rows: Sequence[Row]) -> int:
        held, steps = explained_steps(numbers(amount.cells(rows), mark), numbers(balance.cells(rows), mark))
        return steps - held

    mends = rows and breaks(sorted(split.rows + rows)) < breaks(split.rows)
    return {row.number: row for row in rows} if mends else {}


def _is_remark(row: Row, date: str, money: Sequence[int]) -> bool:
    """Returns whether the row is a footer, some of whose words may fall into the columns of amounts."""
    cells = [row.cell(index) for index in money]
    if loose_date_parts(date) or lacks_year(date) or (date in BLANKS and BLANKS.issuperset(cells)):
        return False
    labelled = row.filled == 2 and date.endswith(":")
    return labelled or not any(map(str.isdigit, "".join(cells)))
