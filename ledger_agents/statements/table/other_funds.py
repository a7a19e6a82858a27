"""Makes the candidates in which some rows moved no money, because a column sets them apart.

A wallet lists a payment that was funded by a card, although its own balance stays as it was.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from ledger_agents.statements.parsed import SkippedRow
from ledger_agents.statements.scoring.candidate import Candidate, Guess
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.table.roles import Roles
from ledger_agents.statements.text import excerpt

_MOST_VALUES = 8


def without_other_funds(candidate: Candidate, roles: Roles, rows: Sequence[Row]) -> Iterator[Candidate]:
    """Yields each reading that leads from the opening to the closing balance once a column's rows are left out."""
    statement, *others = candidate.parsed.statements
    opening, closing = statement.opening_balance, statement.closing_balance
    if others or opening is None or closing is None or roles.all("balance"):
        return
    total = sum(line.amount for line in statement.lines)
    if abs(total) == abs(closing - opening):
        return
    by_number = {row.number: row for row in rows}
    for column in (*roles.all("status"), *roles.free("text")):
        sums: dict[str, Decimal] = defaultdict(Decimal)
        for line in statement.lines:
            sums[by_number[line.row].cell(column.index)] += line.amount
        named = set(sums) - {""} if len(sums) <= _MOST_VALUES else set()
        for words in (each for word in sorted(named) for each in ({word}, named - {word})):
            if len(words) == len(sums) or total - sum(sums[word] for word in words) != closing - opening:
                continue
            gone = {line.row for line in statement.lines if by_number[line.row].cell(column.index) in words}
            skipped = (SkippedRow(number, "note", excerpt(str(by_number[number]))) for number in sorted(gone))
            kept = statement.replace(lines=tuple(line for line in statement.lines if line.row not in gone))
            # The sums may agree by chance, so a person sees this reading first.
            guess = Guess(f'rows with "{excerpt(min(words))}" in {column.name} are taken to move no money', False)
            yield replace(
                candidate,
                parsed=replace(candidate.parsed, statements=(kept,), skipped=(*candidate.parsed.skipped, *skipped)),
                how=f"{candidate.how}, with rows left out by {column.name}",
                guesses=(*candidate.guesses, guess),
                answer="",
            )
