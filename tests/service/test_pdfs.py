import datetime as dt
from dataclasses import replace

import pytest

from ledger_agents.cli.statement_options import sources_with_folders
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.statement import Source
from ledger_agents.service.reconcile import reconcile
from tests.service.helpers import BANK, statement
from tests.statements.pdfs.generator import Layout, invent, printed
from tests.statements.pdfs.layouts import Table

PLAIN = Layout("plain", Table())


@pytest.mark.parametrize("order", [1, -1])
def test_a_pdf_and_a_csv_of_one_month_book_each_line_once(client, order):
    client.set_rules("placeholder: Expenses:Gifts\n")
    (month,) = invent(PLAIN, 0, count=9, start=dt.date(2025, 6, 1))
    pdf = Source("june.pdf", printed(PLAIN, [month]), BANK)
    csv = statement(*(f"{move.date},CARD 12 {move.text.upper()},{move.amount}" for move in month.moves))
    first, second = (client.reconcile(source, apply="all") for source in (pdf, csv)[::order])
    assert {line.status for line in first.lines} == {"applied"}
    assert {line.status for line in second.lines} == {"known"}
    assert client.balance(BANK) == str(800 + month.closing - month.opening)


def test_a_page_that_prints_no_balance_is_not_called_proved(client):
    client.set_rules("placeholder: Expenses:Gifts\n")
    layout = Layout("bare", Table(running="none", ends="none"))
    pdf = Source("june.pdf", printed(layout, invent(layout, 0, count=4, start=dt.date(2025, 6, 1))), BANK)
    (account,) = client.reconcile(pdf, apply="all").accounts
    assert account.unproved[0].startswith("The lines as read are in the books, but the balance is not proved")


def test_a_folder_goes_in_with_progress_and_its_missing_months_are_named(client, tmp_path):
    for index, month in enumerate(invent(replace(PLAIN, months=9), 0, count=3, start=dt.date(2025, 6, 1))):
        if index not in (2, 5, 6):
            (folder := tmp_path / "bank" / str(month.start.year)).mkdir(parents=True, exist_ok=True)
            (folder / f"{month.start:%m}.pdf").write_bytes(printed(PLAIN, [month]))
    (tmp_path / "bank" / ".DS_Store").write_bytes(b"\0")
    sources, said = sources_with_folders([f"{BANK}={tmp_path / 'bank'}"], {}), []
    run = reconcile(client.ledger, sources, "none", "ann", progress=said.append)
    assert len(run.lines) == 18
    assert f"The files have no statement of {BANK} for 2025-08, 2025-11 to 2025-12." in run.notes
    assert any(text.startswith("Reading file 6 of 6") for text in said)


def test_a_folders_files_that_are_no_statements_are_named_and_left_out(client, tmp_path):
    def run(*paths):
        return reconcile(client.ledger, sources_with_folders([f"{BANK}={path}" for path in paths], {}), "none", "ann")

    (folder := tmp_path / "bank").mkdir()
    months = invent(PLAIN, 0, count=3, start=dt.date(2025, 6, 1))
    invoice = replace(PLAIN, draw=lambda sheet, _: sheet.row((40, "Invoice of 2025-06-03"), (-550, "150.00")))
    (folder / "invoice.pdf").write_bytes(printed(invoice, months))
    (folder / "notes.txt").write_text("Ask about the fee")
    with pytest.raises(Refusal, match="is no statement"):
        run(folder)

    (folder / "june.pdf").write_bytes(data := printed(PLAIN, months))
    done = run(folder)
    assert (len(done.lines), len(done.statements)) == (3, 1)
    assert [note.split()[2] for note in done.notes if note.startswith("Left out: ")] == [
        str(folder / name) for name in ("invoice.pdf", "notes.txt")
    ]
    assert done.unread == [str(folder / name) for name in ("invoice.pdf", "notes.txt")]
    assert run(folder / "june.pdf", folder / "invoice.pdf").unread == [str(folder / "invoice.pdf")]
    with pytest.raises(Refusal, match="has no rows"):
        run(folder / "june.pdf", folder / "notes.txt")

    (folder / "july.pdf").write_bytes(data[:200])
    with pytest.raises(Refusal, match="july"):
        run(folder)
