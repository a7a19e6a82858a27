"""What only a trial load shows."""

from decimal import Decimal

import pytest

from ledger_agents.checks.trial import verify, verify_undo
from ledger_agents.domain.entries import Balance, Money
from ledger_agents.domain.proposal import Change
from ledger_agents.ledger.load import load_books
from tests.checks.helpers import (
    BOOKS,
    GIRO,
    bank_line,
    cleared,
    entry,
    findings_on,
    review,
    rules_from,
    trial,
    verdicts,
    verdicts_on,
)
from tests.support import books_from

NOVEL = entry("06-05", "Folio", "30.00", "Expenses:Books", "Assets:Giro")
PAD = "2023-06-01 pad Assets:Giro Expenses:Flat\n2023-06-10 balance Assets:Giro 9000.00 EUR\n"
TRADES = """
2023-05-10 * "Buy"
  Assets:Depot  2 KELP {40.00 EUR}
  Assets:Giro
2023-06-10 * "Sell"
  Assets:Depot  -2 KELP {} @ 50.00 EUR
  Assets:Giro  100.00 EUR
  Income:Gains
"""
EARLIER_BUY = '2023-05-01 * "First buy"\n  Assets:Depot  1 KELP {35.00 EUR}\n  Assets:Giro\n'
FLOOR = "chart: [{accounts: Assets:Giro, min_balance: 9400 EUR}]"


def asserted(date, less="0"):
    return f"2023-{date} balance Assets:Giro {GIRO - Decimal(less)} EUR\n"


def blamed(lines, add, rules=""):
    found = review(lines, books_from(BOOKS + add), rules)
    return {name: set(verdicts(findings)) for name, findings in found.items()}


@pytest.mark.parametrize(
    "old_error",
    [
        "2023-06-08 balance Assets:Reserve 1.00 EUR\n",
        entry("06-08", "Typo", "1.00", "Expenses:Nowhere"),
        '2023-06-08 * "Sell"\n  Assets:Depot -1 KELP {1.00 EUR}\n  Assets:Depot 1 KELP {}\n  Assets:Giro\n',
        "2023-06-08 nonsense\n",
        'include "gone/*.beancount"\n',
    ],
)
def test_an_old_error_does_not_stop_work_even_when_its_line_moves(old_error):
    books = books_from(BOOKS + old_error)
    assert books.errors
    assert review([cleared(books.transactions[1]), bank_line("a", "06-05", "9.00")], books) == {}


def test_an_old_error_does_not_excuse_a_new_one_of_its_kind():
    add = 'plugin "beancount.plugins.noduplicates"\n' + NOVEL * 2
    assert verdicts_on(NOVEL, add, "checks: {duplicate: off}") == {"ledger-error": "block"}


def test_an_entry_with_an_old_error_can_still_be_cleared():
    books = books_from(BOOKS + entry("06-08", "Typo", "1.00", "Expenses:Nowhere"))
    assert review([cleared(books.transactions[-1])], books) == {}


@pytest.mark.parametrize(
    ("missing", "expected"),
    [("0", True), ("-5", True), ("10", True), ("20", False), ("30", False), ("100", False)],
)
def test_an_assertion_may_be_mended_or_helped_but_not_broken_or_worsened(missing, expected):
    assert ("broken-assertion" in verdicts_on(NOVEL, asserted("06-10", missing))) == expected


def test_an_assertion_counts_child_accounts_and_not_its_own_day():
    assert verdicts_on(NOVEL, asserted("06-05")) == {}
    food = "2023-06-10 balance Expenses:Food 310.72 EUR\n"
    assert not books_from(BOOKS + food).errors
    assert verdicts_on(entry("06-05", "Crumb", "3.00", "Expenses:Food:Bakery"), food) == {"broken-assertion": "block"}


def test_a_cent_cannot_slip_through_an_assertions_tolerance():
    assert verdicts_on(NOVEL.replace("30.00", "0.01"), asserted("06-10")) == {"moved-assertion": "hold"}


def test_only_the_lines_before_the_first_broken_assertion_are_blamed():
    lines = [bank_line("early", "06-01", "9.00"), bank_line("due", "06-07", "4.00"), bank_line("late", "06-15", "5.00")]
    lines.append(bank_line("card", "06-01", "9.00", source="Liabilities:Visa"))
    assert blamed(lines, asserted("06-03") + asserted("06-10", "4.00")) == {"early": {"broken-assertion"}}


def test_lines_that_mend_an_assertion_together_pass():
    lines = [bank_line("out", "06-01", "90.00"), bank_line("back", "06-02", "-80.00")]
    assert blamed(lines, asserted("06-10", "10.00")) == {}


