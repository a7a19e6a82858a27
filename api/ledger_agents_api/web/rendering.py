"""Renders templates, and refusals, as pages."""

from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import jinja2
from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.routing import APIRoute

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.plural import counted
from ledger_agents.domain.proposal import DOUBTFUL_LINE
from ledger_agents.domain.reconciliation import Reconciliation
from ledger_agents.service.audit import storable
from ledger_agents.service.describe import answer_label, corrections, removed_entries
from ledger_agents.service.entry_changes import differences, terms_of
from ledger_agents_api.auth import Unauthorized
from ledger_agents_api.errors import status_of
from ledger_agents_api.web import formatting
from ledger_agents_api.web.session import session_of

STATIC = Path(__file__).with_name("static")


def statement_url(name: str, account: Reconciliation, **more: object) -> str:
    more = {key: value for key, value in more.items() if value}
    return f"/ledgers/{name}/statement?{urlencode({'account': account.account, 'currency': account.currency, **more})}"


templates = jinja2.Environment(
    loader=jinja2.PackageLoader("ledger_agents_api.web"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters |= {"counted": counted, **formatting.FILTERS}
templates.globals |= {each.__name__: each for each in (statement_url, answer_label, corrections, removed_entries)}
templates.globals |= {"DOUBTFUL_LINE": DOUBTFUL_LINE, "differences": differences, "terms_of": terms_of}


def page(request: Request, template: str, status: int = 200, **context: Any) -> HTMLResponse:
    session = session_of(request)
    caller = getattr(request.state, "caller", None)
    html = templates.get_template(template).render(caller=caller, csrf=session.csrf if session else "", **context)
    return HTMLResponse(storable(html), status)


def refusal_page(request: Request, refusal: Refusal) -> HTMLResponse:
    """Renders a refusal, or the sign-in form in place of the page, so that no redirect address has to be trusted."""
    template = "sign_in.html" if isinstance(refusal, Unauthorized) else "refusal.html"
    return page(request, template, status_of(refusal), refusal=refusal)


class _PageRoute(APIRoute):
    """A route that renders a refused GET as a page. A script's other requests get the refusal document."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_page(request: Request) -> Response:
            try:
                return await handle(request)
            except Refusal as refusal:
                return refusal_page(request, refusal)
            except RequestValidationError:
                return refusal_page(request, Refusal("bad-request", "This address is incomplete or mistyped."))

        return handle_page if self.methods == {"GET"} else handle


def page_router() -> APIRouter:
    return APIRouter(route_class=_PageRoute, include_in_schema=False)
