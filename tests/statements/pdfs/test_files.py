import datetime as dt
import io
import os
import signal
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec

import pypdfium2
import pytest
from PIL import Image

from ledger_agents.domain.errors import Refusal
from ledger_agents.statements.pdf import extract, native
from ledger_agents.statements.pdf.rows import rows_of
from tests.statements.helpers import amounts, numbers, read, refusal, rules, statement, zipped
from tests.statements.pdfs.generator import Layout, Sheet, by_reportlab, invent, printed, spoilt
from tests.statements.pdfs.layouts import Table
from tests.support import missing

PLAIN = Layout("plain", Table())
MONTHS = invent(PLAIN, 0, count=4, start=dt.date(2025, 6, 1))
PDF = printed(PLAIN, MONTHS)
AMOUNTS = [move.amount for move in MONTHS[0].moves]


def page(*rows):
    """Returns a PDF whose rows are given with bars between their cells."""
    sheet = Sheet()
    for row in rows:
        sheet.row(*zip((40, 120, -450, -550), row.split("|"), strict=False))
    return by_reportlab(sheet)


def test_a_line_knows_its_page_and_place():
    months = invent(PLAIN, 0, count=70)
    first, *_, last = statement(printed(PLAIN, months)).lines
    assert (first.place.page, last.place.page) == (1, 2)
    assert [round(side, -1) for side in first.place.box] == [40, 100, 560, 110]
    assert first.description == months[0].moves[0].text


