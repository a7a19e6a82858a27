"""Finds the account number and the currency that are printed for a statement."""

from collections import Counter
from collections.abc import Sequence

from ledger_agents.domain.statement import Statement, period_of
from ledger_agents.statements.pdf.labels import MONEY_HEADERS, account_number
from ledger_agents.statements.pdf.parts import Part
from ledger_agents.statements.vocabulary import currency_in, header_meanings


def currency_of_part(part: Part) -> str:
    """Returns the currency of most amounts, or else of the headers, the balances or a label. It may be empty."""
    entries = [entry for table in part.tables for entry in table.entries if entry.cells]
    written = Counter(entry.cells[max(entry.cells)].currency for entry in entries)
    headers = [cell.text for cell in part.tables[0].header if header_meanings(cell.text) & MONEY_HEADERS]
    balances = [figure.token.currency for figure in part.figures if figure.kind in ("opening", "closing", "carried")]
    labels = [at.row.text for at in part.outside[:80] if at.index < part.start and _names_currency(at.words)]
    for found in (
        [code for code, _ in written.most_common(1)],
        map(currency_in, headers),
        balances,
        map(currency_in, labels),
    ):
        if len(codes := set(found) - {""}) == 1:
            return codes.pop()
    return ""


def _names_currency(words: str) -> bool:
    meanings = header_meanings(words)
    return "currency" in meanings and "foreign" not in meanings


def numbered(parts: Sequence[tuple[Part, Statement]]) -> list[Statement]:
    """Returns the statements with their account numbers. Statements of the same days are of different accounts."""
    done: list[Statement] = []
    for part, statement in parts:
        printed = [number for at in part.outside if at.index < part.start and (number := account_number(at))]
        number = printed[-1] if printed else done[-1].number if done else ""
        follows = (
            done and statement.opening_balance is not None and statement.opening_balance == done[-1].closing_balance
        )
        start, end = period_of(statement)
        same_days = [
            s for s in done[-20:] if s.number == number and period_of(s)[0] <= end and start <= period_of(s)[1]
        ]
        if same_days and not follows:
            number = f"account {len(done) + 1} of the file"
        done.append(statement.replace(number=number))
    return done