def test_upkeep_answers_for_itself_and_cannot_cover_for_typed_text_from_long_before():
    books = books_from(BOOKS + asserted("08-10"))
    [old] = books.of_kind(Balance)
    upkeep = Change(old, old.replace(amount=Money(GIRO - 9, "EUR")))
    line = bank_line("a", "06-05", "9.00").changes[0].replace(owners=("a",))
    after = trial(books, [line, upkeep])
    assert verify([line, upkeep], books, after, rules_from()) == {}
    assert verdicts(verify([line.replace(text="typed"), upkeep], books, after, rules_from())["a"]) == {
        "moved-assertion": "hold"
    }
    assert list(verify([upkeep], books, trial(books, [upkeep]), rules_from())) == [""]


def test_a_pad_that_would_swallow_a_line_holds_that_line_alone():
    lines = [bank_line("in", "06-05", "9.00"), bank_line("after", "06-10", "9.00")]
    assert blamed(lines, PAD) == {"in": {"moved-pad"}}


def test_a_pad_in_a_locked_period_may_not_move():
    assert verdicts_on(NOVEL, PAD, "locked_through: 2023-06-01")["locked-period"] == "block"


def test_a_line_that_leaves_a_pad_with_nothing_to_do_is_told_so():
    lines = [bank_line("all", "06-05", "450.00"), bank_line("card", "06-05", "9.00", source="Liabilities:Visa")]
    assert blamed(lines, PAD) == {"all": {"ledger-error", "moved-pad"}}


def test_a_backdated_lot_that_rewrites_a_gain_is_held_with_the_figure():
    [finding, unseen] = findings_on(EARLIER_BUY, TRADES)
    assert (finding.rule, finding.verdict) == ("moved-entry", "hold")
    assert (unseen.rule, unseen.verdict) == ("changed-gains", "hold")
    assert "Income:Gains by -5.00 EUR" in finding.message


def test_a_sale_that_takes_a_later_sales_lot_is_blocked():
    sale = '2023-06-01 * "Sell early"\n  Assets:Depot -1 KELP {} @ 45.00 EUR\n  Assets:Giro 45.00 EUR\n  Income:Gains'
    assert verdicts_on(sale, TRADES)["ledger-error"] == "block"


def test_a_floor_holds_on_later_days_and_only_at_their_end():
    assert verdicts_on(NOVEL, rules=FLOOR) == {}
    later = entry("06-12", "Lamp", "25.00", "Expenses:Flat", "Assets:Giro")
    assert verdicts_on(NOVEL, later, FLOOR) == {"min-balance": "block"}
    assert verdicts_on(NOVEL, later + entry("06-12", "Sold", "-25.00", "Income:Gains", "Assets:Giro"), FLOOR) == {}


def test_a_floor_stops_only_the_lines_that_it_cannot_bear():
    spending = {"first": "20.00", "large": "45.00", "last": "20.00"}
    lines = [bank_line(name, f"06-0{day}", amount) for day, (name, amount) in enumerate(spending.items(), 1)]
    assert blamed(lines, "", FLOOR) == {"large": {"min-balance"}}


def test_a_deposit_into_an_account_below_its_floor_passes():
    assert blamed([bank_line("a", "03-01", "-9.00")], "", FLOOR) == {}


@pytest.mark.parametrize(
    ("written", "rule"),
    [
        ("", "unintended-change"),
        (NOVEL * 2, "unintended-change"),
        (NOVEL.replace("30.00", "3.00"), "unintended-change"),
        ("pushtag #trip\n" + NOVEL + "poptag #trip\n", "unintended-change"),
        (NOVEL + "2023-06-06 close Assets:Reserve\n", "unintended-change"),
        (NOVEL + 'option "booking_method" "NONE"\n', "unintended-change"),
        (NOVEL + 'plugin "beancount.plugins.auto_accounts"\n', "unintended-change"),
        (NOVEL + "2023-06-06 nonsense\n", "ledger-error"),
    ],
)
def test_a_draft_that_does_anything_but_what_was_meant_is_blocked(written, rule):
    meant = Change(None, books_from(BOOKS + NOVEL).transactions[-1].content(), owners=("a",))
    assert verify([meant], books_from(BOOKS), books_from(BOOKS + NOVEL), rules_from()) == {}
    assert verdicts(verify([meant], books_from(BOOKS), books_from(BOOKS + written), rules_from())["a"]) == {
        rule: "block"
    }


@pytest.mark.parametrize("harm", [("52.18", "52.81"), (entry("01-09", "Quayside Market", "52.18"), "")])
def test_a_draft_that_harms_another_entry_is_blocked(harm):
    meant = Change(None, books_from(BOOKS + NOVEL).transactions[-1].content(), owners=("a",))
    [finding] = verify([meant], books_from(BOOKS), books_from(BOOKS.replace(*harm) + NOVEL), rules_from())["a"]
    assert (finding.rule, finding.verdict) == ("unintended-change", "block")
    assert "2023-01-09" in finding.entry


