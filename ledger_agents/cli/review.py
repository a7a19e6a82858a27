"""`review` and `edit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ledger_agents.cli.approve import run_decision
from ledger_agents.cli.common import JsonOption, LedgerArgument, interactive, open_ledger, plain, show, working
from ledger_agents.domain.shell import quoted
from ledger_agents.service.user import user

if TYPE_CHECKING:
    from ledger_agents.service.review import QueueDocument
    from ledger_agents.service.workspace import Ledger


def review(
    ledger: LedgerArgument,
    only_list: Annotated[bool, typer.Option("--list", help="List what waits, and ask nothing.")] = False,
    status: Annotated[Literal["applied", "rejected"] | None, typer.Option(help="List these instead.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Go through what waits. Outside a terminal, list it."""
    asks = interactive() and not (only_list or status or as_json)
    opened = open_ledger(ledger, to_write=asks)

    from ledger_agents.service.review import list_proposals
    from ledger_agents.service.schemas import OPEN

    with working("Loading the ledger"):
        document = list_proposals(opened, user(), [status] if status else OPEN, with_accounts=as_json)
    if asks and document.proposals:
        from ledger_agents.cli.review_keys import InteractiveReview

        InteractiveReview(opened, user()).run()
    else:
        show(document, as_json, lambda found: _listing(found, opened, quoted(ledger), status))


def _listing(document: "QueueDocument", opened: "Ledger", ledger: str, status: str | None) -> None:
    from ledger_agents.cli.display import answer_hint, say
    from ledger_agents.cli.summary import listing
    from ledger_agents.service.receipt_offers import offers, receipt_inbox

    say(*listing(document.proposals, fold=False))
    if status or not document.total:
        say(f"{document.total:,} {status}." if status else "Nothing waits.")
    else:
        say(f"{document.total:,} to decide: ledger-agents approve {ledger} ID... (or --sure, --all), edit, reject")
        say(*answer_hint(document.proposals, ledger))
        for offer in offers(opened).offers:
            path = quoted(str(receipt_inbox(opened) / offer.file))
            say(f"A receipt fits: ledger-agents edit {ledger} {offer.proposal} --receipt {path}")


def edit(
    ledger: LedgerArgument,
    name: Annotated[str, typer.Argument(metavar="ID", help="A proposal, as `review` lists it.")],
    account: Annotated[
        str | None, typer.Option(help="Book the line, or the entry that it clears, to this account.")
    ] = None,
    split: Annotated[
        list[str] | None, typer.Option(metavar="ACCOUNT[=AMOUNT]", help="Or to several; one may take the rest.")
    ] = None,
    payee: Annotated[str | None, typer.Option(help="The entry's payee.")] = None,
    narration: Annotated[str | None, typer.Option(help="Its narration.")] = None,
    tag: Annotated[list[str] | None, typer.Option(help="Its tags.")] = None,
    link: Annotated[list[str] | None, typer.Option(help='Its links, such as an invoice\'s; "" for none.')] = None,
    meta: Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="Its metadata.")] = None,
    text: Annotated[
        typer.FileText | None,
        typer.Option(
            metavar="FILE|-", encoding="utf-8-sig", errors="replace", help="The whole entry, as Beancount text."
        ),
    ] = None,
    print_text: Annotated[bool, typer.Option("--print", help="Print the entry as `--text` takes it.")] = False,
    receipt: Annotated[
        list[Path] | None, typer.Option(exists=True, dir_okay=False, help="A file to put under `documents` with it.")
    ] = None,
    cost: Annotated[str | None, typer.Option(metavar="SUM", help="What an opening or transferred lot cost.")] = None,
    bought: Annotated[
        str | None, typer.Option(metavar="DATE", help="When it was bought, or the lot that a sale takes.")
    ] = None,
    unmatch: Annotated[bool, typer.Option("--unmatch", help="Make a new entry instead of the match.")] = False,
    reset: Annotated[bool, typer.Option("--reset", help="Drop its edits and unmatch, and plan it afresh.")] = False,
    always: Annotated[bool, typer.Option("--always", help="Also save the account as a rule.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Change a waiting proposal. It is reviewed again, and keeps waiting. Without options, opens $EDITOR."""
    opened = open_ledger(ledger)

    from pydantic import ValidationError

    from ledger_agents.service import edit as service
    from ledger_agents.service.receipts import kept
    from ledger_agents.service.review import find
    from ledger_agents.service.save_rule import save_rule
    from ledger_agents.service.schemas import DecisionDocument

    if print_text:
        from ledger_agents.service.editor import entry_text

        return show(entry_text(opened, name), as_json, lambda entry: print(plain(entry.text), end=""))
    postings = [{"account": account, "amount": amount or None} for account, amount in _pairs(split)]
    fields = {
        "text": text.read() if text else None,
        "account": account,
        "payee": payee,
        "narration": narration,
        "tags": tag,
        "links": link,
        "cost": cost,
        "bought": bought,
        "unmatch": unmatch,
        "reset": reset,
    }
    try:
        change = service.Edit.model_validate(fields | {"splits": postings or None, "meta": dict(_pairs(meta)) or None})
    except ValidationError as invalid:
        raise typer.BadParameter("; ".join(f"{e['input']!r:.80}: {e['msg']}" for e in invalid.errors())) from None

    is_empty = change == service.Edit() and not receipt
    if is_empty and not always:
        from ledger_agents.cli.summary import show_decision
        from ledger_agents.cli.text_editor import edit_in_editor

        return show(edit_in_editor(opened, name, user()), as_json, show_decision)

    def job() -> DecisionDocument:
        if is_empty:
            return save_rule(opened, name, None, user())
        files = [kept(opened, find(opened, name).proposal, path.name, path.read_bytes()) for path in receipt or ()]
        document = service.edit(opened, name, None, change, user(), files)
        return save_rule(opened, document.proposals[0].id, None, user()) if always else document

    return run_decision(job, as_json)


def _pairs(values: list[str] | None) -> list[tuple[str, str]]:
    return [value.partition("=")[::2] for value in values or ()]
