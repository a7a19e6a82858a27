"""Reads OFX and QFX, as SGML or XML. Real files follow neither standard, so tags are read as they come."""

import datetime as dt
import html
import re
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import NamedTuple

from ledger_agents.domain.entries import Money
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.statements.amounts import lone_amount
from ledger_agents.statements.dates import YEAR_FIRST, date_parts, readings
from ledger_agents.statements.decimal_mark import decimal_mark
from ledger_agents.statements.file import FileContext, StatementFile
from ledger_agents.statements.formats.ofx_corrections import corrected
from ledger_agents.statements.limits import check_count
from ledger_agents.statements.parsed import Parsed
from ledger_agents.statements.text import clean, decode, excerpt, joined
from ledger_agents.statements.vocabulary import currency_of, data, is_summary

_FIELD = re.compile(r"<([A-Z][A-Z0-9.]*)>([^<]*(?:<(?![/A-Za-z][\w.]*\s?/?>)[^<]*)*)")
_ODD_TAG = re.compile(r"<(?!/?[A-Z0-9.]+>)(/?)([A-Za-z][\w.]*)(?:\s+xmlns[^<>]*)?\s*>")
_HIDDEN = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)
_ENTITY = re.compile(r"&#?\w{1,8};")
_STATEMENT = re.compile(r"<(?:CC|LOAN)?STMTRS>")
_INVESTMENTS = re.compile(r"<INVSTMTRS>.*?</INVSTMTRS>", re.DOTALL)
_STATEMENT_END = re.compile(r"</(?:(?:CC|LOAN)?STMTRS|BANKTRANLIST|OFX)>")
_AFTER_LINE = re.compile(r"</STMTTRN>|</BANKTRANLIST>")
_AFTER_BALANCE = re.compile(r"<AVAILBAL>|</(?:LEDGERBAL|(?:CC|LOAN)?STMTRS|OFX)>")
_CODE_PAGE = re.compile(
    r"""(?:CHARSET:|encoding=["'])\s*(?:(?:windows-|cp)?(125[0-8])|(?:ISO-)?8859-1\b)""", re.IGNORECASE
)
_AS_FOR_BANK = {"STMTTRN": "STMTTRN", "TRANLIST": "BANKTRANLIST", "ACCTID": "ACCTID", "TRNTYPE": "TRNTYPE"}
_OF_LOAN = re.compile(rf"(</?)LOAN({'|'.join(_AS_FOR_BANK)})(?=>)")
_SAMPLE = 200

Fields = dict[str, str]


class _Block(NamedTuple):
    """A statement as the file has it, before corrections are applied."""

    statement: Statement
    actions: dict[int, str]  # each correction's CORRECTACTION, by its row
    debits_positive: bool


def recognises(file: StatementFile) -> bool:
    return bool(re.search(r"<OFX[\s>]", file.head, re.IGNORECASE)) and file.head[:1] not in "\"'0123456789"


def read(file: StatementFile) -> Parsed:
    context = FileContext(file, "OFX", layout="OFX")
    declared = file.guesses_encoding and _CODE_PAGE.search(file.head.partition("<OFX")[0])
    text = decode(file.data, f"cp{declared[1] or 1252}") if declared else context.text()
    text = _HIDDEN.sub(lambda found: html.escape(found[1] or ""), text)
    text = _ODD_TAG.sub(lambda found: f"<{found[1]}{found[2].upper()}>", text)
    text = _OF_LOAN.sub(lambda found: found[1] + _AS_FOR_BANK[found[2]], text)
    invested: list[Statement] = []
    if "<INVSTMTRS>" in text:
        from ledger_agents.statements.brokerage.ofx import investment_statements

        invested, text = investment_statements(text, context), _INVESTMENTS.sub("", text)
        if not _STATEMENT.search(text):
            return context.result(Parsed(statements=tuple(invested), date_format=YEAR_FIRST))
    check_count(context.name, text.count("<STMTTRN>"))
    head, *blocks = _STATEMENT.split(text)
    if "<STMTTRN>" in head:
        blocks.insert(0, head)
    if not blocks:
        said = fields_of(head).get("MESSAGE", "")
        reason = f" (the bank says: {clean(said)})" if said else ""
        raise context.refusal(f"holds no statement{reason}", "Download it again.")
    for error in _errors(text):
        context.warn(f"{context.name} may lack an account. The bank reports {error}. Download that account again.")
    count, found = 0, []
    for block in blocks:
        found.append(_block(block, count, context))
        count += block.count("<STMTTRN>")
    statements = [each.statement for each in found]
    if "</OFX>" not in blocks[-1]:
        context.warn_of_break("it has no </OFX>")
        statements[-1] = statements[-1].replace(broken_off=True)
    if actions := {row: action for each in found for row, action in each.actions.items()}:
        statements = corrected(statements, actions, context)
    statements = [*statements, *invested]
    debits_positive = any(each.debits_positive for each in found)
    return context.result(Parsed(statements=tuple(statements), debits_positive=debits_positive, date_format=YEAR_FIRST))


