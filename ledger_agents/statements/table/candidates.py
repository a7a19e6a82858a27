"""Reads a table with each choice of its columns of money, by calling this package's steps in order."""

import datetime as dt
from collections.abc import Sequence

from ledger_agents.domain.statement import Line, Statement
from ledger_agents.statements.date_order import date_order
from ledger_agents.statements.dates import dates_in, loose_date_parts, readings
from ledger_agents.statements.decimal_mark import decimal_mark
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.parsed import ColumnRole, Parsed
from ledger_agents.statements.scoring.candidate import Candidate, Guess
from ledger_agents.statements.scoring.score import score, total_problem
from ledger_agents.statements.table import checks
from ledger_agents.statements.table.amount_cells import AmountReader
from ledger_agents.statements.table.amount_columns import MoneyColumns, money_columns
from ledger_agents.statements.table.columns import SAMPLE, columns_of
from ledger_agents.statements.table.date_columns import find_dates
from ledger_agents.statements.table.fewer_lines import with_fewer_lines
from ledger_agents.statements.table.find_tables import Table, looks_like_line
from ledger_agents.statements.table.grid import Ending, Row
from ledger_agents.statements.table.guesses import guesses, how_read, status_guesses
from ledger_agents.statements.table.last_row import LastRow
from ledger_agents.statements.table.lines import Dates, LineBuilder, currencies, draft_lines
from ledger_agents.statements.table.loose_figures import figures_in, with_totals_found
from ledger_agents.statements.table.roles import (
    Roles,
    find_currencies,
    find_references,
    find_statuses,
)
from ledger_agents.statements.table.skipped_rows import remaining_rows, split_rows
from ledger_agents.statements.table.special_layouts import reshaped
from ledger_agents.statements.table.stated_balances import (
    StatedBalance,
    currency_stated,
    number_in,
    stated_balances,
    with_balances,
)
from ledger_agents.statements.table.texts import add_worded_columns, find_texts
from ledger_agents.statements.table.totals import printed_totals
from ledger_agents.statements.text import clean, excerpt
from ledger_agents.statements.vocabulary import currency_in


class TableReader:
    """A table whose dates, statuses and texts are found. `covers` are the rows of other sheets that have no header."""

    def __init__(self, written: Table, ending: Ending | None, covers: Sequence[Row], context: FileContext) -> None:
        self._written, self._ending, self._covers, self._context = written, ending, covers, context
        self._table = table = reshaped(written, context)
        self._titles = [cell for row in table.titles[:SAMPLE] for cell in row.cells if cell]
        self._latest = max((date for parts in dates_in(self._titles) for date in readings(parts)), default=None)
        roles = Roles(columns_of(table, self._latest), context)
        self._date_guess = find_dates(roles, table.rows, self._latest, context)
        if not roles.all("date"):
            raise context.refusal("has no column of dates", "Name it as date=NAME, if there is one.", topic="columns")
        find_statuses(roles)
        find_texts(roles)
        self._split = split_rows(table, roles)
        self.choices = money_columns(roles, self._split.rows, context)
        checks.check_no_misplaced_line(self._split.rows, roles, context)

    def candidates(self, choice: MoneyColumns) -> list[Candidate]:
        """Returns the readings under the choice, or raises the refusal of a row that does not fit it."""
        roles, table, context = choice.roles, self._table, self._context.blank()
        rows, summaries = self._rows(roles, context), self._split.of_kind("summary")
        texts = [*self._titles, *table.header, *map(str, summaries[:SAMPLE])]
        order, dates, others = _dates(roles, rows, self._latest, texts, context)
        titled_currency = currency_stated(table.titles)
        mark = _mark(roles, titled_currency, context)

        reader = AmountReader(roles, rows, mark, context)
        balances = reader.of(roles.one("balance"))
        stated = stated_balances(table.titles, summaries, roles, mark, order)
        amounts = reader.amounts(balances, next((each.amount for each in stated if each.kind == "opening"), None))
        balances = reader.sided_balances(balances, amounts)
        if roles.all("direction"):  # it signs the balances too
            stated = stated_balances(table.titles, summaries, roles, mark, order)
        codes = currencies(roles, rows, mark, titled_currency, context)
        checks.check_one_currency(codes, amounts, balances, context)

        if "description=" not in self._context.answer("columns").lower():
            add_worded_columns(roles, rows)
        drafts = draft_lines(roles, rows, amounts, balances, codes, mark)
        builder = LineBuilder(roles, dates, amounts, balances, context)
        lines = builder.lines(rows, drafts, others)
        statements = _statements(lines, rows, roles, table, stated, context)
        if (ending := self._ending) and self._written.rows and self._written.rows[-1].number == ending.row:
            whole = stated_balances(table.titles, [r for r in summaries if r.number != ending.row], roles, mark, order)
            without_row = statements if whole == stated else _statements(lines, rows, roles, table, whole, context)
            statements = LastRow(ending, self._written, table, roles, context).checked(statements, without_row)
        parsed = Parsed(
            statements=tuple(statements),
            signed=reader.signed,
            sides_unnamed=reader.sides_unnamed,
            date_format=order,
            columns=tuple(ColumnRole(c.index + 1, excerpt(c.header), roles.of(c)) for c in roles.columns),
        )
        candidate = self._candidate(choice, context.result(parsed), mark)
        # Naming the column of amounts is the user's way to say that the sums at the ends are lines after all.
        named = "amount=" in self._context.file.answers.get("columns", "").lower()
        found = [candidate, *with_fewer_lines(candidate, roles, rows, ends=not named)]
        # Any column may have a total under it, so a total with no known label must not overrule the headers.
        found = list(map(with_totals_found, found)) if choice.headers == self.choices[0].headers else found
        if builder.unless_proved and not (found := [each for each in found if score(each).proved]):
            raise builder.unless_proved
        return found

    def _rows(self, roles: Roles, context: FileContext) -> list[Row]:
        """Returns the rows that may be lines, and assigns the roles that are still open."""
        rows = remaining_rows(self._split, roles, context)
        checks.check_cells_in_place(self._table, rows, roles, context)
        checks.check_titles_hold_no_line(self._table, roles, context)
        date = roles.all("date")[0].index
        find_references(roles, [row for row in rows if row.cell(date)])
        find_currencies(roles)
        return rows

    def _candidate(self, choice: MoneyColumns, parsed: Parsed, mark: str) -> Candidate:
        """Returns the reading with the totals that can check it, and the guesses that it rests on."""
        table, roles, kinds = self._table, choice.roles, {row.row: row.kind for row in parsed.skipped}
        numbers = {line.row for line in parsed.lines}
        rows = [row for row in table.rows if row.number in numbers]
        summaries = [row for row in table.rows if kinds.get(row.number) == "summary"] if kinds else []
        statement, *others = parsed.statements
        totals = [] if others else list(printed_totals(statement, table.titles, summaries, rows, roles, mark))
        if {"pending", "cancelled"} & set(kinds.values()):  # a total may include such rows
            totals = [total for total in totals if not total_problem(statement, total)]
        guessed = [*filter(None, [self._date_guess]), *guesses(roles, rows, parsed, sole=len(self.choices) == 1)]
        if len(dated := list(filter(looks_like_line, self._covers))) > 1:
            guessed.append(Guess(f'a sheet with no header is left out, which has "{excerpt(str(dated[0]))}"', False))
        remarks = [row for row in table.rows if kinds.get(row.number) in ("summary", "note")] if kinds else []
        on_words = list(status_guesses(roles, rows))  # a person confirms these words, and no others
        return Candidate(
            parsed,
            "; ".join([how_read(roles), *(guess.text for guess in on_words)]),
            figures=tuple(figures_in([*table.titles, *remarks], mark)),
            has_trailer=table.has_trailer,
            totals=tuple(totals),
            guesses=(*on_words, *(() if self._context.answer("columns") else guessed)),
            headers=choice.headers,
            answer=choice.answer,
        )


