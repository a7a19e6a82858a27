"""The web application: the API under /api/v1, its reference, and the review pages."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version
from typing import Literal

from anyio import to_thread
from fastapi import FastAPI

from ledger_agents.service.schemas import Document
from ledger_agents.service.workspace import Workspace
from ledger_agents_api.errors import handle_refusals
from ledger_agents_api.middleware import API, SecurityMiddleware
from ledger_agents_api.reference import routes as reference
from ledger_agents_api.reference.document import REFUSALS, document_of
from ledger_agents_api.routes import audit, decisions, editor, feeds, inbox, ledgers, proposals, runs, statements
from ledger_agents_api.state import AppState, state_of
from ledger_agents_api.web import pages


class Health(Document):
    status: Literal["ok"] = "ok"


async def health() -> Health:
    return Health()


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    state = state_of(app)
    state.jobs.start()
    try:
        yield
    finally:
        await to_thread.run_sync(state.jobs.stop)
        await to_thread.run_sync(state.workspace.close)


def create_app(workspace: Workspace, main: str | None = None, hosts: Collection[str] = ()) -> FastAPI:
    """Builds the app. `main` is served beside the added ledgers; `hosts` are its names besides localhost."""
    app = FastAPI(
        title="ledger-agents",
        version=version("ledger-agents"),
        lifespan=_lifespan,
        openapi_url=None,
        generate_unique_id_function=lambda route: route.name,
        # Its spans and logs would carry queries and bank text to any exporter that the environment names.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.shared = AppState(workspace, main)
    app.openapi = partial(document_of, app)  # type: ignore[method-assign]
    app.add_middleware(SecurityMiddleware, hosts=hosts)
    handle_refusals(app)
    app.get("/health", summary="Whether the server is up. It needs no token", tags=["Server"])(health)
    for topic in (ledgers, runs, statements, proposals, decisions, editor, feeds, inbox, audit):
        app.include_router(topic.router, prefix=API, responses=REFUSALS)
    app.include_router(reference.router)
    pages.mount(app)
    return app
