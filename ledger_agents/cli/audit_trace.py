"""`audit trace`: where an entry of the ledger came from."""

from typing import TYPE_CHECKING, Annotated

import typer

from ledger_agents.cli import audit_history
from ledger_agents.cli.common import (
    JsonOption,
    LedgerArgument,
    open_ledger,
    show,
    working,
)

if TYPE_CHECKING:
    from ledger_agents.service.audit_trace import TraceDocument


def trace(
    ledger: LedgerArgument,
    place: Annotated[str, typer.Argument(metavar="[FILE:]LINE", help="Any line of the entry.")],
    as_json: JsonOption = False,
) -> None:
    """Find an entry's bank line, verdict and approver."""
    file, _, line = place.rpartition(":")
    if not line.isdecimal():
        raise typer.BadParameter(f"{place!r} is not FILE:LINE")
    opened = open_ledger(ledger)

    from ledger_agents.service import audit_trace as service

    with working("Loading the ledger"):
        document = service.trace(opened, file or opened.main, int(line))
    show(document, as_json, _for_people)


def _for_people(document: "TraceDocument") -> None:
    from ledger_agents.cli.display import say

    entry = document.entry
    say([(f"{entry.date} {entry.payee} {entry.narration}", "bold"), f"  {entry.place}"])
    for origin in document.origins:
        audit_history.say(*audit_history.history_lines(origin.history))
    if not document.origins:
        say(*(f"Bank line: {m.date} {m.amount:f} {m.currency} {m.description} ({m.account})" for m in document.marks))
        say("This database has no record of writing or clearing it.")
