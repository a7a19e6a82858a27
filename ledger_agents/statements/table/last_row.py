"""Judges whether a table's last row is whole, when no line end follows it.

Many banks end a complete file so, and the missing line end alone proves nothing. The last row is compared with the rows
above it: its number of cells, and the spelling of its last cell. After -2.75 and -4.25, a last amount of -31.18 is
whole, and -31.1 may not be unless a balance bears it out.
"""

import re
from collections.abc import Sequence
from decimal import Decimal

from ledger_agents.domain.statement import Statement
from ledger_agents.statements.amounts import amount_parts, has_mark, proved_mark
from ledger_agents.statements.balances import balance_direction
from ledger_agents.statements.broken_off import adds_up, cut_short
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.table.columns import SAMPLE
from ledger_agents.statements.table.find_tables import Table, looks_like_line
from ledger_agents.statements.table.grid import Ending
from ledger_agents.statements.table.roles import Roles
from ledger_agents.statements.text import excerpt
from ledger_agents.statements.vocabulary import cell_meaning, currency_of

_MONEY = ("amount", "debit", "credit", "fee", "balance", "original")
_TEXTS = ("description", "counterparty", "payee", "payer")
_DECISIVE = ("direction", "status", "currency")  # a word that is cut short here changes what the line means
_USUAL_DECIMALS = 2
_DECIMALS = re.compile(r"[.,](\d*)\D*$")
_AFTER_DIGITS = re.compile(r"\d(\D*)$")
_LAST_DIGITS = re.compile(r"(\d*)\D*$")


