"""`audit`: what every agent and person did, and proof that the record is intact."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from ledger_agents.cli.audit_history import CHANGED, headline, history_lines, say
from ledger_agents.cli.audit_trace import trace
from ledger_agents.cli.common import (
    JsonOption,
    open_workspace,
    refusing,
    show,
    working,
)
from ledger_agents.service.user import user

if TYPE_CHECKING:
    from ledger_agents.service.audit import AuditCheck, AuditPage, Transcript, Turn

app = typer.Typer(help="Read, search, check and export the audit log.", no_args_is_help=True, rich_markup_mode=None)

LedgerOption = Annotated[str | None, typer.Option(help="Only this ledger: its main file, or its name.")]
_MOST_ROWS = 10_000
_LARGEST_ROW = 2**31 - 1
_SHORT_HASH = 12


@app.command("show")
@refusing
def show_run(
    run: Annotated[str | None, typer.Argument(metavar="[RUN]", help="The latest, if none is given.")] = None,
    hashes: Annotated[bool, typer.Option("--hashes", help="Also show the hashes that each turn rests on.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Show a run as a transcript."""
    from ledger_agents.service import audit

    store = open_workspace().store
    transcript = audit.transcript(store, run or audit.latest_run(store))
    show(transcript, as_json, lambda document: _print_transcript(document, hashes))


@app.command()
@refusing
def search(
    text: Annotated[str, typer.Argument(help="Words, an amount or a date, in any spelling.")] = "",
    ledger: LedgerOption = None,
    agent: Annotated[str | None, typer.Option(help="reader, reconciler, writer, reviewer or person.")] = None,
    kind: Annotated[str | None, typer.Option(help="The kind of turn, such as commit.")] = None,
    actor: Annotated[str | None, typer.Option(help="The user or token behind the turn.")] = None,
    before: Annotated[int | None, typer.Option(min=1, max=_LARGEST_ROW, help="Only rows before this one.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=_MOST_ROWS, help="How many rows to show.")] = 30,
    as_json: JsonOption = False,
) -> None:
    """Find entries and turns, newest first."""
    from ledger_agents.service import audit
    from ledger_agents.service.ledgers import main_file_of

    workspace = open_workspace()
    ledgers = [main_file_of(workspace.store, ledger)] if ledger else None
    page = audit.search(
        workspace.store, text, ledgers=ledgers, before=before, limit=limit, agent=agent, kind=kind, actor=actor
    )
    show(page, as_json, _print_page)


@app.command()
@refusing
def entry(
    proposal: Annotated[str, typer.Argument(metavar="ID", help="Its proposal's id, as `audit search` lists it.")],
    ledger: LedgerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show an entry's bank line, reasons, verdict, edits and approver."""
    from ledger_agents.service import audit
    from ledger_agents.service.ledgers import main_file_of

    store = open_workspace().store
    main = main_file_of(store, ledger) if ledger else audit.ledger_of_proposal(store, proposal)
    show(audit.history(store, main, proposal), as_json, lambda history: say(*history_lines(history)))


@app.command()
@refusing
def verify(
    accept_loss: Annotated[
        bool, typer.Option("--accept-loss", help="Record that you deleted or restored the database yourself.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Check that no row was changed, removed, reordered or cut off. Exits 1 if one was."""
    from ledger_agents.service import audit

    with working("Checking the audit log"):
        check = audit.verify(open_workspace().store, loss_accepted_by=user() if accept_loss else None)
    show(check, as_json, _print_check)
    if not check.ok:
        raise typer.Exit(1)


@app.command()
@refusing
def export(
    ledger: LedgerOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON document, with the rows as `turns`.")] = False,
) -> None:
    """Print the log as JSON Lines, oldest first."""
    from ledger_agents.service import audit
    from ledger_agents.service.ledgers import main_file_of

    workspace = open_workspace()
    lines = audit.export(workspace.store, main_file_of(workspace.store, ledger) if ledger else None)
    if as_json:
        sys.stdout.buffer.write(b'{"turns":[\n')
        sys.stdout.buffer.writelines(b"," + line if index else line for index, line in enumerate(lines))
        sys.stdout.buffer.write(b"]}\n")
    else:
        sys.stdout.buffer.writelines(lines)


def _local_time(turn: "Turn") -> str:
    from ledger_agents.local_time import shown

    return shown(turn.at)


def _speaker(turn: "Turn") -> str:
    return turn.actor if turn.agent == "person" and turn.actor else turn.agent


def _print_transcript(transcript: "Transcript", with_hashes: bool) -> None:
    first = transcript.turns[0]
    say(f"Run {transcript.run} on {transcript.ledger}")
    say(f"Started {_local_time(first)}" + (f" by {first.actor}" if first.actor else ""))
    for number, turn in enumerate(transcript.turns, 1):
        say("", f"{number}. {_speaker(turn)} ({turn.kind}" + (f", {turn.seconds:.2f} s)" if turn.seconds else ")"))
        if turn.changed:
            say(f"   ROW {turn.seq} WAS {CHANGED}")
        if turn.given:
            say(f"   given: {turn.given}")
        say(*(f"   > {line}" for line in turn.said.splitlines()))
        if with_hashes:
            say(*(f"   {(value or 'none')[:_SHORT_HASH]}  {name}" for name, value in turn.hashes.items()))
    if transcript.warning:
        say("", transcript.warning)


def _print_page(page: "AuditPage") -> None:
    if page.entries:
        say(*map(headline, page.entries), "`ledger-agents audit entry ID` shows an entry's whole history.", "")
    for turn in page.turns:
        said = turn.said.partition("\n")[0] + (f"  [{CHANGED}]" if turn.changed else "")
        say(f"{turn.seq:>6}  {_local_time(turn)}  {turn.run}  {_speaker(turn):<10}  {said}")
    if not page.turns:
        say("No turn matches.")
    if page.before:
        say(f"There are more: add --before {page.before}.")


def _print_check(check: "AuditCheck") -> None:
    say(*(fault.message for fault in check.faults), *check.notes)
    if check.ok:
        say(f"The audit log is intact: {check.rows:,} rows." + (f" Head: {check.head}" if check.rows else ""))
    else:
        say(f"The audit log is NOT intact. It holds {check.rows:,} rows.")


app.command()(refusing(trace))
