"""The page of a ledger's feeds, and the page to which a bank returns the browser."""

from fastapi import Request, Response

from ledger_agents.service.feeds import linkable_accounts, list_feeds
from ledger_agents_api.auth import Viewing
from ledger_agents_api.routes.feeds import RETURN_PATH
from ledger_agents_api.web.rendering import page, page_router

router = page_router()


@router.get("/ledgers/{name}/feeds")
async def feeds(request: Request, call: Viewing) -> Response:
    found, accounts = await call.read(lambda ledger: (list_feeds(ledger), linkable_accounts(ledger.books())))
    return page(request, "feeds.html", name=call.name, feeds=found.feeds, accounts=accounts)


@router.get(RETURN_PATH)
def feed_return(request: Request) -> Response:
    """Needs no sign-in and changes nothing: a browser that comes from a bank's site sends no session cookie."""
    return page(request, "feed_return.html")
