"""The files that the simulated bank gives out, and the record of which movement each row was."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tests.months.model.bank import OPENING, Movement, date_of

FORMATS = ("plain", "balances", "ids", "renumbered", "purchase dates")


class Row(NamedTuple):
    movement: Movement
    date: date
    amount: Decimal
    text: str
    balance: Decimal


@dataclass(eq=False)
class Download:
    name: str
    account: str
    text: str
    rows: list[Row]  # the whole ones
    closing: Decimal | None = None
    behind_closing: list[Row] = field(default_factory=list)  # every row that the closing balance counts
    is_unreadable: bool = False
    holder: int | None = None

    def __repr__(self):
        return self.name


class Downloads:
    def __init__(self, bank):
        self._bank, self.files = bank, []
        self._shown = defaultdict(set)  # movements, by the account, date, amount and text of their rows
        self._torn = defaultdict(set)  # the movements whose rows broke off, by account and date
        self._downloaded, self._with_id = set(), set()

    def shown_as(self, account, date, amount, text):
        return self._shown.get((account, date, amount, text), set())

    def behind(self, line):
        """The movements that a waiting line can be."""
        return (
            self.shown_as(line.account, line.date, line.amount, line.description) or self._torn[line.account, line.date]
        )

    def make(self, account, form, *, days=None, until=None, only_new=False, holder=None, broken=False):
        """Lists the last `days` days, or all of them, as the bank has them now. `until` leaves out the later days."""
        now = self._bank.now
        first, last = date_of(max(now - days, 0) if days else 0), date_of(now if until is None else until)
        everything = [row for row in self._rows(account, form) if row.date <= last]
        rows = [row for row in everything if holder in (None, row.movement.holder)]
        rows = [row for row in rows if (row.movement not in self._downloaded if only_new else row.date >= first)]
        if not rows:
            return None
        is_ofx = form in ("ids", "renumbered")
        name = f"{len(self.files)}-{account.split(':')[1]}-{form}.{'ofx' if is_ofx else 'csv'}"
        has_balance = holder is None and form in ("balances", "ids")
        # A running balance needs every row between its first and its last.
        has_balance &= is_ofx or rows == everything[-len(rows) :]
        closing = everything[-1].balance if has_balance else None
        if is_ofx:
            start = rows[0].date if only_new else first
            records = [self._record(row, position, form) for position, row in enumerate(rows)]
            deleted = self._deletions(account, holder, start) if form == "ids" else []
            head, tail = _ofx_around(account, start, last, closing)
            head += "".join(deleted)
        else:
            head, tail = "Date,Description,Amount" + ",Balance" * has_balance + "\n", ""
            records = [f"{r.date},{r.text},{r.amount}" + f",{r.balance}" * has_balance + "\n" for r in rows]
        download = Download(name, account, head + "".join(records) + tail, rows, closing, everything, holder=holder)
        if broken and len(rows) > 3:
            cut = records[-2].index(str(rows[-2].amount)) + len(str(rows[-2].amount)) - 1  # before the last digit
            download.text, download.rows = head + "".join(records[:-2]) + records[-2][:cut], rows[:-2]
            download.closing, download.behind_closing = rows[-2].balance, everything[:-1]
            download.is_unreadable = is_ofx
            self._torn[account, rows[-2].date].add(rows[-2].movement)
        for row in rows:
            self._shown[account, row.date, row.amount, row.text].update(row.movement.twins)
        self._downloaded.update(row.movement for row in download.rows if not download.is_unreadable)
        self.files.append(download)
        return download

    def _rows(self, account, form):
        rows, balance = [], OPENING[account]
        for movement, version in self._bank.listed(account):
            balance += version.amount
            date, text = date_of(version.time), f"{movement.shop} {movement.reference}".strip()
            if form == "purchase dates":
                date, text = date_of(version.time - movement.lag), f"{movement.shop.title()} Springfield"
            rows.append(Row(movement, date, version.amount, text, balance))
        return sorted(rows, key=lambda row: row.date)

    def _record(self, row, position, form):
        name, correction = _id_of(row.movement), ""
        if form == "renumbered":
            name = f"{len(self.files) + 11}{position:06}"
        elif row.movement.fate == "corrected" and row.amount != row.movement.versions[0].amount:
            name, correction = f"{name}C", f"<CORRECTFITID>{name}<CORRECTACTION>REPLACE"
        else:
            self._with_id.add(row.movement)
        return _transaction(row.date, row.amount, name, correction, row.text)

    def _deletions(self, account, holder, start):
        """The bank announces every other vanished hold. It leaves the rest out without a word."""
        gone = [each for each in self._bank.movements if each in self._with_id and not each.at(self._bank.now)]
        return [
            _transaction(day, each.versions[0].amount, f"{_id_of(each)}D", correction, each.shop)
            for each in gone
            if each.account == account and holder in (None, each.holder) and each.number % 2
            if (day := date_of(each.versions[0].time)) >= start
            for correction in [f"<CORRECTFITID>{_id_of(each)}<CORRECTACTION>DELETE"]
        ]


def _id_of(movement):
    return f"T{70_000_000 + movement.number * 7919}"


def _transaction(date, amount, name, correction, text):
    fields = f"<TRNTYPE>OTHER<DTPOSTED>{date:%Y%m%d}<TRNAMT>{amount}<FITID>{name}{correction}<NAME>{text}"
    return f"<STMTTRN>{fields}</STMTTRN>\n"


def _ofx_around(account, first, last, closing):
    balance = "" if closing is None else f"<LEDGERBAL><BALAMT>{closing}<DTASOF>{last:%Y%m%d}</LEDGERBAL>"
    return (
        "OFXHEADER:100\nDATA:OFXSGML\nVERSION:102\n\n<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>USD"
        f"<BANKACCTFROM><BANKID>1<ACCTID>{4400 + list(OPENING).index(account)}<ACCTTYPE>CHECKING</BANKACCTFROM>"
        f"<BANKTRANLIST><DTSTART>{first:%Y%m%d}<DTEND>{last:%Y%m%d}\n",
        f"</BANKTRANLIST>{balance}</STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>\n",
    )
