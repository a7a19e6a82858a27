"""`statements list`, `show`, `reread`, `repair` and `withdraw`."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from ledger_agents.cli import statement_options as options
from ledger_agents.cli.approve import run_decision
from ledger_agents.cli.common import JsonOption, LedgerArgument, interactive, open_ledger, plain, refusing, show
from ledger_agents.domain.errors import Conflict, Refusal
from ledger_agents.domain.plural import counted
from ledger_agents.service.user import user

if TYPE_CHECKING:
    from ledger_agents.service.schemas import DecisionDocument
    from ledger_agents.service.statement_detail import StatementDetail
    from ledger_agents.service.statement_list import StatementList, StatementSummary
    from ledger_agents.service.workspace import Ledger

app = typer.Typer(help="See the statements that were handed in, read one again, or withdraw it.", no_args_is_help=True)
Id = Annotated[str, typer.Argument(metavar="ID", help="A statement, as `statements list` shows it.")]
Written = Annotated[bool, typer.Option("--written", help="Also take back what was written, without asking.")]


@app.command("list")
@refusing
def list_(
    ledger: LedgerArgument,
    account: Annotated[str, typer.Argument(metavar="[ACCOUNT]", help="Default: every account.")] = "",
    as_json: JsonOption = False,
) -> None:
    """List the statements by file, account and period."""
    opened = open_ledger(ledger)

    from ledger_agents.service.statement_list import list_statements

    show(list_statements(opened, account), as_json, _print_list)


@app.command("show")
@refusing
def show_(ledger: LedgerArgument, name: Id, as_json: JsonOption = False) -> None:
    """Show how a statement was read, which answers it used, and what was written."""
    opened = open_ledger(ledger)

    from ledger_agents.service.statement_detail import statement_detail

    show(statement_detail(opened, name), as_json, _print_detail)


@app.command()
@refusing
def reread(
    ledger: LedgerArgument,
    name: Id,
    account: Annotated[str, typer.Option(metavar="ACCOUNT", help="The account that it is for.")] = "",
    dates: options.Dates = None,
    sign: options.Sign = None,
    decimal: options.DecimalMark = None,
    currency: options.Currency = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    written: Written = False,
    as_json: JsonOption = False,
) -> None:
    """Read a statement again, with another account or answer. An empty answer takes the earlier one back."""
    given = options.answers_from(
        dates=dates, sign=sign, decimal=decimal, currency=currency, columns=columns, encoding=encoding
    )
    opened = open_ledger(ledger)

    from ledger_agents.service import withdraw as service

    def job(confirmed: bool, password: str = "") -> "DecisionDocument":
        return service.reread(opened, name, user(), account, given, written=confirmed, password=password)

    try:
        _confirming(opened, name, job, written, as_json)
    except Refusal as refusal:
        if refusal.code != "password" or not interactive():
            raise
        password = typer.prompt("The PDF's password", hide_input=True, err=True)
        _confirming(opened, name, partial(job, password=password), written, as_json)


@app.command()
@refusing
def repair(ledger: LedgerArgument, name: Id, as_json: JsonOption = False) -> None:
    """Propose corrections where the ledger has changed or lost a statement's lines."""
    opened = open_ledger(ledger)

    from ledger_agents.service import withdraw as service

    run_decision(lambda: service.repair(opened, name, user()), as_json)


@app.command()
@refusing
def withdraw(ledger: LedgerArgument, name: Id, written: Written = False, as_json: JsonOption = False) -> None:
    """Take back all that came of a statement: what waits, what is remembered, and what was written."""
    opened = open_ledger(ledger, to_write=written)

    from ledger_agents.service import withdraw as service

    _confirming(opened, name, lambda yes: service.withdraw(opened, name, user(), written=yes), written, as_json)


def _confirming(
    ledger: "Ledger", name: str, job: "Callable[[bool], DecisionDocument]", confirmed: bool, as_json: bool
) -> None:
    """Runs the job. If it would change the ledger, shows what would go and asks first."""
    from ledger_agents.service.statement_detail import statement_detail

    try:
        run_decision(lambda: job(confirmed), as_json)
    except Conflict as refusal:
        if refusal.code != "written":
            raise
        if as_json or not interactive():
            refusal.message += " `statements show` lists them, and --written confirms."
            raise
        print(plain("\n".join(_written_lines(statement_detail(ledger, name)))))
        typer.confirm("Take them back?", abort=True)
        run_decision(lambda: job(True), as_json)


def _period(statement: "StatementSummary") -> str:
    return f"{statement.start} to {statement.end}" if statement.start else "no dates"


def _state(statement: "StatementSummary") -> str:
    if statement.problem:
        return "needs an answer"
    return counted(statement.lines, "line") + (
        f", {counted(statement.waiting, 'proposal')} waiting" if statement.waiting else ""
    )


def _print_list(found: "StatementList") -> None:
    rows = [(each.id, each.account, _period(each), each.file, _state(each)) for each in found.statements]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows]
    print(plain("\n".join(lines)) or "No statement was handed in.")


def _print_detail(statement: "StatementDetail") -> None:
    from ledger_agents.cli.read import print_reading

    lines = [f"{statement.file}: {statement.account}, {_period(statement)}, {_state(statement)}"]
    lines.append(f"Handed in by {statement.handed_in_by} in run {statement.run}.")
    if not statement.file_kept:
        lines.append("It was handed in before files were kept, so it cannot be read again. It can be withdrawn.")
    lines += filter(None, [statement.problem])
    lines += [f"Given       {topic}: {value}" for topic, value in statement.given.items()]
    lines += [f"Used        {each.topic}: {each.value}, remembered from {each.origin}" for each in statement.used]
    lines += [
        f"Remembered  {each.topic}: {each.value}{'' if each.counts else ', once its lines are approved'}"
        for each in statement.remembered
    ]
    print(plain("\n".join([*lines, ""])))
    if statement.reading:
        print_reading(statement.reading)
    if statement.written:
        print(plain("\n".join(["", *_written_lines(statement)])))


def _written_lines(statement: "StatementDetail") -> list[str]:
    entries = (f"  {each.effect:<10} {each.entry}" for each in statement.written)
    return ["Taking it back changes the ledger:", *entries]
