"""Finds the figures around the lines that no arithmetic bears out. Each may be a balance or a total that is wrong."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate

from ledger_agents.domain.statement import Statement
from ledger_agents.statements.balances import has_running_balance
from ledger_agents.statements.scoring.candidate import Candidate, Figure
from ledger_agents.statements.scoring.score import Score


def stray_figures(candidate: Candidate) -> list[Figure]:
    if not candidate.figures:
        return []
    printed = {figure.amount for figure in candidate.figures}
    known = {abs(total.amount) for total in candidate.totals if total.amount}  # a wrong one is reported as such
    for statement in candidate.parsed.statements:
        known.update(map(abs, _borne_out(statement, printed)))
    return [figure for figure in candidate.figures if figure.amount not in known]


def _borne_out(statement: Statement, printed: set[Decimal]) -> Iterator[Decimal]:
    """Yields the counts, totals and balances that follow from the lines."""
    amounts = [line.amount for line in statement.lines]
    for part in (amounts, [x for x in amounts if x < 0], [x for x in amounts if x > 0]):
        yield from (Decimal(len(part)), sum(part, Decimal(0)))
    if has_running_balance(statement.lines):
        for line in statement.lines:
            if line.balance is not None:
                yield from (line.balance, line.balance - line.amount, line.balance + line.amount)
    if not (net := abs(sum(amounts, Decimal(0)))):
        yield from printed & {statement.opening_balance} & {statement.closing_balance}
        return
    for start in (x for x in printed if printed & {x + net, abs(x - net)}):  # a balance at one end
        yield start
        for order in (amounts, amounts[::-1]):
            yield from (balance for step in accumulate(order) for balance in (start + step, start - step))


def may_not_add_up(score: Score, strays: Sequence[Figure]) -> Figure | None:
    """Returns a stray figure if it could have checked the lines together with another figure, and nothing else does."""
    statements = score.candidate.parsed.statements
    if score.proved or score.failed or any(has_running_balance(each.lines) or not each.lines for each in statements):
        return None
    stated = {abs(x) for each in statements for x in (each.opening_balance, each.closing_balance) if x is not None}
    open_figures = {figure.amount: figure for figure in strays if figure.may_check and figure.amount not in stated}
    has_partner = score.passed > score.counts or any(each.opening_balance is not None for each in statements)
    has_partner |= score.candidate.has_trailer
    return next(iter(open_figures.values())) if len(open_figures) + has_partner > 1 else None
