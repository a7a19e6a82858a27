"""The text and the JSON detail of the agents' turns in the audit log."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from ledger_agents.agents.work import Findings
from ledger_agents.domain.books import Books
from ledger_agents.domain.plural import counted
from ledger_agents.domain.proposal import Proposal

_LONGEST_ERROR = 200
_MOST_LISTED = 12  # the audit row's detail has them all


def listed(summary: str, items: Iterable[str]) -> str:
    """Returns the summary with the first few items below it, one to a line."""
    lines = list(items)
    if len(lines) > _MOST_LISTED:
        lines[_MOST_LISTED:] = [f"... and {len(lines) - _MOST_LISTED:,} more"]
    return "\n".join([summary, *lines])


def about_errors(books: Books) -> str:
    """Describes the errors that Beancount finds in the ledger. Returns "" if there are none."""
    for first in books.errors[:1]:
        place = f"{os.path.basename(first.file)}:{first.line}: " if first.line else ""
        count, message = counted(len(books.errors), "error"), first.message.partition("\n")[0][:_LONGEST_ERROR]
        return f"Beancount already finds {count} in this ledger, and bean-check lists them. The first: {place}{message}"
    return ""


def subject(proposal: Proposal) -> str:
    """Returns a short label for the proposal: its first bank line, or else its first entry."""
    if proposal.lines:
        line = proposal.lines[0]
        return f"{line.date} {line.description} {line.amount:f}"
    return str(proposal.changes[0].entry) if proposal.changes else proposal.action


def finding_lines(proposals: Sequence[Proposal], findings: Findings) -> list[str]:
    subjects = {proposal.id: subject(proposal) for proposal in proposals if findings.get(proposal.id)}
    return [
        f"{subjects.get(owner, 'Assertions')}: {finding.verdict}, {finding.rule}: {finding.message}"
        for owner, found in findings.items()
        for finding in found
    ]


def findings_detail(findings: Findings) -> dict[str, Any]:
    return {"findings": {owner: [asdict(f) for f in found] for owner, found in findings.items() if found}}


def apart_from_logged(proposals: Sequence[Proposal], waiting: Sequence[Proposal]) -> tuple[list[Proposal], list[str]]:
    """Returns the proposals that are new to the log, and the ids of those that an earlier row has in the same words."""
    logged = {proposal.id: proposal_detail(proposal) for proposal in waiting}
    unchanged = dict.fromkeys(p.id for p in proposals if p.id in logged and logged[p.id] == proposal_detail(p))
    return [proposal for proposal in proposals if proposal.id not in unchanged], [*unchanged]


def proposals_detail(proposals: Iterable[Proposal]) -> dict[str, Any]:
    return {"proposals": [proposal_detail(proposal) for proposal in proposals]}


def proposal_detail(proposal: Proposal) -> dict[str, Any]:
    entry = proposal.new_entry
    return {
        "id": proposal.id,
        "action": proposal.action,
        "lines": [f"{line.account} {line.date} {line.amount:f} {line.description}" for line in proposal.lines],
        "entries": [change.text or str(change.entry) for change in proposal.changes],
        "accounts": [posting.account for posting in entry.postings] if entry else [],
        "sure": proposal.sure,
        "reason": proposal.reason,
    }
