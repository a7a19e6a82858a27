"""Compares each account with its bank's statements, for the ledger as it is now. `status.py` caches the result."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass

from ledger_agents.domain.errors import NotFound
from ledger_agents.domain.reconciliation import ChangedEntry, DailyBalance, Month, Reconciliation
from ledger_agents.matching.deduplicate import StatementLines
from ledger_agents.reconciliation.changed_entries import changed_entries
from ledger_agents.reconciliation.report import daily_balances
from ledger_agents.service.months import AccountHistory, account_histories
from ledger_agents.service.planned_accounts import planned_accounts
from ledger_agents.service.status import account_statuses
from ledger_agents.service.workspace import Ledger
from ledger_agents.store.statements import AccountStatus, Received


def statuses_of(ledger: Ledger) -> list[AccountStatus]:
    """Works out each account's status from the ledger, the queue and the stored statements."""
    return [_status(history) for history in account_histories(ledger).values()]


def planned_of(ledger: Ledger) -> list[Reconciliation]:
    """Works out only the `planned` of each account's status, which takes no longer as the months add up."""
    pairs = ((each, each.lines(each.current())) for each in account_histories(ledger, only_current=True).values())
    return [_planned(history, found) if history.now.received else history.written(found) for history, found in pairs]


def _status(history: AccountHistory) -> AccountStatus:
    current = history.current()
    found = history.lines(current)
    written = history.written(found)
    planned = _planned(history, found) if history.now.received else written
    is_done = written.proved and history.latest in current and not history.waits(current)
    through = written.end if is_done else history.reconciled_through()
    spoken_for = {line.key for item in history.now.items.values() for line in item.proposal.lines}
    missing = tuple(line.key for line in found.open if line.key not in spoken_for)
    return AccountStatus(written, planned, tuple(each.id for each in current), through, missing, tuple(found.lines))


def _planned(history: AccountHistory, found: StatementLines) -> Reconciliation:
    now = history.now
    return planned_accounts(found, history.books, history.books, [*now.items.values()], now.texts())[0]


def current_statuses(ledger: Ledger) -> tuple[list[AccountStatus], set[str]]:
    """Returns the accounts' statuses, and the keys of uncleared lines that have no proposal after an outside edit."""
    statuses = account_statuses(ledger)
    return statuses, {key for status in statuses for key in status.missing}


@dataclass(frozen=True)
class Repair:
    """The statements whose lines the ledger has changed or lost. Planning them again proposes the corrections."""

    readings: list[str]
    changed: list[ChangedEntry]
    lost: int  # lines


@dataclass(frozen=True)
class AccountReport:
    reconciliation: Reconciliation
    days: list[DailyBalance]
    files: dict[str, str]  # names, by the ids of their readings
    waiting: int  # the account's bank lines that no one has decided
    months: list[Month]
    repair: Repair | None


def report(
    ledger: Ledger, account: str, currency: str, *, month: dt.date | None = None, planned: bool = False
) -> AccountReport:
    """Reconciles an account with its current statements, or with those that end in a month.

    With `planned`, all waiting proposals count as written.
    """
    history = account_histories(ledger).get((account, currency))
    received = history and (history.by_month.get(month.replace(day=1)) if month else history.current())
    if not history or not received:
        when = f" that ends in {month:%B %Y}" if month else ""
        raise NotFound("no-statement", f"No statement of {account} in {currency}{when} was handed in. Upload one.")
    found, items = history.lines(received), history.now.items.values()
    shown = _planned(history, found) if planned else history.written(found)
    proposals = [i.proposal for i in items if planned and i.status == "waiting" and not i.proposal.is_text]
    return AccountReport(
        shown,
        daily_balances(found, history.books, proposals)[account, currency],
        {each.reading: each.statement.file for each in received},
        sum(line.account == account and line.date <= shown.end for item in items for line in item.proposal.lines),
        history.months(),
        None if shown.proved else _repair(history, received, shown.end.replace(day=1)),
    )


def _repair(history: AccountHistory, received: Sequence[Received], month: dt.date) -> Repair | None:
    """Returns what can be put right in these statements, and in the month in which the books began to differ."""
    first = history.by_month.get(history.first_differing(month), [])
    undecided = [each for each in {each.id: each for each in (*first, *received)}.values() if not history.waits([each])]
    found = history.lines(undecided)
    changed = changed_entries(found)
    if not changed and not found.open:
        return None
    keys = {*(each.line for each in changed), *(line.key for line in found.open)}
    pairs = zip(undecided, found.statements, strict=True)
    readings = [each.reading for each, keyed in pairs if any(line.key in keys for line in keyed.lines)]
    return Repair(list(dict.fromkeys(readings)), changed, len(found.open))
