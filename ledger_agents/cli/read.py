"""`read`: how a statement is understood."""

from typing import TYPE_CHECKING, Annotated

import typer

from ledger_agents.cli import statement_options as options
from ledger_agents.cli.common import JsonOption, open_ledger, plain, show, warn
from ledger_agents.domain.plural import counted

if TYPE_CHECKING:
    from ledger_agents.service.read import ReadDocument, ReadLine, ReadStatement

_SHOWN = 20


def read(
    file: Annotated[
        str, typer.Argument(metavar="[ACCOUNT=]FILE", help="A statement. A Liabilities: account says it is a card's.")
    ],
    ledger: Annotated[str | None, typer.Option(help="Let this ledger settle what the file leaves open.")] = None,
    every: Annotated[bool, typer.Option("--all", help="List every line and skipped row.")] = False,
    dates: options.Dates = None,
    sign: options.Sign = None,
    decimal: options.DecimalMark = None,
    currency: options.Currency = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    account: options.Account = None,
    importers: options.Importers = None,
    as_json: JsonOption = False,
) -> None:
    """Show how a statement is understood. Needs no ledger."""
    from ledger_agents.service import read as service
    from ledger_agents.settings import Settings

    answers = options.answers_from(
        dates=dates, sign=sign, decimal=decimal, currency=currency, columns=columns, encoding=encoding, account=account
    )
    sources = options.sources_from([file], answers)
    settings = Settings.read()
    settings = settings.model_copy(update={"importers": importers or settings.importers})
    opened = open_ledger(ledger) if ledger else None
    document = options.asking(lambda given: service.read(given[0], settings, opened), sources)
    show(document, as_json, lambda _: print_reading(document, None if every else _SHOWN))
    for warning in document.warnings:
        warn(f"Warning: {warning}")


def print_reading(document: "ReadDocument", limit: int | None = _SHOWN) -> None:
    roles = [
        f"{column.header or f'column {column.number}'} = {column.role}" for column in document.columns if column.role
    ]
    settled = {decision.topic: f"{decision.value} ({decision.reason})" for decision in document.decisions}
    facts = {"File": document.file, "Format": document.format, "Columns": ", ".join(roles)}
    facts |= {"Dates": settled.pop("dates", document.date_format)}
    facts |= {topic.capitalize(): text for topic, text in settled.items() if topic != "columns"}
    facts |= {"Reading": f"{found.outcome} ({found.reason})" if (found := document.reading) else ""}
    facts |= {"Skipped": ", ".join(f"{count} {kind}" for kind, count in document.skipped.items()) or "no rows"}
    lines = [f"{name:<9}{text}" for name, text in facts.items() if text]
    lines += _cut([f"  row {row.row}, {row.kind}: {row.text}" for row in document.skipped_rows], limit)
    for statement in document.statements:
        lines += ["", _heading(statement)]
        lines += _cut(_rows(statement), limit)
    typer.echo(plain("\n".join(lines)))


def _heading(statement: "ReadStatement") -> str:
    balances = {"opening": statement.opening_balance, "closing": statement.closing_balance}
    parts = [statement.account, statement.number, statement.currency]
    parts += [counted(len(statement.lines), "line")]
    parts += [f"{name} balance {balance:f}" for name, balance in balances.items() if balance is not None]
    return ", ".join(filter(None, parts))


def _rows(statement: "ReadStatement") -> list[str]:
    width = max((len(f"{line.amount:f}") for line in statement.lines), default=0)
    rows = [f"  {line.date}  {line.amount:>{width}f}  {line.description}{_trade(line)}" for line in statement.lines]
    return rows + [
        f"  {held.date}  holds {held.units:f} {held.security.ticker or held.security.name or held.security.code}"
        for held in statement.positions or ()
    ]


def _trade(line: "ReadLine") -> str:
    if not (trade := line.trade):
        return ""
    figures = {"units": trade.units, "at": trade.price, "fees": trade.fees, "tax": trade.tax}
    return f"  [{', '.join([trade.kind, *(f'{name} {number:f}' for name, number in figures.items() if number)])}]"


def _cut(rows: list[str], limit: int | None) -> list[str]:
    if limit is None or len(rows) <= limit:
        return rows
    return [*rows[: limit // 2], f"  … {len(rows) - limit:,} more; --all lists them", *rows[-limit // 2 :]]
