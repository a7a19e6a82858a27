"""Lists the ways to read a part, the likeliest first: the columns' roles, each table's sign, and what is left out."""

import heapq
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from ledger_agents.statements.pdf.calendar import Calendar
from ledger_agents.statements.pdf.columns import Roles, Shape, roles_for
from ledger_agents.statements.pdf.document import Entry, Table
from ledger_agents.statements.pdf.figures import ADJACENT, Balances
from ledger_agents.statements.pdf.labels import kind_of, side_of
from ledger_agents.statements.pdf.parts import Part
from ledger_agents.statements.pdf.sums import sums_among
from ledger_agents.statements.vocabulary import header_meanings, printed_meanings

_EFFORT = 60_000  # ways times the choices that each is made of


@dataclass(frozen=True, slots=True, eq=False)
class Group:
    """Entries that are taken or left out together: a table's dated entries, its undated ones, or a doubtful entry."""

    table: Table
    entries: Sequence[Entry]
    costs: tuple[float, float]  # of taking the entries, and of leaving them out
    excuse: str = ""  # the fate of the entries if they are left out, where there is a reason for that


class Way(NamedTuple):
    cost: float
    roles: Mapping[Shape, Roles]
    flipped: frozenset[Shape]  # whose signs are the other way round
    signs: Mapping[Table, int]  # of the tables whose amounts have none
    taken: Sequence[Group]
    usual: bool  # each group is taken or left out as it would be without any arithmetic


