"""The audit log, one run of it as a transcript, and one entry's history."""

from typing import Annotated, get_args

from fastapi import Path, Query, Request, Response

from ledger_agents.service import audit
from ledger_agents.service.audit import Agent
from ledger_agents_api.auth import Caller, Viewer, visible_ledgers
from ledger_agents_api.state import AppState, CurrentState
from ledger_agents_api.web.rendering import page, page_router

router = page_router()
_Text = Annotated[str, Query(max_length=200)]
_Row = Annotated[int | None, Query(ge=1, lt=2**31)]


@router.get("/audit")
def search(
    request: Request, caller: Viewer, state: CurrentState, text: _Text = "", agent: str = "", before: _Row = None
) -> Response:
    names = _names(state, caller)
    found = audit.search(state.store, text, ledgers=_visible(caller, names), before=before, agent=agent)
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
    found = audit.transcript(state.store, run, _visible(caller, names))
    return page(request, "run.html", transcript=found, name=names.get(found.ledger))


@router.get("/audit/{row}/{proposal}")
def entry(
    request: Request, row: Annotated[int, Path(ge=1, lt=2**31)], proposal: str, caller: Viewer, state: CurrentState
) -> Response:
    names = _names(state, caller)
    main = audit.ledger_of_row(state.store, row, _visible(caller, names))
    return page(request, "entry.html", entry=audit.history(state.store, main, proposal), name=names.get(main))


def _visible(caller: Caller, names: dict[str, str]) -> list[str] | None:
    """Returns the ledgers whose rows the caller sees. None is every row: also tokens, losses and removed ledgers."""
    return None if caller.ledgers is None else list(names)


def _names(state: AppState, caller: Caller) -> dict[str, str]:
    """Returns the name of each visible ledger, by its main file."""
    return {main: name for name, main in visible_ledgers(state, caller).items()}
