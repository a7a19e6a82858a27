"""Reads ISO 20022 CAMT.052, .053 and .054, of any version. A batch moves the account once, so it is a single line."""

from __future__ import annotations

import datetime as dt
import re
from decimal import Decimal
from typing import TYPE_CHECKING

from ledger_agents.domain.entries import Money
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.statements.amounts import lone_amount
from ledger_agents.statements.dates import YEAR_FIRST, date_parts
from ledger_agents.statements.file import FileContext, StatementFile
from ledger_agents.statements.formats.markup import xml_root
from ledger_agents.statements.limits import check_count
from ledger_agents.statements.parsed import Page, Parsed
from ledger_agents.statements.text import clean, joined

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_UNBOOKED = {"PDNG": "pending", "FUTR": "pending", "INFO": "note"}
_STRUCTURED = ("CdtrRefInf/Ref", "CdtrRefInf/CdtrRef", "RfrdDocInf/Nb", "AddtlRmtInf")
_REPORTS = ("Stmt", "Rpt", "Ntfctn")


def recognises(file: StatementFile) -> bool:
    return file.head.startswith("<") and "BkToCstmr" in file.head


def read(file: StatementFile) -> Parsed:
    name = version[0].upper() if (version := re.search(r"camt\.05\d", file.text)) else "CAMT"
    context = FileContext(file, name, layout=name)
    root = xml_root(context.text(), context)
    check_count(file.name, file.text.count("Ntry>") // 2)
    pages = tuple(_page(report, context) for report in root.iter(*_REPORTS))
    return context.result(Parsed(pages=pages, date_format=YEAR_FIRST))


def _text(element: Element, *paths: str) -> str:
    """Returns the text at the first of the paths that has any."""
    return next((text for path in paths if (text := clean(element.findtext(path) or ""))), "")


def _date(element: Element, *paths: str) -> dt.date | None:
    text = _text(element, *(path + ending for path in paths for ending in ("/Dt", "/DtTm", "")))
    return parts.on(YEAR_FIRST) if (parts := date_parts(text[:10])) else None


def _row(element: Element) -> int:
    return element.sourceline or 0  # type: ignore[return-value]


def _money(element: Element, context: FileContext) -> Money:
    """Returns an element's signed amount. The side alone gives the sign, as a reversal's side is already reversed."""
    written, side = _text(element, "Amt"), _text(element, "CdtDbtInd").upper()
    if (number := lone_amount(written)) is None:
        raise context.bad_value(_row(element), written, "an amount")
    if side not in ("CRDT", "DBIT"):
        raise context.bad_value(_row(element), side, "CRDT or DBIT")
    return Money(-abs(number) if side == "DBIT" else number, _currency(element.find("Amt")))


def _currency(amount: Element | None) -> str:
    return "" if amount is None else clean(amount.get("Ccy", "")).upper()


def _page(report: Element, context: FileContext) -> Page:
    currency = _text(report, "Acct/Ccy").upper() or _currency(report.find("Bal/Amt"))
    currency = currency or _currency(report.find("Ntry/Amt"))
    lines = []
    for entry in report.iterfind("Ntry"):
        if kind := _UNBOOKED.get(_text(entry, "Sts/Cd", "Sts").upper()):
            context.skip(_row(entry), kind, f"{_text(entry, 'Amt')} {_text(entry, 'AddtlNtryInf', './/Ustrd')}")
        else:
            lines.append(_line(entry, currency, context))
    number, first, last = _pagination(report)
    opening, closing = _balances(report, sum(line.amount for line in lines), first, context)
    statement = Statement(
        context.name,
        "",
        currency,
        tuple(lines),
        opening_balance=None if opening is None else _money(opening, context).number,
        closing_balance=None if closing is None else _money(closing, context).number,
        closing_date=None if closing is None else _date(closing, "Dt"),
        start=_date(report, "FrToDt/FrDtTm"),
        end=_date(report, "FrToDt/ToDtTm"),
        number=_text(report, "Acct/Id/IBAN", "Acct/Id/*/Id"),
    )
    name = _text(report, "ElctrncSeqNb").lstrip("0") or _text(report, "Id")  # some banks give each page its own Id
    if report.find(f"{report.tag}Pgntn") is None:
        first, last = first and not _is_between_pages(opening), last and not _is_between_pages(closing)
    return Page(statement, name, number, first, last)


def _pagination(report: Element) -> tuple[int, bool, bool]:
    """Returns the report's page number, and whether that page is its statement's first and its last."""
    stated, starts, ends = report.find(f"{report.tag}Pgntn"), False, False
    if stated is None:
        # Of a message's pages, only the first report can continue the page before, and only the last can go on.
        stated = None if (message := report.getparent()) is None else message.find("GrpHdr/MsgPgntn")
        starts = next(report.itersiblings(*_REPORTS, preceding=True), None) is not None
        ends = next(report.itersiblings(*_REPORTS), None) is not None
    if stated is None:
        return 0, True, True
    written = _text(stated, "PgNb")[:5]
    number = int(written) if written.isdecimal() else 0
    return number, starts or number <= 1, ends or _text(stated, "LastPgInd").lower() not in ("false", "0", "no")


def _is_between_pages(balance: Element | None) -> bool:
    return balance is not None and _text(balance, "Tp/SubTp/Cd") == "INTM"


def _balances(
    report: Element, total: Decimal | int, first: bool, context: FileContext
) -> tuple[Element | None, Element | None]:
    """Returns the balances before and after the report's lines, which move the account by `total`."""
    by_code: dict[str, list[Element]] = {}
    for balance in report.iterfind("Bal"):
        by_code.setdefault(_text(balance, "Tp/CdOrPrtry/Cd", "Tp/Cd"), []).append(balance)
    openings, closings = by_code.get("OPBD") or by_code.get("PRCD", []), by_code.get("CLBD", [])[::-1]
    # A page may state its own balances beside the whole statement's.
    opening = max(openings, key=_is_between_pages, default=None)
    closing = max(closings, key=_is_between_pages, default=None)
    # Pages, and reports made during the day, have interim balances. Such a balance counts only if the lines lead to it.
    interim = {_money(each, context).number: each for each in by_code.get("ITBD", ())}
    if opening is None and not first:
        ends = interim if closing is None else [_money(closing, context).number]
        opening = next((interim[end - total] for end in ends if end - total in interim), None)
    if closing is None and opening is not None:
        closing = interim.get(_money(opening, context).number + total)
    return opening, closing


def _line(entry: Element, currency: str, context: FileContext) -> Line:
    money, date = _money(entry, context), _date(entry, "BookgDt", "ValDt")
    if not date:
        raise context.bad_value(_row(entry), _text(entry, "BookgDt/*", "ValDt/*"), "a date")
    details = entry.findall("NtryDtls/TxDtls")
    single = details[0] if len(details) == 1 else entry.makeelement("TxDtls")
    party = "Cdtr" if (money.number < 0) != (_text(entry, "RvslInd").lower() in ("true", "1")) else "Dbtr"
    names = [_name(detail, party) or _name(detail, f"Ultmt{party}") for detail in details[:3]]
    purposes = [clean(purpose.text or "") for purpose in single.iterfind("RmtInf/Ustrd")]
    text = joined(*names, " ".join(purposes), _text(single, "AddtlTxInf"), _text(entry, "AddtlNtryInf"))
    # These come last, so that a text which was cleared without them is the start of the whole text.
    structured = (clean(each.text or "") for path in _STRUCTURED for each in single.iterfind(f"RmtInf/Strd/{path}"))
    text = joined(text, _name(single, f"Ultmt{party}"), *structured)
    reference = _text(entry, "AcctSvcrRef") or _text(single, "Refs/AcctSvcrRef")
    return Line(
        date,
        money.number,
        money.currency or currency,
        text or _text(entry, ".//CdtrRefInf/Ref", ".//Ustrd", ".//SubFmlyCd", "BkTxCd/Prtry/Cd", "NtryRef"),
        other_date=_date(entry, "ValDt"),
        bank_id=reference,
        cheque=_text(single, "Refs/ChqNb"),
        counterparty=names[0] if len(names) == 1 else "",
        original=_original(single, money) or _original(entry, money),
        row=_row(entry),
    )


def _name(details: Element, party: str) -> str:
    return _text(details, f"RltdPties/{party}/Nm", f"RltdPties/{party}/Pty/Nm")


def _original(element: Element, booked: Money) -> Money | None:
    """Returns the instructed amount, if it is in another currency than the booked amount."""
    instructed = element.find("AmtDtls/InstdAmt/Amt")
    number: Decimal | None = lone_amount(_text(element, "AmtDtls/InstdAmt/Amt"))
    if not number or _currency(instructed) in ("", booked.currency):
        return None
    return Money(number.copy_sign(booked.number), _currency(instructed))