@pytest.mark.parametrize("degrees", [0, 90])
def test_the_excerpt_shows_the_line_tinted(degrees):
    document = pypdfium2.PdfDocument(PDF)
    document[0].set_rotation(degrees)
    document.save(file := io.BytesIO())
    place = statement(file.getvalue()).lines[0].place
    image = Image.open(io.BytesIO(extract.excerpt_of("a.pdf", file.getvalue(), place)))
    middle = [image.getpixel((x, image.height // 2)) for x in range(image.width)]
    assert image.width > 5 * image.height
    assert any(sum(pixel) < 300 for pixel in middle) and any(red > blue + 40 for red, _, blue in middle)


def test_a_broken_chain_names_its_line():
    (finding,) = statement(printed(PLAIN, changed := spoilt(PLAIN, MONTHS, "changed", 5))).findings
    (wrong,) = set(changed[0].moves) - set(MONTHS[0].moves)
    assert f'{wrong.date}, "{wrong.text}", {wrong.amount}, on page 1' in finding.message


def test_lines_that_nothing_checks_are_held():
    found = statement(page("Statement", "Date|Text|Amount", "2025-06-03|Larch Bakery|-4.00", "2025-06-04|Orbit|-5.00"))
    assert rules(found) == ["statement-reading"]


def test_a_garbled_date_is_not_taken_from_the_row_before():
    rows = ("2025-06-03|Larch|-4.00|96.00", "2O25-O6-04|Orbit|-5.00|91.00", "2025-06-05|Quill|-1.00|90.00")
    (finding,) = statement(page("Statement", "|Opening balance||100.00", *rows, "|Closing balance||90.00")).findings
    assert "2O25-O6-04" in finding.message


def test_an_account_whose_lines_are_not_found_holds_the_file():
    first = ("Statement", "|Opening balance||100.00", "2025-06-03|Larch|-4.00|96.00", "|Closing balance||96.00")
    (finding,) = statement(page(*first, "Savings", "|Opening balance||7.00", "|Closing balance||9.00")).findings
    assert "from 7.00 to 9.00" in finding.message


def test_a_month_in_which_nothing_moved_has_its_balance():
    found = statement(page("Statement of 30 June 2025", "|Opening balance||7.00", "|Closing balance||7.00"))
    assert (found.lines, str(found.closing_balance), str(found.closing_date)) == ((), "7.00", "2025-06-30")


@pytest.mark.parametrize(
    "rows",
    [
        ("Invoice 77", "Date|Item|Amount", "2025-06-03|Design|40.00", "2025-06-04|Print|5.00", "|Total|45.00"),
        ("Dear Ms Okafor,", "we have received this from you:", "3 June 2025|Deposit|40.00", "Yours sincerely"),
    ],
)
def test_an_invoice_or_a_letter_is_no_statement(rows):
    assert refusal(page(*rows)).code == "no-statement"
    assert extract.text_of("a.pdf", page(*rows)).splitlines() == [" ".join(row.split("|")).strip() for row in rows]


def test_a_zipped_pdf_gives_the_same_lines():
    assert amounts(statement(zipped({"june.pdf": PDF}))) == AMOUNTS


def test_a_locked_pdf_opens_with_a_password_from_the_environment(monkeypatch):
    locked = printed(PLAIN, MONTHS, password="tern 9")
    assert refusal(locked).code == "password"
    monkeypatch.setenv("LEDGER_AGENTS_PDF_PASSWORDS", "another\ntern 9")
    assert amounts(statement(locked)) == AMOUNTS


def test_a_cut_file_is_refused():
    assert "is damaged" in refusal(PDF[: len(PDF) // 2]).message


@pytest.mark.parametrize("fault", [signal.SIGSEGV, signal.SIGSTOP])
def test_a_crash_or_a_hang_in_the_library_only_refuses_the_file(monkeypatch, fault):
    next_line = extract._next_line
    monkeypatch.setattr(extract, "_PATIENCE", 0.3)
    monkeypatch.setattr(extract, "_next_line", lambda child: os.kill(child.pid, fault) or next_line(child))
    assert "is damaged" in refusal(PDF).message


def test_too_many_pages_or_pixels_are_refused():
    document = pypdfium2.PdfDocument.new()
    for _ in range(2001):
        document.new_page(10, 10)
    document.save(pages := io.BytesIO())
    Image.new("1", (8000, 8000)).save(pixels := io.BytesIO(), "PNG")
    assert "2,000 pages" in refusal(pages.getvalue()).message
    assert "60,000,000 pixels" in refusal(pixels.getvalue()).message


def test_without_ocr_a_scan_says_how_to_add_it(monkeypatch, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['rapidocr'] = None\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    Image.new("L", (300, 300), "grey").save(scan := io.BytesIO(), "PDF")
    with pytest.raises(Refusal, match=r"pip install .*rapidocr"):
        read(scan.getvalue())
    document = pypdfium2.PdfDocument(PDF)
    document.import_pages(pypdfium2.PdfDocument(scan.getvalue()))
    document.save(both := io.BytesIO())
    assert "add up without page 2" in read(both.getvalue()).warnings[0]


def test_the_rows_of_a_page_that_is_photographed_from_one_side_are_levelled():
    def seen(x, y):
        return x, 300 + (y - 300) * (1 + (x - 300) / 3000) + x / 60

    cells = [(x, y) for y in range(100, 400, 13) for x in (40, 120, 420, 500)]
    boxes = native._flattened([[seen(x, y), seen(x + 50, y), seen(x + 50, y + 9), seen(x, y + 9)] for x, y in cells])
    tops = [[box[0][1] for box in boxes[row : row + 4]] for row in range(0, len(boxes), 4)]
    assert max(max(row) - min(row) for row in tops) < 3


def test_a_skewed_photograph_is_read_and_a_line_that_nothing_proves_is_held():
    if not find_spec("rapidocr"):
        missing("the extra ocr")
    layout = replace(PLAIN, draw=Table(ends="none"))
    image = pypdfium2.PdfDocument(printed(layout, MONTHS))[0].render(2, crop=(0, 680, 0, 0)).to_pil()
    image.rotate(1, Image.Resampling.BICUBIC, fillcolor="white").save(photograph := io.BytesIO(), "JPEG", quality=90)
    found = statement(photograph.getvalue())
    assert amounts(found) == AMOUNTS
    assert [bool(line.findings) for line in found.lines] == [True, False, False, False]


def test_reading_a_table_imports_no_pdf_library():
    code = (
        "import sys, ledger_agents.service.reconcile; from tests.statements.helpers import read;"
        "read('date,description,amount\\n2025-06-03,Larch,-4.00');"
        "print([name for name in sys.modules if name.startswith(('pypdfium2', 'ledger_agents.statements.pdf'))])"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"


def test_the_user_can_say_which_column_holds_the_amounts():
    data = page("Statement", "Date|Text|Gross|Paid", "2025-06-03|Larch|-4.00|-3.00", "2025-06-04|Orbit|-5.00|-2.00")
    assert amounts(statement(data)) == numbers("-4 -5")
    assert amounts(statement(data, columns="amount=Paid")) == numbers("-3 -2")
    assert refusal(data, columns="amount=Sum").code == "bad-answer"


@pytest.mark.parametrize(
    "period",
    [
        "15 December to 14 January 2025",
        "FROM DEC 15 THROUGH JAN 14, 2025",
        "vom 15. Dezember bis 14. Januar 2025",
        "del 15 de diciembre al 14 de enero de 2025",
        "15.12. - 14.01.2025",
    ],
)
def test_a_period_may_give_its_year_once(period):
    found = statement(page(f"Statement 12 {period}", "20 Dec|Larch|-4.00|96.00", "03 Jan|Orbit|-5.00|91.00"))
    assert (str(found.start), str(found.end)) == ("2024-12-15", "2025-01-14")


def test_a_day_that_the_period_has_twice_is_held():
    rows = ("Date|Text|Amount|Balance", "16|Larch|-4.00|96.00", "20|Orbit|-5.00|91.00", "03|Quill|-1.00|90.00")
    assert rules(statement(page("Statement 15/01/2025 - 14/02/2025", *rows))) == []
    assert "statement-reading" in rules(statement(page("Statement 15/01/2025 - 16/02/2025", *rows)))


def test_a_page_that_runs_from_right_to_left_is_put_in_the_order_of_reading():
    rows = [
        "דף חשבון|||",
        "תאריך|תיאור|סכום|יתרה",
        "|יתרת פתיחה||100.00",
        "13/06/2025|מאפיית ארז|-4.00|96.00",
        "14/06/2025|Orbit Books|15.00|111.00",
        "|יתרת סגירה||111.00",
    ]
    words = []
    for top, row in zip(range(50, 200, 14), rows, strict=False):
        for right, cell in zip((550, 470, 220, 120), row.split("|"), strict=True):
            for index, word in enumerate(cell.split()[:: -1 if cell.isascii() else 1]):
                words.append((word, right - 33 * index - 30, top, right - 33 * index, top + 9))
    assert [row.text for row in rows_of(words, 1, 0, False)] == [
        " ".join(row.replace("|", " ").split()) for row in rows
    ]
    assert rows_of(words, 1, 0, False)[3].printed_edges == (90, 550)


def test_an_entry_that_sums_up_its_day_is_no_line_whatever_its_name():
    days = [f"2025-06-0{day}|{text}" for day in (3, 4) for text in ("Larch|-4.00", "Orbit|-5.00", "Rulaj zi|-9.00")]
    found = statement(page("Statement", "|Opening balance|100.00", *days, "|Closing balance|82.00"))
    assert (amounts(found), rules(found)) == (numbers("-4 -5 -4 -5"), [])


def test_old_instalments_lie_before_the_statement():
    rows = ("12 Mar|Sofa 9/10|-4.00", "03 Jul|Lamp 5/6|-5.00", "05 Nov|Larch|-1.00", "02 Dec|Orbit|-1.00")
    assert {line.date.year for line in statement(page("Statement date 10 Dec 2024", *rows)).lines} == {2024}
