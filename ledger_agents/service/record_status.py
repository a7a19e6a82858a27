"""Stores each account's status after a run, so that an overview need not load the ledger."""

from collections.abc import Sequence

from ledger_agents.agents.proving import with_proof
from ledger_agents.agents.work import Facts
from ledger_agents.domain.reconciliation import Reconciliation
from ledger_agents.domain.waiting_text import with_waiting_entries
from ledger_agents.reconciliation.report import reconciliations
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import statements
from ledger_agents.store.queue import Queued
from ledger_agents.store.statements import AccountStatus, id_of


def record_statuses(ledger: Ledger, facts: Facts, items: Sequence[Queued]) -> list[Reconciliation]:
    """Stores the statuses, and returns the planned reconciliations. `items` are the proposals made from `facts`."""
    of_lines = [item for item in items if not item.proposal.is_text]
    applied = [item.proposal for item in of_lines if item.status == "applied"]
    pending = [item.proposal for item in of_lines if item.status == "waiting"]
    undecided = {line.account for item in of_lines if item.status != "applied" for line in item.proposal.lines}
    statement_lines = facts.statement_lines
    books = ledger.books()  # the proof is of the ledger as it is after the write
    written = planned = with_proof(reconciliations(statement_lines, facts.books, applied), statement_lines, books)
    if pending:
        awaited = {name for proposal in pending for name in proposal.awaits}
        texts = [text for text in facts.backlog.texts if text.id in awaited]
        planned = reconciliations(statement_lines, with_waiting_entries(facts.books, texts), [*applied, *pending])
        planned = with_proof(planned, statement_lines, with_waiting_entries(books, texts), pending)
    earlier = {
        (s.written.account, s.written.currency): s for s in statements.account_statuses(ledger.store, ledger.main)
    }
    with ledger.store.writing() as session:
        for now, then in zip(written, planned, strict=True):
            last = earlier.get((now.account, now.currency))
            through = last.reconciled_through if last else None
            if now.proved and now.account not in undecided:
                if through and through > now.end:  # an old statement, handed in again
                    continue
                through = now.end
            elif through and through >= now.end:
                if now.lines_proved and now.difference is None:  # an old statement without balances
                    continue
                through = None
            ids = tuple(id_of(statement) for statement in facts.statement_lines.by_account[now.account, now.currency])
            statements.set_account_status(session, ledger.main, AccountStatus(now, then, ids, through))
    return planned
