"""Marks the lines and balances that may be wrong because a download stopped early. The formats find the signs."""

from collections.abc import Iterable, Sequence
from itertools import chain

from ledger_agents.domain.books import Books
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.statements.text import excerpt

BROKEN_OFF = "broken-off"


def adds_up(statement: Statement) -> bool:
    """Returns whether the lines lead from a stated opening balance to a stated closing balance."""
    opening, total = statement.opening_balance, sum(line.amount for line in statement.lines)
    return opening is not None and opening + total == statement.closing_balance


def cut_short(line: Line, file: str, evidence: str) -> Line:
    """Returns the line, held because the file may end inside it."""
    message = f"{file} seems to break off in row {line.row}: {evidence}."
    remedy = "Download the file again. Approve this line only if the bank shows the same date, amount and text."
    return line.replace(
        broken_off=True, balance=None, findings=(*line.findings, Finding(BROKEN_OFF, "hold", message, remedy))
    )


def is_cut(line: Line) -> bool:
    return any(finding.rule == BROKEN_OFF for finding in line.findings)


def with_last_text_checked(statement: Statement, books: Books | None) -> Statement:
    """Returns the statement with a possibly cut last text judged by the account's other texts.

    A text that only starts a known text is held. A known text is whole. Any other text may be either, so its line
    stays `broken_off` and is not held: its date and amount are whole, and most files that end so are complete.
    """
    last = next((line for line in statement.lines if line.broken_off and not line.findings), None)
    if last is None:
        return statement
    others = (line.description for line in statement.lines if line is not last)
    known = {
        text for text in chain(others, _cleared_texts(statement.account, books)) if text.startswith(last.description)
    }
    if known == {last.description}:
        checked = last.replace(broken_off=False)
    elif known and last.description not in known:
        checked = cut_short(last, statement.file, f'its text is only the start of "{excerpt(min(known))}"')
    else:
        return statement
    lines = tuple(checked if line is last else line for line in statement.lines)
    return statement.replace(lines=lines, broken_off=statement.broken_off or checked.broken_off)


def _cleared_texts(account: str, books: Books | None) -> Iterable[str]:
    postings = books.postings.get(account, ()) if books else ()
    return (mark.text for entry, index in postings for mark in entry.postings[index].marks)


def without_cut_balances(stated: Statement, derived: Statement) -> Statement:
    """Returns `derived` without the balances that were worked out from a cut line."""
    lines: Sequence[Line] = derived.lines
    if (cut := next((place for place, line in enumerate(lines) if is_cut(line)), None)) is None:
        return derived
    # The cut line is the file's last, so it is the oldest or the newest. A stated balance is always kept.
    oldest = cut < len(lines) - 1 - cut
    own = {line.row: line.balance for line in stated.lines}
    return derived.replace(
        lines=tuple(line.replace(balance=None) if own[line.row] is None else line for line in lines),
        opening_balance=stated.opening_balance if oldest else derived.opening_balance,
        closing_balance=derived.closing_balance if oldest else stated.closing_balance,
    )
