"""Gives each account's status at the time of asking, and loads the ledger only if an input has changed."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache as once
from typing import Any, TypeVar

import msgspec

from ledger_agents.domain.draft import Basis
from ledger_agents.domain.reconciliation import Month, Reconciliation
from ledger_agents.domain.record import digest
from ledger_agents.ledger.changed_files import basis_of, first_change, hash_on_disk, is_current
from ledger_agents.service import decisions_file
from ledger_agents.service.schemas import is_sure
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import answers, cache, queue, runs, statements
from ledger_agents.store.runs import RunRow
from ledger_agents.store.statements import AccountStatus

RECENT_MONTHS = 12
_RECENT_RUNS = 4
_T = TypeVar("_T")
_Months = dict[str, list[Month]]


@dataclass(frozen=True)
class Overview:
    accounts: list[tuple[AccountStatus, list[Month]]]  # each with its recent months
    waiting: int
    sure: int
    blocked: int
    by_account: Counter[str]  # the bank lines that wait
    runs: list[RunRow]  # the latest that brought something in, newest first
    open_runs: set[str]  # those of which something waits


def account_statuses(ledger: Ledger) -> list[AccountStatus]:
    """Returns the status of each account and currency that has a statement."""

    def work_out() -> list[AccountStatus]:
        from ledger_agents.service.account_status import statuses_of  # a cached answer needs no agents

        return statuses_of(ledger)

    return _cached(ledger, "statuses with lines", list[AccountStatus], work_out) if _has_statements(ledger) else []


def planned_reconciliations(ledger: Ledger) -> list[Reconciliation]:
    """Returns how each account and currency would stand with all that waits approved."""

    def work_out() -> list[Reconciliation]:
        from ledger_agents.service.account_status import planned_of  # a cached answer needs no agents

        return planned_of(ledger)

    return _cached(ledger, "planned", list[Reconciliation], work_out) if _has_statements(ledger) else []


def overview(ledger: Ledger) -> Overview:
    """Returns a ledger's account statuses with their recent months, its queue's counts and its recent runs."""
    store, main = ledger.store, ledger.main
    items, statuses = queue.with_status(store, main, queue.OPEN), account_statuses(ledger)
    months = _cached(ledger, "months", _Months, lambda: _recent_months(ledger)) if statuses else {}
    return Overview(
        accounts=[(each, months.get(f"{each.written.account} {each.written.currency}", [])) for each in statuses],
        waiting=len(items),
        sure=sum(map(is_sure, items)),
        blocked=sum(item.status == "blocked" for item in items),
        by_account=Counter(line.account for item in items for line in item.proposal.lines),
        runs=runs.recent(store, main, ["reconcile", "propose"], limit=_RECENT_RUNS),
        open_runs={item.run for item in items},
    )


def is_overview_cached(ledger: Ledger) -> bool:
    """Whether `overview` can answer without loading the ledger."""
    return not _has_statements(ledger) or _recalled(ledger, "months", _inputs(ledger), _Months) is not None


@once
def program_version() -> str:
    from importlib.metadata import version

    return version("ledger-agents")


def _has_statements(ledger: Ledger) -> bool:
    return bool(statements.origins(ledger.store, ledger.main))


def _recent_months(ledger: Ledger) -> _Months:
    from ledger_agents.service.months import account_histories

    return {" ".join(key): history.months(RECENT_MONTHS) for key, history in account_histories(ledger).items()}


def _inputs(ledger: Ledger) -> str:
    """Returns a digest of all that a status depends on, apart from the ledger's files."""
    store, main = ledger.store, ledger.main
    proposals = queue.digest_of(store, main, [*queue.OPEN, "rejected"])
    decisions = [answers.given(store, main), hash_on_disk(str(decisions_file.path_of(main)))]
    return digest([statements.origins(store, main), proposals, decisions, program_version()])


def _recalled(ledger: Ledger, name: str, inputs: str, kind: Any) -> Any:
    if body := cache.get(ledger.store, ledger.main, name, inputs):
        basis, result = msgspec.json.decode(body, type=tuple[Basis, kind])
        return None if first_change(basis) else result
    return None


def _cached(ledger: Ledger, name: str, kind: type[_T], work_out: Callable[[], _T]) -> _T:
    inputs = _inputs(ledger)
    result: _T | None = _recalled(ledger, name, inputs, kind)
    if result is None:
        books, result = ledger.books(), work_out()
        if inputs == _inputs(ledger) and is_current(books):  # no lock is held, so a run may have come between
            cache.put(ledger.store, ledger.main, name, inputs, msgspec.json.encode((basis_of(books), result)).decode())
    return result
