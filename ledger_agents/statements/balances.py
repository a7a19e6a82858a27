"""Puts a statement's lines oldest first, and checks them against the file's own balances."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate, groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from ledger_agents.domain.findings import Finding
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.statements.broken_off import without_cut_balances
from ledger_agents.statements.vocabulary import header_meanings

Numbers = Sequence[Decimal | None]


def links(amounts: Numbers, balances: Numbers) -> tuple[int, int]:
    """How many steps of the balance the amounts explain, in any one order and sign, and how many steps there are."""
    totals = list(accumulate((amount or 0 for amount in amounts), initial=Decimal(0)))
    known = [(index, balance) for index, balance in enumerate(balances) if balance is not None]
    held: Counter[tuple[int, int]] = Counter()
    steps = 0
    for (one, before), (other, after) in pairwise(known):
        moves = (totals[other + 1] - totals[one + 1], totals[other] - totals[one])
        steps += after != before or all(moves)
        held.update(
            (way, sign) for way, move in enumerate(moves) for sign in (1, -1) if move and sign * move == after - before
        )
    return max(held.values(), default=0), steps


def steps_by_size(sizes: Numbers, balances: Numbers, opening: Decimal | None = None) -> list[Decimal | None]:
    """For amounts without signs: each one's step of the balance, where that step is of its size."""

    def steps(sizes: Numbers, balances: Numbers) -> list[Decimal | None]:
        moves = (None if old is None or new is None else new - old for old, new in pairwise([opening, *balances]))
        return [
            move if move is not None and abs(move) == size else None for move, size in zip(moves, sizes, strict=True)
        ]

    return min(steps(sizes, balances), steps(sizes[::-1], balances[::-1])[::-1], key=lambda way: way.count(None))


_SAMPLE = 200
_BY_CHANCE = 2  # so few lines can add up against the order of their dates by accident
_DATE = attrgetter("date")
_REMEDY = "Check that the file is a whole download, with no filter on it and no row changed."


class _Chain(NamedTuple):
    """One way to read a running balance."""

    lines: Sequence[Line]  # in the order of booking
    sign: int  # -1 if the balance is what is owed, and so rises with spending

    def breaks(self) -> list[tuple[Line, Decimal]]:
        """The lines whose balance does not follow from the one before, with the balance that would."""
        found, running = [], None
        for line in self.lines:
            if running is not None:
                running += self.sign * line.amount
                if line.balance is not None and line.balance != running:
                    found.append((line, running))
            running = running if line.balance is None else line.balance
        return found


def _trend(lines: Sequence[Line]) -> int:
    """Positive if the dates mostly rise."""
    return sum((one.date < other.date) - (one.date > other.date) for one, other in pairwise(lines))


def _chains(lines: Sequence[Line]) -> Iterator[_Chain]:
    """The ways in which banks write a running balance, the commonest first."""
    trend = _trend(lines)
    natural, reverse = (lines[::-1], lines) if trend < 0 else (lines, lines[::-1])
    for sign in (1, -1):
        yield _Chain(natural, sign)
        if not trend:
            yield _Chain(reverse, sign)
    yield _Chain(
        [line if line.balance is None else line.replace(balance=line.balance + line.amount) for line in natural], 1
    )
    for sign in (1, -1):
        yield _Chain(sorted(reverse, key=_DATE), sign)
        yield _Chain(list(_at_day_ends(sorted(natural, key=_DATE))), sign)
    if len(lines) > _BY_CHANCE:
        yield _Chain(reverse, 1)


def _at_day_ends(lines: Sequence[Line]) -> Iterator[Line]:
    """For files that give each day one balance, on any or all of its lines."""
    for _, group in groupby(lines, _DATE):
        day = list(group)
        balances = {line.balance for line in day} - {None}
        if len(balances) == 1:
            day = [*(line.replace(balance=None) for line in day[:-1]), day[-1].replace(balance=balances.pop())]
        yield from day


def _steps(lines: Sequence[Line]) -> int:
    return sum(line.balance is not None for line in lines) - 1


def _best_chain(lines: Sequence[Line]) -> tuple[_Chain, int]:
    """The chain, and how many of its steps hold. A broken one is read in the usual way unless most do."""
    tried: list[tuple[_Chain, int]] = []
    for chain in _chains(lines):
        steps, broken = _steps(chain.lines), len(chain.breaks())
        if not broken and (steps or not tried):
            return chain, steps
        tried.append((chain, steps - broken))
    best = max(tried, key=lambda attempt: attempt[1])
    return best if 2 * best[1] >= _steps(lines) else (tried[0][0], 0)


def balance_direction(statement: Statement) -> int:
    """1 if the file's balances move with its amounts, -1 if against them, and 0 if it does not show."""
    sample = statement.lines[:_SAMPLE]
    if _steps(sample) > 0:
        chain, held = _best_chain(sample)
        if held:
            return chain.sign
    opening, closing = statement.opening_balance, statement.closing_balance
    closing = statement.lines[0].balance if closing is None and len(statement.lines) == 1 else closing
    total = sum(line.amount for line in statement.lines)
    if opening is None or closing is None or not total:
        return 0
    return 1 if closing - opening == total else -1 if opening - closing == total else 0