def _errors(text: str) -> Iterator[str]:
    """Yields the errors that the bank reports. It answers each account's request with a status of its own."""
    for status in text.split("<STATUS>")[1:]:
        fields = fields_of(status.partition("</STATUS>")[0][:1000])
        if fields.get("SEVERITY", "").upper() == "ERROR":
            yield excerpt(f"error {fields.get('CODE', '')} {fields.get('MESSAGE', '')}")


def fields_of(text: str) -> Fields:
    """Returns the first value of each tag."""
    fields = {tag: value.strip() for tag, value in reversed(_FIELD.findall(text))}
    if "&" not in text:
        return fields
    return {tag: _ENTITY.sub(lambda found: html.unescape(found[0]), value) for tag, value in fields.items()}


def _block(block: str, before: int, context: FileContext) -> _Block:
    """Reads the text of a single statement. `before` counts the transactions in earlier statements."""
    head, *records = block.split("<STMTTRN>")
    tail = records[-1] if records else head
    if not _STATEMENT_END.search(tail):
        raise context.cut_off()
    for pending in block.split("<STMTTRNP>")[1:]:
        fields = fields_of(pending)
        context.skip(0, "pending", " ".join(fields.get(tag, "") for tag in ("DTTRAN", "TRNAMT", "NAME")))
    about = fields_of(head)
    currency = _currency(about.get("CURDEF", ""))
    entries = [fields_of(_AFTER_LINE.split(record, 1)[0]) for record in records]
    if block.count("<TRNAMT>") > len(entries) + block.count("<STMTTRNP>"):
        raise context.refusal("has an amount outside any <STMTTRN>", "Download it again.")
    mark = _mark(entries, context)
    lines = tuple(bank_lines(entries, before, currency, mark, context))
    actions = {x.row: entries[x.row - before - 1].get("CORRECTACTION", "").upper() for x in lines if x.corrects}
    debits = [
        line.amount for line in lines if entries[line.row - before - 1].get("TRNTYPE") == "DEBIT" and not line.corrects
    ]
    stated, *after = _AFTER_BALANCE.split(block.partition("<LEDGERBAL>")[2], 1)
    balance = fields_of(stated) if after else {}  # with nothing after it, its amount or date may be cut short
    as_of = date_of(balance.get("DTASOF", ""))
    closing = lone_amount(balance.get("BALAMT", ""), mark)
    statement = Statement(
        context.name,
        "",
        currency,
        lines,
        closing_balance=closing if closing or as_of else None,  # an undated zero is a placeholder
        closing_date=as_of if closing is not None else None,
        start=date_of(about.get("DTSTART", "")),
        end=date_of(about.get("DTEND", "")),
        number=clean(about.get("ACCTID", "")),
    )
    return _Block(statement, actions, debits_positive=len(debits) > 1 and min(debits) > 0)


def _mark(entries: list[Fields], context: FileContext) -> str:
    """Returns the decimal mark. The standard allows either mark and no grouping, so 1.250 is one and a quarter."""
    cells = [fields.get("TRNAMT", "") for fields in entries[:_SAMPLE]]
    return decimal_mark(context, cells, ["0,00" if any("," in cell for cell in cells) else "0.00"])


