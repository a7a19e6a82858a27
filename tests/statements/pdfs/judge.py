"""Reads a generated PDF, and says whether the reading is right, held, refused or misread."""

import tempfile
from collections import Counter
from pathlib import Path

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.statement import Source
from ledger_agents.statements.read import read_source
from ledger_agents.statements.saved_answers import SavedAnswers


def judged(layout, months, data, account=None):
    """Returns the outcome and its reason. `months` holds the truth, so a spoilt file that passes is misread."""
    own = "Liabilities:Card" if layout.card else "Assets:Bank"
    source = Source("statement.pdf", data, own if account is None else account)
    try:
        with tempfile.TemporaryDirectory() as home:
            statements = read_source(source, None, SavedAnswers(Path(home), "")).statements
    except Refusal as refusal:
        return "refused", refusal.message
    lines = [line for statement in statements for line in statement.lines]
    if findings := [finding for each in (*statements, *lines) for finding in each.findings]:
        return "held", findings[0].message
    got = Counter((line.date, line.amount) for line in lines)
    wanted = Counter((move.date, move.amount) for month in months for move in month.true_moves)
    if got != wanted:
        return "misread", f"lacks {list(wanted - got)[:2]}, has {list(got - wanted)[:2]}"
    if statements[-1].closing_balance not in (None, months[-1].closing):
        return "misread", f"closes with {statements[-1].closing_balance}, not {months[-1].closing}"
    if len({statement.number for statement in statements}) != layout.accounts:
        return "misread", "the accounts are not told apart"
    return "right", ""
