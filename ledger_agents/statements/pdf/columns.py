"""Finds the columns of amounts that tables share, and the roles that those columns may have."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import permutations, product
from typing import NamedTuple

from ledger_agents.statements.file import FileContext
from ledger_agents.statements.pdf.document import Entry, Table
from ledger_agents.statements.pdf.labels import MONEY_HEADERS
from ledger_agents.statements.pdf.tokens import Token
from ledger_agents.statements.text import excerpt, fold
from ledger_agents.statements.vocabulary import cell_meaning, header_meanings

_ALIGNED = 5  # points
_MOST_COLUMNS = 5
_FORBIDDEN = 100  # the cost of going against the user
_SAMPLE = 120  # entries
_MOST_UNSIGNED = 10  # between two balances
_SIGNS = frozenset("+-")
_GIVEN = {"amount": "amount", "debit": "debit", "credit": "credit", "balance": "balance", "ignore": "other"}
_NOT_THE_ACCOUNTS = {"foreign", "aside", "units", "cheque", "identifier", "reference"}


@dataclass(slots=True)
class Column:
    left: float
    right: float
    header: str = ""
    marks: set[str] = field(default_factory=set)  # of its amounts that are not zero
    filled: int = 0
    given: str = ""  # the role that the user gave

    @property
    def has_both_sides(self) -> bool:
        """Whether some amounts are marked as money in and others as money out."""
        return bool(self.marks & {"+", "money_in"} and self.marks & {"-", "money_out"})

    @property
    def role(self) -> str:
        """The role that the header gives: balance, debit, credit, amount, other, or none."""
        if self.given:
            return self.given
        meanings = header_meanings(self.header)
        if "balance" in meanings:
            return "balance"
        if meanings & {"foreign", "units"} and "billed" not in meanings:
            return "other"
        sides = meanings & {"debit", "credit"}
        if len(sides) == 1:
            return min(sides)
        return "amount" if sides or "amount" in meanings else "other" if meanings & _NOT_THE_ACCOUNTS else ""


class Roles(NamedTuple):
    """A way to read the columns, each given by its index. A lower cost is likelier."""

    cost: float
    amount: int | None = None
    debit: int | None = None
    credit: int | None = None
    balance: int | None = None
    fee: int | None = None
    by_balance: bool = False  # only the change in the balance gives an amount its sign


@dataclass(slots=True, eq=False)
class Shape:
    """The columns of tables that look alike."""

    tables: list[Table]
    columns: list[Column] = field(default_factory=list)

    def amount(self, entry: Entry, roles: Roles) -> Decimal | None:
        """Returns an entry's amount under the roles, before any sign that its section gives."""
        cells = entry.cells
        if roles.amount is not None:
            if not (token := cells.get(roles.amount)):
                return None
            marks = self.columns[roles.amount].marks
            # Where only money in is marked, the rest is money out.
            value = (
                -token.value if not token.mark and marks - {"", "money_out"} in ({"money_in"}, {"+"}) else token.value
            )
        else:
            found = [(side, c) for side, c in ((-1, roles.debit), (1, roles.credit)) if c is not None and c in cells]
            if not found:
                return None
            value = sum((side * self._size(cells[column], column) for side, column in found), Decimal(0))
        return value - abs(cells[roles.fee].value) if roles.fee is not None and roles.fee in cells else value

    def _size(self, token: Token, column: int) -> Decimal:
        """Returns an amount in a column for one side. A minus among amounts that have none is a reversal."""
        return token.value if token.mark == "-" and "" in self.columns[column].marks else abs(token.value)

    def states_sides(self, roles: Roles) -> bool:
        """Returns whether headers or marks say which amounts are money in."""
        if roles.amount is not None:
            return bool(self.columns[roles.amount].marks & {"money_in", "money_out"})
        named = [
            (self.columns[c].role, role)
            for c, role in ((roles.debit, "debit"), (roles.credit, "credit"))
            if c is not None
        ]
        return any(own == role for own, role in named) and not any(own == _OTHER[role] for own, role in named)


_OTHER = {"debit": "credit", "credit": "debit"}


def shapes_of(tables: Sequence[Table]) -> dict[Table, Shape]:
    """Returns each table's shape, and puts the amounts of each entry into its columns."""
    shapes: dict[object, Shape] = {}
    for table in tables:
        names = tuple(fold(cell.text) for cell in table.header)
        scanned = table.entries[0].rows[0].row.scanned
        key = (len(names) if scanned else names, table.listed, round(_edge(table) / 40) if not names else 0)
        shapes.setdefault(key, Shape([])).tables.append(table)
    for shape in shapes.values():
        _find_columns(shape)
    return {table: shape for shape in shapes.values() for table in shape.tables}


