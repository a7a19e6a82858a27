"""Puts a statement's lines oldest first, and checks them against the file's own balances."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from ledger_agents.domain.findings import Finding
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.statements.broken_off import without_cut_balances
from ledger_agents.statements.text import excerpt
from ledger_agents.statements.vocabulary import header_meanings

_SAMPLE = 200
_BY_CHANCE = 2  # so few lines can add up against the order of their dates by accident
_DATE = attrgetter("date")
_REMEDY = "Check that the file is a whole download, with no filter on it and no row changed."


class RunningBalance(NamedTuple):
    """A way to read a running balance: an order of the lines, and a sign."""

    lines: Sequence[Line]  # in the order of booking
    sign: int  # -1 if the balance is what is owed, and so rises with spending

    def breaks(self) -> list[tuple[Line, Decimal]]:
        """Returns each line whose balance does not follow from the line before, with the expected balance."""
        found, running = [], None
        for line in self.lines:
            if running is not None:
                running += self.sign * line.amount
                if line.balance is not None and line.balance != running:
                    found.append((line, running))
            running = running if line.balance is None else line.balance
        return found


def _trend(lines: Sequence[Line]) -> int:
    """Returns a positive number if the dates mostly rise, and a negative number if they mostly fall."""
    return sum((one.date < other.date) - (one.date > other.date) for one, other in pairwise(lines))


def _balance_readings(lines: Sequence[Line]) -> Iterator[RunningBalance]:
    """Yields the ways in which banks write a running balance, the commonest first."""
    trend = _trend(lines)
    natural, reverse = (lines[::-1], lines) if trend < 0 else (lines, lines[::-1])
    for sign in (1, -1):
        yield RunningBalance(natural, sign)
        if not trend:
            yield RunningBalance(reverse, sign)
    yield RunningBalance(
        [line if line.balance is None else line.replace(balance=line.balance + line.amount) for line in natural], 1
    )
    for sign in (1, -1):
        yield RunningBalance(sorted(reverse, key=_DATE), sign)
        yield RunningBalance(list(_at_day_ends(sorted(natural, key=_DATE))), sign)
    if len(lines) > _BY_CHANCE:
        yield RunningBalance(reverse, 1)


def _at_day_ends(lines: Sequence[Line]) -> Iterator[Line]:
    """Yields the lines with each day's balance on its last line, where a day has a single balance."""
    for _, group in groupby(lines, _DATE):
        day = list(group)
        balances = {line.balance for line in day} - {None}
        if len(balances) == 1:
            day = [*(line.replace(balance=None) for line in day[:-1]), day[-1].replace(balance=balances.pop())]
        yield from day


def _steps(lines: Sequence[Line]) -> int:
    return sum(line.balance is not None for line in lines) - 1


def best_running_balance(lines: Sequence[Line]) -> tuple[RunningBalance, int]:
    """Returns the best reading and how many of its steps add up. If under half do, the commonest is used."""
    tried: list[tuple[RunningBalance, int]] = []
    for reading in _balance_readings(lines):
        steps, broken = _steps(reading.lines), len(reading.breaks())
        if not broken and (steps or not tried):
            return reading, steps
        tried.append((reading, steps - broken))
    best = max(tried, key=lambda attempt: attempt[1])
    return best if 2 * best[1] >= _steps(lines) else (tried[0][0], 0)


def balance_direction(statement: Statement) -> int:
    """Returns 1 if the balances move with the amounts, -1 if against them, and 0 if that does not show."""
    sample = statement.lines[:_SAMPLE]
    if _steps(sample) > 0:
        reading, held = best_running_balance(sample)
        if held:
            return reading.sign
    opening, closing = statement.opening_balance, statement.closing_balance
    closing = statement.lines[0].balance if closing is None and len(statement.lines) == 1 else closing
    total = sum(line.amount for line in statement.lines)
    if opening is None or closing is None or not total:
        return 0
    return 1 if closing - opening == total else -1 if opening - closing == total else 0


def with_balances_checked(statement: Statement, *, card: bool, signed: bool) -> Statement:
    """Returns the statement oldest first, with a finding if its lines and balances disagree.

    `signed` says that the format writes a debt as a negative balance. Tables often do not.
    """
    if _repeats_one_balance(statement.lines):
        statement = statement.replace(lines=tuple(line.replace(balance=None) for line in statement.lines))
    if not signed and _counts_debt(statement, card):
        statement = _negated_balances(statement)
    if _steps(statement.lines) >= 0:
        return _checked(without_cut_balances(statement, _with_running_balance(statement)))
    lines = statement.lines[::-1] if _trend(statement.lines) < 0 else statement.lines
    return _checked(statement.replace(lines=tuple(sorted(lines, key=_DATE))))


def has_running_balance(lines: Sequence[Line]) -> bool:
    return any(line.balance is not None for line in lines) and not _repeats_one_balance(lines)


def _repeats_one_balance(lines: Sequence[Line]) -> bool:
    """Returns whether the balance column repeats a figure, such as the balance on the day of the download."""
    return len(lines) > 2 and lines[0].balance is not None and all(line.balance == lines[0].balance for line in lines)


def _counts_debt(statement: Statement, card: bool) -> bool:
    """Returns whether the balances state what is owed, so that a positive balance is a debt."""
    if direction := balance_direction(statement):
        return direction < 0
    stated = (statement.opening_balance, statement.closing_balance, *(line.balance for line in statement.lines))
    return card and all(balance >= 0 for balance in stated if balance is not None)


