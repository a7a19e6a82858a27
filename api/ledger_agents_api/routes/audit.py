"""Routes that search and verify the audit log, within the ledgers that the caller may see."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query

from ledger_agents.domain.errors import Forbidden
from ledger_agents.service import audit
from ledger_agents.service.audit import Agent, AuditCheck, AuditPage, EntryHistory
from ledger_agents_api.auth import Viewer, Viewing
from ledger_agents_api.inputs import PAGE, Before, Limit
from ledger_agents_api.state import CurrentState

router = APIRouter(tags=["Audit"])

_Word = Annotated[str | None, Query(max_length=200)]


class Search:
    def __init__(
        self,
        state: CurrentState,
        text: Annotated[str, Query(max_length=200, description="Words, amounts and dates, in any spelling.")] = "",
        run: _Word = None,
        agent: Agent | None = None,
        kind: _Word = None,
        actor: _Word = None,
        before: Before = None,
        limit: Limit = PAGE,
    ) -> None:
        self._store, self._text, self._before, self._limit = state.store, text, before, limit
        self._exactly = {"run": run, "agent": agent, "kind": kind, "actor": actor}

    def within(self, mains: tuple[str, ...] | None) -> AuditPage:
        return audit.search(
            self._store, self._text, ledgers=mains, before=self._before, limit=self._limit, **self._exactly
        )


@router.get("/audit", summary="Search the audit log of all your ledgers")
def search_audit(caller: Viewer, search: Annotated[Search, Depends()]) -> AuditPage:
    return search.within(caller.ledgers)


@router.get("/ledgers/{name}/audit", summary="Search one ledger's audit log")
def search_ledger_audit(call: Viewing, search: Annotated[Search, Depends()]) -> AuditPage:
    return search.within((call.main,))


@router.get("/ledgers/{name}/audit/{proposal}", summary="An entry's history")
def get_entry_history(call: Viewing, proposal: str) -> EntryHistory:
    """Its bank line, reasons, verdict, edits and approver, all from rows of the audit log."""
    return audit.history(call.store, call.main, proposal)


@router.get("/audit/verify", summary="Check the audit log's hash chain")
async def verify_audit(caller: Viewer, state: CurrentState) -> AuditCheck:
    """The chain runs through every ledger, so this takes a token that is not limited to some."""
    if caller.ledgers is not None:
        raise Forbidden("forbidden", "The chain runs through every ledger. Use a token that is not limited to some.")
    return await state.reading.run("", lambda: audit.verify(state.store))
