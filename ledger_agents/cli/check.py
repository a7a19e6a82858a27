"""`check`: the rules over a ledger as it stands."""

import datetime as dt
from typing import TYPE_CHECKING, Annotated

import typer

from ledger_agents.cli.common import JsonOption, LedgerArgument, open_ledger, show, working

if TYPE_CHECKING:
    from ledger_agents.service.check import CheckReport

Since = Annotated[
    dt.datetime | None,
    typer.Option(formats=["%Y-%m-%d"], metavar="DATE", help="Judge only the entries from this day on."),
]


def check(
    ledger: LedgerArgument,
    since: Since = None,
    strict: Annotated[bool, typer.Option("--strict", help="Also fail on what would only be held.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Run the rules over the ledger as it stands. Exits 1 if anything would be blocked."""
    opened = open_ledger(ledger)
    from ledger_agents.service.check import check_ledger

    with working("Checking"):
        report = check_ledger(opened, since.date() if since else None)
    show(report, as_json, _print)
    if report.verdict == "block" or (strict and report.verdict == "hold"):
        raise typer.Exit(1)


def _print(report: "CheckReport") -> None:
    from ledger_agents.cli.display import finding_lines, say

    for finding in report.findings:
        say(finding.entry or finding.account or "The ledger", *finding_lines([finding]))
    blocks = sum(finding.verdict == "block" for finding in report.findings)
    counts = f"{blocks} to mend, {len(report.findings) - blocks} to look at" if report.findings else "no findings"
    say(*report.notes, f"Transactions: {report.transactions:,}; {counts}.")
