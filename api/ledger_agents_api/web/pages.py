"""Adds the pages, their static files and the 404 page to the app."""

import mimetypes
from collections.abc import Awaitable, Callable
from typing import cast

from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from ledger_agents.domain.errors import NotFound
from ledger_agents_api.web import audit, feeds, home, reconciliation, review, sign_in, statements
from ledger_agents_api.web.rendering import STATIC, refusal_page
from ledger_agents_api.web.session import Sessions

_Handler = Callable[[Request, Exception], Awaitable[Response]]


def mount(app: FastAPI) -> None:
    app.state.sessions = Sessions()
    for module in (sign_in, home, review, reconciliation, statements, feeds, audit):
        app.include_router(module.router)
    # The system's table may call these plain text, as some Windows registries do, and browsers then refuse them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.exception_handler(404)
    async def not_found(request: Request, error: Exception) -> Response:
        if "text/html" in request.headers.get("accept", "") and not request.url.path.startswith("/api/"):
            return refusal_page(request, NotFound("not-found", "There is no page at this address."))
        return await cast(_Handler, app.exception_handlers[HTTPException])(request, error)
