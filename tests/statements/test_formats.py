import datetime as dt
from decimal import Decimal
from types import SimpleNamespace

import pytest

from ledger_agents.domain.entries import Money
from ledger_agents.domain.record import sha256
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.statements import limits
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.formats import registry
from ledger_agents.statements.parsed import Parsed
from tests.statements import samples
from tests.statements.helpers import amounts, days, numbers, read, refusal, rules, statement, zipped
from tests.statements.samples import CAMT, MT940, OFX, QIF, camt, camt_entry


@pytest.mark.parametrize("name", samples.FILES)
def test_the_content_decides_the_format(name):
    reading = read(samples.FILES[name])
    (found,) = reading.statements
    assert reading.format.startswith(name)
    assert (days(found), amounts(found)) == (["2025-05-14", "2025-05-15"], numbers("900 -18.40"))
    assert "Quill Works" in found.lines[0].description
    assert (found.findings, found.source) == ((), sha256(samples.FILES[name]))


@pytest.mark.parametrize("name", samples.TEXTS)
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-16", "\r\n"), ("utf-8-sig", "\r")])
def test_encodings_and_line_ends_change_nothing(name, encoding, line_end):
    saved = samples.TEXTS[name].replace("\n", line_end).encode(encoding)
    assert amounts(statement(saved)) == numbers("900 -18.40")


def test_ofx_keeps_what_matching_can_use():
    found = statement(OFX)
    line = found.lines[1]
    assert (line.description, line.cheque, line.bank_id, line.ofx) == ("Larch & Co rolls < cake", "311", "A1", True)
    assert (line.other_date, line.original) == (dt.date(2025, 5, 12), Money(Decimal(-20), "USD"))
    assert (found.number, found.closing_balance, found.closing_date) == (
        "77120034",
        Decimal("981.60"),
        dt.date(2025, 5, 20),
    )


def test_ofx_may_have_decimal_commas_and_tags_in_lower_case():
    assert amounts(statement(OFX.replace(".40", ",40").replace("900.00", "900,00").lower())) == numbers("900 -18.40")


def test_ofx_with_positive_debits_is_held():
    assert rules(statement(OFX.replace("CREDIT", "DEBIT").replace("CHECK<", "DEBIT<").replace("-18", "18"))) == [
        "statement-sign"
    ]


def test_ofx_with_positive_debits_is_held_inside_an_archive_too():
    positive = OFX.replace("CREDIT", "DEBIT").replace("CHECK<", "DEBIT<").replace("-18", "18")
    assert rules(statement(zipped({"may.ofx": positive}))) == ["statement-sign"]


def test_a_format_needs_only_its_two_functions_and_a_place_in_the_registry(monkeypatch):
    def read_tally(file):
        line = Line(dt.date(2025, 5, 14), Decimal(file.text.split()[1]), "EUR", "Tally")
        parsed = Parsed(statements=(Statement(file.name, "", "EUR", (line,)),))
        return FileContext(file, "Tally", layout="Tally").result(parsed)

    tally = SimpleNamespace(recognises=lambda file: file.data.startswith(b"TALLY"), read=read_tally)
    monkeypatch.setattr(registry, "FORMATS", (tally, *registry.FORMATS))
    reading = read(zipped({"a": "TALLY -4.50"}))
    assert (reading.format, amounts(reading.statements[0])) == ("Tally, zipped", numbers("-4.50"))


def test_a_camt_reversal_keeps_its_side_a_batch_is_one_line_and_pending_entries_are_counted():
    batch = "<NtryDtls>" + '<TxDtls><Amt Ccy="EUR">450.00</Amt></TxDtls>' * 2 + "</NtryDtls>"
    reading = read(
        camt(
            camt_entry("900.00", "CRDT", 14, batch),
            camt_entry("18.40", "DBIT", 15, "<RvslInd>true</RvslInd>"),
            camt_entry("7.00", "DBIT", 16, status="<Sts><Cd>PDNG</Cd></Sts>"),
        )
    )
    assert amounts(reading.statements[0]) == numbers("900 -18.40")
    assert (reading.skipped, reading.statements[0].opening_balance) == ({"pending": 1}, 100)


