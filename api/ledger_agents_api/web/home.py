"""The home page, with each ledger's status and a place to drop statements, and the page of the last digest."""

from functools import partial

from anyio import to_thread
from fastapi import Request, Response

from ledger_agents.domain.errors import Refusal
from ledger_agents.nightly.digest import last_digest, without_others_files
from ledger_agents.nightly.inbox_state import unanswered
from ledger_agents.service.review import refresh
from ledger_agents.service.status import Overview, is_overview_cached, overview
from ledger_agents_api.auth import Viewer, visible_ledgers
from ledger_agents_api.state import AppState, CurrentState
from ledger_agents_api.web.rendering import page, page_router

router = page_router()


@router.get("/")
async def home(request: Request, caller: Viewer, state: CurrentState) -> Response:
    mains = await to_thread.run_sync(visible_ledgers, state, caller)
    ledgers = [(name, main, *await _overview(state, main, caller.name)) for name, main in mains.items()]
    digest = await to_thread.run_sync(last_digest, state.store, mains.values())
    return await to_thread.run_sync(partial(page, request, "home.html", ledgers=ledgers, digest=digest))


async def _overview(state: AppState, main: str, actor: str) -> tuple[Overview | None, Refusal | None]:
    """Returns the ledger's overview, or else why it cannot be had. A broken ledger must not hide the others."""

    def if_cached() -> Overview | None:
        ledger = state.workspace.peek(main)
        return overview(ledger) if is_overview_cached(ledger) else None

    def afresh() -> Overview:
        ledger = state.workspace.at(main)
        refresh(ledger, actor)
        return overview(ledger)

    try:
        return await to_thread.run_sync(if_cached) or await state.changing.run(main, afresh), None
    except Refusal as refusal:
        return None, refusal


@router.get("/night")
def night(request: Request, caller: Viewer, state: CurrentState) -> Response:
    digest = last_digest(state.store, visible_ledgers(state, caller).values())
    if digest and caller.ledgers is not None:
        digest = without_others_files(digest)
    asking = [ledger.path for ledger in (digest.ledgers if digest else ()) if ledger.state == "failed"]
    return page(
        request, "night.html", digest=digest, unanswered={main: unanswered(state.store, main) for main in asking}
    )
