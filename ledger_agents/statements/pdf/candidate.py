"""Builds the statement that a way of reading a part gives, as a candidate for the scorer."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate, islice

from ledger_agents.domain.findings import Finding
from ledger_agents.domain.statement import Line, Place, Statement
from ledger_agents.statements.balances import balance_direction
from ledger_agents.statements.parsed import Parsed, PrintedSigns, SkippedRow
from ledger_agents.statements.pdf.columns import Roles, Shape, signs_for
from ledger_agents.statements.pdf.document import Entry, Table
from ledger_agents.statements.pdf.figures import Ends, balance_of
from ledger_agents.statements.pdf.labels import Figure, kind_of
from ledger_agents.statements.pdf.search import Group, Search, Way
from ledger_agents.statements.pdf.tokens import Token
from ledger_agents.statements.pdf.totals import totals_for
from ledger_agents.statements.scoring.candidate import Candidate, Guess
from ledger_agents.statements.text import clean, excerpt
from ledger_agents.statements.vocabulary import header_meanings

_MOST_DATED_ROWS = 3  # of a single entry
_ROLE_NAMES = {"amount": "amount", "debit": "money out", "credit": "money in", "balance": "balance", "fee": "fee"}


@dataclass(slots=True)
class _Draft:
    """A line whose sign and balance may still change."""

    entry: Entry
    table: Table
    amount: Decimal
    balance: Token | None
    open_sign: bool  # only the running balance can give the sign
    more: tuple[Entry, ...] = ()  # rows beneath it that have no amount of their own


@dataclass(frozen=True, slots=True)
class Builder:
    search: Search
    name: str
    source: str
    card: bool  # the document has the words of a card's statement
    of_debt: bool  # its account is a liability

    def build(self, way: Way) -> Candidate:
        search, drafts = self.search, self._drafts(way)
        in_order = drafts[::-1] if search.calendar.newest_first else drafts
        if any(draft.open_sign for draft in drafts):
            beside = [
                token for token in in_order[0].entry.cells.values() if abs(token.value) != abs(in_order[0].amount)
            ]
            _sign_by_balance(in_order, [*(figure.token for figure in search.balances.openings), *beside])
        running = [draft.balance for draft in in_order if draft.balance]
        ends = search.balances.ends([draft.amount for draft in drafts], running)
        if ends.nameless and not running and _has_total_as_line(drafts):
            ends = Ends()
        lines = [self._line(draft, ends.debt) for draft in drafts]
        statement = Statement(self.name, "", "", tuple(_without_misprints(lines, ends, drafts)), *ends[:2])
        if self.of_debt and ends.nameless and not running:
            statement = _with_ends_in_order(statement)
        direction = balance_direction(statement)
        signed = self._states_sides(way, drafts, headings_fit=self.card or self.of_debt or direction >= 0)
        chosen = not signed and not any(self._prints_signs(table, way) for table in {d.table for d in drafts})
        if chosen and direction < 0:  # so that all months are read alike; `sign.py` decides which way is right
            statement = statement.replace(lines=tuple(line.flipped() for line in statement.lines))
        elif (
            signed and direction < 0 and ends.debt and not self.card and _has_side([*running, *search.balances.stated])
        ):
            statement = _with_balances_negated(statement)  # CR is the holder's money, so the rest is an overdraft
        by_table: dict[Table, list[Line]] = {}
        for draft, line in zip(drafts, statement.lines, strict=True):
            by_table.setdefault(draft.table, []).append(line)
        totals = () if None not in ends[:2] else tuple(totals_for(search.part, statement.lines, by_table))
        days = [line.date for line in lines] or [dt.date.min]
        start, end = search.calendar.period(min(days), max(days))
        statement = statement.replace(
            findings=tuple(
                self._findings(
                    way, drafts, direction != 0 and None not in ends[:2] and all(d.entry.dates for d in drafts)
                )
            ),
            start=start,
            end=end,
        )
        parsed = Parsed(
            statements=(statement,),
            signed=signed,
            printed_signs=PrintedSigns(chosen, self.card),
            balances_signed=False,
            skipped=self._skipped(way),
        )
        guesses = [Guess("the signs are not printed, and no balance shows them", False)] * any(
            draft.open_sign or (None in ends[:2] and not running and self._is_guessed(draft, way)) for draft in drafts
        )
        mostly_out = 2 * sum(line.amount < 0 for line in statement.lines) > len(lines)
        is_shown = (direction > 0 and (signed or ends.summed)) or (self.of_debt and _debt_grows_with_most(statement))
        if ends.nameless and len(running) < 2 and (direction < 0 or not mostly_out) and not is_shown:
            guesses.append(Guess("no known word says which balance opens it", False))
        return Candidate(
            parsed, self._how(way), totals=totals, guesses=tuple(guesses), headers=-way.cost, picked=search.picked(way)
        )

    def _drafts(self, way: Way) -> list[_Draft]:
        drafts: list[_Draft] = []
        taken = sorted(((entry, g.table) for g in way.taken for entry in g.entries), key=lambda pair: pair[0].number)
        for entry, table in taken:
            shape = self.search.shapes[table]
            roles = way.roles[shape]
            amount = shape.amount(entry, roles)
            balance = None if roles.balance is None else entry.cells.get(roles.balance)
            if amount:
                drafts.append(_Draft(entry, table, amount * self.search.factor(table, way), balance, roles.by_balance))
            elif drafts and drafts[-1].table is table and not entry.dates and amount is None and not balance:
                drafts[-1].more += (entry,)
            elif drafts and balance and not drafts[-1].balance and not self.search.calendar.newest_first:
                drafts[-1].balance = balance
        return drafts

    def _line(self, draft: _Draft, debt: bool) -> Line:
        entry, calendar = draft.entry, self.search.calendar
        date, other = calendar.dates[entry]
        date = calendar.closing_day if entry.of_statement else date
        rows = [at.row for each in (entry, *draft.more) for at in each.rows]
        loose = [token for token in entry.amounts if token not in entry.cells.values()]
        texts = [*entry.texts, *loose, *(token for each in draft.more for token in (*each.texts, *each.amounts))]
        cheque = _cheque(entry, draft.table)
        description = clean(" ".join(token.text for token in texts))
        edges = [edge for row in rows for edge in row.printed_edges]
        box = (min(edges), rows[0].top, max(edges), rows[-1].bottom)
        left, top, right, bottom = (round(side, 1) for side in box)
        return Line(
            date or calendar.closing_day or dt.date.min,
            draft.amount,
            "",
            f"Check {cheque}" if cheque and not any(map(str.isalpha, description)) else description,
            other_date=other if other != date else None,
            cheque=cheque,
            balance=balance_of(draft.balance, debt) if draft.balance else None,
            row=entry.number,
            place=Place(rows[0].page, (left, top, right, bottom), round(rows[0].angle, 2), self.source),
        )

    def _states_sides(self, way: Way, drafts: Sequence[_Draft], headings_fit: bool) -> bool:
        """Returns whether headers, marks or headings say which way most lines went, and the way follows them."""
        votes: Counter[int] = Counter()
        for table, count in Counter(draft.table for draft in drafts).items():
            shape = self.search.shapes[table]
            by_heading = way.signs.get(table, 0) * self.search.sides[table][0] * headings_fit
            votes[1 if shape.states_sides(way.roles[shape]) else by_heading] += count
        return not votes[-1] and votes[1] >= max(votes[0], 1)

    def _prints_signs(self, table: Table, way: Way) -> bool:
        """Returns whether a table's signs come from its amounts, its headers or its heading."""
        shape = self.search.shapes[table]
        roles = way.roles[shape]
        if roles.amount is None or roles.by_balance:
            return shape.states_sides(roles)
        return shape.columns[roles.amount].marks != {""} or bool(self.search.sides[table][0])

    def _is_guessed(self, draft: _Draft, way: Way) -> bool:
        sign = way.signs.get(draft.table)
        return bool(sign) and sign != self.search.sides[draft.table][0]

    def _findings(self, way: Way, drafts: Sequence[_Draft], adds_up: bool) -> Iterator[Finding]:
        """Yields a hold for each thing that the arithmetic cannot vouch for."""
        search, taken = self.search, set(way.taken)
        problems = [search.calendar.doubt] if search.calendar.doubt else []
        doubted = search.calendar.unreadable([(draft.entry, draft.table) for draft in drafts])
        problems += [f"the date of {quoted(entry)} cannot be read" for entry in doubted]
        merged = (d.entry for d in drafts if sum(at.tokens[0].kind == "date" for at in d.entry.rows) > _MOST_DATED_ROWS)
        problems += [
            f"the rows beneath {quoted(entry)} have dates, but no amounts that can be read" for entry in merged
        ]
        paired = (d.entry for d in drafts if _has_two_lines(d.entry, way.roles[search.shapes[d.table]]))
        problems += [f"{quoted(entry)} seems to hold two lines" for entry in paired]
        problems += [
            f"{quoted(entry)} has no date, and makes up for what the lines above it lack of their total"
            for entry in _stand_ins(drafts, search.part.figures)
        ]
        figures = (d.entry for d in drafts if d.entry.stray and d.entry.doubtful and d.entry.dates)
        problems += [f"{quoted(entry)} stands apart from the lines, and may be a total" for entry in figures]
        shapes = {search.shapes[draft.table] for draft in drafts}
        tables = {draft.table for draft in drafts}
        used = {draft.entry for draft in drafts}
        dated = [e for group in way.taken if search.shapes[group.table] in shapes for e in group.entries if e.dates]
        passed = [e for e in dated if e not in used and _has_other_amount(e, way.roles.values())]
        idle = [entry for entry in dated if entry not in used and not entry.doubtful and entry.texts]
        passed = idle if len(idle) > len(drafts) + 1 and not adds_up else passed  # each may be taken for a balance
        if 2 * len(passed) > len(drafts) and not (adds_up and len(drafts) > 2 and all(d.balance for d in drafts)):
            problems.append(f"the amounts of {len(passed)} dated rows were passed over, such as {quoted(passed[0])}")
        for group in search.groups:
            shape = search.shapes[group.table]
            like_lines = len(group.entries) > 2 or (shape in shapes and (group.table.header or len(shape.columns) > 1))
            like_lines = like_lines or (group.entries[0].dates and group.table in tables)  # a total may stand in
            # A card's statement has a single balance, and lists plans and offers beside its lines.
            if group not in taken and not group.excuse and like_lines and not (self.card and adds_up):
                problems.append(f"the table that starts with {quoted(group.entries[0])} was left out")
            elif group not in taken and _is_like_a_line(group):
                problems.append(f"{quoted(group.entries[0])} was taken for a total, but is no sum of the lines")
        for problem in problems[:3]:
            yield Finding("statement-reading", "hold", f"{self.name}: {problem}.", "Compare the lines with the page.")

    def _skipped(self, way: Way) -> tuple[SkippedRow, ...]:
        taken = set(way.taken)
        kinds = {"no-money": "pending", "": "note"}
        return tuple(
            SkippedRow(entry.number, kinds.get(group.excuse, "summary"), quoted(entry))
            for group in self.search.groups
            if group not in taken
            for entry in group.entries
            if entry.dates
        )

    def _how(self, way: Way) -> str:
        shapes = dict.fromkeys(self.search.shapes[group.table] for group in way.taken)
        return "; ".join(dict.fromkeys(_described(shape, way.roles[shape]) for shape in shapes))


