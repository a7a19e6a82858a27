"""The review page, and the parts of it that change as decisions are made."""

import datetime as dt
from collections.abc import Mapping
from typing import Annotated, Any

from fastapi import Body, Request, Response

from ledger_agents.domain.books import Books
from ledger_agents.domain.rules import Rules
from ledger_agents.service.edit_fields import EditFields
from ledger_agents.service.editor import words_of
from ledger_agents.service.fava_links import fava_address
from ledger_agents.service.receipt_offers import receipt_inbox
from ledger_agents.service.review_rows import Sheet, sheet_of
from ledger_agents.service.workspace import Ledger
from ledger_agents_api.auth import LedgerRequest, Viewing
from ledger_agents_api.web.export import as_csv
from ledger_agents_api.web.rendering import STATIC, page, page_router
from ledger_agents_api.web.row_links import RowLinks

MOST_ROWS = 5000  # more come in as these are decided
_SCRIPTS = sorted(f"review/{path.name}" for path in STATIC.glob("js/review/*.js"))  # fetched at once, not in turn

router = page_router()


@router.get("/ledgers/{name}")
async def review(request: Request, call: Viewing) -> Response:
    return await call.work(lambda ledger: page(request, "review.html", scripts=_SCRIPTS, **_context(call, ledger, {})))


@router.post("/ledgers/{name}/changes")
async def changes(request: Request, call: Viewing, stamps: Annotated[dict[str, str], Body()]) -> Response:
    """Renders the parts of the page that have changed. `stamps` identifies the version of each row that it shows."""
    return await call.work(lambda ledger: page(request, "review/changes.html", **_context(call, ledger, stamps)))


@router.get("/ledgers/{name}/words")
async def words(call: Viewing) -> dict[str, list[str]]:
    return await call.read(lambda ledger: words_of(ledger.books()))


@router.get("/ledgers/{name}/lines.csv")
async def export(call: Viewing) -> Response:
    text = await call.work(lambda ledger: as_csv(sheet_of(ledger, call.caller.name).rows))
    headers = {"Content-Disposition": f'attachment; filename="{call.name}-lines.csv"'}
    return Response(text.encode("utf-8-sig", "replace"), media_type="text/csv", headers=headers)  # Excel wants the BOM


def _context(call: LedgerRequest, ledger: Ledger, stamps: Mapping[str, str]) -> dict[str, Any]:
    sheet, books = sheet_of(ledger, call.caller.name, stamps.keys()), ledger.books()
    rows = [row for rank, row in enumerate(sheet.rows) if rank < MOST_ROWS or row.id in stamps]
    return {
        "name": call.name,
        "title": books.options.title,
        "sheet": sheet,
        "rows": [row for row in rows if row.id not in stamps or stamps[row.id] != sheet.stamp_of(row)],
        "gone": sorted(stamps.keys() - {row.id for row in rows}),
        "unshown": len(sheet.rows) - len(rows),
        "chart": _chart(books, ledger.rules(), sheet),
        "funds": {name: [name, *books.funds_of(name)] for name in sheet.accounts if books.funds_of(name)},
        "links": RowLinks(call.name, fava_address(books)),
        "has_inbox": receipt_inbox(ledger).is_dir(),
        "may_answer": call.caller.may("approver"),
        "as_edit": EditFields(books).as_edit,
    }


def _chart(books: Books, rules: Rules, sheet: Sheet) -> list[str]:
    """Returns the accounts to offer, including closed ones that were still open on the oldest row's date."""
    first = min((row.date for row in sheet.rows), default=dt.date.max)
    usable = (account for account in books.accounts.values() if not account.closed or account.closed >= first)
    return [account.name for account in usable if rules.postable(account.name)]
