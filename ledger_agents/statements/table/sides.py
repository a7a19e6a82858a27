"""Finds whether each amount is money in or money out: from its own cell, its column, or a column of directions."""

import re
from collections.abc import Sequence
from decimal import Decimal

from ledger_agents.statements.amounts import BLANKS, amount, amount_parts
from ledger_agents.statements.table.balance_steps import Numbers
from ledger_agents.statements.table.columns import Column
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.table.roles import Roles
from ledger_agents.statements.vocabulary import cell_meaning, hints

IN, OUT = "money_in", "money_out"
_OPPOSITE = {IN: OUT, OUT: IN}
_MOST_KINDS = 40
_LETTER_OR_PLUS = re.compile(r"[^\W\d]|\+")


def numbers(cells: Sequence[str], mark: str) -> list[Decimal | None]:
    """Returns the cells' values. If some are marked CR or + and none is negative, the bare cells are money out."""
    values = [amount(cell, mark) if cell else None for cell in cells]
    if own_sides(cells) != {IN} or any(value and value < 0 for value in values):
        return values
    return [value and (value if _own_side(cell) else -value) for cell, value in zip(cells, values, strict=True)]


def _own_side(cell: str) -> str:
    parts = amount_parts(cell)
    return parts.side or (IN if parts.sign == "+" else "") if parts else ""


def own_sides(cells: Sequence[str]) -> set[str]:
    """Returns the sides that the cells themselves name, as CR, DR or + does."""
    return set(map(_own_side, cells)) - {""} if _LETTER_OR_PLUS.search("".join(cells)) else set()


def usual_sign(values: Numbers) -> int:
    """Returns the sign of most values in a debit or credit column. The other values are reversals."""
    return -1 if sum(1 if value < 0 else -1 for value in values if value) > 0 else 1


def netted(debits: Numbers, credits: Numbers) -> list[Decimal | None]:
    """Returns each row's credit less its debit."""
    out, into = usual_sign(debits), usual_sign(credits)
    return [
        None if debit is None and credit is None else (credit or 0) * into - (debit or Decimal(0)) * out
        for debit, credit in zip(debits, credits, strict=True)
    ]


def sided(values: Numbers, sides: Sequence[str]) -> list[Decimal | None]:
    """Returns the values signed by their sides. A value with no side keeps its written sign."""
    debits, credits = ([v if s == side else None for v, s in zip(values, sides, strict=True)] for side in (OUT, IN))
    return [net if side else value for net, value, side in zip(netted(debits, credits), values, sides, strict=True)]


def sides_of(column: Column, rows: Sequence[Row]) -> list[str]:
    """Returns the side that each cell names, or an empty string."""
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
    """Returns the column that says which way each amount goes, if the amounts need it or it agrees."""
    if roles.is_assigned("direction"):
        return roles.one("direction")
    unsigned = not any(value and value < 0 for value in values)
    pool = [*roles.free("text", "empty"), *roles.all("type")]
    for column in sorted(pool, key=lambda column: (not _names_sides(column), column.means("kind"))):
        distinct = {cell for cell, value in zip(column.cells(rows), values, strict=True) if value is not None}
        if len(distinct) > _MOST_KINDS or (column.means("unrelated", "identifier") and not column.means("kind")):
            continue
        strict = {cell_meaning(cell) for cell in distinct if cell}
        plain = strict == {IN, OUT} or (strict in ({IN}, {OUT}) and _is_one_sided_direction(column, distinct, unsigned))
        if plain and (unsigned or "" not in distinct):
            return column
        if unsigned and distinct - BLANKS and _may_hold_sides(column, distinct, rows):
            return column
    return None


def _may_hold_sides(column: Column, distinct: set[str], rows: Sequence[Row]) -> bool:
    """Returns whether a column seems to name sides, although not all of its words are known."""
    two_letters = len(distinct) == 2 and all(len(cell) == 1 and cell.isalpha() for cell in distinct)
    return two_letters or _names_sides(column) or (column.means("kind") and {IN, OUT} <= set(sides_of(column, rows)))


def _names_sides(column: Column) -> bool:
    return column.means("direction") or {"debit", "credit"} <= column.meanings


def _is_one_sided_direction(column: Column, distinct: set[str], unsigned: bool) -> bool:
    """Returns whether a column that names only one side is a direction. "Credit" may be a kind of card."""
    if _names_sides(column):
        return True
    if not unsigned or column.means("status", "account") or (column.meanings and not column.means("kind")):
        return False
    return distinct <= {"D", "-"} or all(len(cell) != 1 for cell in distinct)