def _debt_grows_with_most(statement: Statement) -> bool:
    """Returns whether the balances are in the order of a card's debt, if the clear majority of lines are purchases."""
    opening, closing, lines = statement.opening_balance or 0, statement.closing_balance or 0, statement.lines
    lead = sum(1 if line.amount > 0 else -1 for line in lines)
    grown = (closing - opening) * (1 if (opening or closing) > 0 else -1)
    return 3 * abs(lead) >= len(lines) > 2 and grown == sum(line.amount for line in lines) * (1 if lead > 0 else -1)


def _with_ends_in_order(statement: Statement) -> Statement:
    """Returns a card's statement with its nameless balances swapped, if the debt then grows with the purchases.

    Purchases are most of the lines and name several shops, unlike a loan's repayments.
    """
    opening, closing, lines = statement.opening_balance or 0, statement.closing_balance or 0, statement.lines
    side = 2 * sum(line.amount > 0 for line in lines) > len(lines)
    shops = {"".join(filter(str.isalpha, line.description)) for line in lines if (line.amount > 0) == side}
    swapped = statement.replace(opening_balance=statement.closing_balance, closing_balance=statement.opening_balance)
    return swapped if opening * closing >= 0 and len(shops) > 2 and _debt_grows_with_most(swapped) else statement


