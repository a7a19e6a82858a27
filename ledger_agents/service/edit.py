"""Sends a person's edit of a waiting proposal to the agents, and opens new accounts."""

import datetime as dt
from collections.abc import Sequence

from ledger_agents.agents.edit import Edit as Edit
from ledger_agents.agents.edit import EditOrder
from ledger_agents.agents.transcript import subject
from ledger_agents.domain.attachment import Attachment
from ledger_agents.domain.entries import Open
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.proposal import Proposal
from ledger_agents.ledger import render
from ledger_agents.ledger.style import Style
from ledger_agents.service.account_name import check_new_name
from ledger_agents.service.approve import approve_in
from ledger_agents.service.propose import propose_in
from ledger_agents.service.queue import as_seen, brought_up_to_date, replanned, waiting
from ledger_agents.service.run import Run, perform
from ledger_agents.service.schemas import DecisionDocument, ProposalDocument
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import audit


def edit(
    ledger: Ledger, name: str, version: str | None, change: Edit, actor: str, attachments: Sequence[Attachment] = ()
) -> DecisionDocument:
    """Makes the edit, and returns every proposal that changed as a result. The edited proposal comes first."""
    return perform(
        ledger, "edit", actor, lambda run: _edit(run, version, EditOrder(name, change, actor, tuple(attachments)))
    )


def require_editable(proposal: Proposal) -> None:
    if not proposal.lines and not proposal.books_lots:
        raise Refusal("not-editable", "Only a bank line can be edited. Reject this proposal, and propose other text.")
    if not proposal.is_editable:
        raise Refusal("not-editable", "This proposal has no entry to edit. Answer, approve or reject it as it is.")


def _edit(run: Run, version: str | None, order: EditOrder) -> DecisionDocument:
    name, change = order.proposal, order.edit
    chosen, before = as_seen(run, {**dict.fromkeys(change.together_with), name: version})
    item = before.items[name]
    for each in chosen:
        require_editable(each.proposal)
    if (change.match or change.unmatch) and any(each.proposal.corrects_a_mark for each in chosen):
        raise Refusal("not-editable", "This is the bank's correction of a cleared line. Reject it to keep the entry.")
    run.summary = f"{'Drops the edits of' if change.reset else 'Edits'} {subject(item.proposal)}."
    detail = {"proposal": name, "edit": change.model_dump(mode="json", exclude_unset=True)}
    if order.attachments:
        detail["receipts"] = {each.name: each.hash for each in order.attachments}
    audit.append(run.ledger.store, run.decision("edit", run.summary, detail))

    now = replanned(run, before, order)
    keys = {line.key for line in item.proposal.lines}
    ours = [each for each in now.items.values() if keys.intersection(line.key for line in each.proposal.lines)]
    ours = ours or [each for each in now.items.values() if each.proposal.id == name]
    others = [i for n, i in now.items.items() if i not in ours and i.version != before.version_of(n)]
    return DecisionDocument(run=run.id, proposals=[ProposalDocument.of(i) for i in (*ours, *others)], notes=run.notes)


def open_account(ledger: Ledger, account: str, date: dt.date | None, actor: str) -> DecisionDocument:
    """Writes an `open` for the account. Its date defaults to that of the earliest waiting line or entry."""

    def job(run: Run) -> DecisionDocument:
        proposals = [item.proposal for item in waiting(ledger).items.values() if item.proposal.lines]
        days = [each.date for p in proposals for each in (*p.lines, *(change.entry for change in p.changes))]
        opening = Open(date or min(days, default=dt.date.today()), check_new_name(ledger.books(), account).account)
        proposed = propose_in(run, render.first_line(opening, Style()), apply=False)
        if proposed.proposal is None:
            raise Refusal("blocked", " ".join(f"{finding.message} {finding.remedy}" for finding in proposed.findings))
        if ledger.rules().separate_approver:
            return DecisionDocument(run=run.id, proposals=[], notes=["It waits for someone else's approval."])
        document = approve_in(run, {proposed.proposal: None})
        brought_up_to_date(run, waiting(ledger))
        return document

    return perform(ledger, "approve", actor, job)
