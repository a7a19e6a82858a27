"""Compares each account with its bank's statements, for the ledger as it is now."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ledger_agents.agents.proving import with_proof
from ledger_agents.domain.books import Books
from ledger_agents.domain.errors import NotFound
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.reconciliation import DailyBalance, Reconciliation
from ledger_agents.matching.deduplicate import StatementLines
from ledger_agents.reconciliation.report import daily_balances, reconciliations
from ledger_agents.service.queue import Waiting, is_outdated, waiting
from ledger_agents.service.schemas import is_sure
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import queue, runs, statements
from ledger_agents.store.database import Store
from ledger_agents.store.runs import RunRow
from ledger_agents.store.statements import AccountStatus

_RECENT_RUNS = 4


@dataclass(frozen=True)
class Overview:
    statuses: list[AccountStatus]
    waiting: int
    sure: int
    blocked: int
    by_account: Counter[str]  # the bank lines that wait
    runs: list[RunRow]  # the latest that brought something in, newest first
    open_runs: set[str]  # those of which something waits


def overview(store: Store, main: str) -> Overview:
    """Returns a ledger's stored account statuses, queue counts and recent runs, without loading the ledger."""
    items = queue.with_status(store, main, queue.OPEN)
    return Overview(
        statuses=statements.account_statuses(store, main),
        waiting=len(items),
        sure=sum(map(is_sure, items)),
        blocked=sum(item.status == "blocked" for item in items),
        by_account=Counter(line.account for item in items for line in item.proposal.lines),
        runs=runs.recent(store, main, ["reconcile", "propose"], limit=_RECENT_RUNS),
        open_runs={item.run for item in items},
    )


@dataclass(frozen=True)
class AccountReport:
    reconciliation: Reconciliation
    days: list[DailyBalance]
    files: list[str]
    waiting: int  # the account's bank lines that no one has decided


def report(ledger: Ledger, account: str, currency: str, *, planned: bool = False) -> AccountReport:
    """Reconciles an account with its latest statements. With `planned`, all waiting proposals count as written."""
    key, books, now = (account, currency), ledger.books(), waiting(ledger)
    statuses = statements.account_statuses(ledger.store, ledger.main)
    found = lines_behind(ledger, [s for s in statuses if (s.written.account, s.written.currency) == key], now)
    if key not in found.by_account:
        raise NotFound("no-statement", f"No statement of {account} in {currency} was handed in. Upload one first.")
    proposals = _approvable(now) if planned else []
    return AccountReport(
        _proved(found, books, proposals)[0],
        daily_balances(found, books, proposals)[key],
        list(dict.fromkeys(statement.file for statement in found.statements)),
        sum(line.account == account for item in now.items.values() for line in item.proposal.lines),
    )


def current_statuses(ledger: Ledger) -> tuple[list[AccountStatus], set[str]]:
    """Returns the accounts' statuses, and the keys of uncleared lines that have no proposal after an outside edit."""
    stored, books = statements.account_statuses(ledger.store, ledger.main), ledger.books()
    have_proofs = all(each.written.proved or each.written.unproved for each in stored)
    if have_proofs and queue.has_planned(ledger.store, ledger.main) and not is_outdated(ledger):
        return stored, set()
    now = waiting(ledger)
    found = lines_behind(ledger, stored, now)
    written = {(each.account, each.currency): each for each in _proved(found, books, [])}
    planned = _proved(found, books, _approvable(now)) if now.received else list(written.values())
    by_account = {(s.written.account, s.written.currency): s for s in stored}
    keys = [(each.account, each.currency) for each in planned]
    statuses = [by_account[p].replace(written=written[p], planned=each) for p, each in zip(keys, planned, strict=True)]
    spoken_for = {line.key for item in now.items.values() for line in item.proposal.lines}
    return statuses, {line.key for line in found.open} - spoken_for


def _proved(found: StatementLines, books: Books, proposals: Sequence[Proposal]) -> list[Reconciliation]:
    return with_proof(reconciliations(found, books, proposals), found, books, proposals)


def lines_behind(ledger: Ledger, statuses: Sequence[AccountStatus], now: Waiting) -> StatementLines:
    """Returns the deduplicated lines of the statements that the statuses were worked out from."""
    return now.backlog().deduplicate(statements.behind(ledger.store, ledger.main, statuses), ledger.books())


def _approvable(now: Waiting) -> list[Proposal]:
    return [i.proposal for i in now.items.values() if i.status == "waiting" and not i.proposal.is_text]
