"""Reads QIF. Splits are the exporting program's own categories, so a record is a single line."""

import re

from msgspec import Struct

from ledger_agents.domain.statement import Line, Statement
from ledger_agents.statements.amounts import amount
from ledger_agents.statements.broken_off import cut_short
from ledger_agents.statements.date_order import date_order
from ledger_agents.statements.dates import DateParts, loose_date_parts
from ledger_agents.statements.decimal_mark import decimal_mark
from ledger_agents.statements.file import FileContext, StatementFile
from ledger_agents.statements.limits import check_count
from ledger_agents.statements.parsed import Parsed
from ledger_agents.statements.text import clean, joined
from ledger_agents.statements.vocabulary import is_summary

_LISTS = ("account", "cat", "class", "memorized", "prices", "tag", "payee", "budget", "invitem", "template")
_SAMPLE = 500


class _Record(Struct):
    row: int
    account: str
    section: str
    fields: dict[str, str] = {}
    ended: bool = True  # false if the file stops before its ^

    @property
    def amount(self) -> str:
        return self.fields.get("T") or self.fields.get("U", "")


def recognises(file: StatementFile) -> bool:
    if re.match(r"\s*!(type|account|option|clear)", file.head, re.IGNORECASE):
        return True
    return all(re.search(rf"^{start}", file.head, re.MULTILINE) for start in (r"D ?\d", r"T[-+\d]", r"\^\s*$"))


def read(file: StatementFile) -> Parsed:
    context = FileContext(file, "QIF", layout="QIF")
    check_count(file.name, file.text.count("^"))
    records = _records(context.text(), context)
    tickers = {clean(r.fields.get("N", "")): clean(r.fields.get("S", "")) for r in records if r.section == "security"}
    records = [record for record in records if record.section != "security"]
    dates = [_date_parts(record, context) for record in records]
    order = date_order(context, dates)
    whole = [record for record in records[:_SAMPLE] if record.ended] or records
    mark = decimal_mark(context, [record.amount for record in whole])
    accounts: dict[str, list[Line]] = {}
    mixed = len({record.section for record in records}) > 1  # a card's lines may follow a bank account's, unnamed
    for record, parts in zip(records, dates, strict=True):
        get = record.fields.get
        if not (date := parts.on(order)):
            raise context.bad_value(record.row, get("D", ""), f"a {order} date")
        account = record.account or (record.section if mixed else "")
        if record.section in ("invst", "port"):
            from ledger_agents.statements.brokerage.qif import lines_of

            for line in lines_of(record.fields, date, record.row, tickers, mark, context):
                accounts.setdefault(account, []).append(_checked(line, record, context))
            continue
        if (number := amount(record.amount, mark)) is None:
            raise context.bad_value(record.row, record.amount, "an amount")
        payee = clean(get("P", ""))
        cheque = get("N", "") if get("N", "").isdecimal() else ""
        text = joined(payee, get("M", "")) or clean(get("L", ""))
        if is_summary(payee or text):
            context.skip(record.row, "summary", f"{get('D')} {record.amount} {text}")
            continue
        line = Line(date, number, "", text, cheque=cheque, counterparty=payee, row=record.row)
        accounts.setdefault(account, []).append(_checked(line, record, context))
    broken_off = not all(record.ended for record in records)
    statements = tuple(
        Statement(file.name, "", "", tuple(lines), number=name, broken_off=broken_off)
        for name, lines in (accounts or {"": []}).items()
    )
    return context.result(Parsed(statements=statements, date_format=order))


def _checked(line: Line, record: _Record, context: FileContext) -> Line:
    return line if record.ended else cut_short(line, context.name, "no ^ ends its record")


def _records(text: str, context: FileContext) -> list[_Record]:
    records: list[_Record] = []
    section, account, record = "", "", None
    for row, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line.startswith("!") and not line.lower().startswith(("!option", "!clear")):
            section, record = line[1:].lower().replace(" ", "").removeprefix("type:"), None
        elif line.startswith("^"):
            record = None
        elif section == "account" and line.startswith("N"):
            account = clean(line[1:])
        elif line.strip("\x1a") and section not in _LISTS and not line.startswith("!"):
            if record is None:
                records.append(record := _Record(row, account, section))
            code = line[0].upper()
            if code in "DT" and code in record.fields:
                raise context.bad_row(row, f'"{clean(line)}" starts a record before ^ has ended the last')
            record.fields.setdefault(code, line[1:].strip())
    if record:
        record.ended = False
    return records


def _date_parts(record: _Record, context: FileContext) -> DateParts:
    written = record.fields.get("D", "")
    if not (parts := loose_date_parts(re.sub(r"' ?(\d)$", r"'0\1", written))):
        raise context.bad_value(record.row, written, "a date")
    return parts