def bank_lines(entries: list[Fields], before: int, currency: str, mark: str, context: FileContext) -> Iterator[Line]:
    for row, fields in enumerate(entries, before + 1):
        get = fields.get
        if is_summary(get("NAME", ""), get("MEMO", "")):  # some banks list each day's balance as a transaction
            context.skip(row, "summary", " ".join(get(tag, "") for tag in ("DTPOSTED", "TRNAMT", "NAME", "MEMO")))
            continue
        posted = get("DTPOSTED") or get("DTUSER", "")
        if not (date := date_of(posted)):
            raise context.bad_value(row, posted, "a date")
        if (number := lone_amount(get("TRNAMT", ""), mark)) is None:
            raise context.bad_value(row, get("TRNAMT", ""), "an amount")
        name, cheque = clean(get("NAME", "")), get("CHECKNUM", "")
        line = Line(
            date,
            number,
            currency,
            joined(name, get("EXTDNAME", ""), get("MEMO", "")) or clean(get("TRNTYPE", "")),
            other_date=date_of(fields["DTUSER"]) if "DTUSER" in fields else None,
            bank_id=clean(get("FITID", "")),
            ofx=True,
            cheque=clean(cheque) if cheque.strip("0") else "",
            counterparty=name,
            row=row,
            corrects=_corrected_id(fields) if "CORRECTFITID" in fields else "",
        )
        if (principal := lone_amount(get("PRINAMT", ""), mark) if "PRINAMT" in fields else None) is not None:
            line = _with_principal(line, principal)
        yield _with_currency(line, fields) if get("CURSYM") else line


def _with_principal(line: Line, principal: Decimal) -> Line:
    """Returns a loan's line, held if only a part of the payment lowers the debt."""
    if abs(principal) == abs(line.amount):
        return line
    message = f"Of this payment of {abs(line.amount)}, the lender counts {abs(principal)} as principal."
    remedy = "Book the rest as interest or escrow, unless the ledger already charges it to the loan."
    return line.replace(findings=(Finding("statement-reading", "hold", message, remedy),))


def _corrected_id(fields: Fields) -> str:
    """Returns the id that a transaction corrects, or an empty string if CORRECTFITID is only filler.

    Some banks fill it on every line, with zeros or the line's own id, and name no action.
    """
    name = clean(fields["CORRECTFITID"])
    filler = not name.strip("0") or name == clean(fields.get("FITID", ""))
    return "" if filler and not fields.get("CORRECTACTION") else name


def _with_currency(line: Line, fields: Fields) -> Line:
    """Returns the line with its foreign currency. Only under ORIGCURRENCY is the amount already converted."""
    code, rate = _currency(fields["CURSYM"]), lone_amount(fields.get("CURRATE", ""))
    if not code or code == line.currency:
        return line
    if "ORIGCURRENCY" not in fields:
        if not rate or rate == 1 or not line.currency or not 0 < abs(line.amount) * rate < Decimal("1e15"):
            return line.replace(currency=code)  # nothing converts it, so the account holds that currency too
        converted = (line.amount * rate).quantize(_smallest_unit(line.currency), ROUND_HALF_UP)
        return line.replace(amount=converted, original=Money(line.amount, code))
    if not rate or abs(line.amount / rate) >= Decimal("1e15"):
        return line
    return line.replace(original=Money((line.amount / rate).quantize(_smallest_unit(code)), code))


def _smallest_unit(currency: str) -> Decimal:
    none, three = (currency in data("locales")[key].split() for key in ("no_decimals", "three_decimals"))
    return Decimal("1" if none else "0.001" if three else "0.01")


def _currency(text: str) -> str:
    return currency_of(text) or (text if re.fullmatch("[A-Z]{3}", text) else "")


def date_of(text: str) -> dt.date | None:
    """Returns the day as written. In another time zone it could differ from the day in the bank's other exports."""
    return _day(text[:8] if text[:8].isdigit() else text[:10])


@lru_cache(maxsize=4096)
def _day(text: str) -> dt.date | None:
    parts = date_parts(text)
    days = readings(parts) if parts else set()
    return days.pop() if len(days) == 1 else None
