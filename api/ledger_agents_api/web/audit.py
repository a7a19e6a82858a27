"""The audit log, and one run of it as a transcript."""

from typing import Annotated, get_args

from fastapi import Query, Request, Response

from ledger_agents.service import audit
from ledger_agents.service.audit import Agent
from ledger_agents_api.auth import Caller, Viewer, visible_ledgers
from ledger_agents_api.state import AppState, CurrentState
from ledger_agents_api.web.rendering import page, page_router

router = page_router()
_Row = Annotated[int | None, Query(ge=1, lt=2**31)]


@router.get("/audit")
def search(
    request: Request, caller: Viewer, state: CurrentState, text: str = "", agent: str = "", before: _Row = None
) -> Response:
    names = _names(state, caller)
    found = audit.search(state.store, text, ledgers=list(names), before=before, agent=agent)
    return page(request, "audit.html", found=found, names=names, text=text, agent=agent, agents=get_args(Agent))


@router.get("/audit/chain")
async def chain(request: Request, caller: Viewer, state: CurrentState) -> Response:
    """Renders the check of the hash chain. It reads the whole log, so the page fetches it separately.

    The chain covers every ledger, so a caller who is limited to some gets no check.
    """
    check = await state.reading.run("", lambda: audit.verify(state.store)) if caller.ledgers is None else None
    return page(request, "chain.html", check=check)


@router.get("/runs/{run}")
def transcript(request: Request, run: str, caller: Viewer, state: CurrentState) -> Response:
    names = _names(state, caller)
    found = audit.transcript(state.store, run, list(names))
    return page(request, "run.html", transcript=found, name=names[found.ledger])


def _names(state: AppState, caller: Caller) -> dict[str, str]:
    """Returns the name of each visible ledger, by its main file."""
    return {main: name for name, main in visible_ledgers(state, caller).items()}
