"""The home page, with each ledger's status and a place to drop statements, and the page of the last digest."""

from fastapi import Request, Response

from ledger_agents.nightly.digest import last_digest
from ledger_agents.service.account_status import overview
from ledger_agents_api.auth import Viewer, visible_ledgers
from ledger_agents_api.state import CurrentState
from ledger_agents_api.web.rendering import page, page_router

router = page_router()


@router.get("/")
def home(request: Request, caller: Viewer, state: CurrentState) -> Response:
    mains = visible_ledgers(state, caller)
    ledgers = [(name, main, overview(state.store, main)) for name, main in mains.items()]
    digest = last_digest(state.store, mains.values())
    return page(request, "home.html", ledgers=ledgers, digest=digest)


@router.get("/night")
def night(request: Request, caller: Viewer, state: CurrentState) -> Response:
    return page(request, "night.html", digest=last_digest(state.store, visible_ledgers(state, caller).values()))
