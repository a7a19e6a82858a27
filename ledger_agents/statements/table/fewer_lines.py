"""Makes the candidates in which some rows are not lines, although no known word says so. Sums or places show it.

The sums may agree by chance, so each of these readings rests on a guess that a person sees first.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from ledger_agents.domain.statement import Line, Statement
from ledger_agents.statements.parsed import SkippedRow
from ledger_agents.statements.scoring.candidate import Candidate, Guess, PrintedTotal
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.table.guesses import how_read, unknown_worded
from ledger_agents.statements.table.roles import Roles
from ledger_agents.statements.text import excerpt
from ledger_agents.statements.vocabulary import cell_meaning

_UNLESS = " (to keep it as a line, answer amount=NAME on its columns)"
_MOST_VALUES = 8
_FEWEST_LINES = 3  # the sum of fewer is too often the amount of another line


def with_fewer_lines(candidate: Candidate, roles: Roles, rows: Sequence[Row], *, ends: bool) -> Iterator[Candidate]:
    """Yields the further readings of a table with no running balance. `ends` allows balances under unknown labels."""
    statement, *others = candidate.parsed.statements
    if others or roles.all("balance") or not statement.lines:
        return
    yield from _without_newest(candidate, statement, roles, rows)
    total = sum((line.amount for line in statement.lines), Decimal(0))
    if statement.opening_balance is None or statement.closing_balance is None:
        yield from _with_sums_at_the_ends(candidate, statement, total) if ends else ()
    elif abs(total) != abs(step := statement.closing_balance - statement.opening_balance):
        yield from _without_other_funds(candidate, statement, total - step, roles, rows)


def _without_newest(
    candidate: Candidate, statement: Statement, roles: Roles, rows: Sequence[Row]
) -> Iterator[Candidate]:
    """Yields the reading without the newest rows, if they alone have another word where all the rest agree."""
    lines = statement.lines[::-1] if statement.lines[0].date > statement.lines[-1].date else statement.lines
    by_number = {row.number: row for row in rows}
    for column in (*(c for c in roles.all("status") if not c.means("counterparty")), *unknown_worded(roles)):
        cells = [by_number[line.row].cell(column.index) for line in lines]
        # A pending row may be printed above a list that runs from old to new.
        for ordered, words in ((lines, cells), (lines[::-1], cells[::-1])):
            older = words.count(words[0])
            gone, word = ordered[older:], words[-1]
            if not words[0] or word in ("", words[0]) or cell_meaning(word) or set(words[older:]) != {word}:
                continue
            kept = ordered[:older]
            newest = min(line.date for line in gone) >= max(line.date for line in kept)
            own_side = {line.amount < 0 for line in gone}.isdisjoint(line.amount < 0 for line in kept)
            if newest and not own_side and older >= _FEWEST_LINES * len(gone):
                how = f'rows with "{excerpt(word)}" in {column.name} taken to be pending'
                guess = f"there are {how} (to keep them, answer ignore={column.index + 1} on its columns)"
                # The guess about this column gives way to a more exact one.
                guesses = tuple(each for each in candidate.guesses if column.name not in each.text)
                base = replace(candidate, how=how_read(roles), guesses=guesses)
                pending = _without(base, statement, gone, "pending", guess, how)
                yield replace(pending, headers=candidate.headers + 0.5)  # it wins, unless the sums say otherwise
                return


def _with_sums_at_the_ends(candidate: Candidate, statement: Statement, total: Decimal) -> Iterator[Candidate]:
    """Yields the readings in which the first and last rows are balances, or the last is a total."""
    if len(statement.lines) < _FEWEST_LINES + 2:
        return
    first, *between, last = statement.lines
    payees = {line.description for line in between}  # a label is no payee of the lines
    if last.amount and 2 * last.amount == total and last.description not in payees:
        guess = f'"{excerpt(last.description)}" is taken for a total{_UNLESS}'
        summed = _without(candidate, statement, [last], "summary", guess, "a total at the end")
        # The same sums fit a first row that is the opening balance, which is seldom negative.
        if first.amount < 0 or first.description in payees:
            yield replace(summed, totals=(*summed.totals, PrintedTotal(f"row {last.row}", "all", last.amount)))
            return
    for oldest, newest in ((first, last), (last, first)):
        gone = [oldest] * (statement.opening_balance is None) + [newest] * (statement.closing_balance is None)
        opening = oldest.amount if statement.opening_balance is None else statement.opening_balance
        closing = newest.amount if statement.closing_balance is None else statement.closing_balance
        labelled = payees.isdisjoint(line.description for line in gone)
        if labelled and closing and opening + total - sum(line.amount for line in gone) == closing:
            balanced = statement.replace(opening_balance=opening, closing_balance=closing)
            guess = f'"{excerpt(gone[0].description)}" is taken for a balance{_UNLESS}'
            yield _without(candidate, balanced, gone, "summary", guess, "balances at the ends")


def _without_other_funds(
    candidate: Candidate, statement: Statement, excess: Decimal, roles: Roles, rows: Sequence[Row]
) -> Iterator[Candidate]:
    """Yields the readings without the rows that a column sets apart, and that add up to the excess.

    A wallet lists a payment that was funded by a card, although its own balance stays as it was.
    """
    by_number = {row.number: row for row in rows}
    for column in (*roles.all("status"), *roles.free("text"), *roles.all("more-text")):
        groups: dict[str, list[Line]] = defaultdict(list)
        for line in statement.lines:
            groups[by_number[line.row].cell(column.index)].append(line)
        named = set(groups) - {""} if len(groups) <= _MOST_VALUES else set()
        for words in (each for word in sorted(named) for each in ({word}, named - {word})):
            gone = [line for word in words for line in groups[word]]
            if len(words) < len(groups) and sum(line.amount for line in gone) == excess:
                guess = f'rows with "{excerpt(min(words))}" in {column.name} are taken to move no money'
                yield _without(candidate, statement, gone, "note", guess, f"rows left out by {column.name}")


def _without(
    candidate: Candidate, statement: Statement, gone: Collection[Line], kind: str, guess: str, how: str
) -> Candidate:
    numbers = {line.row for line in gone}
    kept = statement.replace(lines=tuple(line for line in statement.lines if line.row not in numbers))
    skipped = (*candidate.parsed.skipped, *(SkippedRow.of(line, kind) for line in gone))
    return replace(
        candidate,
        parsed=replace(candidate.parsed, statements=(kept,), skipped=skipped),
        how=f"{candidate.how}, with {how}",
        guesses=(*candidate.guesses, Guess(guess, about_money=False)),
        answer="",
    )
