"""Tells whether a row is the bank's later word on a seen line."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from ledger_agents.domain.statement import Line, Statement
from ledger_agents.matching.identity.alignment import Alignment, Link
from ledger_agents.matching.identity.format_differences import FormatDifferences
from ledger_agents.matching.identity.odds import MOST_TIP
from ledger_agents.matching.identity.seen_lines import UNSETTLED_DAYS, SeenLine, covered_days, wording


class StatementEnd:
    """The last day of a statement, and what has been seen beyond it."""

    def __init__(self, statement: Statement, lines: Sequence[SeenLine]) -> None:
        self.day, self.is_stated = covered_days(statement)[1], statement.end is not None
        later = [seen for seen in lines if seen.line.date > self.day]
        self.has_later_lines = bool(later)
        self.later_statements = {order for seen in later for order in seen.listed_by}


def stated_corrections(statement: Statement, lines: Sequence[SeenLine]) -> Alignment:
    """Links the rows and drops the lines that the bank itself says that it replaces or deletes."""
    result = Alignment()
    if statement.typed or not (statement.deletes or any(row.corrects for row in statement.lines)):
        return result
    by_id: dict[str, list[SeenLine]] = defaultdict(list)
    for seen in lines:
        for name in {copy.bank_id for copy in seen.copies.values()} - {""}:
            by_id[name].append(seen)
    for position, row in enumerate(statement.lines):
        # If the correction was seen before, it is an ordinary row now.
        if row.bank_id == row.corrects or row.bank_id not in by_id:
            for seen in by_id.pop(row.corrects, [])[-1:]:
                result.links[position] = Link(seen, 1.0, revises=wording(row) != wording(seen.line))
    replaced = {link.seen for link in result.links.values()}
    for name in statement.deletes:
        named = [seen for seen in by_id.get(name, ()) if seen not in replaced]
        result.dropped |= dict.fromkeys(named, 1.0 if len(named) == 1 else 0.5)
    result.relation = "corrects" if result.links or result.dropped else "first"
    return result


def is_revision(row: Line, seen: SeenLine, differences: FormatDifferences, statement_end: StatementEnd) -> bool:
    """Whether the bank has changed the line. The row may instead be an older download's, or in another format."""
    old = seen.line
    if row.typed and not old.typed:  # an assistant's statement corrects nothing that a bank has said
        return False
    if row.broken_off or (row.date, row.amount, row.description) == (old.date, old.amount, old.description):
        return False
    if old.broken_off:
        return True
    is_older = _is_older(row, seen, statement_end)
    if is_older or row.amount != old.amount:
        return not is_older
    is_full_mark = bool(old.description) and seen.has_banks_date
    is_new_wording = all((copy.date, copy.description) != (row.date, row.description) for copy in seen.copies.values())
    return differences.keeps_format and is_full_mark and is_new_wording and row.ofx == old.ofx


def _is_older(row: Line, seen: SeenLine, end: StatementEnd) -> bool:
    """Whether the row was downloaded before the seen line. If the files' days cannot tell, a tip or a date does."""
    old = seen.line
    has_tip = abs(row.amount) < abs(old.amount) <= abs(row.amount) * Decimal(str(MOST_TIP))
    looks_older = has_tip or old.date > row.date or row.amount == old.amount
    if not seen.listed_until:
        return looks_older and end.has_later_lines and (end.day - row.date).days <= UNSETTLED_DAYS
    # A table ends with its last row, though it may have been downloaded days later.
    ends_earlier = end.is_stated or not seen.listed_by.isdisjoint(end.later_statements)
    return seen.listed_until > end.day and (ends_earlier or looks_older)


def is_read_anew(row: Line, seen: SeenLine) -> bool:
    """Whether a row is the seen line's own row, read with its other date and perhaps more text."""
    old = seen.line
    has_its_words = set(old.description.split()) <= set(row.description.split())
    is_same_format = has_its_words and (row.bank_id, row.ofx) == (old.bank_id, old.ofx) and not row.place
    return is_same_format and seen.has_banks_date and not (row.typed or row.broken_off or seen.has_wording(row))