class Search:
    def __init__(self, part: Part, shapes: Mapping[Table, Shape], calendar: Calendar, invoices: set[int]) -> None:
        self.part, self.shapes, self.calendar, self._invoices = part, shapes, calendar, invoices
        self.balances = Balances(part, calendar.newest_first)
        entries: dict[Shape, list[Entry]] = {}
        for table in part.tables:
            entries.setdefault(shapes[table], []).extend(table.entries)
        self.roles = {shape: roles_for(shape, its) for shape, its in entries.items()}
        self.tables = [table for table in part.tables if self.roles[shapes[table]]]
        self._once_a_day = {s for s, its in entries.items() if sum(not (e.dates or e.doubtful) for e in its) > 1}
        self._once_a_day |= set(entries) if any(at.heads for at in part.outside) else set()
        self._totals = {entry for its in entries.values() if not _all_have_balances(its) for entry in sums_among(its)}
        self.groups = [group for table in self.tables for group in self._groups(table)]
        self.sides = self._sides()
        self._sums: dict[tuple[Group, Roles], Decimal] = {}

    @cached_property
    def _dated_amounts(self) -> dict[Shape, Counter[Decimal]]:
        found: dict[Shape, Counter[Decimal]] = {shape: Counter() for shape in self.roles}
        for table in self.tables:
            found[self.shapes[table]].update(self._sizes(table))
        return found

    def _sizes(self, table: Table) -> Counter[Decimal]:
        shape = self.shapes[table]
        amounts = (shape.amount(e, self.roles[shape][0]) for e in table.entries if e.dates or not e.doubtful)
        return Counter(abs(amount) for amount in amounts if amount)

    def _excuse(self, table: Table) -> tuple[str, bool]:
        """Returns the reason for which a table may hold no lines, and whether that is likelier than not."""
        shape, sizes = self.shapes[table], self._sizes(table)
        heading = table.headings[0] if table.headings else ""
        roles = {column.role for column in shape.columns}
        last = table.entries[-1].amounts[-1].value
        closes = any(abs(figure.token.value) in {abs(last), *sizes} for figure in self.balances.stated_closings)
        of_balances = roles == {"balance"} or kind_of(heading) == "balance" or (closes and table.listed)
        if of_balances and len(shape.columns) == 1 and len(self.roles) > 1:
            return "balance", True
        if table.page in self._invoices or "unbooked" in printed_meanings(heading):
            return "no-money", "balance" not in roles or table.page in self._invoices
        others = [found for other, found in self._dated_amounts.items() if other is not shape]
        if "balance" not in roles and any(
            sizes <= found and (table.listed or found.total() > sizes.total()) for found in others
        ):
            return "repeat", True
        if sizes + sizes <= self._dated_amounts[shape]:
            return "repeat", False
        if any(header_meanings(cell.text) & {"aside", "units"} for cell in table.header) and "balance" not in roles:
            return "no-money", any("units" in header_meanings(cell.text) for cell in table.header)
        return "balance" if closes and len(shape.columns) == 1 else "", False

    def _groups(self, table: Table) -> Iterator[Group]:
        excuse, likely = self._excuse(table)
        once_a_day = self.shapes[table] in self._once_a_day
        yield from (Group(table, [entry], (1.7, 0), "total") for entry in table.entries if entry in self._totals)
        entries = [entry for entry in table.entries if entry.cells and entry not in self._totals]
        sure = [entry for entry in entries if not entry.doubtful]
        last = max((index for index, entry in enumerate(sure) if entry.dates or len(entry.cells) > 1), default=-1)
        last = len(sure) if once_a_day and len(sure) - last > 4 else last
        dated = [entry for entry in sure if entry.dates]
        undated = [entry for entry in sure[: last + 1] if not entry.dates]
        if dated:
            yield Group(table, dated, (2, 0) if likely else (0, 1.5 if excuse else 3 + min(len(dated), 9) / 3), excuse)
        if undated:
            # Amounts in another currency than any dated row has say what a payment was before it was converted.
            converted = any(own := _currencies(dated)) and _currencies(undated).isdisjoint({"", *own})
            yield Group(table, undated, (2, 0) if likely or converted else (0, 1.2), excuse or "no-money")
        for entry in (*sure[last + 1 :], *(entry for entry in entries if entry.doubtful)):
            inside = not entry.doubtful or (bool(sure) and entry.number < sure[-1].number)
            inside |= not entry.of_statement and _is_no_sum(entry, table, self.part)
            usual = not likely and (bool(entry.dates) or (once_a_day and inside) or _moves_balance(entry, table))
            yield Group(table, [entry], (0, 1.1) if usual else (1.7, 0), "total")

    def _sides(self) -> dict[Table, tuple[int, bool]]:
        """Returns the side that each table's heading gives, and whether the heading is the table's own."""
        sides: dict[Table, tuple[int, bool]] = {}
        before = None
        for table in self.tables:
            continues = before and table.first_on_page and not before.totalled
            cheques = table.listed and any("cheque" in header_meanings(cell.text) for cell in table.header)
            own = next(filter(None, map(side_of, table.headings[: 1 if continues else 2])), -cheques)
            sides[table] = (own, True) if own or not continues or not before else (sides[before][0], False)
            before = table
        return sides

    def _is_unsigned(self, table: Table) -> bool:
        """Returns whether a table's amounts may all take their sign from its heading."""
        shape = self.shapes[table]
        roles = self.roles[shape][0]
        if roles.amount is None or roles.by_balance:
            return False
        marks = {e.cells[roles.amount].mark for e in table.entries if roles.amount in e.cells and not e.doubtful}
        return "" in marks and (shape.columns[roles.amount].marks == {""} or bool(self.sides[table][0]))

    def ways(self) -> Iterator[Way]:
        """Yields ways to read the part by rising cost, as many as a fixed effort allows."""
        shapes = [shape for shape, roles in self.roles.items() if roles]
        unsigned = [table for table in self.tables if self._is_unsigned(table)]
        choices: list[list[tuple[float, int]]] = [
            *([(roles.cost, index) for index, roles in enumerate(self.roles[shape])] for shape in shapes),
            *([(0, 0), (0.9, 1)] for _ in shapes),
            *(self._sign_choices(table) for table in unsigned),
            *(sorted([(group.costs[0], 1), (group.costs[1], 0)]) for group in self.groups),
        ]
        for cost, picks in _cheapest(choices, max(_EFFORT // (len(choices) + 1), 8)):
            values = iter([options[pick][1] for options, pick in zip(choices, picks, strict=True)])
            roles = {shape: self.roles[shape][next(values)] for shape in shapes}
            flipped = frozenset(shape for shape in shapes if next(values))
            signs = {table: next(values) for table in unsigned}
            taken = [group for group in self.groups if next(values)]
            if not any(roles[s].amount is None or roles[s].by_balance or s.states_sides(roles[s]) for s in flipped):
                yield Way(cost, roles, flipped, signs, taken, not any(picks[len(picks) - len(self.groups) :]))

    def _sign_choices(self, table: Table) -> list[tuple[float, int]]:
        side, own = self.sides[table]
        shape = self.shapes[table]
        if shape.columns[self.roles[shape][0].amount or 0].marks != {""}:
            return [(0, 0), (0.4, side)]  # 0 leaves the signs as the rest of the column has them
        return [(0, side), (2.5 if own else 1, -side)] if side else [(0, -1), (0, 1)]

    def factor(self, table: Table, way: Way) -> int:
        """Returns the factor for a table's amounts."""
        return way.signs.get(table) or (-1 if self.shapes[table] in way.flipped else 1)

    def picked(self, way: Way) -> frozenset[int]:
        """Returns the numbers of the entries that a way takes from outside the tables, and that no figure repeats."""
        entries = [
            entry
            for group in way.taken
            for entry in group.entries
            if entry.stray or (group.costs[0] and entry.rows[0].index - group.table.end > ADJACENT)
        ]
        own = {at.index for entry in entries for at in entry.rows}
        printed = {abs(f.token.value) for f in self.part.figures if f.at.index not in own} if entries else set()
        return frozenset(
            e.number for e in entries if not any(t.value and abs(t.value) in printed for t in e.cells.values())
        )

    def total(self, way: Way) -> Decimal:
        """Returns the sum of a way's lines, which is quick to check before they are built."""
        total = Decimal(0)
        for group in way.taken:
            shape = self.shapes[group.table]
            key = (group, way.roles[shape])
            if key not in self._sums:
                self._sums[key] = Decimal(sum(shape.amount(entry, key[1]) or 0 for entry in group.entries))
            total += self.factor(group.table, way) * self._sums[key]
        return total


def _all_have_balances(entries: Sequence[Entry]) -> bool:
    return all(len(entry.cells) > 1 and entry.dates for entry in entries)


def _moves_balance(entry: Entry, table: Table) -> bool:
    """Returns whether an entry's amount leads from the balance above it to its own, as no total does."""
    *amounts, column = sorted(entry.cells)
    above = next((e for e in reversed(table.entries) if e.number < entry.number), None) if amounts else None
    if not above or column not in above.cells or len(above.cells) < 2:
        return False
    step = abs(entry.cells[column].value - above.cells[column].value)
    return bool(step) and any(abs(entry.cells[each].value) == step for each in amounts)


def _is_no_sum(entry: Entry, table: Table, part: Part) -> bool:
    """Returns whether an entry that is called a total has a line after it, and is no sum of its table's amounts."""
    if kind_of(entry.rows[0].words) != "total" or table is part.tables[-1]:
        return False
    column, token = min(entry.cells.items())
    above = [e.cells[column].value for e in table.entries if e.number < entry.number and column in e.cells]
    return abs(token.value) not in (abs(sum(above)), sum(map(abs, above)))


def _currencies(entries: Sequence[Entry]) -> set[str]:
    return {token.currency for entry in entries for token in entry.cells.values()}


def _cheapest(choices: Sequence[Sequence[tuple[float, int]]], most: int) -> Iterator[tuple[float, tuple[int, ...]]]:
    """Yields a pick from each list of options, by rising sum of their costs. Each list has its cheapest first."""
    heap: list[tuple[float, tuple[int, ...]]] = [(0, ())]  # each step takes the next option of a list
    for _ in range(most):
        if not heap:
            return
        cost, steps = heapq.heappop(heap)
        picks = [0] * len(choices)
        for index in steps:
            picks[index] += 1
        yield cost, tuple(picks)
        for index in range(steps[-1] if steps else 0, len(choices)):
            options, pick = choices[index], picks[index]
            if pick + 1 < len(options):
                heapq.heappush(heap, (round(cost + options[pick + 1][0] - options[pick][0], 3), (*steps, index)))
