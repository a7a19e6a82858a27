"""Judges the reading of a broker's table by the scoring that banks' tables go through."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ledger_agents.domain.statement import Line, Statement
from ledger_agents.statements.brokerage.columns import Columns
from ledger_agents.statements.brokerage.events import Signs
from ledger_agents.statements.brokerage.guesses import LayoutGuesses
from ledger_agents.statements.brokerage.headers import is_total
from ledger_agents.statements.brokerage.row_checks import ReadRow, RowChecks
from ledger_agents.statements.currency import by_currency
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.parsed import ColumnRole, Parsed
from ledger_agents.statements.scoring.candidate import Candidate, Guess, OtherAmount, PrintedTotal
from ledger_agents.statements.scoring.choose import reading_of
from ledger_agents.statements.scoring.score import score, total_problem
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.vocabulary import is_summary

_CASH = ("amount", "gross", "debit", "credit")


def assessed(
    by_account: Mapping[str, Sequence[ReadRow]],
    columns: Columns,
    body: Sequence[Row],
    signs: Signs,
    order: str,
    left_out: Sequence[str],
    context: FileContext,
) -> Parsed:
    """Returns a table's statements with their assessment. `left_out` names the file's parts that were not read."""

    def statement(number: str, lines: Sequence[Line]) -> Statement:
        return Statement(context.name, "", lines[0].currency, tuple(lines), number=number)

    rows = [row for each in by_account.values() for row in each]
    read = {row.line.row for row in rows}
    layout = LayoutGuesses(columns, {row.number: row for row in body if row.number in read}, rows, signs)
    guesses = (
        *(() if context.file.answer("columns") else layout.of_columns(order)),
        *(() if "currency" in context.file.answers else layout.of_currency()),
        *layout.of_words(),
        *(Guess(f"{part} is left out", about_money=False) for part in left_out),
    )
    # Each currency has a running balance of its own.
    parts = (by_currency(statement(number, [row.line for row in each])) for number, each in by_account.items())
    unchecked = Parsed(statements=tuple(part for each in parts for part in each))
    others, totals = _undated_amounts(columns, body, read, unchecked)
    result = score(Candidate(unchecked, layout.how_read(), others, totals, guesses=guesses))
    result.evidence += ["units times price gives the cash"] * any(row.adds_up for row in rows)
    judged = reading_of([result], context)
    [assessment] = judged.assessments
    assumed = tuple(guess.text for guess in guesses if guess.text in assessment.reason)

    in_balance = {row.line.row for row in rows if row.line.amount} - result.unchecked
    checks = RowChecks(rows, in_balance, lists_cash=bool(columns.all("amount", "debit", "gross")))
    checked = (statement(number, [*map(checks.checked, each)]) for number, each in by_account.items())
    return Parsed(
        statements=tuple(each.replace(findings=judged.statements[0].findings) for each in checked),
        date_format=order,
        columns=tuple(ColumnRole(i + 1, columns.header.cells[i], r or "ignored") for i, r in enumerate(columns.roles)),
        assessments=(replace(assessment, assumed=assumed),),
    )


def _undated_amounts(
    columns: Columns, body: Sequence[Row], read: set[int], parsed: Parsed
) -> tuple[tuple[OtherAmount, ...], tuple[PrintedTotal, ...]]:
    """Returns the rows with cash but no date that nothing explains, and the total that the lines must come to."""
    others, totals, rows = [], [], [row for row in body if row.number in read]
    undated = [row for row in body if row.number not in read and not columns.has_date(row)]
    for row in undated:
        figures = {role: figure for role in _CASH if (figure := columns.figure(row, role))}
        is_sum = all(figure == sum(columns.figure(each, role) for each in rows) for role, figure in figures.items())
        if not is_total(row) and not is_sum and not any(map(is_summary, row.cells)):
            others.append(OtherAmount(f"row {row.number}", str(row), "unexplained"))
        elif is_total(row) and "amount" in figures and len(parsed.statements) == sum(map(is_total, undated)) == 1:
            total = PrintedTotal(f"row {row.number}", "all", figures["amount"])
            if not is_sum or not total_problem(parsed.statements[0], total):  # a sum of unsigned cells shows nothing
                totals.append(total)
    return tuple(others), tuple(totals)
