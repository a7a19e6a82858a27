"""Reads each row's signed amount and balance, once the columns are known."""

from collections.abc import Sequence
from decimal import Decimal

from msgspec import Struct

from ledger_agents.statements.amounts import BLANKS, proved_mark
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.table.balance_steps import Numbers, explained_steps, steps_by_size
from ledger_agents.statements.table.columns import Column
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.table.roles import Roles
from ledger_agents.statements.table.sides import (
    IN,
    OUT,
    direction_column,
    netted,
    numbers,
    own_sides,
    sided,
    sides_of,
    usual_sign,
)
from ledger_agents.statements.text import excerpt
from ledger_agents.statements.vocabulary import cell_meaning

_SIDE_REMEDY = "Give the amounts that go out a minus sign, or download the statement in another format."


class AmountReader(Struct):
    """Reads a table's columns of money. After `amounts`, the two flags say how far the table shows the signs."""

    roles: Roles
    rows: Sequence[Row]
    mark: str
    context: FileContext
    signed: bool = True
    sides_unnamed: bool = False

    def of(self, column: Column | None) -> Numbers:
        """Returns the column's values. A cell that is neither blank nor an amount refuses the file."""
        if not column:
            return [None] * len(self.rows)
        cells = column.cells(self.rows)
        values = numbers(
            cells, self.mark if "decimal" in self.context.file.answers else proved_mark(column.sample) or self.mark
        )
        for row, cell, value in zip(self.rows, cells, values, strict=True):
            if value is None and cell not in BLANKS:
                raise self.context.bad_value(row.number, cell, f"an amount ({column.name})")
        return [value and value.scaleb(-2) for value in values] if column.means("cents") else values

    def amounts(self, balances: Numbers, opening: Decimal | None) -> Numbers:
        """Returns each row's amount, with its sign where the table shows it, and with its fees."""
        debit, credit, single = map(self.roles.one, ("debit", "credit", "amount"))
        if single:
            return self._with_fees(self._single(single, balances, opening), balances)
        debits, credits = self.of(debit), self.of(credit)
        named = any(column.means("debit", "credit") for column in self.roles.all("debit", "credit"))
        if not named and "debit=" not in self.context.answer("columns").lower():
            self.signed, self.sides_unnamed = False, usual_sign(debits) > 0
        return self._with_fees(netted(debits, credits), balances)

    def sided_balances(self, balances: Numbers, amounts: Numbers) -> Numbers:
        """Returns the balances signed by a DR/CR column after them, unless that signs the lines."""
        place = column.index + 1 if (column := self.roles.one("balance")) else None
        marks = next((c for c in self.roles.free("text") if c.index == place), None)
        if not marks or not marks.mostly(lambda cell: cell_meaning(cell) in (IN, OUT), 1):
            return balances
        owed = [cell_meaning(cell) == OUT for cell in marks.cells(self.rows)]
        follows_lines = all(out == (amount < 0) for out, amount in zip(owed, amounts, strict=True) if amount)
        if follows_lines and not self.roles.all("direction"):
            return balances
        signed = [-abs(balance) if balance and out else balance for balance, out in zip(balances, owed, strict=True)]
        return signed if explained_steps(amounts, signed)[0] >= explained_steps(amounts, balances)[0] else balances

    def _single(self, column: Column, balances: Numbers, opening: Decimal | None) -> Numbers:
        """Returns the amounts of a table with no debit and credit columns."""
        values = self.of(column)
        for other in self.roles.all("amount")[1:]:
            values = [one if one is not None else two for one, two in zip(values, self.of(other), strict=True)]
        marked = own_sides(column.cells(self.rows))
        if marked and not any("-" in cell for cell in column.cells(self.rows)):
            return values
        direction = direction_column(self.roles, self.rows, values)
        sides = sides_of(direction, self.rows) if direction else [""] * len(values)
        unknown = [index for index, value in enumerate(values) if value and not sides[index]]
        if direction and not unknown:
            self.roles.give("direction", [direction])
            if self.context.file.of_debt and set(direction.cells(self.rows)) <= {"+", "-", ""}:
                self.signed = False  # on a card's statement, + is often a purchase
            return sided(values, sides)
        self.signed = False
        if any(value and value < 0 for value in values):
            return values
        # With no header, the empty column beside the amounts may be that of the other side.
        beside = (c for c in self.roles.free("empty") if abs(c.index - column.index) == 1)
        self.sides_unnamed |= not column.header and any(beside)
        steps = steps_by_size(values, balances, opening or Decimal(0))
        falls = any(step and step < 0 for step in steps)
        if (
            falls
            and sum(map(bool, steps)) > explained_steps(values, balances)[0]
            and 2 * steps.count(None) <= len(steps) + 1
        ):
            return self._by_steps(values, steps, sides)
        if not direction or (explained_steps(values, balances)[0] and len(set(direction.sample)) != 2):
            return values
        return self._by_unknown_words(values, direction, sides, unknown[0])

    def _by_steps(self, sizes: Numbers, steps: Numbers, sides: Sequence[str]) -> Numbers:
        """Signs the amounts by the balance's steps, or by a column that agrees with the steps.

        The oldest line often has no step.
        """
        amounts = []
        for row, size, step, learnt, named in zip(
            self.rows, sizes, steps, self._learnt_sides(steps), sides, strict=True
        ):
            if size and not (step or learnt or named):
                raise self.context.bad_row(row.number, f"nothing shows whether {size} went in or out", _SIDE_REMEDY)
            amounts.append(step or (size and (size if (learnt or named) == IN else -size)))
        return amounts

    def _learnt_sides(self, steps: Numbers) -> list[str]:
        """Returns each row's side from a column whose words always agree with the balance's steps."""
        for column in (*self.roles.free("text", "number"), *self.roles.all("type", "description")):
            cells = column.cells(self.rows)
            seen = {(cell, IN if step > 0 else OUT) for cell, step in zip(cells, steps, strict=True) if step}
            if len(sides := dict(seen)) == len(seen) and sides.keys() >= set(cells):
                return [sides[cell] for cell in cells]
        return [""] * len(steps)

    def _by_unknown_words(self, values: Numbers, column: Column, sides: Sequence[str], unknown: int) -> Numbers:
        """Signs the amounts by a column of two unknown words. Which is money out is decided later."""
        cells = column.cells(self.rows)
        words = sorted(set(cells))
        if len(words) > 2:
            problem = f'"{excerpt(cells[unknown])}" ({column.name}) does not say whether the amount went in or out'
            raise self.context.bad_row(self.rows[unknown].number, problem, _SIDE_REMEDY)
        self.roles.give("direction", [column])
        self.sides_unnamed = True
        return sided(values, [OUT if cell == words[0] else IN for cell in cells])

    def _with_fees(self, amounts: Numbers, balances: Numbers) -> Numbers:
        """Returns the amounts less the fees in other columns, if those fees come on top of the amounts."""
        given = self.roles.is_assigned("fee")
        moving = self.roles.all("amount", "debit", "credit")
        for column in self.roles.all("fee") if given else self.roles.free("number"):
            if not given and (not column.means("fee") or column.means("aside", "period", "identifier")):
                continue
            fees = self.of(column)
            if not any(fees):
                continue
            sign = usual_sign(fees)
            charged = [(a or 0) - sign * fee if fee else a for a, fee in zip(amounts, fees, strict=True)]
            gain = explained_steps(charged, balances)[0] - explained_steps(amounts, balances)[0]
            if given or gain > 0:
                self.roles.give("fee", [column])
                amounts = charged
            elif not gain and not any(c.means("billed", "net") for c in (*moving, column)):
                self._ask_about_fee(column, likely=any(balances))
        return amounts

    def _ask_about_fee(self, column: Column, likely: bool) -> None:
        """Asks whether a fee comes on top. A running balance leaves this open only for the oldest line."""
        choices = {f"fee={column.index + 1}": "It comes on top", "fee=": "The amounts include it"}
        self.context.ask_about_columns(f"Does the fee in {column.name} come on top?", choices, likely=likely)
