"""Applies to an older download what later statements, which were handed in before it, have said of its lines."""

from collections import Counter

from ledger_agents.domain.fetch import OVERLAP, is_fetched
from ledger_agents.domain.statement import Statement
from ledger_agents.matching.identity.align import UNLIKELY
from ledger_agents.matching.identity.alignment import MOST_WITHOUT_PROOF, SAME, Alignment, Link
from ledger_agents.matching.identity.seen_lines import SeenLines, covered_days


def apply_later_statements(statement: Statement, seen: SeenLines, found: Alignment) -> dict[int, float]:
    """Links each row that the bank has replaced since. Gives the chance that the bank took a row back, by position."""
    replacements = {copy.corrects: line for line in seen.lines for copy in line.copies.values() if copy.corrects}
    unlinked = {position: row for position, row in enumerate(statement.lines) if position not in found.links}
    taken_back = {}
    for position, row in unlinked.items():
        if row.bank_id in replacements and row.bank_id != row.corrects:
            found.links[position] = Link(replacements[row.bank_id], 1.0, revises=False)
        elif row.bank_id in seen.deleted_ids:
            taken_back[position] = 1.0
    shared = Counter(order for link in found.links.values() if link.chance >= SAME for order in link.seen.listed_by)
    for order, count in shared.items():
        if (days := seen.whole_days.get(order)) and days[1] > covered_days(statement)[1]:
            lacking = [i for i, row in unlinked.items() if days[0] < row.date < days[1] and i not in found.links]
            if len(lacking) < count:  # otherwise the later statement is another part of the account
                # A fetch ends on the day that it was made, so a file of earlier days may well be the newer download.
                may_be_newer = order in seen.fetches and not is_fetched(statement.file)
                late = [i for i in lacking if may_be_newer and days[1] - unlinked[i].date <= OVERLAP]
                taken_back = dict.fromkeys(lacking, MOST_WITHOUT_PROOF) | dict.fromkeys(late, UNLIKELY) | taken_back
    return taken_back
