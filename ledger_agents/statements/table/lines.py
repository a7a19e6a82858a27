"""Turns a table's rows into lines."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property

from ledger_agents.domain.entries import Money
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.statement import Line
from ledger_agents.statements.amounts import BLANKS, amount_parts, is_simple, lone_amount
from ledger_agents.statements.dates import date_parts, lacks_year
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.table.balance_steps import Numbers, explained_steps
from ledger_agents.statements.table.columns import Column, is_commodity
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.table.roles import Roles
from ledger_agents.statements.text import clean, excerpt, joined
from ledger_agents.statements.vocabulary import cell_meaning, currency_in, currency_of, header_meanings

Dates = Sequence[dt.date | None]

_MOST_WRAPPED_ROWS = 50
_LONGEST_TOTAL = 6  # the labels that `split_rows` keeps, as shops have such names too, are checked here


class LineBuilder:
    """Dates the draft lines, joins wrapped text to the line above, and leaves out sums and notices."""

    def __init__(self, roles: Roles, dates: Dates, amounts: Numbers, balances: Numbers, context: FileContext) -> None:
        self._date_column, self._context = roles.all("date")[0], context
        self._money = roles.all("amount", "debit", "credit")
        self._dates, self._amounts, self._balances = dates, amounts, balances
        self._lines: list[Line] = []
        self._room_to_wrap = 0
        self._sums = [Decimal(0), Decimal(0)]  # of money in and of money out
        dated = [index for index, date in enumerate(dates) if date]
        self._dated = range(dated[0], dated[-1] + 1) if dated else range(len(dates))
        self.unless_proved: Refusal | None = None  # an undated amount above or below the lines was left out

    def lines(self, rows: Sequence[Row], drafts: Iterable[Line], other_dates: Dates) -> list[Line]:
        each = zip(rows, drafts, self._dates, other_dates, self._amounts, strict=True)
        for index, (row, draft, date, other, amount) in enumerate(each):
            if date and amount is None:
                self._without_amount(index, row, draft)
            elif not date and not amount and not self._has_bad_date(row):
                self._without_either(row, draft)
            elif self._is_sum(draft, date or other):
                self._leave_out(row, "summary")
            elif not (date or other or index in self._dated) and self._is_loose(row):
                self.unless_proved = self.unless_proved or self._no_date(row)
                self._leave_out(row, "summary")
            else:
                self._lines.append(draft.replace(date=date or self._missing_date(row, other), other_date=other))
                self._sums[draft.amount < 0] += draft.amount
                self._room_to_wrap = _MOST_WRAPPED_ROWS
        return self._lines

    def _is_loose(self, row: Row) -> bool:
        """Returns whether an undated row outside the lines may be a balance or a total under an unknown label."""
        return row.cell(self._date_column.index) in BLANKS and not (self._lines and self._adds_up)

    def _no_date(self, row: Row) -> Refusal:
        return self._context.bad_row(row.number, f'"{excerpt(str(row))}" has an amount but no date')

    def _has_bad_date(self, row: Row) -> bool:
        written = row.cell(self._date_column.index)
        return row.filled > 1 and bool(date_parts(written) or lacks_year(written))

    def _leave_out(self, row: Row, kind: str) -> None:
        self._context.skip(row.number, kind, str(row))
        self._room_to_wrap = 0

    @cached_property
    def _adds_up(self) -> bool:
        """Whether a running balance shows that every row with an amount is a line."""
        held, steps = explained_steps(self._amounts, self._balances)
        return 0 < steps == held and self._balances[-1] is not None

    @cached_property
    def _accounted_for(self) -> range:
        """The rows between the first balance and the last, if no step between them lacks an amount."""
        held, steps = explained_steps(self._amounts, self._balances)
        known = [index for index, balance in enumerate(self._balances) if balance is not None]
        return range(known[0] + 1, known[-1]) if 0 < steps == held else range(0)

    def _is_sum(self, draft: Line, date: dt.date | None) -> bool:
        """Returns whether the row's amount is a total of the lines above it."""
        if date:
            labelled = len(draft.description) <= _LONGEST_TOTAL and cell_meaning(draft.description) == "total"
            possible = labelled and len(self._lines) > 1
        else:
            possible = bool(self._lines) and not self._adds_up and (len(self._lines) > 1 or not draft.description)
        return possible and abs(draft.amount) in map(abs, (*self._sums, sum(self._sums)))

    def _missing_date(self, row: Row, other: dt.date | None) -> dt.date:
        """Returns the date for a row without one, or refuses it. Some banks date only a day's first row."""
        if (written := row.cell(self._date_column.index)) not in BLANKS:
            if lacks_year(written):
                remedy = "Put a row with the statement's last day, in full, above the header."
                raise self._context.bad_row(row.number, f'"{excerpt(written)}" has no year', remedy)
            raise self._context.bad_value(row.number, written, f"a date ({self._date_column.name})")
        if not other and not (self._lines and self._adds_up):
            raise self._no_date(row)
        return other or self._lines[-1].date

    def _without_amount(self, index: int, row: Row, draft: Line) -> None:
        """Leaves out a dated row with no amount if it is shown to be a notice, or else refuses it."""
        for column in self._money:
            if any(map(str.isalpha, cell := row.cell(column.index))):  # such as NaN
                raise self._context.bad_value(row.number, cell, f"an amount ({column.name})")
        balance, beside = self._balances[index], self._balances[max(index - 1, 0) : index + 2]
        states_balance = balance is not None and (
            beside.count(balance) > 1 or row.filled == 2 or "balance" in header_meanings(draft.description)
        )
        if not (row.filled == 1 or states_balance or index in self._accounted_for):
            raise self._context.bad_row(row.number, f'"{excerpt(str(row))}" has a date but no amount')
        self._leave_out(row, "note" if balance is None else "summary")

    def _without_either(self, row: Row, draft: Line) -> None:
        """Adds a row with no date or amount to the text of the line above, or leaves it out as a footer."""
        footer = row.cell(self._date_column.index) or (row.filled == 1 and row.cells[0])
        if draft.description and self._room_to_wrap and not footer:
            above = self._lines[-1]
            self._lines[-1] = above.replace(description=f"{above.description} {draft.description}".strip())
            self._room_to_wrap -= 1
        else:
            self._leave_out(row, "note" if draft.balance is None else "summary")


