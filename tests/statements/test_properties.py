"""Random statements in random dialects are read back, and damaged files give a result or a refusal."""

import contextlib
import csv
import datetime as dt
import io
from decimal import Decimal
from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger_agents.domain.errors import Ambiguous, Refusal
from tests.statements.helpers import read, statement
from tests.statements.samples import FILES

HEADERS = [
    ("Date", "Description", "Amount", "Debit", "Credit", "Dr/Cr", "Balance"),
    ("Buchungstag", "Verwendungszweck", "Betrag", "Soll", "Haben", "S/H", "Saldo"),
    ("Date opération", "Libellé", "Montant", "Débit", "Crédit", "Sens", "Solde"),
    ("Дата", "Описание", "Сумма", "Расход", "Приход", "Тип", "Остаток"),
    ("取引日", "摘要", "金額", "出金", "入金", "区分", "残高"),
]
FIELDS = ("date", "text", "amount", "debit", "credit", "side", "balance")
DATES = [
    "%Y-%m-%d",
    "%d.%m.%Y",
    "%d.%m.%y",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%m/%d/%y",
    "%Y%m%d",
    "%d-%b-%y",
    "%B %d, %Y",
    "%Y/%m/%d 08:15",
]
SHOPS = [
    "Larch Bakery",
    'The "Orbit", Books',
    "Cedar; Pharmacy 24",
    "Café Jardín",
    "Tide\nwater 12.50",
    "O'Dell | Sons",
]

cents = st.integers(-5_000_000, 5_000_000).filter(bool).map(lambda number: Decimal(number).scaleb(-2))
movement = st.tuples(st.dates(dt.date(2024, 11, 1), dt.date(2025, 2, 28)), st.sampled_from(SHOPS), cents)
movements = st.lists(movement, min_size=1, max_size=12).map(lambda drawn: sorted(drawn, key=lambda each: each[0]))
dialects = st.fixed_dictionaries(
    {
        "header": st.sampled_from(HEADERS),
        "case": st.sampled_from([str, str.upper, str.lower]),
        "date": st.sampled_from(DATES),
        "marks": st.sampled_from([",.", ".,", " ,", "'.", (None, "."), (None, ",")]),
        "negative": st.sampled_from(["-{}", "{}-", "({})", "−{}"]),
        "unit": st.sampled_from(["{}", "€{}", "{} EUR"]),
        "money": st.sampled_from([("amount",), ("debit", "credit"), ("amount", "side")]),
        "balance": st.booleans(),
        "newest first": st.booleans(),
        "titles": st.booleans(),
        "separator": st.sampled_from(",;\t|"),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "line end": st.sampled_from(["\n", "\r\n"]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
        "shuffle": st.randoms(use_true_random=False),
    }
)


def render(lines, dialect):
    def money(number):
        digits = dialect["unit"].format(f"{abs(number):,}".translate(dict(zip(b",.", dialect["marks"], strict=True))))
        return dialect["negative"].format(digits) if number < 0 else digits

    fields = ["date", "text", *dialect["money"], *["balance"] * dialect["balance"]]
    dialect["shuffle"].shuffle(fields)
    rows = []
    for (date, text, amount), balance in zip(lines, accumulate(amount for *_, amount in lines), strict=True):
        size, out = money(abs(amount)), amount < 0
        cells = [date.strftime(dialect["date"]), text, size if "side" in fields else money(amount)]
        cells += [size * out, size * (not out), "DR" if out else "CR", money(balance)]
        rows.append([cells[FIELDS.index(field)] for field in fields])
    header = [dialect["case"](dialect["header"][FIELDS.index(field)]) for field in fields]
    rows = [header, *(rows[::-1] if dialect["newest first"] else rows)]
    if dialect["titles"]:
        rows = [["Harbour Bank"], ["Account:", "77-120034"], [], *rows, [], ["End of the list"]]
    buffer = io.StringIO()
    options = {"delimiter": dialect["separator"], "quoting": dialect["quoting"], "lineterminator": dialect["line end"]}
    csv.writer(buffer, **options).writerows(rows)
    return buffer.getvalue().encode(dialect["encoding"])


@settings(max_examples=300)
@given(movements, dialects)
def test_a_table_is_read_back_or_asked_about(lines, dialect):
    try:
        found = statement(render(lines, dialect))
    except Ambiguous as asked:
        unsure = {"dates": all(date.day <= 12 or "%y" in dialect["date"] for date, *_ in lines)}
        unsure["sign"] = dialect["money"] == ("amount",) and all(amount > 0 for *_, amount in lines)
        assert unsure.get(asked.question.topic), asked.message
        return
    expected = [(date, " ".join(text.split()), amount) for date, text, amount in lines]
    assert sorted((line.date, line.description, line.amount) for line in found.lines) == sorted(expected)
    mostly_in = dialect["money"] == ("amount",) and sum(amount > 0 for *_, amount in lines) >= 0.75 * len(lines)
    assert {finding.rule for finding in found.findings} <= ({"statement-sign"} if mostly_in else set())
    if dialect["balance"] and len({date for date, *_ in lines}) > 1 and len({abs(a) for *_, a in lines}) == len(lines):
        assert (found.opening_balance, found.closing_balance) == (0, sum(amount for *_, amount in lines))


@given(movements)
def test_ofx_qif_and_mt940_are_read_back(lines):
    ofx = "".join(f"<STMTTRN><DTPOSTED>{d:%Y%m%d}<TRNAMT>{a}<NAME>{t}</STMTTRN>" for d, t, a in lines)
    qif = "".join(f"D{d:%d.%m.%Y}\nT{a:,}\nPx\n^\n" for d, _, a in lines)
    swift = "".join(f":61:{d:%y%m%d}{'CD'[a < 0]}{abs(a)}NTRF\n:86:{t}\n".replace(".", ",") for d, t, a in lines)
    for text in (f"<OFX><STMTRS>{ofx}</STMTRS>", f"!Type:Bank\n{qif}", f":20:A\n:25:1\n{swift}"):
        assert [(line.date, line.amount) for line in statement(text.encode()).lines] == [(d, a) for d, _, a in lines]


PIECES = [
    b"",
    b'"',
    b",",
    b";",
    b"\n",
    b"<",
    b">",
    b"-",
    b"0",
    b"9" * 40,
    b"\0",
    b"\xff",
    b"&#0;",
    b":61:",
    b"^",
    "²٣".encode(),
]
edits = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 30), st.sampled_from(PIECES) | st.binary(max_size=4)), max_size=5
)


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=100)
@given(edits=edits)
def test_a_damaged_file_gives_a_result_or_a_refusal(name, edits):
    data = FILES[name]
    for place, removed, added in edits:
        start = int(place * len(data))
        data = data[:start] + added + data[start + removed :]
    with contextlib.suppress(Refusal):
        for found in read(data).statements:
            assert all(line.amount.is_finite() and line.description.isprintable() for line in found.lines)