def give_roles(shapes: Iterable[Shape], context: FileContext) -> None:
    """Applies the user's ROLE=COLUMN pairs. A number counts the columns of amounts alone."""
    for role, _, name in (pair.partition("=") for pair in context.answer("columns").split(",") if pair):
        if role.strip().lower() == "date":  # `date_columns.py` applies it
            continue
        named = [c for s in shapes for n, c in enumerate(s.columns, 1) if fold(name) in (fold(c.header), str(n))]
        if not named or not (given := _GIVEN.get(role.strip().lower())):
            roles = f"{', '.join(_GIVEN)} to columns of amounts, and date to a column of dates"
            remedy = f"In a PDF, the answer gives {roles}, by header or number."
            raise context.refusal(f'has no column for "{excerpt(role)}={excerpt(name)}"', remedy, "bad-answer")
        for column in named:
            column.given = given


def _edge(table: Table) -> float:
    return min((entry.dates[0].left for entry in table.entries if entry.dates), default=0)


def _shift(token: Token, table: Table, model: Table) -> float:
    """Returns how far a table's column lies from the same column of the first table, as pages differ in margins."""
    if table.header is not model.header and table.header and table.header[0].text == model.header[0].text:
        pairs = zip(table.header, model.header, strict=True)
        own, first = min(pairs, key=lambda pair: abs(pair[0].right - token.right))
        return first.right - own.right
    return 0


def _line_up(entries: Sequence[Entry]) -> None:
    """Moves the amounts of each row into columns from the right, where the rows are running text."""
    if entries and all(len(entry.rows[0].row.cells) == 1 for entry in entries):
        for entry in entries:
            for rank, token in enumerate(reversed(entry.rows[0].of("money"))):
                token.left, token.right, token.apart = 2000 - 100 * rank, 2050 - 100 * rank, True


def _find_columns(shape: Shape) -> None:
    model, placed = shape.tables[0], []
    _line_up([entry for table in shape.tables for entry in table.entries if entry.dates])
    for table in shape.tables:
        scanned = table.entries[0].rows[0].row.scanned
        margin = _edge(model) - _edge(table) if (scanned or not table.header) and _edge(table) and _edge(model) else 0
        for entry in table.entries:
            for token in entry.amounts:
                shift = margin or _shift(token, table, model)
                placed.append((token.left + shift, token.right + shift, token, entry))
    placed.sort(key=lambda each: each[0])
    edges = Counter(round(right / 2) for _, right, _, entry in placed if entry.dates)

    def is_firm(right: float, token: Token, entry: Entry) -> bool:
        """Returns whether an amount makes a column: it stands apart, or is in line and not amid text."""
        if token.apart:
            return bool(entry.dates) or not entry.doubtful
        in_line = edges[round(right / 2)] >= 3 and bool(entry.dates) and token in entry.rows[0].tokens
        return in_line and len({other.left > token.left for other in entry.rows[0].of("text")}) < 2

    firm = [each for each in placed if is_firm(*each[1:])]
    for left, right, _, _ in firm or [
        each for each in placed if each[2] is each[3].amounts[-1] and (each[3].dates or not each[3].doubtful)
    ]:
        if shape.columns and left < shape.columns[-1].right - 1:
            shape.columns[-1].right = max(shape.columns[-1].right, right)
        else:
            shape.columns.append(Column(left, right))
    for left, right, token, entry in placed:
        for index, column in enumerate(shape.columns):
            inside = left < column.right and column.left < right
            if inside and (token.apart or not firm or abs(right - column.right) < _ALIGNED):
                entry.cells[index] = token
                column.filled += bool(token.value)
                column.marks |= {token.mark} if token.value and not entry.doubtful else set()
                break
    _name_columns(shape.columns, model.header)
    _mark_by_side_column(shape)


def _mark_by_side_column(shape: Shape) -> None:
    """Marks the amounts with the sides that a column of words such as Debit and Credit gives them.

    A column of + and - gives only signs: on a card's statement, + is often a purchase.
    """
    wanted = [index for index, column in enumerate(shape.columns) if column.role in ("amount", "")][:1]
    if not wanted or shape.columns[wanted[0]].marks - {"money_in", "money_out"} != {""}:
        return
    found = []
    for entry in (entry for table in shape.tables for entry in table.entries if entry.dates):
        token = entry.cells.get(wanted[0])
        short = [text.text for text in entry.texts if len(text.text) < 8]
        words = {cell_meaning(text) for text in short if text not in _SIGNS} & {"money_in", "money_out"}
        marks = words or _SIGNS.intersection(short)
        if token and not token.mark:
            if len(marks) != 1:
                return
            found.append((token, min(marks)))
    for token, mark in found:
        token.mark, token.value = mark, token.value if mark in ("money_in", "+") else -token.value
    if found:
        is_signs = all(mark in _SIGNS for _, mark in found)
        shape.columns[wanted[0]].marks = set(_SIGNS) if is_signs else {"money_in", "money_out"}


def _name_columns(columns: list[Column], header: Sequence[Token]) -> None:
    """Gives each column the header above it. A header may stand at the left of amounts that stand at the right."""
    of_money = [cell for cell in header if header_meanings(cell.text) & MONEY_HEADERS]
    if len(of_money) == len(columns) and all(
        abs(c.right - h.right) < 90 for c, h in zip(columns, of_money, strict=True)
    ):
        for column, cell in zip(columns, of_money, strict=True):
            column.header = cell.text
        return
    for column in columns if header else ():
        cell = max(header, key=lambda cell: min(cell.right, column.right) - max(cell.left, column.left))
        if min(cell.right, column.right) - max(cell.left, column.left) > -40:
            column.header = cell.text


