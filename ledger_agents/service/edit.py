"""A person changes a waiting proposal. The result goes back to the reviewer, and counts for similar lines."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace

from ledger_agents.agents.transcript import subject
from ledger_agents.agents.work import Facts
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Directive, Transaction
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.rebase import rebase
from ledger_agents.domain.waiting_text import laid_in
from ledger_agents.ledger import render
from ledger_agents.ledger.render import Style
from ledger_agents.matching.by_hand import match_by_hand
from ledger_agents.rules_file.load import load_rules
from ledger_agents.service.approve import approve_in
from ledger_agents.service.edit_fields import Edit as Edit
from ledger_agents.service.edit_fields import with_fields
from ledger_agents.service.propose import propose_in
from ledger_agents.service.queue import Waiting, as_seen, brought_up_to_date, replanned, waiting
from ledger_agents.service.run import Run, perform
from ledger_agents.service.schemas import DecisionDocument, ProposalDocument
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import audit


def edit(ledger: Ledger, name: str, version: str | None, change: Edit, actor: str) -> DecisionDocument:
    """Gives every proposal that the edit has changed, the edited one first."""
    return perform(ledger, "edit", actor, lambda run: _edit(run, name, version, change))


def _edit(run: Run, name: str, version: str | None, change: Edit) -> DecisionDocument:
    chosen, before = as_seen(run, {**dict.fromkeys(change.together_with), name: version})
    item = before.items[name]
    if not all(each.proposal.lines for each in chosen):
        raise Refusal("not-editable", "Only a bank line can be edited. Reject this proposal, and propose other text.")
    if not all(each.proposal.is_editable for each in chosen):
        raise Refusal("not-editable", "This proposal has no entry to edit. Answer, approve or reject it as it is.")
    if (change.match or change.unmatch) and any(each.proposal.corrects_a_mark for each in chosen):
        raise Refusal("not-editable", "This is the bank's correction of a cleared line. Reject it to keep the entry.")
    replaced = [each.proposal for each in chosen] if change.match else [item.proposal]
    books = laid_in(run.ledger.books(), before.texts())
    edited = _edited(run, item.proposal, replaced, change, books)
    # The lines of an unmatched transfer come together again after a reset, or when either names the other's account.
    rejoins = change.reset or any(map(_moves_parted_account, edited))
    parted = {line.key for line in item.proposal.parted_from if rejoins}
    replaced += [i.proposal for i in before.items.values() if parted.intersection(x.key for x in i.proposal.lines)]
    if edited and parted - {line.key for proposal in replaced for line in proposal.lines}:
        raise Refusal(
            "not-editable",
            "This line was unmatched from a transfer whose other line is decided, so that account would get the money "
            "twice. Undo or reopen the other line first.",
        )
    edited = (
        [p.replace(unmatched=False, parted_from=(), edited_parts=("accounts",)) for p in edited] if rejoins else edited
    )
    if not change.match and not change.unmatch:
        _require_no_clash(edited, before, books)
    run.summary = f"{'Drops the edits of' if change.reset else 'Edits'} {subject(item.proposal)}."
    detail = {"proposal": name, "edit": change.model_dump(mode="json", exclude_unset=True)}
    audit.append(run.ledger.store, run.decision("edit", run.summary, detail))

    backlog = [p for p in before.backlog().edited if p not in replaced]
    now = replanned(
        run, replace(before, edited=[*(p.replace(edited_by=run.actor, sure=False) for p in edited), *backlog])
    )
    keys = {line.key for line in item.proposal.lines}
    ours = [each for each in now.items.values() if keys.intersection(line.key for line in each.proposal.lines)]
    others = [i for n, i in now.items.items() if i not in ours and i.version != before.version_of(n)]
    return DecisionDocument(run=run.id, proposals=[ProposalDocument.of(i) for i in (*ours, *others)], notes=run.notes)


def _edited(run: Run, proposal: Proposal, joined: Sequence[Proposal], change: Edit, books: Books) -> list[Proposal]:
    """Returns the proposals that stand for the edit from now on."""
    rebooks = bool(change.shares(books))
    if change.reset:
        if rebooks or change.words or change.match or change.unmatch:
            raise Refusal("bad-edit", "A reset drops every edit, so it goes alone. Make the new edit after it.")
        return []
    if change.match:
        fresh = [match_by_hand([line for each in joined for line in each.lines], change.match, books)]
    elif not proposal.is_new and (change.unmatch or (rebooks and _is_only_paired(proposal, books))):
        fresh = _unmatched(run, proposal)
    else:
        fresh = [proposal]
    if rebooks and len(fresh) > 1:
        raise Refusal("not-editable", "This proposal has several bank lines. Unmatch it first, then edit each of them.")
    return [with_fields(each, change, books, run.actor) for each in fresh]


def _is_only_paired(proposal: Proposal, books: Books) -> bool:
    """Whether a single line is taken for the second side of a transfer that no written entry has booked to its account.

    Another account makes such a line a new entry, and the first side stays as it is written.
    """
    written = [c.before for c in proposal.changes if isinstance(c.before, Transaction)]
    own = proposal.lines[0].account
    is_booked = any(leg.account in (own, *books.funds_of(own)) for entry in written for leg in entry.postings)
    return proposal.is_transfer and len(proposal.lines) == 1 and not is_booked and not proposal.needs_account


def _unmatched(run: Run, proposal: Proposal) -> list[Proposal]:
    """Returns a new entry for each line. None goes to an account of the transfer, which would make a second one."""
    facts = Facts(run.ledger.session.text(), load_rules(run.ledger.main))
    entries = [change.entry for change in proposal.changes if isinstance(change.entry, Transaction)]
    own = frozenset(leg.account for entry in entries for leg in entry.postings if facts.books.is_own(leg.account))
    avoid = {line.key: own - {line.account, *facts.books.funds_of(line.account)} for line in proposal.lines}
    fresh = run.ledger.learnt.categoriser(facts, proposal.lines).propose(proposal.lines, avoid=avoid)
    return [
        new.replace(
            reason=f"Unmatched by {run.actor}" + "".join(f". {best.reason}" for best in new.suggestions[:1]),
            unmatched=True,
            edited_parts=("occurrence",),
            parted_from=tuple(line for line in proposal.lines if line not in new.lines),
        )
        for new in fresh
    ]


def _moves_parted_account(proposal: Proposal) -> bool:
    others = {line.account for line in proposal.parted_from} - {proposal.lines[0].account}
    return bool(proposal.new_entry and any(leg.account in others for leg in proposal.new_entry.postings))


def _require_no_clash(edited: Sequence[Proposal], before: Waiting, books: Books) -> None:
    """Refuses an edit that changes a posting which another waiting line clears."""
    if not any(change.before for proposal in edited for change in proposal.changes):
        return
    ours = {proposal.id for proposal in edited}
    others = [item.proposal for name, item in before.items.items() if name not in ours and item.proposal.lines]
    if any(proposal.id in ours for proposal in rebase([*others, *edited], books).lost):
        raise Refusal(
            "not-editable",
            "Another waiting line clears or changes the same part of this entry. Unmatch or reset that line first.",
        )


def open_account(ledger: Ledger, account: str, date: dt.date | None, actor: str) -> DecisionDocument:
    """Adds an account to the chart, as a step of its own. Without a date, it is early enough for all that waits."""

    def job(run: Run) -> DecisionDocument:
        proposals = [item.proposal for item in waiting(ledger).items.values() if item.proposal.lines]
        days = [each.date for p in proposals for each in (*p.lines, *(change.entry for change in p.changes))]
        opening = Directive(date or min(days, default=dt.date.today()), "open", account.strip())
        proposed = propose_in(run, render.directive_head(opening, Style()), apply=False)
        if proposed.proposal is None:
            raise Refusal("blocked", " ".join(f"{finding.message} {finding.remedy}" for finding in proposed.findings))
        if ledger.rules().separate_approver:
            return DecisionDocument(run=run.id, proposals=[], notes=["It waits for someone else's approval."])
        document = approve_in(run, {proposed.proposal: None})
        brought_up_to_date(run, waiting(ledger))
        return document

    return perform(ledger, "approve", actor, job)