class LastRow:
    """The row in which a file ends. `table` is as the file has it, and `roles` are those of `reshaped`."""

    def __init__(self, ending: Ending, table: Table, reshaped: Table, roles: Roles, context: FileContext) -> None:
        self._ending, self._context, self._roles = ending, context, roles
        self._row, index = table.rows[-1], ending.cells - 1
        above = table.rows[-SAMPLE:-1]
        self._above = list(filter(looks_like_line, above)) or above
        self._wraps = {len(row.cells) for row in above if not looks_like_line(row)}  # the widths of wrapped text
        self._width = min((len(row.cells) for row in self._above), default=len(table.header))
        self._cell, self._column = self._row.cell(index), [row.cell(index) for row in self._above]
        if reshaped.rows[-1:] == [self._row]:
            self._role = roles.of(roles.columns[index]) if index < len(roles.columns) else ""
        else:  # its columns were rewritten, so only the cell's spelling shows its role
            self._role = "date" if self._cell.isdecimal() else "amount" if amount_parts(self._cell) else "description"

    def checked(self, statements: Sequence[Statement], without_row: Sequence[Statement]) -> list[Statement]:
        """Returns the statements with a possibly cut line marked. `without_row` take no balance from the row."""
        number, lines = self._row.number, [line for statement in statements for line in statement.lines]
        last = max(lines, key=lambda line: line.row, default=None)
        skipped = self._context.is_skipped(number)
        if last is None or (skipped and last.row != number):
            if self._starts_a_line() or (self._is_cut_figure() and not all(map(adds_up, statements))):
                self._context.warn_of_break(f'row {number} is only "{excerpt(str(self._row))}"')
                return [statement.replace(broken_off=True) for statement in without_row]
            return list(statements)
        wraps_as_usual = last.row != number and self._ending.last_cell != "open" and self._ending.cells in self._wraps
        if evidence := "" if wraps_as_usual else self._evidence(statements):
            self._check_decimal_mark()
            marked = cut_short(last, self._context.name, evidence)
        elif self._role in _TEXTS and self._ending.last_cell == "bare":
            marked = last.replace(broken_off=True)  # the account's other texts decide whether it is held
        else:
            return list(statements)
        return [
            each.replace(lines=tuple(marked if x is last else x for x in each.lines), broken_off=bool(evidence))
            for each in statements
        ]

    def _evidence(self, statements: Sequence[Statement]) -> str:
        """Returns why the row may be cut short, or nothing."""
        cell, role = self._cell, self._role
        if self._ending.last_cell == "open" or cell.endswith("\ufffd"):
            return "its last cell is never closed"
        if self._ending.cells < self._width:
            return "it has fewer cells than the rows above it"
        if self._ending.last_cell == "closed":
            return ""
        if not cell:
            return "its last cell is empty, unlike those above it" if self._lacks_cell(statements) else ""
        if role == "balance" and not has_mark([*self._row.cells, *self._amounts_above()]):  # no decimals to compare
            short = any(map(self._starts_due_balance, statements)) and not any(map(self._is_confirmed, statements))
        elif role in _MONEY:
            short = self._is_short_amount() and not any(map(self._is_confirmed, statements))
        elif role in ("date", "other-date"):
            short = _is_short_date(cell, self._column)
        elif role in ("id", "cheque", "account"):
            short = len(cell) < min((len(other) for other in self._column if other), default=0)
        else:
            starts_another = any(other.startswith(cell) for other in self._column)
            unknown = role in _DECISIVE and not (cell_meaning(cell) or currency_of(cell))
            short = role not in (*_TEXTS, "ignore", "") and cell not in self._column and (starts_another or unknown)
        return f'the file ends with "{excerpt(cell)}", which may be the start of something longer' if short else ""

    def _lacks_cell(self, statements: Sequence[Statement]) -> bool:
        """Returns whether the empty last cell should have held something."""
        if self._role in ("debit", "credit"):  # the line has its amount in the other column
            return not any(x.amount for each in statements for x in each.lines if x.row == self._row.number)
        if self._role == "fee":
            return any(self._column) and not any(map(self._is_confirmed, statements))
        if self._above:
            return all(self._column)
        return any(column.means("direction", "status", "id", "description") for column in self._roles.columns[-1:])

    def _is_confirmed(self, statement: Statement) -> bool:
        """Returns whether the balances show that the last cell's figure is whole."""
        if not statement.lines or (last := statement.lines[-1]).row != self._row.number:
            return False
        if self._role != "balance" and adds_up(statement):
            return True
        return last.balance in self._due_balances(statement)

    def _due_balances(self, statement: Statement) -> list[Decimal]:
        """Returns the last balances that follow from the balance above, under either sign and order of the lines."""
        lines = statement.lines
        known = max((place for place, line in enumerate(lines[:-1]) if line.balance is not None), default=-1)
        if (before := lines[known].balance if known >= 0 else statement.opening_balance) is None:
            return []
        steps = [sum(line.amount for line in lines[known + 1 :])]
        if self._role == "balance" and known >= 0:  # newest first, the step says nothing of the last amount
            steps.append(-sum(line.amount for line in lines[known:-1]))
        direction = balance_direction(statement.replace(lines=lines[:-1], closing_balance=None))
        return [before + sign * step for step in steps for sign in ([direction] if direction else [1, -1])]

    def _starts_due_balance(self, statement: Statement) -> bool:
        digits = re.sub(r"\D", "", self._cell)
        return any(str(abs(due)).replace(".", "").startswith(digits) for due in self._due_balances(statement))

    def _amounts_above(self) -> list[str]:
        columns = [self._column, *(c.cells(self._above) for c in self._roles.all("amount", "debit", "credit"))]
        return [cell for cells in columns for cell in cells if amount_parts(cell)]

    def _is_short_amount(self) -> bool:
        """Returns whether more decimals, or a sign or a mark such as CR, could follow the cell."""
        above = self._amounts_above()
        decimals = max([_USUAL_DECIMALS, *(map(_decimals, above) if proved_mark(above) else ())])
        after = _after_digits(self._cell)
        longer = any(other != after and other.startswith(after) for other in map(_after_digits, self._column))
        unclosed = "(" in self._cell and ")" not in self._cell
        if after.strip(".,"):  # something follows the digits, so they are whole
            return unclosed or (longer and after != ")")
        longer |= self._role == "amount" and not self._above  # no other row shows where the sign stands
        grouped = _decimals(self._cell) > decimals  # as in 1,250 of 1,250.75
        return unclosed or grouped or _decimals(self._cell) < decimals or (longer and self._cell[0] not in "-+")

    def _is_cut_figure(self) -> bool:
        figure = self._cell.rpartition(":")[2].strip()
        if self._ending.last_cell == "closed" or not amount_parts(figure):
            return False
        return self._ending.last_cell == "open" or _decimals(figure) != max(
            map(_decimals, self._amounts_above() or [""])
        )

    def _starts_a_line(self) -> bool:
        """Returns whether a row that was left out is spelled like the start of the lines above it."""
        if self._ending.last_cell == "open":
            return True
        start = _shape(self._row.cells[0])
        return self._ending.cells < self._width and any(_shape(row.cells[0]).startswith(start) for row in self._above)

    def _check_decimal_mark(self) -> None:
        """Refuses a file whose other amounts, such as 1,250, were read by the decimal mark of a cut amount."""
        above = self._amounts_above()
        if self._role in _MONEY and has_mark(above) and not proved_mark(above) and proved_mark([self._cell]):
            raise self._context.cut_off()


def _decimals(cell: str) -> int:
    return len(found[1]) if (found := _DECIMALS.search(cell)) else 0


def _after_digits(cell: str) -> str:
    return found[1] if (found := _AFTER_DIGITS.search(cell)) else ""


def _shape(cell: str) -> str:
    return re.sub(r"\d", "9", cell)


def _is_short_date(cell: str, above: Sequence[str]) -> bool:
    def digits(date: str) -> int:
        return len(found[1]) if (found := _LAST_DIGITS.search(date)) else 0

    if not any(above):  # nothing shows whether 20 is a whole year, or 1 a whole day
        return digits(cell) < (2 if re.match(r"\d{4}\D", cell) else 4)
    return digits(cell) < max(map(digits, above))
