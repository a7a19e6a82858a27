import datetime as dt
import json

import pytest
from typer.testing import CliRunner

from ledger_agents.cli.main import build_app
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.rules import Rules
from ledger_agents.service.backtest import backtest
from tests.categories.helpers import BANK, HABITS, books, entry, ledger, weekly
from tests.categories.test_open_items import OPENS, invoice, payment

JUNE = (
    entry("2024-06-20", "FENWICK LARDER 1", "-30.00", "Expenses:House")
    + weekly(3, "XYZZY", "-5.00", "Expenses:Hobby")
    + entry("2024-06-21", "GUESSED", "-5.00", "Expenses:Hobby", flag="!")
)


def test_each_month_is_judged_from_the_months_before_it():
    report = backtest(books(HABITS, JUNE), Rules(), BANK, months=2)
    assert [(m.month, m.lines, m.right, m.sure, m.sure_wrong) for m in report.months] == [
        ("2024-05", 12, 12, 12, 0),
        ("2024-06", 16, 12, 13, 1),
    ]
    (mistake,) = report.mistakes
    assert (mistake.proposed, mistake.booked) == (["Expenses:Food"], ["Expenses:House"])
    assert 1 / 25 < report.sure_wrong_at_most < 0.2


def test_the_first_month_has_nothing_to_learn_from():
    report = backtest(books(weekly(3, "", "-5.00", "Expenses:Hobby", payee="Xyzzy")), Rules(), BANK, months=12)
    assert (report.lines, report.right, report.without_bank_text, report.sure_wrong_at_most) == (3, 0, 3, None)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Assets:Curent", "Did you mean Assets:Current"),
        ("Expenses:Food", "no statements"),
        ("Assets:Reserve", "no confirmed"),
    ],
)
def test_an_account_that_cannot_be_replayed_is_refused(name, message):
    with pytest.raises(Refusal, match=message):
        backtest(books(HABITS), Rules(), name, months=12)


def test_the_command_reports_to_people_and_scripts(tmp_path):
    main = tmp_path / "main.beancount"
    main.write_text(ledger(HABITS, JUNE))
    (tmp_path / "ledger-agents.yaml").write_text("categorize:\n  - {description: XYZZY, account: 'Expenses:Hobby'}\n")
    command = ["backtest", str(main), BANK, "--months", "1"]
    report = json.loads(CliRunner().invoke(build_app(), [*command, "--json"]).stdout)
    assert (report["right"], report["sure"], report["by_rule"]) == (15, 16, 3)
    assert "Sure of Expenses:Food, but you booked Expenses:House." in CliRunner().invoke(build_app(), command).stdout


def test_a_sure_split_with_other_amounts_is_a_mistake():
    slips = weekly(30, "ACME PAY", "800.00", "Income:Wages", "Expenses:Tax 200.00 EUR", until=dt.date(2024, 6, 1))
    june = entry("2024-06-03", "ACME PAY", "800.00", "Income:Wages", "Expenses:Tax 250.00 EUR")
    report = backtest(books(HABITS, slips, june), Rules(), BANK, months=1)
    assert (report.right, report.whole, [mistake.differs for mistake in report.mistakes]) == (13, 12, [["amounts"]])


def test_a_month_is_played_with_the_invoices_that_were_open_in_it():
    june = invoice("2024-06-01", "Fern Ltd", 41, "600.00") + payment("2024-06-20", "Fern Ltd", 41, "600.00", "FERN LTD")
    report = backtest(books(HABITS, OPENS, june), Rules(), BANK, months=1)
    assert (report.lines, report.whole) == (13, 13)
