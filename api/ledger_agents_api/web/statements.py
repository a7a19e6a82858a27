"""The pages that list a ledger's statements, and show one with the ways to take it back."""

from fastapi import Request, Response

from ledger_agents.service.ledger_queries import statement_accounts
from ledger_agents.service.statement_detail import statement_detail
from ledger_agents.service.statement_list import list_statements
from ledger_agents.service.workspace import Ledger
from ledger_agents_api.auth import Viewing
from ledger_agents_api.web.rendering import page, page_router

router = page_router()


@router.get("/ledgers/{name}/statements")
def statements(request: Request, call: Viewing, account: str = "") -> Response:
    found = list_statements(call.state.workspace.peek(call.main)).statements
    accounts = sorted({each.account for each in found})
    shown = [each for each in found if account in ("", each.account)]
    return page(request, "statements.html", name=call.name, statements=shown, accounts=accounts, account=account)


@router.get("/ledgers/{name}/statements/{statement}")
async def reading(request: Request, call: Viewing, statement: str) -> Response:
    def render(ledger: Ledger) -> Response:
        detail, accounts = statement_detail(ledger, statement), statement_accounts(ledger)
        return page(request, "reading.html", name=call.name, statement=detail, accounts=accounts)

    return await call.read(render)