def _is_like_a_line(group: Group) -> bool:
    """Returns whether a group is a dated entry amid the lines, which only its name sets apart from them."""
    entry = group.entries[0]
    is_amid = any(e.dates and not e.doubtful and e.number > entry.number for e in group.table.entries)
    return (
        group.excuse == "total"
        and not group.costs[0]
        and bool(entry.dates)
        and is_amid
        and kind_of(entry.rows[0].words) == "total"
    )


def _has_total_as_line(drafts: Sequence[_Draft]) -> bool:
    """Returns whether a last, undated line is the sum of a side. The lines then fit other figures than the balances."""
    if not drafts or drafts[-1].entry.dates:
        return False
    amounts = [draft.amount for draft in drafts if draft.entry.dates]
    return abs(drafts[-1].amount) in (sum(x for x in amounts if x > 0), -sum(x for x in amounts if x < 0))


def _stand_ins(drafts: Sequence[_Draft], figures: Sequence[Figure]) -> Iterator[Entry]:
    """Yields the undated lines that a total printed above them needs. A total sums up the rows above it."""
    totals = [figure for figure in figures if figure.kind == "total"]
    for index, draft in enumerate(drafts):
        if draft.entry.of_statement and not draft.entry.dates:
            between = range(draft.table.end, draft.entry.rows[0].index)
            sums = accumulate(each.amount for each in drafts[index::-1])
            printed = {abs(total.token.value) for total in totals if total.at.index in between}
            if printed and printed.intersection(map(abs, islice(sums, 1, None))):
                yield draft.entry


