"""Reads the JSON file that a feed's fetch has left."""

import re

import msgspec

from ledger_agents.domain.fetch import FORMAT_KEY, Fetch, FetchedLine
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.domain.trades import Position, Security
from ledger_agents.statements.dates import YEAR_FIRST
from ledger_agents.statements.file import FileContext, StatementFile
from ledger_agents.statements.limits import check_count
from ledger_agents.statements.parsed import Parsed
from ledger_agents.statements.text import clean, excerpt

_REMEDY = "Take it out of the inbox, and link its account again from the first day that is missing."
_TRADE_WORDS = re.compile(r"\b(buy|bought|sell|sold|sale|purchase|reinvest\w*)\b", re.IGNORECASE)
_LACKS_UNITS = Finding(
    "statement-reading",
    "hold",
    "This looks like a trade, and the feed gives only its cash.",
    "Type the trade in the ledger, or hand in the broker's own file.",
)


def recognises(file: StatementFile) -> bool:
    return file.head.startswith("{") and f'"{FORMAT_KEY}"' in file.head


def read(file: StatementFile) -> Parsed:
    context = FileContext(file, "Feed", layout="Feed")
    try:
        fetch = msgspec.json.decode(context.text(), type=Fetch)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise context.refusal(f"is a damaged fetch: {excerpt(str(error))}", _REMEDY) from None
    check_count(file.name, len(fetch.lines))
    numbers = fetch.balance, *(line.amount for line in fetch.lines), *(held.units for held in fetch.holdings)
    if not all(number.is_finite() for number in numbers if number):
        raise context.refusal("has an amount that is no number", _REMEDY)
    lines = []
    for row, line in enumerate(fetch.lines, 1):
        if line.pending:
            context.skip(row, "pending", f"{line.date} {line.amount} {line.description}")
        else:
            is_trade = fetch.holdings and _TRADE_WORDS.search(line.description)
            lines.append(_line(line, row).replace(findings=(_LACKS_UNITS,) if is_trade else ()))
    positions = tuple(Position(Security(clean(held.symbol)), held.units, fetch.end) for held in fetch.holdings)
    statement = Statement(
        file.name,
        "",
        clean(fetch.currency),
        tuple(lines),
        closing_balance=fetch.balance,
        closing_date=fetch.balance_date,
        start=fetch.start,
        end=fetch.end,
        number=clean(fetch.number),
        positions=positions or None,
    )
    return context.result(Parsed(statements=(statement,), date_format=YEAR_FIRST))


def _line(line: FetchedLine, row: int) -> Line:
    return Line(
        line.date,
        line.amount,
        clean(line.currency),
        clean(line.description),
        other_date=line.other_date,
        bank_id=clean(line.id),
        counterparty=clean(line.counterparty),
        row=row,
    )
