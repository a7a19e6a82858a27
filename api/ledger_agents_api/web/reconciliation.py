"""The page of one account's reconciliation statement."""

import datetime as dt

from fastapi import Request, Response

from ledger_agents.service.account_status import report
from ledger_agents.service.review import refresh
from ledger_agents.service.workspace import Ledger
from ledger_agents_api.auth import Viewing
from ledger_agents_api.web.plot import plot_of
from ledger_agents_api.web.rendering import page, page_router

router = page_router()


@router.get("/ledgers/{name}/statement")
async def statement(
    request: Request, call: Viewing, account: str, currency: str, month: dt.date | None = None, planned: bool = False
) -> Response:
    def render(ledger: Ledger) -> Response:
        refresh(ledger, call.caller.name)
        found = report(ledger, account, currency, month=month, planned=planned)
        plot = plot_of(found.days, found.reconciliation.parted_on)
        title = ledger.books().options.title
        return page(
            request,
            "statement.html",
            name=call.name,
            title=title,
            report=found,
            plot=plot,
            month=month,
            planned=planned,
        )

    return await call.work(render)
