"""Finds the cleared entries whose amounts are not those of their bank lines."""

import os
from decimal import Decimal

from ledger_agents.domain.entries import Entry, Transaction, within
from ledger_agents.domain.reconciliation import ChangedEntry
from ledger_agents.matching.deduplicate import StatementLines


def changed_entries(statement_lines: StatementLines) -> list[ChangedEntry]:
    found = []
    for proposal in statement_lines.corrections:
        if proposal.is_amendment and not proposal.question:
            line = proposal.lines[0]
            for change in proposal.changes:
                by = _amount(change.after, line.account) - _amount(change.before, line.account)
                if by and (entry := change.before):
                    place = f"{os.path.basename(entry.file)}:{entry.line}"
                    found.append(ChangedEntry(line.account, line.key, str(entry), place, line.amount - by, line.amount))
    return found


def _amount(entry: Entry | None, account: str) -> Decimal:
    postings = entry.postings if isinstance(entry, Transaction) else ()
    return sum((posting.number for posting in postings if within(posting.account, account)), Decimal(0))
