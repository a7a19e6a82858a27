"""The writer agent, which makes every draft and commits only those that the reviewer has passed."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator

from ledger_agents.agents.base import Agent, Log, Message
from ledger_agents.agents.former_bytes import Reverse, with_former_bytes
from ledger_agents.agents.messages import Drafted, Passed, Planned, Previewed, Written
from ledger_agents.agents.proving import newly_asserted
from ledger_agents.agents.transcript import listed
from ledger_agents.agents.work import Plan, Review
from ledger_agents.domain.draft import Draft, FileEdit, Receipt
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.plural import counted
from ledger_agents.domain.rebase import rebase
from ledger_agents.ledger.attachments import file_edits
from ledger_agents.ledger.diff import unified
from ledger_agents.ledger.draft import draft_of
from ledger_agents.reconciliation.assertions import assertion_changes

Commit = Callable[[Review], Receipt]

_ENTRY_CHANGED = Finding(
    "entry-changed", "block", "The entry that it refers to was edited or removed.", "Review the line again."
)


class Writer(Agent):
    """Drafts the edits, and commits them."""

    def __init__(self, log: Log, commit: Commit, reverse: Reverse) -> None:
        super().__init__("writer", log)
        self._commit, self._reverse = commit, reverse

    async def reply(self, message: Message) -> Message:
        if isinstance(message, Planned):
            drafted = self._drafted(message.plan)
            if message.plan.preview:
                return Previewed(said=drafted.said, diff=unified(drafted.draft, message.plan.facts.text))
            return drafted
        assert isinstance(message, Passed)
        receipt = self._commit(message.review)
        return Written(
            said=listed(f"Wrote {counted(len(receipt.hashes), 'file')} as commit {receipt.commit}.", receipt.notes),
            detail={"commit": receipt.commit},
            hashes={path: written or "removed" for path, written in receipt.hashes.items()},
            review=message.review,
            receipt=receipt,
        )

    def _drafted(self, plan: Plan) -> Drafted:
        facts = plan.facts
        resolved = rebase(plan.to_write, facts.books)
        findings: dict[str, list[Finding]] = defaultdict(list, {p.id: [_ENTRY_CHANGED] for p in resolved.lost})
        asserts = plan.assertions and plan.to_write and not plan.undoes
        assertions = (
            assertion_changes(facts.statement_lines, facts.books, plan.to_write, facts.rules) if asserts else []
        )
        assertions = [change for change in assertions if newly_asserted(change) not in plan.unasserted]
        draft, failed = draft_of([*resolved.changes, *assertions], facts.text, facts.statement_lines.statements)
        for change, refusal in failed:
            finding = Finding(refusal.code, "block", refusal.message, "Change the entry.", str(change.entry))
            for owner in change.owners or [""]:
                findings[owner].append(finding)
        draft = draft.replace(attachments=tuple(_receipts(plan, findings)))
        if plan.undoes:
            draft = _joined(self._reverse(plan.undoes, facts.books.files), draft)
        if plan.past_files:
            draft = with_former_bytes(draft, plan.withdrawn_commits, facts.books, self._reverse, plan.past_files)
        edits = (f"{os.path.basename(edit.path)}: {_size(edit)}" for edit in draft.edits)
        asserted = (f"{'Corrects' if change.before else 'Adds'} {change.after}" for change in assertions)
        return Drafted(
            said=listed(f"Drafts edits to {counted(len(draft.edits), 'file')}.", [*edits, *asserted]),
            hashes={"draft": draft.digest},
            plan=plan,
            draft=draft,
            assertions=assertions,
            findings=findings,
        )


def _receipts(plan: Plan, findings: dict[str, list[Finding]]) -> Iterator[FileEdit]:
    """Yields the new files for the plan's receipts, and adds a finding for each receipt that cannot be filed."""
    for proposal in plan.to_write:
        for attachment in proposal.attachments:
            try:
                yield from file_edits(attachment)
            except Refusal as refusal:
                findings[proposal.id].append(
                    Finding(refusal.code, "block", refusal.message, "Or take the receipt off.")
                )


def _size(edit: FileEdit) -> str:
    added = sum(splice.new.count(b"\n") for splice in edit.splices)
    removed = sum(splice.old.count(b"\n") for splice in edit.splices)
    return f"+{added:,} -{removed:,} lines"


def _joined(first: Draft, second: Draft) -> Draft:
    """Merges two drafts that touch different lines."""
    edits = {edit.path: edit for edit in first.edits}
    for edit in second.edits:
        splices = (*edits[edit.path].splices, *edit.splices) if edit.path in edits else edit.splices
        edits[edit.path] = edit.replace(
            splices=tuple(sorted(splices, key=lambda splice: (splice.start, len(splice.old))))
        )
    return first.replace(edits=tuple(edits.values()))