def test_a_new_file_may_join_only_to_hold_new_entries(tmp_path):
    main, new = str(tmp_path / "main.beancount"), str(tmp_path / "june.beancount")
    before = load_books(main, {main: BOOKS.encode()})
    including = {main: BOOKS.encode() + b'include "june.beancount"\n'}
    after = load_books(main, including | {new: NOVEL.encode()})
    assert verify([Change(None, after.transactions[-1].content())], before, after, rules_from()) == {}
    after = load_books(main, {main: including[main] + NOVEL.encode(), new: b""})
    assert list(verify([Change(None, after.transactions[-1].content())], before, after, rules_from())) == [""]


PLUGIN = """
import datetime, uuid
from beancount.core import data
__plugins__ = ["run"]

def run(entries, options):
    found = [e for e in entries if isinstance(e, data.Transaction)]
    return [e for e in entries if not isinstance(e, data.Transaction)] + list(work(found)), []

def work(found):
"""
RANDOM_LINKS = """
    for e in found:
        yield e._replace(links=frozenset([uuid.uuid4().hex]), date=e.meta.get("effective", e.date))
"""
RELABELS = """
    for e in found:
        account = "Assets:Reserve" if len(found) % 2 else "Assets:Giro"
        postings = [p._replace(account=account) if p.account == "Assets:Giro" else p for p in e.postings]
        yield e._replace(postings=postings)
"""
DROPS_AN_OLD_ONE = "    return found[1:] if found[-1].payee == 'Folio' else found"
FAILS = "    raise ValueError('no rates')"


@pytest.mark.parametrize(
    ("work", "more", "expected"),
    [
        (RANDOM_LINKS, "", {}),
        (RANDOM_LINKS, "  effective: 2023-06-01\n", {}),
        (RANDOM_LINKS, "  effective: 2023-05-01\n", {"locked-period": "block"}),
        (RELABELS, "", {}),
        (DROPS_AN_OLD_ONE, "", {"moved-entry": "hold", "locked-period": "block"}),
        (FAILS, "", {"cannot-verify": "block"}),
    ],
)
def test_a_plugins_ordinary_work_passes_and_its_reach_into_old_figures_does_not(
    work, more, expected, tmp_path, monkeypatch
):
    (tmp_path / f"plugin_{tmp_path.name}.py").write_text(PLUGIN + work)
    monkeypatch.syspath_prepend(tmp_path)
    text = entry("06-05", "Folio", "30.00", "Expenses:Books", "Assets:Giro", more)
    assert verdicts_on(text, f'plugin "plugin_{tmp_path.name}"\n', "locked_through: 2023-05-31") == expected


@pytest.mark.parametrize("plugin", ["auto", "implicit_prices", "check_closing", "unique_prices", "close_tree"])
def test_beancounts_own_plugins_do_not_cry_wolf(plugin):
    exchange = '2023-06-05 * "Dollars"\n  Assets:Abroad 30.00 USD @@ 28.00 EUR\n  Assets:Giro\n'
    assert verdicts_on(exchange, f'plugin "beancount.plugins.{plugin}"\n' + TRADES) == {}


def undoing(commit, rest="", rules=""):
    return verdicts(verify_undo(books_from(BOOKS + commit + rest), books_from(BOOKS + rest), rules_from(rules)))


def test_undo_is_judged_like_any_change():
    assert undoing(NOVEL) == {}
    assert undoing(NOVEL, asserted("06-10", "30")) == {"broken-assertion": "block"}
    assert undoing(NOVEL, rules="locked_through: 2023-06-05") == {"locked-period": "block"}
    assert undoing(NOVEL, PAD) == {"moved-pad": "hold"}
    assert undoing(EARLIER_BUY, TRADES) == {"moved-entry": "hold", "changed-gains": "hold"}
    assert undoing("2023-01-01 open Expenses:Cat\n", entry("06-01", "Vet", "9.00", "Expenses:Cat")) == {
        "ledger-error": "block"
    }
    deposit = entry("06-01", "Sold", "-60.00", "Income:Gains", "Assets:Giro")
    assert undoing(deposit, NOVEL * 2, FLOOR) == {"min-balance": "block"}


def test_marks_can_be_taken_back_in_a_locked_period():
    books = books_from(BOOKS + NOVEL.replace("*", "!"))
    marked = trial(books, cleared(books.transactions[-1]).changes)
    assert verify_undo(marked, books, rules_from("locked_through: 2023-06-30")) == []
