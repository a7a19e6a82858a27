"""A file that is cut at any byte is refused, or each of its lines is right or marked. Whole files do not suffer."""

import datetime as dt
import random
from decimal import Decimal
from itertools import accumulate

import pytest

from ledger_agents.domain.errors import Refusal
from tests.statements import samples
from tests.statements.helpers import amounts, numbers, read, refusal, statement

SHOPS = ["Larch Bakery", "Café Jardín", "Orbit Books 24", "Tern Cycles"]


def movements(seed):
    """Returns four rows of date, text, amount and running balance."""
    rng = random.Random(seed)
    days = [dt.date(2025, 5, day) for day in sorted(rng.sample(range(13, 29), 4))]
    cents = [-rng.randrange(100, 9000), rng.randrange(100_000, 300_000), -10 * rng.randrange(10, 900)]
    sums = [Decimal(each).scaleb(-2) for each in (*cents, -rng.randrange(100_000, 200_000))]
    return list(zip(days, rng.sample(SHOPS, 4), sums, list(accumulate(sums, initial=5000))[1:], strict=True))


def each(template, head="", foot="", newest_first=False):
    def write(rows):
        cells = [
            {"d": d, "t": t, "a": a, "b": b, "size": abs(a), "side": "DR" if a < 0 else "CR", "s": "CD"[a < 0]}
            | {"short": f"{a.normalize():f}", "comma": str(abs(a)).replace(".", ","), "minus": "-" * (a < 0)}
            | {"out": -a if a < 0 else "", "in": a if a > 0 else "", "id": f"TX{d.day}0417"}
            for d, t, a, b in (rows[::-1] if newest_first else rows)
        ]
        closing = {"b": rows[-1][3], "comma": str(rows[-1][3]).replace(".", ",")}
        return head.format(**closing) + "".join(template.format(**row) for row in cells) + foot.format(**closing)

    return write


SWIFT_LINE = ":61:{d:%y%m%d}{s}{comma}NTRFNONREF//{id}\n:86:{t}\n"
WRITERS = {
    "amount last": each("{d},{t},{a}\n", "Date,Text,Amount\n"),
    "no header": each("{d},{t},{a}\r\n"),
    "no trailing zeros": each("{d},{t},{short}\n", "Date,Text,Amount\n"),
    "grouped": each("{d}\t{t}\t{a:,}\n", "Date\tText\tAmount\n"),
    "sign after the amount": each("{d:%d.%m.%Y};{t};{comma}{minus}\n", "Datum;Text;Betrag\n"),
    "side last": each("{d},{t},{size},{side}\n", "Date,Text,Amount,Dr/Cr\n"),
    "two columns": each("{d},{t},{out},{in}\n", "Date,Text,Debit,Credit\n"),
    "text last": each("{d},{a},{t}\n", "Date,Amount,Text\n"),
    "date last": each("{t},{a},{d:%m/%d/%Y}\n", "Text,Amount,Date\n"),
    "day last": each("{id},{t},{a},{d}\n", "Transaction ID,Text,Amount,Date\n"),
    "id last": each("{d},{t},{a},{id}\n", "Date,Text,Amount,Transaction ID\n"),
    "balance last": each("{d},{t},{a},{b}\n", "Date,Text,Amount,Balance\n"),
    "balance before the amount": each("{d},{t},{b},{a}\n", "Date,Text,Balance,Amount\n"),
    "newest first": each("{d},{t},{a},{b}\n", "Date,Text,Amount,Balance\n", newest_first=True),
    "quoted": each('"{d}","{a:,}","{t}\nby card"\n', '"Date","Amount","Text"\n'),
    "closing row": each("{d},{t},{a}\n", "Date,Text,Amount\n", ",Closing balance,{b}\n"),
    "labelled": each("Date: {d}\nAmount: {a}\nText: {t}\n\n"),
    "HTML": each(
        "<tr><td>{d}</td><td>{t}</td><td>{a}</td></tr>", "<table><tr><th>Date<th>Text<th>Amount</tr>", "</table>"
    ),
    "QIF": each("D{d:%m/%d/%Y}\nT{a:,}\nP{t}\n^\n", "!Type:Bank\n"),
    "OFX": each(
        "<STMTTRN><DTPOSTED>{d:%Y%m%d}<TRNAMT>{a}<FITID>{id}<NAME>{t}</STMTTRN>\n",
        "<OFX><STMTRS><CURDEF>EUR<BANKTRANLIST>",
        "</BANKTRANLIST><LEDGERBAL><BALAMT>{b}<DTASOF>20250531</LEDGERBAL></STMTRS></OFX>",
    ),
    "MT940": each(SWIFT_LINE + "-paid\n", ":20:A\n:25:1\n:60F:C250501EUR5000,\n", ":62F:C250531EUR{comma}\n-\n"),
    "MT942": each(SWIFT_LINE, ":20:A\n:25:1\n:34F:EUR0,\n", ":90D:3EUR1,\n-\n"),
    "CAMT": lambda rows: samples.CAMT,
}


