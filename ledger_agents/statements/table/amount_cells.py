"""Each row's signed amount and balance, once the columns are known."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from ledger_agents.statements.amounts import BLANKS, amount, proved_mark, written
from ledger_agents.statements.balances import Numbers, links, steps_by_size
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.table.columns import Column, Roles
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.text import excerpt
from ledger_agents.statements.vocabulary import cell_meaning, hints

IN, OUT = "money_in", "money_out"
_OPPOSITE = {IN: OUT, OUT: IN}
_MOST_KINDS = 40
_LETTER_OR_PLUS = re.compile(r"[^\W\d]|\+")


def numbers(cells: Sequence[str], mark: str) -> list[Decimal | None]:
    """Where some cells are marked CR or + and none is negative, the bare ones are the other side."""
    values = [amount(cell, mark) if cell else None for cell in cells]
    if own_sides(cells) != {IN} or any(value and value < 0 for value in values):
        return values
    return [value and (value if _own_side(cell) else -value) for cell, value in zip(cells, values, strict=True)]


def _own_side(cell: str) -> str:
    parts = written(cell)
    return parts.side or (IN if parts.sign == "+" else "") if parts else ""


def own_sides(cells: Sequence[str]) -> set[str]:
    return set(map(_own_side, cells)) - {""} if _LETTER_OR_PLUS.search("".join(cells)) else set()


def usual_sign(values: Numbers) -> int:
    """A column of one side is written all positive or all negative. The few others in it are reversals."""
    return -1 if sum(1 if value < 0 else -1 for value in values if value) > 0 else 1


def netted(debits: Numbers, credits: Numbers) -> list[Decimal | None]:
    out, into = usual_sign(debits), usual_sign(credits)
    return [
        None if debit is None and credit is None else (credit or 0) * into - (debit or Decimal(0)) * out
        for debit, credit in zip(debits, credits, strict=True)
    ]


def sided(values: Numbers, sides: Sequence[str]) -> list[Decimal | None]:
    """Amounts that have no side keep their written sign."""
    debits, credits = ([v if s == side else None for v, s in zip(values, sides, strict=True)] for side in (OUT, IN))
    return [net if side else value for net, value, side in zip(netted(debits, credits), values, sides, strict=True)]


def sides_of(column: Column, rows: Sequence[Row]) -> list[str]:
    """The side that each cell names, or nothing."""
    cells = column.cells(rows)
    distinct = set(cells)
    sides = {cell: _side(cell, loosely=column.means("kind")) for cell in distinct}
    if {"D", "W"} <= distinct:  # deposit and withdrawal
        sides["D"] = IN
    named = {side for cell, side in sides.items() if cell}
    if named <= {IN, OUT} and len(named) == 1 and not column.means("kind"):
        sides[""] = _OPPOSITE[named.pop()]
    return [sides[cell] for cell in cells]


def _side(cell: str, loosely: bool) -> str:
    if (meaning := cell_meaning(cell)) in (IN, OUT):
        return meaning
    hinted = hints(cell) if loosely else frozenset()
    if hinted & {"receipt", "card_payment"}:
        return "" if "spending" in hinted else IN
    return OUT if hinted else ""


def direction_column(roles: Roles, rows: Sequence[Row], values: Numbers) -> Column | None:
    """The column that says which way each amount goes, if the amounts need one or it confirms their signs."""
    if roles.settled("direction"):
        return roles.one("direction")
    unsigned = not any(value and value < 0 for value in values)
    pool = [*roles.free("text", "empty"), *roles.all("type")]
    for column in sorted(pool, key=lambda column: (not _names_sides(column), column.means("kind"))):
        distinct = {cell for cell, value in zip(column.cells(rows), values, strict=True) if value is not None}
        if len(distinct) > _MOST_KINDS or (column.means("unrelated", "identifier") and not column.means("kind")):
            continue
        strict = {cell_meaning(cell) for cell in distinct if cell}
        plain = strict == {IN, OUT} or (strict in ({IN}, {OUT}) and _one_side_will_do(column, distinct, unsigned))
        if plain and (unsigned or "" not in distinct):
            return column
        if unsigned and distinct - BLANKS and _may_hold_sides(column, distinct, rows):
            return column
    return None


def _may_hold_sides(column: Column, distinct: set[str], rows: Sequence[Row]) -> bool:
    """Not all of its words are known, yet amounts without signs cannot be read without it."""
    two_letters = len(distinct) == 2 and all(len(cell) == 1 and cell.isalpha() for cell in distinct)
    return two_letters or _names_sides(column) or (column.means("kind") and {IN, OUT} <= set(sides_of(column, rows)))


def _names_sides(column: Column) -> bool:
    return column.means("direction") or {"debit", "credit"} <= column.meanings


def _one_side_will_do(column: Column, distinct: set[str], unsigned: bool) -> bool:
    """A column that only ever says Credit may name the kind of card, and one that says C a cleared line."""
    if _names_sides(column):
        return True
    if not unsigned or column.means("status", "account") or (column.meanings and not column.means("kind")):
        return False
    return distinct <= {"D", "-"} or all(len(cell) != 1 for cell in distinct)


_SIDE_REMEDY = "Give the amounts that go out a minus sign, or download the statement in another format."


@dataclass(slots=True)
class AmountReader:
    """Reads a table's columns of money. After `amounts`, the two flags say how far the table shows the signs."""

    roles: Roles
    rows: Sequence[Row]
    mark: str
    context: FileContext
    signed: bool = True
    sides_unnamed: bool = False

    def of(self, column: Column | None) -> Numbers:
        """The column's values. A cell that is neither blank nor an amount refuses the file."""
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
        debit, credit, single = map(self.roles.one, ("debit", "credit", "amount"))
        if single:
            return self._with_fees(self._single(single, balances, opening), balances)
        debits, credits = self.of(debit), self.of(credit)
        named = any(column.means("debit", "credit") for column in self.roles.all("debit", "credit"))
        if not named and "debit=" not in self.context.answer("columns").lower():
            self.signed, self.sides_unnamed = False, usual_sign(debits) > 0
        return self._with_fees(netted(debits, credits), balances)

    def sided_balances(self, balances: Numbers, amounts: Numbers) -> Numbers:
        """A column of DR and CR after the balance is the balance's own, unless it may be the lines' only one."""
        place = column.index + 1 if (column := self.roles.one("balance")) else None
        marks = next((c for c in self.roles.free("text") if c.index == place), None)
        if not marks or not marks.mostly(lambda cell: cell_meaning(cell) in (IN, OUT), 1):
            return balances
        owed = [cell_meaning(cell) == OUT for cell in marks.cells(self.rows)]
        follows_lines = all(out == (amount < 0) for out, amount in zip(owed, amounts, strict=True) if amount)
        if follows_lines and not self.roles.all("direction"):
            return balances
        signed = [-abs(balance) if balance and out else balance for balance, out in zip(balances, owed, strict=True)]
        return signed if links(amounts, signed)[0] >= links(amounts, balances)[0] else balances

    def _single(self, column: Column, balances: Numbers, opening: Decimal | None) -> Numbers:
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
            return sided(values, sides)
        self.signed = False
        if any(value and value < 0 for value in values):
            return values
        # With no header, the empty column beside the amounts may be that of the other side.
        beside = (c for c in self.roles.free("empty") if abs(c.index - column.index) == 1)
        self.sides_unnamed |= not column.header and any(beside)
        steps = steps_by_size(values, balances, opening or Decimal(0))
        falls = any(step and step < 0 for step in steps)
        if falls and sum(map(bool, steps)) > links(values, balances)[0] and 2 * steps.count(None) <= len(steps) + 1:
            return self._by_steps(values, steps, sides)
        if not direction or (links(values, balances)[0] and len(set(direction.sample)) != 2):
            return values
        return self._by_unknown_words(values, direction, sides, unknown[0])

    def _by_steps(self, sizes: Numbers, steps: Numbers, sides: Sequence[str]) -> Numbers:
        """The balance shows each line's side, but often not the oldest's. A column that follows the sides does."""
        amounts = []
        for row, size, step, learnt, named in zip(
            self.rows, sizes, steps, self._learnt_sides(steps), sides, strict=True
        ):
            if size and not (step or learnt or named):
                raise self.context.bad_row(row.number, f"nothing shows whether {size} went in or out", _SIDE_REMEDY)
            amounts.append(step or (size and (size if (learnt or named) == IN else -size)))
        return amounts

    def _learnt_sides(self, steps: Numbers) -> list[str]:
        for column in (*self.roles.free("text", "number"), *self.roles.all("type", "description")):
            cells = column.cells(self.rows)
            seen = {(cell, IN if step > 0 else OUT) for cell, step in zip(cells, steps, strict=True) if step}
            if len(sides := dict(seen)) == len(seen) and sides.keys() >= set(cells):
                return [sides[cell] for cell in cells]
        return [""] * len(steps)

    def _by_unknown_words(self, values: Numbers, column: Column, sides: Sequence[str], unknown: int) -> Numbers:
        """Two words that tell the sides apart leave one thing open: which is which."""
        cells = column.cells(self.rows)
        words = sorted(set(cells))
        if len(words) > 2:
            fault = f'"{excerpt(cells[unknown])}" ({column.name}) does not say whether the amount went in or out'
            raise self.context.bad_row(self.rows[unknown].number, fault, _SIDE_REMEDY)
        self.roles.give("direction", [column])
        self.sides_unnamed = True
        return sided(values, [OUT if cell == words[0] else IN for cell in cells])

    def _with_fees(self, amounts: Numbers, balances: Numbers) -> Numbers:
        """A fee in a column of its own may be part of the amount, or come on top of it."""
        given = self.roles.settled("fee")
        moving = self.roles.all("amount", "debit", "credit")
        for column in self.roles.all("fee") if given else self.roles.free("number"):
            if not given and (not column.means("fee") or column.means("aside", "period", "identifier")):
                continue
            fees = self.of(column)
            if not any(fees):
                continue
            sign = usual_sign(fees)
            charged = [(a or 0) - sign * fee if fee else a for a, fee in zip(amounts, fees, strict=True)]
            gain = links(charged, balances)[0] - links(amounts, balances)[0]
            if given or gain > 0:
                self.roles.give("fee", [column])
                amounts = charged
            elif not gain and not any(c.means("billed", "net") for c in (*moving, column)):
                self._ask_about_fee(column, likely=any(balances))
        return amounts

    def _ask_about_fee(self, column: Column, likely: bool) -> None:
        """A running balance leaves this open only for the oldest line."""
        choices = {f"fee={column.index + 1}": "It comes on top", "fee=": "The amounts include it"}
        self.context.ask_about_columns(f"Does the fee in {column.name} come on top?", choices, likely=likely)
