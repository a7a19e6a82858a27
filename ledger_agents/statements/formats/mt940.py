"""Reads SWIFT MT940 and MT942. Banks bend the standard in many ways, so only what a line needs is checked."""

import calendar
import datetime as dt
import re
from collections.abc import Iterator
from decimal import Decimal

from msgspec import Struct

from ledger_agents.domain.statement import Line, Statement
from ledger_agents.statements.broken_off import adds_up, cut_short
from ledger_agents.statements.dates import YEAR_FIRST, full_year
from ledger_agents.statements.file import FileContext, StatementFile
from ledger_agents.statements.limits import check_count
from ledger_agents.statements.parsed import Page, Parsed
from ledger_agents.statements.text import clean, joined

_TAG = re.compile(r"\s*:(1[23]D?|2[0158][CP]?|34F|6[0-5][FM]?|86|90[CD]|NS|940|99):", re.IGNORECASE)
_END = re.compile(r"-\s*(\}.*|XXX)?|\{1:.*")
_AMOUNT = r"(?P<amount>\d{1,15}(?:[,.]\d{0,6})?|,\d{1,6})"
_ENTRY = re.compile(
    r"(?P<value>\d{6})(?P<booked>\d{4})? {0,4}(?P<side>[RE]?[CD])[A-Z]?\s?"
    + _AMOUNT
    + r"(?:(?P<type>[NFS][A-Z0-9 ]{0,3}|[A-Z]{2}[A-Z0-9]{0,2})|(?=\s|//|$))(?P<customer>.*?)(?://(?P<bank>.*))?(?:\n|$)",
    re.IGNORECASE,
)
_BALANCE = re.compile(
    r"(?P<side>[CD])(?P<date>\d{6})(?P<currency>[A-Z]{3})? ?" + _AMOUNT + r"?\s*(?:-|$)", re.MULTILINE
)
_FIRST_SUBFIELD = re.compile(r"(?:.{3})?([?>~<^])\d\d|\d{3}(\+)\d\d")
_NAME_SUBFIELDS, _CODE_SUBFIELDS = ("32", "33"), ("10", "30", "31", "34", "38")
_NAME = re.compile(r"/NAME/([^/]+)")
_PAGE = re.compile(r"\s*(?P<name>[^/\n]*)(?:/(?P<number>\d{1,5})(?!\d))?")
_WHOLE_AMOUNT = re.compile(r"[,.]\d\d+$")
_HOUR = re.compile(r"(?<!\d)(?:[01]?\d|2[0-3])$")
_REST_OF_TIME = re.compile(r":[0-5]\d:(?:[0-5]\d(?!\d)|[0-5]?\?\d\d)")
_OF_A_LINE = ("61", "86", "NS")
_MONEY_OUT = ("D", "RC")  # RC reverses a credit


class _Field(Struct):
    tag: str
    row: int
    rows: list[str]
    interim: bool = False  # 60M and 62M are the balances between two pages

    @property
    def text(self) -> str:
        return "\n".join(self.rows)


class _Message(Struct):
    fields: dict[str, _Field] = {}  # by the tag's number
    entries: list[tuple[_Field, list[str]]] = []  # each with the rows that describe it

    @property
    def is_past_entries(self) -> bool:
        """Whether the message's closing balance, or an MT942's totals, have been read."""
        return not self.fields.keys().isdisjoint({"62", "90"})


def recognises(file: StatementFile) -> bool:
    head = file.head
    return bool(re.search(r"(^|[\r\n@])[ \t]*:(6[02][FM]?:[CD]|61:\d)", head)) and bool(re.search(":2[05]:", head))


