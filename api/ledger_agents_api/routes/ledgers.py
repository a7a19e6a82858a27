"""Routes that read ledgers: their status, accounts, entries and rules."""

import datetime as dt
from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Query
from pydantic import Field

from ledger_agents.domain.reconciliation import Reconciliation
from ledger_agents.domain.rules import Rules
from ledger_agents.service.check import CheckReport, check_ledger
from ledger_agents.service.ledger_queries import Chart, EntryPage, EntrySearch, chart, search_entries
from ledger_agents.service.ledgers import proposal_counts
from ledger_agents.service.schemas import Document
from ledger_agents.service.status import account_statuses
from ledger_agents.service.tokens import Role
from ledger_agents_api.auth import Viewer, Viewing, visible_ledgers
from ledger_agents_api.inputs import PAGE, Limit, Offset
from ledger_agents_api.state import AppState, CurrentState

router = APIRouter(tags=["Ledgers"])


class Me(Document):
    name: str = Field(description="As the audit log records it.")
    role: Role


class LedgerSummary(Document):
    name: str
    waiting: int
    blocked: int


class LedgerPage(Document):
    ledgers: list[LedgerSummary]
    total: int


class AccountStanding(Document):
    written: Reconciliation = Field(description="The ledger as it is.")
    planned: Reconciliation = Field(description="With all that waits approved.")
    reconciled_through: dt.date | None


class LedgerOverview(LedgerSummary):
    accounts: list[AccountStanding] = Field(description="Each account that has had a statement.")


class EntryQuery(EntrySearch):
    offset: Offset = 0
    limit: Limit = PAGE


def _summary(state: AppState, name: str, main: str) -> LedgerSummary:
    counts = proposal_counts(state.store, main)
    return LedgerSummary(name=name, waiting=counts.get("waiting", 0), blocked=counts.get("blocked", 0))


@router.get("/me", summary="Who the token stands for")
async def get_me(caller: Viewer) -> Me:
    return Me(name=caller.name, role=caller.role)


@router.get("/ledgers", summary="List the ledgers that you may see")
def list_ledgers(caller: Viewer, state: CurrentState, offset: Offset = 0, limit: Limit = PAGE) -> LedgerPage:
    """Ledgers are added on the server, with `ledger-agents ledger add`."""
    found = list(visible_ledgers(state, caller).items())
    page = [_summary(state, name, main) for name, main in found[offset : offset + limit]]
    return LedgerPage(ledgers=page, total=len(found))


@router.get("/ledgers/{name}", summary="What waits, and each account's reconciliation statement")
async def get_ledger(call: Viewing) -> LedgerOverview:
    accounts = [
        AccountStanding.model_validate(status, from_attributes=True) for status in await call.read(account_statuses)
    ]
    summary = await to_thread.run_sync(_summary, call.state, call.name, call.main)
    return LedgerOverview(**summary.model_dump(), accounts=accounts)


@router.get("/ledgers/{name}/accounts", summary="The chart of accounts, with balances")
async def list_accounts(
    call: Viewing,
    account: Annotated[str, Query(max_length=200, description="An account with its sub-accounts, or a glob.")] = "",
    on: Annotated[dt.date | None, Query(description="Gives the balances at the end of this day.")] = None,
    offset: Offset = 0,
    limit: Limit = PAGE,
) -> Chart:
    return await call.read(lambda ledger: chart(ledger, account, on, offset, limit))


@router.get("/ledgers/{name}/entries", summary="Search the written transactions")
async def list_entries(call: Viewing, query: Annotated[EntryQuery, Query()]) -> EntryPage:
    return await call.read(lambda ledger: search_entries(ledger, query, query.offset, query.limit))


@router.get("/ledgers/{name}/rules", summary="The rules in force")
async def get_rules(call: Viewing) -> Rules:
    """The defaults, with the ledger's preset and its ledger-agents.yaml laid over them."""
    return await call.read(lambda ledger: ledger.rules())


@router.get("/ledgers/{name}/check", summary="Run the rules over the ledger as it stands")
async def get_check(
    call: Viewing, since: Annotated[dt.date | None, Query(description="Only entries from this day on.")] = None
) -> CheckReport:
    return await call.read(lambda ledger: check_ledger(ledger, since))
