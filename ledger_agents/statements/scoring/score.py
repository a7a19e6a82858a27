"""Scores a candidate by the file's own arithmetic: running balances, opening and closing balances, totals, counts."""

from decimal import Decimal
from itertools import pairwise

from msgspec import Struct

from ledger_agents.domain.statement import Line, Statement
from ledger_agents.statements.balances import best_running_balance, has_running_balance
from ledger_agents.statements.scoring.candidate import Candidate, OtherAmount, PrintedTotal


class Score(Struct):
    candidate: Candidate
    passed: int = 0  # the number of checks that hold
    failed: int = 0
    counts: int = 0  # how many of the checks that hold are counts, which say nothing of the amounts
    evidence: list[str] = []  # the kinds of check that hold
    wrong_totals: list[tuple[int, str]] = []  # a statement's index, and the problem
    unchecked: set[int] = set()  # the rows of the lines whose amounts no check bears out
    complete: bool = True  # a row that was missing at either end would have shown

    @property
    def unexplained(self) -> list[OtherAmount]:
        return [other for other in self.candidate.others if other.fate == "unexplained"]

    @property
    def proved(self) -> bool:
        return self.passed > 0 and not self.failed and not self.unchecked and self.complete

    @property
    def shows_columns(self) -> bool:
        """Whether enough checks hold to show that the right figures were taken for the amounts."""
        return self.passed - self.counts >= max(1, self.failed)

    @property
    def rank(self) -> tuple[bool, bool, int, int, int]:
        """The greater, the better the arithmetic supports the reading."""
        margin = self.shows_columns * (self.passed - self.failed)
        return self.proved, self.shows_columns, -len(self.unexplained), margin, -len(self.candidate.picked)

    def note(self, holds: bool, evidence: str) -> bool:
        self.passed += holds
        self.failed += not holds
        if holds and evidence not in self.evidence:
            self.evidence.append(evidence)
        return holds


def score(candidate: Candidate) -> Score:
    result = Score(candidate)
    for index, statement in enumerate(candidate.parsed.statements):
        if statement.lines and not any(line.amount for line in statement.lines):
            continue  # any column of zeros leads from a balance to the same balance
        unchecked = _by_running_balance(statement, result)
        whole = _by_ends(statement, result)
        summed: set[int] = set()
        sides: set[str] = set()
        for total in (total for total in candidate.totals if total.statement == index):
            problem = total_problem(statement, total)
            if result.note(
                not problem, "the printed count agrees" if total.amount is None else "the printed totals agree"
            ):
                summed.update(line.row for line in _lines_of(statement, total) if total.amount is not None)
                sides.add(total.side)
                result.counts += total.amount is None
            else:
                result.wrong_totals.append((index, problem))
        result.unchecked |= _by_chance(statement, unchecked & candidate.picked)
        if not whole:
            result.unchecked |= unchecked - summed
            result.complete &= "all" in sides or sides == {"in", "out"}
    return result


def _by_running_balance(statement: Statement, result: Score) -> set[int]:
    """Scores each step of the running balance, and returns the rows that no step bears out."""
    if not has_running_balance(statement.lines):
        return {line.row for line in statement.lines if line.amount}
    running, held = best_running_balance(statement.lines)
    lines = running.lines
    known = [index for index, line in enumerate(lines) if line.balance is not None]
    unchecked = [*lines[: known[0] + 1], *lines[known[-1] + 1 :]]
    if (opening := statement.opening_balance) is not None:
        step, moved = (lines[known[0]].balance or 0) - opening, sum(line.amount for line in lines[: known[0] + 1])
        if step == running.sign * moved or (len(known) == 1 and step == -moved):
            result.note(True, "the running balance adds up")
            unchecked = list(lines[known[-1] + 1 :])
    if held < len(known) - 1:
        broken = {line.row for line, _ in running.breaks()}
        for before, after in pairwise(known):
            unchecked += lines[before + 1 : after + 1] if lines[after].row in broken else ()
        result.failed += len(broken)
    if held:
        result.note(True, "the running balance adds up")
        result.passed += held - 1
    return {line.row for line in unchecked if line.amount}


def _by_ends(statement: Statement, result: Score) -> bool:
    """Returns whether the lines lead from a stated opening balance to a stated closing balance, under either sign."""
    opening, closing = statement.opening_balance, statement.closing_balance
    if opening is None or closing is None:
        return False
    holds = abs(closing - opening) == abs(sum(line.amount for line in statement.lines))
    return result.note(holds, "the lines lead from the opening to the closing balance")


def _by_chance(statement: Statement, picked: set[int]) -> set[int]:
    """Returns the picked rows if they come to a sum such as 2.00, which a single wrong digit elsewhere makes up for."""
    amounts = [line.amount for line in statement.lines if line.row in picked]
    return picked if amounts and len(sum(amounts, Decimal(0)).normalize().as_tuple().digits) == 1 else set()


def _lines_of(statement: Statement, total: PrintedTotal) -> list[Line]:
    return [
        line
        for line in statement.lines
        if (total.rows is None or line.row in total.rows)
        and (total.side == "all" or (line.amount and (line.amount > 0) == (total.side == "in")))
    ]


def total_problem(statement: Statement, total: PrintedTotal) -> str:
    """Returns how a printed total disagrees with its lines, or an empty string."""
    lines = _lines_of(statement, total)
    reached = abs(sum(line.amount for line in lines))
    if total.amount is not None and abs(total.amount) != reached:
        return f"{total.place} has a total of {abs(total.amount)}, but its lines come to {reached}"
    if total.count not in (None, len(lines)):
        return f"{total.place} counts {total.count} lines, but there are {len(lines)}"
    return ""