def _negated_balances(statement: Statement) -> Statement:
    def negated(balance: Decimal | None) -> Decimal | None:
        return balance and -balance

    return statement.replace(
        lines=tuple(line.replace(balance=negated(line.balance)) for line in statement.lines),
        opening_balance=negated(statement.opening_balance),
        closing_balance=negated(statement.closing_balance),
    )


def _with_running_balance(statement: Statement) -> Statement:
    """Returns the statement oldest first, with the balances that its running balance implies."""
    reading = RunningBalance(best_running_balance(statement.lines)[0].lines, 1)
    if _adds_up_both_ways(reading):
        orders = [lines for lines in (reading.lines, reading.lines[::-1]) if _is_confirmed(lines, statement)]
        if len(orders) != 1:
            return statement.replace(lines=tuple(line.replace(balance=None) for line in statement.lines))
        reading = RunningBalance(orders[0], 1)
    breaks = reading.breaks()
    opening, closing = _ends(sorted(reading.lines, key=_DATE) if breaks else reading.lines)
    if breaks and (shuffled := _opening_in_any_order(reading.lines)) is not None:
        breaks, opening, closing = [], shuffled, shuffled + sum(line.amount for line in reading.lines)
    lines = sorted(reading.lines, key=_DATE)
    if breaks:
        line, expected = breaks[0]
        problem = f"{where(line)} has a balance of {line.balance}, but the lines before it lead to {expected}"
        statement = with_finding(statement, problem + (f" ({len(breaks) - 1} more like it)" if len(breaks) > 1 else ""))
    else:
        lines = list(_with_balances_in_order(lines, opening))
    # The bank has stated no balance after lines that follow its last one.
    last = closing if reading.lines[-1].balance is not None else None
    return statement.replace(
        lines=tuple(lines),
        opening_balance=opening if statement.opening_balance is None else statement.opening_balance,
        closing_balance=last if statement.closing_balance is None else statement.closing_balance,
    )


def _adds_up_both_ways(reading: RunningBalance) -> bool:
    """Returns whether a single day's lines add up in both orders, as +x and -x do, to different balances."""
    lines, reverse = reading.lines, RunningBalance(reading.lines[::-1], 1)
    one_day = all(line.date == lines[0].date for line in lines)
    return one_day and not reading.breaks() and not reverse.breaks() and _ends(lines) != _ends(reverse.lines)


def _is_confirmed(lines: Sequence[Line], statement: Statement) -> bool:
    """Returns whether the stated balances show this order. If none are stated, a fee precedes its refund."""
    stated = (statement.opening_balance, statement.closing_balance)
    if stated != (None, None):
        return all(balance in (None, end) for balance, end in zip(stated, _ends(lines), strict=True))
    first, last = lines[0], lines[-1]
    refunded = first.amount < 0 < last.amount and first.description == last.description
    return refunded and "fee" in header_meanings(first.description)


def _ends(lines: Sequence[Line]) -> tuple[Decimal, Decimal]:
    """Returns the opening and closing balances that the lines' running balance implies."""
    known = [(index, line.balance) for index, line in enumerate(lines) if line.balance is not None]
    (first, after_first), (last, after_last) = known[0], known[-1]
    return (
        after_first - sum(line.amount for line in lines[: first + 1]),
        after_last + sum(line.amount for line in lines[last + 1 :]),
    )


def _opening_in_any_order(lines: Sequence[Line]) -> Decimal | None:
    """Returns the opening balance of rows that were sorted after their balances were worked out.

    Each such row starts at the balance where another row ends, except the first.
    """
    if len(lines) <= _BY_CHANCE or any(line.balance is None for line in lines):
        return None
    starts = Counter(line.balance - line.amount for line in lines if line.balance is not None)
    starts.subtract(line.balance for line in lines if line.balance is not None)
    unmatched = list(starts.elements())
    return unmatched[0] if len(unmatched) == 1 else None


def _with_balances_in_order(lines: Sequence[Line], running: Decimal) -> Iterator[Line]:
    """Yields the lines without each balance that is wrong for the order of their dates."""
    for line in lines:
        running += line.amount
        yield line if line.balance in (running, None) else line.replace(balance=None)


def _checked(statement: Statement) -> Statement:
    """Returns the statement, with a finding if its lines do not lead from its opening to its closing balance."""
    opening, closing = statement.opening_balance, statement.closing_balance
    if opening is None or closing is None or any(finding.rule == "statement-balance" for finding in statement.findings):
        return statement
    reached = opening + sum(line.amount for line in statement.lines)
    if reached == closing:
        return statement
    return with_finding(statement, f"its lines lead from {opening} to {reached}, but its closing balance is {closing}")


def where(line: Line) -> str:
    """Returns a line's place in its file, for a message. A page has no numbered rows, so its line is quoted."""
    if not line.place:
        return f"row {line.row}"
    return f'the line of {line.date}, "{excerpt(line.description)}", {line.amount}, on page {line.place.page}'


def with_finding(statement: Statement, problem: str) -> Statement:
    message = f"{statement.file} does not add up: {problem}."
    finding = Finding("statement-balance", "hold", message, _REMEDY, account=statement.account)
    return statement.replace(findings=(*statement.findings, finding))