def roles_for(shape: Shape, entries: Sequence[Entry]) -> list[Roles]:
    """Returns the ways to read a shape's columns, the likeliest first. A running balance rules out the others."""
    ways = sorted((roles for roles in _ways(shape) if roles.cost < _FORBIDDEN), key=lambda roles: roles.cost)
    sample = [entry for entry in entries if not entry.doubtful][:_SAMPLE]
    steps = {roles: _steps(shape, sample, roles) for roles in ways if roles.balance is not None}
    best = max((held for held, broken in steps.values() if held > broken), default=0)
    if best:
        ways = [roles for roles in ways if steps.get(roles, (0, 0))[0] == best]
    return [roles._replace(cost=roles.cost - ways[0].cost) for roles in ways[:8]]


def _ways(shape: Shape) -> Iterator[Roles]:
    columns = shape.columns
    used = sorted(range(len(columns)), key=lambda c: (columns[c].role in ("", "other"), -columns[c].filled))
    used = sorted(used[:_MOST_COLUMNS])
    entries = sum(len(table.entries) for table in shape.tables)
    for balance in (None, *reversed(used)):
        rest = [column for column in used if column != balance]
        for column in rest:
            if columns[column].role in _OTHER:
                yield _costed(shape, Roles(0, balance=balance)._replace(**{columns[column].role: column}))  # type: ignore[arg-type]
            yield _costed(shape, Roles(0, amount=column, balance=balance))
            if balance is not None and columns[column].marks <= {""}:
                yield _costed(shape, Roles(0.5, amount=column, balance=balance, by_balance=True))
        for debit, credit in permutations(rest, 2):
            if columns[debit].filled + columns[credit].filled > 1.5 * entries and columns[debit].role != "debit":
                continue  # a line has a single side
            yield _costed(shape, Roles(0.3 + 0.2 * (debit > credit), debit=debit, credit=credit, balance=balance))
        for fee in (column for column in rest if "fee" in header_meanings(columns[column].header)):
            cost = 1 if balance is not None else 2.5
            others = [column for column in rest if column != fee]
            yield from (_costed(shape, Roles(cost, amount=column, balance=balance, fee=fee)) for column in others)
            yield from (_costed(shape, Roles(cost, None, *pair, balance, fee)) for pair in permutations(others, 2))


def _costed(shape: Shape, roles: Roles) -> Roles:
    """Returns the roles with a cost for each that goes against a header, and for each column that is left out."""
    given = {getattr(roles, role): role for role in ("amount", "debit", "credit", "balance", "fee")}
    cost = roles.cost
    for index, column in enumerate(shape.columns):
        role, named = given.get(index), column.role
        if column.given and column.given != (role or "other"):
            cost += _FORBIDDEN
        elif role is None:
            cost += 0 if named == "other" else 3 if named else 1 + index / 100
            cost += 0.2 * ("net" in header_meanings(column.header))
            # Of two columns called Amount, that with gaps has the amounts in a foreign currency.
            cost -= named == "amount" and any(c.role == named and c.filled > column.filled for c in shape.columns)
        elif named and role != named:
            cost += 1 if named == "amount" and role in _OTHER else 2 if role == "amount" and named in _OTHER else 5
        elif not named and role == "balance":
            cost += 0.6 + (len(shape.columns) - 1 - index)
        if role in _OTHER and not column.given and column.has_both_sides:
            cost += 5
    return roles._replace(cost=cost)


def _steps(shape: Shape, entries: Sequence[Entry], roles: Roles) -> tuple[int, int]:
    """Returns how many steps of the running balance hold and how many break, in the better order and direction."""
    assert roles.balance is not None
    pairs = [
        (shape.amount(e, roles), e.cells[roles.balance].value if roles.balance in e.cells else None) for e in entries
    ]
    results = []
    for ordered, direction in product((pairs, pairs[::-1]), (1, -1)):
        held = broken = 0
        before, moved = None, []
        for amount, balance in ordered:
            moved += [amount] if amount else []
            if balance is None:
                continue
            if before is not None and (moved or balance != before):
                step = direction * (balance - before)
                holds = signs_for(moved, step) is not None if roles.by_balance else sum(moved) == step
                held, broken = held + holds, broken + (not holds)
            before, moved = balance, []
        results.append((held, broken))
    return max(results)


def signs_for(sizes: Sequence[Decimal], step: Decimal) -> tuple[int, ...] | None:
    """Returns the only signs under which the amounts come to a change in the balance, if there are such signs."""
    if len(sizes) > _MOST_UNSIGNED:
        return None
    every = product((1, -1), repeat=len(sizes))
    fitting = [signs for signs in every if sum(s * size for s, size in zip(signs, sizes, strict=True)) == step]
    return fitting[0] if len(fitting) == 1 else None
