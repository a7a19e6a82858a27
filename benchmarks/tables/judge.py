"""Reads an invented month with no ledger and no answers, and compares the result with the right values."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from types import ModuleType

from benchmarks.tables.month import Layout, Month
from ledger_agents.domain.errors import Ambiguous, Refusal
from ledger_agents.domain.statement import Source
from ledger_agents.statements.read import Reading, read_source
from ledger_agents.statements.saved_answers import SavedAnswers

RESULTS = ("right", "right but held", "asked", "refused", "wrong but held", "misread")


def layouts_in(module: ModuleType) -> list[Layout]:
    return [each for each in vars(module).values() if isinstance(each, Layout)]


def _read(layout: Layout, month: Month, home: Path) -> Reading:
    source = Source(layout.name, layout.file(month), "Liabilities:Card" if layout.card else "Assets:Bank")
    return read_source(source, None, SavedAnswers(home, ""))


def result(layout: Layout, month: Month, home: Path) -> tuple[str, str]:
    """Returns one of `RESULTS`, and the reason."""
    try:
        statements = _read(layout, month, home).statements
    except Refusal as refusal:
        return "asked" if isinstance(refusal, Ambiguous) else "refused", str(refusal)
    lines = [line for statement in statements for line in statement.lines]
    got, want = (Counter((x.date, x.amount) for x in each) for each in (lines, month.movements))
    texts = all(any(x.text.casefold() in line.description.casefold() for line in lines) for x in month.movements)
    held = next((finding.message for each in (*statements, *lines) for finding in each.findings), "")
    if got == want and texts and statements[-1].closing_balance in (None, month.closing):
        return "right but held" if held else "right", held
    wrong = f"lacks {list(want - got)[:1]}, has {list(got - want)[:1]}" if got != want else "a text or the balance"
    return "wrong but held" if held else "misread", wrong


def damaged(layout: Layout, month: Month, seed: int) -> list[Month]:
    """Returns copies that lack a row or have a digit changed: in the first row, another, the last, or a summary."""
    return [copy for copy in _changes(month, random.Random(seed)) if layout.file(copy) != layout.file(month)]


def _changes(month: Month, chance: random.Random) -> Iterator[Month]:
    def changed(number: Decimal) -> Decimal:
        sign, digits, exponent = number.as_tuple()
        place = chance.randrange(len(digits))
        return Decimal((sign, (*digits[:place], digits[place] % 9 + 1, *digits[place + 1 :]), int(exponent)))

    movements = list(month.movements)
    for index in (0, chance.randrange(1, len(movements) - 1), len(movements) - 1):
        before, movement, after = movements[:index], movements[index], movements[index + 1 :]
        yield replace(month, movements=[*before, *after])
        yield replace(month, movements=[*before, replace(movement, amount=changed(movement.amount)), *after])
        yield replace(month, movements=[*before, replace(movement, balance=changed(movement.balance)), *after])
    yield replace(month, opening=changed(month.opening))
    yield replace(month, closing=changed(month.closing))
    yield replace(month, money_out=changed(month.money_out))


def outcome(layout: Layout, month: Month, home: Path) -> str:
    """Returns proved, plain, held or refused."""
    try:
        assessment = _read(layout, month, home).assessment
    except Refusal:
        return "refused"
    assert assessment
    return assessment.outcome
