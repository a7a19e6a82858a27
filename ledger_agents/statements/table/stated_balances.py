"""Reads the balances, account number and currency that a table's titles and summary rows state."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from msgspec import Struct

from ledger_agents.domain.statement import Statement
from ledger_agents.statements.amounts import lone_amount
from ledger_agents.statements.dates import date_parts, dates_in, is_date, readings, without_dates
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.table.roles import Roles
from ledger_agents.statements.table.skipped_rows import holds_figures_of
from ledger_agents.statements.text import clean
from ledger_agents.statements.vocabulary import cell_meaning, currency_in, currency_of, header_meanings

_BALANCES = ("opening", "closing", "balance")
_COLON = re.compile("[:：]")
_NEXT_LABEL = re.compile(r"(?<=\d[.,]\d\d) [-|/] (?=[^\d:]{1,40}:)")  # as in "Opening: 1.00 - Closing: 2.00"
_AS_OF = re.compile(" as (?:of|at|on) ", re.IGNORECASE)
_IBAN = r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b"
_ACCOUNT_NUMBER = re.compile(_IBAN + r"|[\d*xX•][\d*xX•. /-]{2,32}\d")
_TRAILING_AMOUNT = re.compile(r"(?<= )[-+]?[$£€]?\d[\d.,' \xa0\u202f]{0,20}[.,]\d\d(?: ?[^\d\s]{1,3})?$")
_ALSO_WORDS = "(?:AMD|BAM|BOB|COP|CUP|GEL|MAD|MOP|PEN|RON|SAR|SOS|TRY)"  # and currencies, though not in "RON SMITH"
_IN_NAME = re.compile(rf"\b{_ALSO_WORDS}(?= [A-Z]+\b(?!\d))")
_MOST_ROWS = 200


class StatedBalance(Struct, frozen=True):
    kind: str  # one of _BALANCES
    amount: Decimal
    date: dt.date | None
    currency: str


def labelled_cells(rows: Sequence[Row]) -> Iterator[tuple[str, list[str]]]:
    """Yields each cell as a label, with the places where its value may be: after a colon, to the right, below."""
    for row, below in zip(rows, [*rows[1:], Row(0, [])], strict=False):
        for index, cell in enumerate(row.cells):
            for part in _NEXT_LABEL.split(cell) if cell else ():
                label, *rest = _COLON.split(part, 1)
                if not rest and (amount := _TRAILING_AMOUNT.search(without_dates(part))):
                    label, rest = part.removesuffix(amount[0]), [amount[0]]
                yield label, [*map(str.strip, rest), *row.cells[index + 1 : index + 8], below.cell(index)]


def number_in(titles: Sequence[Row]) -> str:
    for label, places in labelled_cells(titles[:_MOST_ROWS]):
        meanings = header_meanings(label)
        if "account" in meanings and meanings.isdisjoint({"balance", "date", "period", "other_account"}):
            for place in (label, *filter(None, places[:2])):
                if found := _ACCOUNT_NUMBER.search(without_dates(place)):
                    return clean(found[0])
    found = re.search(_IBAN, " | ".join(map(str, titles[:_MOST_ROWS])))
    return found[0] if found else ""


def currency_stated(titles: Sequence[Row]) -> str:
    for label, places in labelled_cells(titles[:_MOST_ROWS]):
        if "currency" in header_meanings(label) and (code := next(filter(None, map(currency_of, places)), "")):
            return code
    return currency_in(_IN_NAME.sub("", " | ".join(map(str, titles[:_MOST_ROWS]))))


def stated_balances(
    titles: Sequence[Row], summaries: Sequence[Row], roles: Roles, mark: str, order: str
) -> list[StatedBalance]:
    return [*_in_titles(titles, mark, order), *_in_columns(roles, mark), *_in_rows(summaries, roles, mark, order)]


def _dates_balances(label: str) -> bool:
    """Returns whether the label gives the day on which balances were taken."""
    meanings = header_meanings(label)
    return "as_of" in meanings or {"date", "balance"} <= meanings or "bare_date" in meanings


def _in_titles(titles: Sequence[Row], mark: str, order: str) -> Iterator[StatedBalance]:
    labelled = list(labelled_cells(titles[:_MOST_ROWS]))
    taken = [cell for label, places in labelled if _dates_balances(label) for cell in (label, *places[:2])]
    for label, places in labelled:
        if (kind := cell_meaning(label)) in _BALANCES:
            places[0], *day = _AS_OF.split(places[0], 1)  # as in "Balance: 10.00 as of 20250531"
            values = [
                value for place in places if not is_date(place) and (value := lone_amount(place, mark)) is not None
            ]
            if values:
                own = parts.on(order) if day and (parts := date_parts(day[0])) else None
                date = own or _date_in([label, *places[:-1], *(taken if kind == "balance" else ())], order)
                yield StatedBalance(kind, values[0], date, "")


def _in_rows(rows: Sequence[Row], roles: Roles, mark: str, order: str) -> Iterator[StatedBalance]:
    """Yields the summary rows' balances: from the balance column, or else a column of amounts, or else any cell."""
    money, currency = roles.all("balance", "amount", "credit", "debit"), roles.one("currency")
    for row, below in zip(rows, [*rows[1:], Row(0, [])], strict=False):
        kind = next((m for cell in row.cells if (m := cell_meaning(_COLON.split(cell)[0])) in _BALANCES), "")
        stated = [(c, value) for c in money if (value := lone_amount(row.cell(c.index), mark)) is not None]
        if kind and stated:
            column, value = stated[0] if roles.of(stated[0][0]) == "balance" else max(stated, key=lambda s: bool(s[1]))
            sides = {cell_meaning(row.cell(c.index)) for c in roles.all("direction")}
            debit = roles.of(column) == "debit" and not column.mostly(lambda cell: "-" in cell, 0.5)
            owed = debit or (roles.of(column) == "amount" and "money_out" in sides)
            code = (currency_of(row.cell(currency.index)) or "") if currency else ""
            yield StatedBalance(kind, -abs(value) if owed else value, _date_in(row.cells, order), code)
        elif kind:
            heads = below.number == row.number + 1 and holds_figures_of(row, below)
            yield from _in_titles([row, below] if heads else [row], mark, order)


