"""Lists the queue, and shows a proposal's diff and the postings that it might clear."""

from collections.abc import Collection

from ledger_agents.domain.proposal import Candidate
from ledger_agents.domain.reconciliation import Reconciliation
from ledger_agents.domain.waiting_text import with_waiting_entries
from ledger_agents.matching.by_hand import candidates
from ledger_agents.service.edit_fields import EditFields
from ledger_agents.service.queue import brought_up_to_date, is_outdated, unknown_proposal, waiting
from ledger_agents.service.schemas import DecisionDocument, Document, ProposalDocument
from ledger_agents.service.shared_decisions import file_has_changed
from ledger_agents.service.status import planned_reconciliations
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import queue
from ledger_agents.store.queue import Queued


class QueueDocument(Document):
    proposals: list[ProposalDocument]
    total: int
    accounts: list[Reconciliation]


def refresh(ledger: Ledger, actor: str, run_id: str | None = None) -> None:
    """Plans what waits again if the ledger, its rules or its decisions file have changed."""
    if not is_outdated(ledger) and not file_has_changed(ledger):
        return
    from ledger_agents.service.run import Run, perform  # listing a current queue needs no agents

    def job(run: Run) -> DecisionDocument:
        brought_up_to_date(run, waiting(ledger))
        return DecisionDocument(run=run.id, proposals=[], notes=run.notes)

    perform(ledger, "replan", actor, job, run_id)


def list_proposals(
    ledger: Ledger,
    actor: str,
    statuses: Collection[queue.Status] = queue.OPEN,
    offset: int = 0,
    limit: int | None = None,
    *,
    with_accounts: bool = True,
) -> QueueDocument:
    refresh(ledger, actor)
    counts = queue.counts(ledger.store, ledger.main)
    return QueueDocument(
        proposals=[
            ProposalDocument.of(i) for i in queue.with_status(ledger.store, ledger.main, statuses, offset, limit)
        ],
        total=sum(counts.get(status, 0) for status in set(statuses)),
        accounts=planned_reconciliations(ledger) if with_accounts else [],
    )


def find(ledger: Ledger, name: str) -> Queued:
    if item := queue.by_ids(ledger.store, ledger.main, [name]).get(name):
        return item
    raise unknown_proposal(name)


def diff_of(ledger: Ledger, name: str) -> str:
    """Returns the diff that approving this proposal alone would write, or "" once it is decided."""
    from ledger_agents.agents.requests import Preview
    from ledger_agents.service.run import preview

    item = find(ledger, name)
    if item.status not in queue.OPEN or item.proposal.needs_account:
        return ""
    request = Preview(said=f"Show proposal {name}.", proposal=item.proposal, backlog=waiting(ledger).backlog())
    return preview(ledger, request)


def candidates_for(ledger: Ledger, name: str) -> list[Candidate]:
    """Returns the postings, written or in waiting text, that the proposal's first line might clear, best first."""
    books = with_waiting_entries(ledger.books(), waiting(ledger).texts())
    return [found for line in find(ledger, name).proposal.lines[:1] for found in candidates(line, books)]


def holders_of_candidates(ledger: Ledger, name: str) -> dict[str, ProposalDocument]:
    """Returns the waiting proposal that clears each written posting of this proposal's account, by candidate id."""
    now, accounts = waiting(ledger), {line.account for line in find(ledger, name).proposal.lines[:1]}
    fields = EditFields(with_waiting_entries(ledger.books(), now.texts()))
    return {
        candidate: ProposalDocument.of(item)
        for item in now.items.values()
        if any(change.before for change in item.proposal.changes)
        for line in {each.account: each for each in item.proposal.lines if each.account in accounts}.values()
        for candidate in fields.cleared(item.proposal.replace(lines=(line,)))
    }
