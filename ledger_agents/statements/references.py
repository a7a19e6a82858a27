"""Keeps a bank's reference as a line's id only where the reference identifies that line."""

import re
from collections import Counter
from collections.abc import Sequence

from ledger_agents.domain.statement import Line, Statement

_NONZERO_DIGIT = re.compile("[1-9]")  # NONREF, NOTPROVIDED, N/A and 000000 have no such digit


def with_unique_references(statements: Sequence[Statement]) -> list[Statement]:
    """Returns the statements without the ids that are placeholders, dates, or shared by different lines."""
    uses = {(s.number, line.bank_id, line.date, line.amount) for s in statements for line in s.lines}
    in_file = Counter((number, reference) for number, reference, *_ in uses)
    checked = []
    for statement in statements:
        counts = Counter(line.bank_id for line in statement.lines)
        unique = {name for name, count in counts.items() if count == 1 and in_file[statement.number, name] == 1}
        lines = (x if x.bank_id in unique and _is_meaningful(x) else x.replace(bank_id="") for x in statement.lines)
        checked.append(statement.replace(lines=tuple(lines)))
    return checked


def _is_meaningful(line: Line) -> bool:
    """Returns whether the line's id is neither a placeholder nor the line's date."""
    day = line.date.isoformat().replace("-", "")
    return bool(_NONZERO_DIGIT.search(line.bank_id)) and line.bank_id.replace("-", "") not in (day, day[2:])