def _has_two_lines(entry: Entry, roles: Roles) -> bool:
    """Returns whether an entry has money in and money out with a date between them. Their net adds up as well."""
    sides = [entry.cells[c] for c in (roles.debit, roles.credit) if c in entry.cells and entry.cells[c].value]
    if len(sides) < 2:
        return False
    left, right = sorted(token.left for token in sides)
    return any(left < token.left < right for token in entry.rows[0].of("date"))


def _has_side(balances: Iterable[Token]) -> bool:
    return any(token.mark.startswith("money") for token in balances)


def _with_balances_negated(statement: Statement) -> Statement:
    lines = tuple(line.replace(balance=line.balance and -line.balance) for line in statement.lines)
    opening, closing = (end and -end for end in (statement.opening_balance, statement.closing_balance))
    return statement.replace(lines=lines, opening_balance=opening, closing_balance=closing)


def _has_other_amount(entry: Entry, roles: Iterable[Roles]) -> bool:
    balances = {each.balance for each in roles}
    return any(token.value for column, token in entry.cells.items() if column not in balances)


def _described(shape: Shape, roles: Roles) -> str:
    columns = {name: index for role, name in _ROLE_NAMES.items() if (index := getattr(roles, role)) is not None}
    return ", ".join(f"{name} = {shape.columns[c].header or f'figures {c + 1}'}" for name, c in columns.items())


def quoted(entry: Entry) -> str:
    return f'"{excerpt(entry.rows[0].row.text)}" on page {entry.rows[0].row.page}'


def _cheque(entry: Entry, table: Table) -> str:
    cells = [cell for cell in table.header if "cheque" in header_meanings(cell.text)]
    for token in entry.texts if cells else ():
        if (digits := token.text.strip("*·•^ ")).isdigit() and any(cell.overlaps(token) for cell in cells):
            return digits
    return ""


def _sign_by_balance(drafts: Sequence[_Draft], openings: Sequence[Token]) -> None:
    """Signs each amount as the running balance moves. The first lines need an opening balance for that."""
    befores, waiting = [token.value for token in openings], []
    for draft in drafts:
        waiting.append(draft)
        if draft.balance:
            sizes, balance = [abs(each.amount) for each in waiting], draft.balance.value
            if signs := next(filter(None, (signs_for(sizes, balance - before) for before in befores)), None):
                for each, sign, size in zip(waiting, signs, sizes, strict=True):
                    each.amount, each.open_sign = sign * size, False
            befores, waiting = [balance], []


def _without_misprints(lines: Sequence[Line], ends: Ends, drafts: Sequence[_Draft]) -> Iterator[Line]:
    """Yields the lines without each balance that lost its first digits, or that OCR misread.

    The balances on both sides must bear out the lines between them.
    """
    if ends.opening is None or ends.closing is None or ends.opening + sum(x.amount for x in lines) != ends.closing:
        yield from lines
        return
    running, wrong = ends.opening, {}
    for line in lines:
        running += line.amount
        if line.balance is not None:
            wrong[line.row] = running if line.balance != running else None
    rows = list(wrong)
    lone = {
        row: expected
        for before, row, after in zip([None, *rows], rows, [*rows[1:], None], strict=False)
        if (expected := wrong[row]) is not None and wrong.get(before or 0) is None and wrong.get(after or 0) is None
    }
    for line, draft in zip(lines, drafts, strict=True):
        clipped = line.row in lone and str(lone[line.row]).endswith(str(line.balance))
        scanned = line.row in lone and draft.entry.rows[0].row.scanned
        yield line.replace(balance=None) if clipped or scanned else line