def _dates(
    roles: Roles, rows: Sequence[Row], latest: dt.date | None, titles: Sequence[str], context: FileContext
) -> tuple[str, Dates, Dates]:
    """Returns the order of day and month, and each row's date and other date."""
    main = roles.all("date")[0].cells(rows)
    second = column.cells(rows) if (column := roles.one("other-date")) else [""] * len(rows)
    parts = {cell: loose_date_parts(cell, latest) for cell in {*main, *second}}
    distinct = [found for cell in dict.fromkeys(main) if (found := parts[cell])]
    checks.check_dates_not_swapped(distinct, context)
    both = ((parts[one], parts[other]) for one, other in dict.fromkeys(zip(main, second, strict=True)))
    pairs = [(one, other) for one, other in both if one and other]
    order = date_order(context, distinct, pairs, titles)
    read = {cell: found and found.on(order) for cell, found in parts.items()}
    return order, [read[cell] or None for cell in main], [read[cell] or None for cell in second]


def _mark(roles: Roles, currency: str, context: FileContext) -> str:
    money = roles.all("amount", "debit", "credit")
    numeric = [*roles.all("balance", "original", "fee"), *(c for c in roles.free("number") if c.means("aside"))]
    others = [cell for column in numeric for cell in column.sample]
    named = [currency_in(" ".join([c.header, *c.sample[:1]])) for c in (*money, *roles.all("currency"))]
    cells = [cell for column in money for cell in column.sample]
    if not any("." in cell or "," in cell for cell in cells):
        cells += [cell for column in roles.all("balance") for cell in column.sample]
    return decimal_mark(context, cells, others, next(filter(None, named), currency))


def _statements(
    lines: Sequence[Line],
    rows: Sequence[Row],
    roles: Roles,
    table: Table,
    stated: Sequence[StatedBalance],
    context: FileContext,
) -> list[Statement]:
    """Returns a statement for each account and currency."""
    titled = number_in(table.titles)
    column = roles.one("account")
    numbers = {row.number: row.cell(column.index) for row in rows} if column else {}
    groups: dict[tuple[str, str], list[Line]] = {}
    for line in lines:
        groups.setdefault((numbers.get(line.row) or titled, line.currency), []).append(line)
    groups = groups or {(titled, currency_stated(table.titles)): []}
    by_currency: dict[str, list[StatedBalance]] = {}
    for balance in stated if len({number for number, _ in groups}) == 1 else ():  # only a sole account's
        by_currency.setdefault(balance.currency, []).append(balance)
    unnamed = by_currency.pop("", []) if len(groups) == 1 else []
    return [
        with_balances(
            Statement(context.name, "", currency, tuple(group), number=clean(number)),
            [*unnamed, *(by_currency.get(currency, []) if currency else [])],
        )
        for (number, currency), group in groups.items()
    ]
