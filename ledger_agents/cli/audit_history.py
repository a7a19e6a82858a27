"""Prints an entry's history from the audit log."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ledger_agents.cli.common import plain

if TYPE_CHECKING:
    from ledger_agents.service.audit import EntryHistory

CHANGED = "CHANGED AFTER IT WAS WRITTEN"
_DIRECTIVE = re.compile(r"\S+\s+(?!txn\b)[a-z]+\s")  # a date, then a keyword such as `document`


def say(*lines: str) -> None:
    for line in lines:
        print(plain(line).replace("\n", " "))


def headline(history: "EntryHistory") -> str:
    subject = [*history.lines, *history.entries, history.proposal][0].partition("\n")[0]
    return f"{history.proposal}  {subject}: {_outcome(history)}"


def _outcome(history: "EntryHistory") -> str:
    decided = history.decided
    by = f"{', approved' if decided.kind == 'approve' else ''} by {decided.who}" if decided else ""
    return history.outcome + by + (f" (a row was {CHANGED})" if any(step.changed for step in history.steps) else "")


def history_lines(history: "EntryHistory") -> Iterator[str]:
    from ledger_agents.local_time import shown

    yield f"Proposal {history.proposal} on {history.ledger}"
    yield from (f"Bank line: {line}" for line in history.lines)
    headings = [line for entry in history.entries for line in entry.strip().splitlines()[:1]]
    yield from (f"Entry: {line}" for line in headings if not _DIRECTIVE.match(line))
    yield from (f"    {posting}" for posting in history.postings)
    yield from (f"Entry: {line}" for line in headings if _DIRECTIVE.match(line))
    yield f"Reason: {history.reason}"
    yield f"Handed in by {', '.join(history.proposers)}. {' '.join(history.files)}"
    for step in history.steps:
        yield f"{step.seq:>6}  {shown(step.at)}  {step.who}: {step.said}" + (f"  [{CHANGED}]" if step.changed else "")
    commit = f", as commit {history.commit}" if history.commit else ""
    outcome = _outcome(history)
    yield f"Verdict: {history.verdict or 'none'}. {outcome[0].upper()}{outcome[1:]}{commit}."
    if history.warning:
        yield history.warning