def read(file: StatementFile) -> Parsed:
    context = FileContext(file, "MT940", layout="MT940")
    text = context.text()
    check_count(context.name, text.count(":61:"))
    fields = list(_fields(text))
    begun = _messages(fields)
    messages = [message for message in begun if message.entries or message.fields.keys() & {"60", "62"}]
    if messages and "60" in messages[-1].fields and "62" not in messages[-1].fields and fields[-1].tag != "-":
        raise context.cut_off()
    number, currencies, statements = "", dict[str, str](), []
    for message in messages:
        number = clean(message.fields["25"].rows[0]) if "25" in message.fields else number
        statements.append(_statement(message, number, currencies.get(number, ""), context))
        currencies[number] = statements[-1].currency
    if messages and begun[-1] is not messages[-1] and fields[-1].tag != "-":
        context.warn_of_break("its last statement has only a heading")
        statements[-1] = statements[-1].replace(broken_off=True)
    elif messages:
        statements[-1] = _with_end_checked(statements[-1], messages[-1], fields[-1], text, context)
    return context.result(Parsed(pages=tuple(map(_page, messages, statements)), date_format=YEAR_FIRST))


def _with_end_checked(
    statement: Statement, message: _Message, last: _Field, text: str, context: FileContext
) -> Statement:
    """Returns the file's last statement, marked if the file ends inside a line. A cut closing balance is refused."""
    unended = not text.endswith(("\n", "\r")) and len(last.rows) == 1
    if last.tag == "62" and unended and not _WHOLE_AMOUNT.search(last.text.strip()) and not adds_up(statement):
        raise context.cut_off()
    # A row of text may start with the dash that also ends a message, so an MT940 needs its closing balance.
    inside_line = last.tag in _OF_A_LINE or ("60" in message.fields and text.endswith("-"))
    if not inside_line or message.is_past_entries or not statement.lines:
        return statement
    *whole, line = statement.lines
    return statement.replace(lines=(*whole, cut_short(line, context.name, "nothing ends its message")), broken_off=True)


def _page(message: _Message, statement: Statement) -> Page:
    found = _PAGE.match(message.fields["28"].text) if "28" in message.fields else None
    name, number = (clean(found["name"]), int(found["number"] or 0)) if found else ("", 0)
    opening, closing = message.fields.get("60"), message.fields.get("62")
    # An MT942 has no balances, and its number counts the day's reports, which may repeat each other's lines.
    continues = number > 1 and message.fields.keys().isdisjoint({"13", "34", "90"})
    first = not opening.interim if opening else not continues
    last = not closing.interim if closing else not (opening or continues)
    return Page(statement, name, number, first, last)


def _fields(text: str) -> Iterator[_Field]:
    current = _Field("", 0, [])
    rows = re.split(r"\r\n|[\r\n]|@@|(?<=\{4:)(?=:)", text)
    for row, line in enumerate((line.strip("\x00\x01\x02\x03\x1a\ufeff") for line in rows), 1):
        if (tag := _TAG.match(line)) and not _continues_time(current, line):
            yield (current := _Field(tag[1][:2].upper(), row, [line[tag.end() :]], tag[1][2:].upper() == "M"))
        elif _END.fullmatch(line):
            yield (current := _Field("-", row, []))
        elif line.strip():
            current.rows.append(line)


def _continues_time(current: _Field, line: str) -> bool:
    """Returns whether the row is the rest of a time of day in a line's text, such as :25:02 after T12.

    A new message's :20: or :25: can follow a text directly only in an MT942, and seldom has two digits for its value.
    """
    return current.tag in ("86", "NS") and bool(_REST_OF_TIME.match(line) and _HOUR.search("".join(current.rows[-2:])))


def _messages(fields: list[_Field]) -> list[_Message]:
    messages = [_Message()]
    for each in fields:
        message = messages[-1]
        closed = "62" in message.fields
        if (each.tag in ("20", "25", "60") and (closed or message.entries)) or (each.tag == "61" and closed):
            messages.append(message := _Message())
        if each.tag == "61":
            message.entries.append((each, []))
        elif each.tag in ("86", "NS") and message.entries and not message.is_past_entries:
            message.entries[-1][1].extend(each.rows if each.tag == "86" else [row[2:] for row in each.rows])
        else:
            message.fields[each.tag] = each
    return messages


