"""Names the months for which a batch of files has no statement."""

import datetime as dt
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ledger_agents.domain.statement import Statement, period_of

_FEWEST_FILES = 3
_MONTH = dt.timedelta(35)


def missing_months(statements: Sequence[Statement]) -> Iterator[str]:
    """Yields a note for each account whose files leave months out. Balances that carry on show that none is."""
    by_account: dict[str, list[Statement]] = {}
    for statement in statements:
        by_account.setdefault(statement.account, []).append(statement)
    for account, its in by_account.items():
        if len({statement.source for statement in its}) >= _FEWEST_FILES and (gaps := list(_gaps(its))):
            yield f"The files have no statement of {account} for {', '.join(gaps)}."


def _gaps(statements: Sequence[Statement]) -> Iterator[str]:
    covered = 0
    for before, after in pairwise(sorted(statements, key=period_of)):
        covered, (start, end) = max(covered, _month(period_of(before)[1])), period_of(after)
        last = _month(end if end - start <= _MONTH else start) - 1  # a statement is of the month in which it ends
        carries_on = before.closing_balance is not None and before.closing_balance == after.opening_balance
        if covered < last and not carries_on and start - period_of(before)[1] > _MONTH / 2:
            yield _name(last) if covered + 1 == last else f"{_name(covered + 1)} to {_name(last)}"


def _month(date: dt.date) -> int:
    return 12 * date.year + date.month - 1


def _name(month: int) -> str:
    return f"{month // 12}-{month % 12 + 1:02}"