def _cells(column: Column | None, rows: Sequence[Row]) -> list[str]:
    return ["" if cell in BLANKS else cell for cell in column.cells(rows)] if column else [""] * len(rows)


def currencies(roles: Roles, rows: Sequence[Row], mark: str, stated: str, context: FileContext) -> list[str]:
    """Returns each row's currency: from its own column, the amount's cell, a header, or the titles."""
    money = roles.all("amount", "debit", "credit", "balance")
    usual = next(filter(None, (currency_in(column.header) for column in money)), stated)
    cells = _cells(roles.one("currency"), rows)
    codes = {cell: cell if (known := currency_of(cell)) is None else known for cell in set(cells)}
    for row, cell in zip(rows, cells, strict=True):
        if cell and not is_commodity(cell) and any(amount_parts(row.cell(column.index)) for column in money):
            raise context.bad_value(row.number, cell, "a currency")
    found = [codes[cell] for cell in cells]
    if len(each := roles.all("amount")) > 1:
        found = [next((currency_in(c.header) for c in each if row.cell(c.index)), "") for row in rows]
    for column in money:
        if not all(found) and not is_simple(cells := column.cells(rows), mark):
            found = [
                code or (p.currency if (p := amount_parts(cell)) else "")
                for code, cell in zip(found, cells, strict=True)
            ]
    seen = set(found) - {""}
    usual = seen.pop() if len(seen) == 1 else usual
    return [code or usual for code in found]


def _texts(roles: Roles, rows: Sequence[Row], amounts: Numbers) -> tuple[list[str], list[str]]:
    """Returns each row's description and counterparty."""
    parties = _cells(roles.one("counterparty"), rows)
    if roles.all("payee", "payer"):
        sides = zip(_cells(roles.one("payee"), rows), _cells(roles.one("payer"), rows), amounts, strict=True)
        parties = [(payer or payee) if amount and amount > 0 else (payee or payer) for payee, payer, amount in sides]
    columns = [cells for cells in (parties, *(_cells(c, rows) for c in roles.all("description"))) if any(cells)]
    texts = list(map(clean if len(columns) == 1 else joined, *columns)) if columns else [""] * len(rows)
    if not all(texts):
        texts = [text or clean(kind) for text, kind in zip(texts, _cells(roles.one("type"), rows), strict=True)]
    for column in roles.all("more-text"):
        texts = list(map(joined, texts, _cells(column, rows)))
    return texts, [party and clean(party) for party in parties]


def _originals(roles: Roles, rows: Sequence[Row], mark: str) -> Iterator[Money | None]:
    """Yields each row's amount in a foreign currency, or None."""
    column = roles.one("original")
    for cell, code in zip(_cells(column, rows), _cells(roles.one("original-currency"), rows), strict=True):
        if not column or not cell or not (number := lone_amount(cell, mark)):
            yield None
            continue
        parts = amount_parts(cell)
        currency = (parts and parts.currency) or currency_of(code) or currency_in(column.header)
        yield Money(number, currency) if currency else None


def _abroad(original: Money, amount: Decimal, currency: str) -> Money | None:
    return None if original.currency == currency else original.replace(number=original.number.copy_sign(amount))


def draft_lines(
    roles: Roles, rows: Sequence[Row], amounts: Numbers, balances: Numbers, codes: Sequence[str], mark: str
) -> Iterator[Line]:
    """Yields a line for each row, still without its dates. A row with no amount gets zero."""
    texts, parties = _texts(roles, rows, amounts)
    ids, cheques = (_cells(roles.one(role), rows) for role in ("id", "cheque"))
    fields = zip(
        rows, amounts, codes, texts, ids, cheques, parties, _originals(roles, rows, mark), balances, strict=True
    )
    for row, amount, code, text, bank_id, cheque, party, original, balance in fields:
        yield Line(
            dt.date.min,
            Decimal(0) if amount is None else amount,
            code,
            text,
            bank_id=bank_id and clean(bank_id),
            cheque=cheque if cheque.isdecimal() and cheque.strip("0") else "",
            counterparty=party,
            original=_abroad(original, amount, code) if original and amount else None,
            balance=balance,
            row=row.number,
        )