def _statement(message: _Message, number: str, usual_currency: str, context: FileContext) -> Statement:
    opening, _, currency = _balance(message.fields.get("60"), context)
    closing, closing_date, closing_currency = _balance(message.fields.get("62"), context)
    floor = message.fields["34"].text[:3] if "34" in message.fields else ""  # all that an MT942 has
    currency = currency or closing_currency or (floor if floor.isalpha() else "") or usual_currency
    lines = []
    for entry, details in message.entries:
        found = _ENTRY.match(entry.text.strip())
        if found and found["side"].upper().startswith("E"):  # expected, not booked
            context.skip(entry.row, "pending", entry.text)
        elif found and (line := _line(found, details, currency, entry.row)):
            lines.append(line)
        else:
            raise context.bad_value(entry.row, entry.text, "an MT940 entry")
    return Statement(context.name, "", currency, tuple(lines), opening, closing, closing_date, number=number)


def _balance(stated: _Field | None, context: FileContext) -> tuple[Decimal | None, dt.date | None, str]:
    """Returns a balance field's amount, date and currency."""
    if not stated:
        return None, None, ""
    if not (found := _BALANCE.match(stated.text.strip())):
        raise context.bad_value(stated.row, stated.text, "an MT940 balance")
    return _amount(found) if found["amount"] else None, _date(found["date"]), found["currency"] or ""


def _amount(found: re.Match[str]) -> Decimal:
    number = Decimal(found["amount"].replace(",", "."))
    return -number if found["side"].upper() in _MONEY_OUT else number


def _date(digits: str) -> dt.date | None:
    """Returns the date for YYMMDD. 30 February becomes the month's last day: interest is reckoned in 30-day months."""
    year, month, day = full_year(int(digits[:2])), int(digits[2:4]), int(digits[4:])
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return None
    return dt.date(year, month, min(day, calendar.monthrange(year, month)[1]))


def _booking_date(value: dt.date, month_and_day: str) -> dt.date:
    """Returns the booking date, which is written without a year, in the year nearest to the value date."""
    dates = (_date(f"{(value.year + step) % 100:02}{month_and_day}") for step in (0, -1, 1) if month_and_day)
    return min(filter(None, dates), key=lambda date: abs(date - value), default=value)


def _line(found: re.Match[str], details: list[str], currency: str, row: int) -> Line | None:
    if not (value := _date(found["value"])):
        return None
    name, text = _described(details)
    customer, bank = (clean(found[part] or "").removeprefix("NONREF").strip() for part in ("customer", "bank"))
    return Line(
        _booking_date(value, found["booked"] or ""),
        _amount(found),
        currency,
        joined(name, text) or joined(found.string[found.end() :], customer) or clean(found["type"] or ""),
        other_date=value,
        bank_id=bank,
        cheque=customer if found["type"] == "NCHK" else "",
        counterparty=name,
        row=row,
    )


def _described(rows: list[str]) -> tuple[str, str]:
    """Returns the counterparty and the text. Rows of coded fields are joined, as banks cut them mid-word."""
    whole = "".join(rows)
    if not (first := _FIRST_SUBFIELD.match(whole)):
        name = _NAME.search(whole)
        return clean(name[1]) if name else "", clean(whole if whole.startswith("/") else " ".join(rows))
    _, *parts = re.split(rf"\{first[1] or first[2]}(\d\d)", whole)
    subfields = list(zip(parts[::2], parts[1::2], strict=True))
    purpose = "".join(text for code, text in subfields if code not in ("00", *_NAME_SUBFIELDS, *_CODE_SUBFIELDS))
    kind = "".join(text for code, text in subfields if code == "00")
    return clean("".join(text for code, text in subfields if code in _NAME_SUBFIELDS)), joined(purpose, kind)
