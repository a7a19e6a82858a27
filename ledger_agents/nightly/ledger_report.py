"""Builds a ledger's part of the digest from the database, so that a repeated job reports the same."""

import datetime as dt
from collections.abc import Iterable
from itertools import islice

from ledger_agents.domain.errors import Ambiguous, Refusal
from ledger_agents.domain.plural import counted
from ledger_agents.local_time import local
from ledger_agents.nightly.digest import MOST_LINES, DigestLine, Failure, FileOutcome, LedgerDigest
from ledger_agents.nightly.inbox import Inbox
from ledger_agents.nightly.inbox_state import InboxState, LeftFile, still_missing
from ledger_agents.nightly.overdue_statements import overdue_accounts, with_ends
from ledger_agents.service.describe import corrections
from ledger_agents.service.schemas import other_accounts
from ledger_agents.service.status import planned_reconciliations
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import commits, queue
from ledger_agents.store.database import Store
from ledger_agents.store.queue import Queued


def queue_digest(name: str, store: Store, main: str, run: str) -> LedgerDigest:
    """Returns what the run wrote and what waits. That needs no ledger file, so a failed ledger has it too."""
    written = [commit for commit in commits.history(store, main) if commit.run == run]
    decided = queue.by_ids(store, main, [proposal for commit in written for proposal in commit.proposals]).values()
    booked = [item for item in decided if item.proposal.action != "known"]  # a repeat stays out of the books
    still_open = sorted(queue.with_status(store, main, queue.OPEN), key=lambda item: not item.open_question)
    waiting, blocked = ([item for item in still_open if item.status == status] for status in queue.OPEN)
    return LedgerDigest(
        name=name,
        path=main,
        state="done",
        commit=written[0].id if written else None,
        booked=sum(len(item.proposal.lines) for item in booked),
        waiting=len(waiting),
        blocked=len(blocked),
        questions=sum(bool(item.open_question) for item in still_open),
        booked_lines=_lines(booked),
        waiting_lines=_lines(waiting),
        blocked_lines=_lines(blocked),
    )


def ledger_digest(name: str, ledger: Ledger, run: str, seen: InboxState) -> LedgerDigest:
    """Returns what the run wrote, what waits, which lines the ledger has lost, and which accounts need attention."""
    accounts = planned_reconciliations(ledger)
    earlier = {each.account: seen.ends.get(each.account, ()) for each in accounts}  # not those of discarded statements
    ends = with_ends(earlier, [(each.account, each.end) for each in accounts])
    today = local(dt.datetime.now(dt.UTC)).date()
    more = {
        "differences": [account for account in accounts if account.difference],
        "unproved": [each for each in accounts if each.unproved and not each.lines_proved and not each.difference],
        "holdings": [held for account in accounts for held in account.holdings if held.difference],
        "silent": overdue_accounts(ends, seen.basis.hashes if seen.basis else [ledger.main], today),
        "error": _lost(len(still_missing(ledger, seen.missing))),
    }
    return queue_digest(name, ledger.store, ledger.main, run).model_copy(update=more)


def _lost(count: int) -> Failure | None:
    message = (
        f"{counted(count, 'bank line was', 'bank lines were')} written once, and the ledger no longer has "
        f"{'it' if count == 1 else 'them'}. If an older copy was restored, put the newer one back, or approve what "
        "waits again. Reject a line that you took out on purpose."
    )
    return Failure(code="lines-missing", message=message) if count else None


def _lines(items: Iterable[Queued]) -> list[DigestLine]:
    lines = (DigestLine.of(line, note=_note(item, line.account)) for item in items for line in item.proposal.lines)
    return list(islice(lines, MOST_LINES))


def _note(item: Queued, own: str) -> str:
    """Returns where a line was written to, or why it waits."""
    if item.status == "applied":
        accounts = [account for account in other_accounts(item) if account != own]
        return ", ".join([*accounts, *map(str, corrections(item.proposal))]) or item.proposal.reason
    if item.status == "waiting" and (question := item.open_question):
        return f"{question.text} Likelier: {question.answers[0]}."
    return " ".join(finding.message for finding in item.findings) or item.proposal.reason


def files_left(inbox: Inbox, seen: InboxState) -> list[FileOutcome]:
    """Returns the outcome of each file that is still in the inbox."""
    known = [(each.name, file) for each in inbox.ready if (file := seen.of(each))]
    return [
        *(failed_file(name, refusal) for name, refusal in inbox.unreadable.items()),
        *(FileOutcome(name=name, status="arriving") for name in inbox.arriving),
        *(
            failed_file(name, _refusal(file)) if file.error else FileOutcome(name=name, status=file.status)
            for name, file in known
        ),
    ]


def _refusal(file: LeftFile) -> Refusal:
    assert file.error
    return Ambiguous(file.question, file.error[1]) if file.question else Refusal(*file.error)


def failed_file(name: str, refusal: Refusal) -> FileOutcome:
    return FileOutcome(name=name, status="failed", error=Failure.of(refusal))