def settled(statement: Statement, *, card: bool, signed: bool) -> Statement:
    """`signed` says that the format writes a debt as a negative balance. Tables often do not."""
    if _stands_still(statement.lines):
        statement = statement.replace(lines=tuple(line.replace(balance=None) for line in statement.lines))
    if not signed and _counts_debt(statement, card):
        statement = _negated_balances(statement)
    if _steps(statement.lines) >= 0:
        return _checked(without_cut_balances(statement, _with_running_balance(statement)))
    lines = statement.lines[::-1] if _trend(statement.lines) < 0 else statement.lines
    return _checked(statement.replace(lines=tuple(sorted(lines, key=_DATE))))


def _stands_still(lines: Sequence[Line]) -> bool:
    """Whether the balance column repeats one figure, such as the balance on the day of the download."""
    return len(lines) > 2 and lines[0].balance is not None and all(line.balance == lines[0].balance for line in lines)


def _counts_debt(statement: Statement, card: bool) -> bool:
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
    chain = _Chain(_best_chain(statement.lines)[0].lines, 1)
    if _adds_up_both_ways(chain):
        orders = [lines for lines in (chain.lines, chain.lines[::-1]) if _is_borne_out(lines, statement)]
        if len(orders) != 1:
            return statement.replace(lines=tuple(line.replace(balance=None) for line in statement.lines))
        chain = _Chain(orders[0], 1)
    breaks = chain.breaks()
    opening, closing = _ends(sorted(chain.lines, key=_DATE) if breaks else chain.lines)
    if breaks and (shuffled := _opening_in_any_order(chain.lines)) is not None:
        breaks, opening, closing = [], shuffled, shuffled + sum(line.amount for line in chain.lines)
    lines = sorted(chain.lines, key=_DATE)
    if breaks:
        line, expected = breaks[0]
        fault = f"row {line.row} has a balance of {line.balance}, but the lines before it lead to {expected}"
        statement = _doubted(statement, fault + (f" ({len(breaks) - 1} more like it)" if len(breaks) > 1 else ""))
    else:
        lines = list(_rebalanced(lines, opening))
    return statement.replace(
        lines=tuple(lines),
        opening_balance=opening if statement.opening_balance is None else statement.opening_balance,
        closing_balance=closing if statement.closing_balance is None else statement.closing_balance,
    )


def _adds_up_both_ways(chain: _Chain) -> bool:
    """One day's lines can, as +x and -x do. The closing balance then hangs on which came first."""
    lines, reverse = chain.lines, _Chain(chain.lines[::-1], 1)
    one_day = all(line.date == lines[0].date for line in lines)
    return one_day and not chain.breaks() and not reverse.breaks() and _ends(lines) != _ends(reverse.lines)


def _is_borne_out(lines: Sequence[Line], statement: Statement) -> bool:
    """Whether the stated balances show this order. Without any: a fee is charged before it is refunded."""
    stated = (statement.opening_balance, statement.closing_balance)
    if stated != (None, None):
        return all(balance in (None, end) for balance, end in zip(stated, _ends(lines), strict=True))
    first, last = lines[0], lines[-1]
    refunded = first.amount < 0 < last.amount and first.description == last.description
    return refunded and "fee" in header_meanings(first.description)


def _ends(lines: Sequence[Line]) -> tuple[Decimal, Decimal]:
    known = [(index, line.balance) for index, line in enumerate(lines) if line.balance is not None]
    (first, after_first), (last, after_last) = known[0], known[-1]
    return (
        after_first - sum(line.amount for line in lines[: first + 1]),
        after_last + sum(line.amount for line in lines[last + 1 :]),
    )


def _opening_in_any_order(lines: Sequence[Line]) -> Decimal | None:
    """If the rows were sorted after their balances were worked out, each still starts where another ends, bar one."""
    if len(lines) <= _BY_CHANCE or any(line.balance is None for line in lines):
        return None
    starts = Counter(line.balance - line.amount for line in lines if line.balance is not None)
    starts.subtract(line.balance for line in lines if line.balance is not None)
    unmatched = list(starts.elements())
    return unmatched[0] if len(unmatched) == 1 else None


def _rebalanced(lines: Sequence[Line], running: Decimal) -> Iterator[Line]:
    for line in lines:
        running += line.amount
        yield line if line.balance == running else line.replace(balance=running)


def _checked(statement: Statement) -> Statement:
    opening, closing = statement.opening_balance, statement.closing_balance
    if opening is None or closing is None or any(doubt.rule == "statement-balance" for doubt in statement.findings):
        return statement
    reached = opening + sum(line.amount for line in statement.lines)
    if reached == closing:
        return statement
    return _doubted(statement, f"its lines lead from {opening} to {reached}, but its closing balance is {closing}")


def _doubted(statement: Statement, fault: str) -> Statement:
    message = f"{statement.file} does not add up: {fault}."
    doubt = Finding("statement-balance", "hold", message, _REMEDY, account=statement.account)
    return statement.replace(findings=(*statement.findings, doubt))
