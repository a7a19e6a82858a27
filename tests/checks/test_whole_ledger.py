"""The `check` and `rules` commands."""

import json

import pytest
from typer.testing import CliRunner

from ledger_agents.checks.whole_ledger import check_books
from ledger_agents.cli.main import build_app
from tests.checks.helpers import BOOKS, TODAY, entry, rules_from, verdicts
from tests.support import books_from

NOVEL = entry("06-05", "Folio", "30.00", "Expenses:Books")
CLEARED = NOVEL + "    date: 2023-06-06\n"


def checked(add, rules=""):
    return check_books(books_from(BOOKS + add), rules_from(rules), TODAY)


@pytest.mark.parametrize(
    ("add", "rules", "expected"),
    [
        ("", "", {}),
        (NOVEL, "locked_through: 2023-12-31", {}),
        (CLEARED * 2, "", {}),
        (NOVEL * 2, "", {"duplicate": "hold"}),
        (entry("06-12", "Crumb", "320.00", "Expenses:Food:Bakery"), "", {"slipped-decimal": "hold"}),
        (entry("2203-06-12", "Crumb", "3.20", "Expenses:Food:Bakery"), "", {"far-date": "hold"}),
        (NOVEL.replace("Visa", "Visa -29.00 EUR"), "", {"unbalanced": "block"}),
        (NOVEL.replace("30.00", "30.04").replace("Visa", "Visa -30.0 EUR"), "", {"unbalanced": "block"}),
        (NOVEL.replace("Books", "Boks"), "", {"unknown-account": "block"}),
        ("2023-06-01 balance Assets:Giro 1 EUR\n", "", {"broken-assertion": "block"}),
        ("2023-06-01 nonsense\n", "", {"ledger-error": "block"}),
        ('plugin "beancount.plugins.check_commodity" "{"\n', "", {"cannot-verify": "block"}),
        (NOVEL, "chart: [{accounts: 'Expenses:Books', postable: false}]", {"not-postable": "block"}),
        ("", "chart: [{accounts: 'Assets:Giro', min_balance: 2500 EUR}]", {"min-balance": "block"}),
        ("", "chart: [{accounts: 'Assets:Gyro', min_balance: 2500 EUR}]", {"idle-rule": "hold"}),
    ],
)
def test_each_fault_is_found_once(add, rules, expected):
    findings = checked(add, rules)
    assert (verdicts(findings), len(findings)) == (expected, len(expected))


def test_as_a_hook_it_fails_on_a_block_and_with_strict_on_a_hold(tmp_path):
    main = tmp_path / "main.beancount"
    main.write_text(BOOKS + NOVEL * 2)

    def run(*options):
        return CliRunner().invoke(build_app(), ["check", str(main), *options])

    assert (run().exit_code, run("--strict").exit_code) == (0, 1)
    (tmp_path / "ledger-agents.yaml").write_text("chart: [{accounts: 'Expenses:Flat', max_amount: 800 EUR}]")
    blocked = run("--json")
    report = json.loads(blocked.stdout)
    assert (blocked.exit_code, report["verdict"], len(report["findings"])) == (1, "block", 6)
    assert f"{main}:" in report["findings"][0]["entry"]
    assert run("--since", "2023-06-01").exit_code == 0


def test_rules_shows_what_is_in_force(tmp_path):
    main = tmp_path / "main.beancount"
    main.write_text(BOOKS)
    (tmp_path / "ledger-agents.yaml").write_text("preset: small-business")
    assert "pad: block" in CliRunner().invoke(build_app(), ["rules", str(main)]).stdout
    assert json.loads(CliRunner().invoke(build_app(), ["rules", "--json"]).stdout)["checks"]["pad"] == "hold"
    assert "chart" in json.loads(CliRunner().invoke(build_app(), ["rules", "--schema"]).stdout)["properties"]