def face(line):
    return line.date, line.amount, line.description


def assert_right_or_marked(data, start=0):
    whole = statement(data)
    right = {face(line): line.balance for line in whole.lines}
    ids = {"", *(line.bank_id for line in whole.lines)}
    assert len(right) > 1
    assert not whole.broken_off
    balances = {None, whole.opening_balance, whole.closing_balance, *right.values()}
    for size in range(start, len(data)):
        try:
            found = read(data[:size]).statements
        except Refusal:
            continue
        for part in found:
            assert {part.opening_balance, part.closing_balance} <= balances, data[:size]
            for line in part.lines:
                if line.findings:
                    assert (line.broken_off, part.broken_off, line.balance) == (True, True, None), data[:size]
                elif line.broken_off:  # only its text is open, and nothing in the file speaks against it
                    assert face(line)[:2] in [known[:2] for known in right], data[:size]
                elif not part.findings:
                    assert line.balance in (None, right[face(line)]), data[:size]
                    assert line.bank_id in ids or len(part.lines) == 1, data[:size]  # a lone id has none to compare


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("seed", [1, 2])
def test_a_file_cut_at_any_byte_is_refused_or_its_lines_are_right_or_marked(name, seed):
    data = WRITERS[name](movements(seed)).encode()
    # Labelled text has no header, so nothing shows that its first block lacks a label.
    assert_right_or_marked(data, start=data.index(b"\n\n") if name == "labelled" else 0)


def test_a_utf_16_file_may_be_cut_inside_a_character():
    assert_right_or_marked(WRITERS["amount last"](movements(3)).encode("utf-16"))


@pytest.mark.parametrize("name", sorted(WRITERS.keys() - {"sign after the amount"}))
def test_a_whole_file_needs_no_last_line_end(name):
    rows = movements(1)
    text = WRITERS[name](rows)
    bare, ended = statement(text.rstrip().encode()), statement(text.encode())
    assert (bare.broken_off, bare.findings, bare.closing_balance) == (False, ended.findings, ended.closing_balance)
    assert not ended.findings or name == "no header"
    assert [(face(line), line.findings) for line in bare.lines] == [(face(line), ()) for line in ended.lines]


def held(found):
    return [line.row for line in found.lines if line.findings]


def test_only_the_cut_line_is_held_and_the_finding_shows_why():
    found = statement("Date,Text,Amount\n2025-05-14,Larch,-2.75\n2025-05-15,Tern,-64.2")
    assert (held(found), found.broken_off, found.findings) == ([3], True, ())
    assert 'break off in row 3: the file ends with "-64.2"' in found.lines[1].findings[0].message


@pytest.mark.parametrize(
    "text",
    [
        "Date,Text,Amount,Balance\n2025-05-14,Larch,-2.5,97.5\n2025-05-15,Tern,-7.5,90",
        "Date,Text,Amount,Balance\n2025-05-15,Tern,-7.5,90\n2025-05-14,Larch,-2.5,97.5",
        "Date,Text,Balance,Amount\n2025-05-14,Larch,97.5,-2.5\n2025-05-15,Tern,90,-7.5",
        "Opening balance,100\nClosing balance,90\nDate,Text,Amount\n2025-05-14,Larch,-2.5\n2025-05-15,Tern,-7.5",
        "Opening balance,100\nDate,Text,Amount\n2025-05-14,Larch,-2.5\n2025-05-15,Tern,-7.5\n,Closing balance,90",
    ],
)
def test_balances_bear_out_a_last_figure_that_has_no_trailing_zeros(text):
    found = statement(text)
    assert (held(found), found.broken_off, found.closing_balance) == ([], False, 90)


def test_no_closing_balance_comes_from_a_cut_row():
    found = statement("Date,Text,Balance,Amount\n2025-05-14,Larch,97.25,-2.75\n2025-05-15,Tern,33.01,-64.2")
    assert (found.opening_balance, found.closing_balance, held(found)) == (100, None, [3])


def test_a_last_text_is_held_if_it_only_starts_a_known_text():
    start = "Date,Amount,Text\n2025-05-14,-2.75,Larch Bakery\n2025-05-15,-3.10,"
    last = [statement(start + text).lines[1] for text in ("Larch Ba", "Larch Bakery", "Tern Cycles")]
    assert [(line.broken_off, bool(line.findings)) for line in last] == [(True, True), (False, False), (True, False)]


def test_a_row_that_is_cut_before_it_is_a_line_is_reported():
    reading = read("Date,Text,Amount\n2025-05-14,Larch,-2.75\n2025-05-15,Tern,-3.10\n2025-0")
    (found,) = reading.statements
    assert (amounts(found), held(found), found.broken_off) == (numbers("-2.75 -3.10"), [], True)
    assert "seems to break off" in reading.warnings[0]


def test_a_cut_amount_does_not_settle_the_decimal_mark_of_the_others():
    assert "ends before" in refusal("Date;Text;Amount\n2025-05-14;Larch;-1,250\n2025-05-15;Tern;-2,4").message