def _in_columns(roles: Roles, mark: str) -> Iterator[StatedBalance]:
    """Yields the balances from columns that repeat a single opening or closing balance."""
    for column in roles.free("number"):
        kind, value = cell_meaning(column.header), lone_amount(column.sample[0], mark)
        if kind in ("opening", "closing") and len(set(column.sample)) == 1 and value is not None:
            yield StatedBalance(kind, value, None, "")


def _date_in(cells: Sequence[str], order: str) -> dt.date | None:
    """Returns the first date in the cells. One that is spelled unlike the lines' counts if it has a single reading."""
    for parts in dates_in(cells):
        if date := parts.on(order) or (len(possible := readings(parts)) == 1 and possible.pop()):
            return date
    return None


def with_balances(statement: Statement, stated: Sequence[StatedBalance]) -> Statement:
    """Returns the statement with its stated opening and closing balances.

    A balance that is called neither counts by its date, if the lines have no running balance.
    """
    dates = [line.date for line in statement.lines]
    first, last = min(dates, default=dt.date.min), max(dates, default=dt.date.min)
    running = any(line.balance is not None for line in statement.lines)
    plain = [] if running else [(b.date, b) for b in stated if b.kind == "balance" and b.date]
    openings = [b for b in stated if b.kind == "opening" and (b.date or first) <= first]
    closings = [b for b in reversed(stated) if b.kind == "closing" and (b.date or last) >= last]
    opening = min(
        openings or [b for day, b in plain if day < first], key=lambda b: first - (b.date or first), default=None
    )
    closing = min(
        closings or [b for day, b in plain if day >= last], key=lambda b: (b.date or last) - last, default=None
    )
    return statement.replace(
        opening_balance=opening and opening.amount,
        closing_balance=closing and closing.amount,
        closing_date=closing and closing.date,
    )