@pytest.mark.parametrize(
    ("entry", "day", "amount"),
    [
        ("2412310102D18,40NTRF", "2025-01-02", "-18.40"),
        ("2501021231D18,40NTRF", "2024-12-31", "-18.40"),
        ("250230D18,40NTRF", "2025-02-28", "-18.40"),
        ("250515RCR18,40NTRF", "2025-05-15", "-18.40"),
        ("250515DN18,40//4471", "2025-05-15", "-18.40"),
        ("250515RD18,40NTRF", "2025-05-15", "18.40"),
        ("250515    DR\n18.40S   ", "2025-05-15", "-18.40"),
    ],
)
def test_mt940_entries(entry, day, amount):
    lines = statement(MT940.replace("250515D18,40NCHK311", entry)).lines
    assert [(str(line.date), str(line.amount)) for line in lines if line.row == 7] == [(day, amount)]


def test_mt940_subfields_are_put_together():
    first, second = statement(MT940).lines
    assert (first.counterparty, first.description, second.cheque) == (
        "Quill Works",
        "Quill Works Salary TRANSFER",
        "311",
    )


def test_mt940_subfields_are_cut_at_the_files_own_separator_only():
    text = ":20:A\n:25:1\n:61:250515D18,40NTRF\n:86:020+20Rolls >10 pieces+32Larch\n-"
    assert statement(text).lines[0].description == "Larch Rolls >10 pieces"


def test_an_xls_workbook_gives_typed_dates_and_the_right_row_numbers():
    assert statement(samples.xls()).lines[1].row == 3
    assert 'row 4: "n/a" is not an amount' in refusal(samples.xls([*samples.ROWS, ["2025-05-16", "c", "n/a"]])).message
    assert "cannot be opened as a spreadsheet" in refusal(samples.xls()[:700]).message


def test_mt940_statements_are_told_apart_without_their_first_tag():
    both = (MT940 + MT940.replace("77120034", "55000001")).replace(":20:STATEMENT\n", "")
    assert [found.number for found in read(both).statements] == ["77120034", "55000001"]


def test_the_last_qif_record_may_be_the_only_proof_of_the_order():
    assert days(statement("!Type:Bank\nD02/03/25\nT-1,50\nPa\n^\nD29/03/25\nT-2,00\nPb\n^")) == [
        "2025-03-02",
        "2025-03-29",
    ]


def test_a_sheet_may_mix_numbers_with_text_that_has_decimal_commas():
    rows = [["Datum", "Text", "Betrag"], ["14.05.2025", "a", "1.200,50"], [45792, "b", -1.125]]
    found = statement(samples.xlsx(rows))
    assert (days(found), amounts(found)) == (["2025-05-14", "2025-05-15"], numbers("1200.50 -1.125"))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "is empty"),
        (b"%PDF-1.7 ...", "is damaged"),
        (b"\x89PNG\r\n", "is damaged"),
        (b"\xd0\xcf\x11\xe0 and no more", "cannot be opened as a spreadsheet"),
        (b"PK\x03\x04 and no more", "cannot be unzipped"),
        (zipped({"inner.zip": zipped({"a.ofx": OFX})}), "inside another"),
        ("<html><body>Please sign in</body></html>", "web page"),
        ("Dear customer,\nthank you.", "no rows with a date and an amount"),
        (OFX[: OFX.index("</BANKTRANLIST>")], "ends before"),
        (MT940[: MT940.index(":62F:")], "ends before"),
        (CAMT[:-30], "damaged XML"),
        (CAMT.replace("<Document", '<!DOCTYPE d [<!ENTITY e "x">]><Document'), "entities"),
        (OFX.replace("-18.40", "-1B.40"), 'row 2: "-1B.40"'),
        (OFX.replace("20250515", "20251315"), 'row 2: "20251315"'),
        (CAMT.replace("18.40", "1B.40"), '"1B.40"'),
        (MT940.replace("D18,40", "D1B,40"), 'row 7: "250515D1B,40'),
        (QIF.replace("-18.40", "-1B.40"), 'row 6: "-1B.40"'),
        (QIF.replace("Works\n^", "Works"), "before ^ has ended"),
        (OFX.replace("STMTRS>", "INVSTMTRS>"), "outside any transaction"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_what_cannot_be_read_is_refused_by_name(content, said):
    assert said in refusal(content).message


@pytest.mark.parametrize(
    "make",
    [
        lambda: b"x\n" * (limits.MAX_LINES + 2),
        lambda: b"x," * (limits.MAX_COLUMNS + 1),
        lambda: samples.xlsx(far_cell="XFD1048576"),
        lambda: samples.ods(repeat_rows=1_000_000, repeat_cells=300),
    ],
    ids=["lines", "columns", "xlsx", "ods"],
)
def test_a_file_past_a_limit_is_refused(make):
    assert refusal(make()).code == "too-large"


def test_the_size_limit_holds_after_unzipping(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10_000)
    assert refusal(zipped({"a.csv": "x" * 10_001})).code == "too-large"
