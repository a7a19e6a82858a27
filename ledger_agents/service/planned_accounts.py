"""Reconciles accounts as they would be with all that waits approved."""

from collections.abc import Sequence

from ledger_agents.agents.proving import with_proof
from ledger_agents.domain.books import Books
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.reconciliation import Reconciliation
from ledger_agents.domain.waiting_text import with_waiting_entries
from ledger_agents.matching.deduplicate import StatementLines
from ledger_agents.reconciliation.report import reconciliations
from ledger_agents.store.queue import Queued


def planned_accounts(
    found: StatementLines, before: Books, after: Books, items: Sequence[Queued], texts: Sequence[Proposal]
) -> list[Reconciliation]:
    """Returns the reconciliations, with their proofs.

    `items` were planned for the books `before`, and `after` has those that are written. `texts` are those that wait.
    """
    of_lines = [item for item in items if not item.proposal.is_text]
    applied = [item.proposal for item in of_lines if item.status == "applied"]
    pending = [item.proposal for item in of_lines if item.status == "waiting"]
    awaited = {name for proposal in pending for name in proposal.awaits}
    texts = [text for text in texts if text.id in awaited]
    planned = reconciliations(found, with_waiting_entries(before, texts), [*applied, *pending])
    return with_proof(planned, found, with_waiting_entries(after, texts), pending)
