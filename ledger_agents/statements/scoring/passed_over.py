"""Finds the rows that a running balance passes over. Such rows moved no money, whatever the bank calls them."""

import datetime as dt
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from ledger_agents.domain.findings import Finding
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.statements.balances import best_running_balance, where

_LONGEST_PENDING = dt.timedelta(31)
_FEW_LINES = 4


class _Walk(Struct):
    """The result of following a running balance through lines in the order of booking."""

    lines: Sequence[Line]
    sign: int
    passed: list[Line] = []
    held: int = 0
    broken: int = 0
    sparse: bool = False  # some lines that moved money have no balance of their own


def without_passed_over(statement: Statement, file: str) -> tuple[Statement, list[Line]]:
    """Returns the statement without the rows that moved no money, and those rows.

    A row that lies outside the running balance, and may be either, is kept and held.
    """
    balances = [line.balance for line in statement.lines]
    blank = sum(balance is None for balance in balances)
    if blank == len(balances) or not (blank or any(one == other for one, other in pairwise(balances))):
        return statement, []
    running, held = best_running_balance(statement.lines)
    if running.breaks():
        walks = (_walk(lines, sign) for lines in (statement.lines, statement.lines[::-1]) for sign in (1, -1))
        walk = max(walks, key=lambda each: (-each.broken, each.held))
        if walk.held <= walk.broken or walk.broken >= len(running.breaks()):
            return statement, []
    else:
        inner = [index for index, line in enumerate(running.lines) if line.balance is not None]
        walk = _Walk(running.lines, running.sign, held=held, sparse=inner[-1] - inner[0] >= len(inner))
    passed, unclear = _at_the_ends(walk, statement)
    gone, doubted = {line.row for line in (*walk.passed, *passed)}, {line.row for line in unclear}
    kept = tuple(_held(x, file) if x.row in doubted else x for x in statement.lines if x.row not in gone)
    return statement.replace(lines=kept), [line for line in statement.lines if line.row in gone]


def _walk(lines: Sequence[Line], sign: int) -> _Walk:
    walk, before = _Walk(lines, sign), None
    blank: list[Line] = []
    for line in lines:
        if line.balance is None:
            blank.append(line)
            continue
        if before is not None:
            step = sign * (line.balance - before)
            if step == line.amount + sum(each.amount for each in blank):
                walk.held += 1
                walk.sparse |= bool(blank)
            elif step == line.amount:
                walk.held += 1
                walk.passed += blank
            elif not step:
                walk.passed += [*blank, line]
            else:
                walk.broken += 1
        before, blank = line.balance, []
    return walk


def _at_the_ends(walk: _Walk, statement: Statement) -> tuple[list[Line], list[Line]]:
    """Returns the rows before the first balance and after the last that moved no money, and those that may not have."""
    known = [(index, line.balance) for index, line in enumerate(walk.lines) if line.balance is not None]
    (first, after_first), (last, after_last) = known[0], known[-1]
    older, newer = ([x for x in part if x.amount] for part in (walk.lines[:first], walk.lines[last + 1 :]))
    every_line = not walk.sparse and (walk.held > 0 or len(walk.lines) <= _FEW_LINES)
    passed, unclear = [], []
    if statement.opening_balance is not None:
        if statement.opening_balance + walk.sign * walk.lines[first].amount == after_first:
            passed += older if sum(line.amount for line in older) != 0 else []
    elif every_line and walk.held:  # a day's balance may stand on its last line only
        unclear += [line for line in older if line.date != walk.lines[first].date]
    if statement.closing_balance is not None:
        if statement.closing_balance == after_last and sum(line.amount for line in newer) != 0:
            passed += newer
    elif every_line and newer:
        dates = [line.date for line in newer]
        if walk.held and max(dates) - min(dates) <= _LONGEST_PENDING:
            passed += newer
        else:
            unclear += [line for line in newer if line.date != walk.lines[last].date]
    return passed, unclear


def _held(line: Line, file: str) -> Line:
    message = f"{file}, {where(line)} has no balance, unlike the other rows, so it may only be reserved."
    finding = Finding("statement-reading", "hold", message, "Approve it if the bank shows it as booked.")
    return line.replace(findings=(*line.findings, finding))
