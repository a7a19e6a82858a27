from decimal import Decimal

import pytest

from ledger_agents.domain.entries import Money
from tests.matching.helpers import CHART, GIRO, GUESS, VISA, SampleLedger, day, entry, line, opening, statement

LATER = "03-28 -1.00 ACCOUNT FEE"  # so that a typed entry has had time to clear


def monthly(amount, payee, other="Expenses:Food", **options):
    return "".join(entry(f"{date} {amount} {payee}", other, **options) for date in ("01-05", "01-19", "02-02", "02-16"))


def payee_cleared_by(proposal):
    return proposal.changes[0].before.payee


def test_an_exact_match_is_sure_and_confirms_a_pending_entry():
    sample = SampleLedger(entry("03-02 -43.17 Linden Grocer", flag="!"))
    (match,) = sample.run(statement("03-04 -43.17 CARD LINDEN GROC 8841"))
    assert (match.action, match.sure) == ("match", True)
    assert "2 days earlier" in match.reason and "names agree" in match.reason
    (written,) = sample.books.transactions
    assert (written.flag, written.postings[0].marks[0].date) == ("*", day("03-04"))


@pytest.mark.parametrize(
    ("payee", "text"),
    [
        ("Bäckerei Müller", "BACKEREI MULLER SAGT DANKE"),
        ("Пятёрочка", "ПЯТЕРОЧКА 4410"),
        ("星巴克", "上海星巴克咖啡店"),
    ],
)
def test_names_decide_between_equal_amounts_in_any_script(payee, text):
    sample = SampleLedger(entry(f"03-01 -20.00 {payee}"), entry("03-03 -20.00 Garage Nord"))
    garage, named = sample.plan(statement("03-03 -20.00 GARAGE NORD", f"03-04 -20.00 {text}"))
    assert (payee_cleared_by(garage), payee_cleared_by(named)) == ("Garage Nord", payee)
    assert "names agree" in named.reason


def test_the_names_a_bank_text_has_had_before_decide():
    past = entry("02-20 -31.00 Corner shop", cleared="02-21", text="JK RETAIL 12") * 3
    sample = SampleLedger(past, entry("03-01 -20.00 Corner shop"), entry("03-02 -20.00 Florist"))
    (match,) = sample.plan(statement("03-03 -20.00 JK RETAIL 97"))
    assert payee_cleared_by(match) == "Corner shop"
    assert [candidate.payee for candidate in match.runners_up] == ["Florist"]


@pytest.mark.parametrize("amount", ["-30.00", "-37.42"])
def test_an_equal_amount_at_another_known_payee_is_only_a_runner_up(amount):
    sample = SampleLedger(
        monthly("-30.00", "Nordoil", "Expenses:Car"), entry(f"03-02 {amount} Florist", "Expenses:Home")
    )
    assert sample.actions(statement(f"03-03 {amount} NORDOIL 2210")) == ["new"]


def test_an_entry_dated_a_week_after_its_line_is_matched_but_not_sure():
    (match,) = SampleLedger(entry("03-10 -843.17 Linden")).plan(statement("03-03 -843.17 LINDEN", end=day("03-31")))
    assert (match.action, match.sure) == ("match", False)


def test_a_refund_is_not_its_purchase():
    assert SampleLedger(entry("03-02 -43.17 Linden")).actions(statement("03-03 43.17 LINDEN")) == ["new"]


def test_one_entry_clears_one_of_two_twins_and_the_other_stays_sure():
    sample = SampleLedger(entry("03-02 -2.80 Tram"), known={"TRAM": "Expenses:Travel"})
    proposals = sample.run(statement("03-03 -2.80 TRAM", "03-03 -2.80 TRAM", LATER, start=day("03-01")))
    assert sorted((p.action, p.sure) for p in proposals[:2]) == [("match", True), ("new", True)]


def test_a_daily_fare_on_the_last_day_may_be_another_ride():
    rides = "".join(entry(f"02-{n} -2.80 Tram", cleared=f"02-{n}") for n in range(10, 29))
    sample = SampleLedger(rides, entry("03-02 -2.80 Tram"), known={"TRAM": "Expenses:Travel"})
    (proposal,) = sample.plan(statement("03-02 -2.80 TRAM", start=day("03-01")))
    assert not proposal.sure


@pytest.mark.parametrize("number", ["\n    check: 412", ""])
def test_a_cheque_number_outweighs_the_dates(number):
    narration = "" if number else "cheque no. 412"
    cheque = f'2026-01-20 * "Roofer" "{narration}"\n  Assets:Giro -80.00 EUR{number}\n  Expenses:Home\n'
    sample = SampleLedger(cheque, entry("03-01 -80.00 Tutor", narration="cheque 415"))
    (match,) = sample.run(statement(line("03-04 -80.00 PAID ITEM", cheque="000412")))
    assert (payee_cleared_by(match), match.sure) == ("Roofer", True)


def test_another_cheque_number_is_no_match():
    sample = SampleLedger(entry("03-01 -80.00 Tutor", narration="cheque 415"))
    assert sample.actions(statement("03-04 -80.00 CHEQUE 412")) == ["new"]


def test_an_accounts_usual_lag_is_learnt():
    def chosen(lag):
        past = "".join(entry(f"02-{n:02} -{n}.15 Depot", cleared=f"02-{n + lag:02}") for n in range(1, 20))
        sample = SampleLedger(past, entry("03-01 -50.00 Depot"), entry("03-09 -50.00 Depot"))
        return sample.plan(statement("03-10 -50.00 DEPOT"))[0].changes[0].before.date

    assert (chosen(1), chosen(9)) == (day("03-09"), day("03-01"))


@pytest.mark.parametrize(
    ("typed", "other", "charged", "cause"),
    [
        ("-46.50", "Expenses:Restaurants", "-54.00", "a tip"),
        ("-46.50", "Expenses:Home", "-54.00", "a tip"),
        ("-64.37", "Expenses:Home", "-46.37", "swapped"),
        ("-4637.00", "Expenses:Home", "-46.37", "decimal point"),
        ("-46.00", "Expenses:Home", "-46.37", "rounded"),
    ],
)
def test_a_wrong_amount_is_amended_in_place_and_never_sure(typed, other, charged, cause):
    sample = SampleLedger(entry(f"03-02 {typed} Da Vito", other))
    amend, _ = sample.run(statement(f"03-03 {charged} DA VITO", LATER, start=day("03-01")))
    assert (amend.action, amend.sure) == ("amend", False) and cause in amend.reason
    assert sample.balance(other) == -Decimal(charged)


def test_another_amount_at_another_shop_amends_nothing():
    sample = SampleLedger(entry("03-02 -46.50 Da Vito", "Expenses:Restaurants"))
    assert sample.actions(statement("03-03 -54.00 NORDOIL", LATER)) == ["new", "new"]


def test_a_lock_does_not_turn_an_amendment_into_a_second_purchase():
    sample = SampleLedger(
        entry("03-02 -46.50 Da Vito", "Expenses:Restaurants"),
        entry("03-02 -9.10 Kiosk"),
        known={"VITO": "Expenses:Restaurants"},
        locked_through=day("03-02"),
    )
    assert sample.actions(statement("03-03 -54.00 DA VITO", "03-04 -9.10 KIOSK")) == ["amend", "match"]


@pytest.mark.parametrize(
    "legs",
    [
        "Liabilities:Visa -104.00 EUR\n  Expenses:Travel 100.00 CHF @ 1.04 EUR",
        "Liabilities:Visa -104.00 EUR @@ 100.00 CHF\n  Expenses:Travel 100.00 CHF",
        "Liabilities:Visa -100.00 CHF\n  Expenses:Travel 100.00 CHF",
    ],
)
@pytest.mark.parametrize("original", [None, Money(Decimal("-100.00"), "CHF")])
def test_a_payment_abroad_keeps_its_price_and_takes_the_banks_rate(legs, original):
    sample = SampleLedger(f'2026-02-01 price CHF 1.05 EUR\n2026-03-02 * "Hotel Alpina" ""\n  {legs}\n')
    (amend,) = sample.run(statement(line("03-04 -106.31 HOTEL ALPINA", original=original), account=VISA))
    assert (amend.action, amend.sure) == ("amend", False)
    assert (sample.balance(VISA), sample.balance("Expenses:Travel", "CHF")) == (Decimal("-106.31"), 100)


@pytest.mark.parametrize("count", [2, 4, 25])
def test_one_deposit_covers_several_entries(count):
    amounts = [Decimal("31.07") + 13 * n * n for n in range(count)]
    sample = SampleLedger(
        *(entry(f"03-0{2 + n % 3} {amount} Pupil", "Income:Work") for n, amount in enumerate(amounts))
    )
    (match,) = sample.run(statement(f"03-05 {sum(amounts)} COUNTER CREDIT"))
    assert (match.action, match.sure, len(match.changes)) == ("match", False, count)
    assert {t.postings[0].marks[0].total for t in sample.books.transactions} == {sum(amounts)}


def test_a_sum_of_purchases_at_other_shops_is_taken_for_chance():
    shops = ("Baker", "Chemist", "Florist", "Grocer", "Kiosk", "Tailor", "Vintner", "Cobbler")
    sample = SampleLedger(*(entry(f"03-02 -{5 * n}.00 {shop}") for n, shop in enumerate(shops, 1)))
    assert sample.actions(statement("03-03 -65.00 NORDOIL")) == ["new"]


def test_parts_from_one_shop_clear_an_entry_that_names_none():
    sample = SampleLedger('2026-03-02 * "shelves"\n  Assets:Giro -71.48 EUR\n  Expenses:Home\n')
    rows = statement("03-03 -20.49 DIY 14", "03-04 -50.99 DIY 14", LATER, start=day("03-01"))
    assert sample.actions(rows) == ["match", "new"]


def test_a_match_is_not_sure_if_the_entry_is_also_the_sum_of_two_lines():
    past = [entry(f"02-{n} -{n}.{n} Bookbarn", cleared=f"02-{n}") for n in range(10, 29)]
    sample = SampleLedger(*past, entry("02-09 -71.48 Bookbarn", cleared="02-09"), entry("03-02 -71.48 Bookbarn"))

    def is_sure(second):
        rows = statement("03-03 -20.49 BOOKBARN", f"03-03 {second} BOOKBARN", "03-03 -71.48 BOOKBARN", LATER)
        return next(proposal.sure for proposal in sample.plan(rows) if proposal.action == "match")

    assert (is_sure("-50.00"), is_sure("-50.99")) == (True, False)


def test_shares_in_the_account_are_not_taken_for_a_payment_abroad():
    sample = SampleLedger('2026-03-02 * "Acme" ""\n  Assets:Giro -10 ACME @ 1.00 EUR\n  Assets:Reserve\n')
    assert sample.actions(statement("03-03 -10.50 ACME", LATER, start=day("03-01"))) == ["new", "new"]


def test_one_order_is_charged_in_parts():
    sample = SampleLedger(entry("03-02 -71.48 Bookbarn"))
    match, new = sample.run(statement("03-03 -20.49 BOOKBARN 1", "03-06 -50.99 BOOKBARN 2", "03-07 -8.00 BOOKBARN 3"))
    assert (match.action, len(match.lines), new.action) == ("match", 2, "new")
    assert [str(mark.part) for mark in sample.books.transactions[0].postings[0].marks] == ["-20.49", "-50.99"]


def test_the_first_part_of_an_order_is_not_sure_to_be_new():
    sample = SampleLedger(entry("03-02 -71.48 Bookbarn"), known={"BOOKBARN": "Expenses:Food"})
    (new,) = sample.plan(statement("03-03 -20.49 BOOKBARN"))
    assert (new.action, new.sure, new.runners_up[0].payee) == ("new", False, "Bookbarn")


def test_a_posting_that_a_pinned_proposal_clears_is_taken():
    sample, rows = SampleLedger(entry("03-02 -9.10 Kiosk")), statement("03-03 -9.10 KIOSK", "03-04 -9.10 KIOSK")
    edited = [proposal for proposal in sample.plan(rows) if proposal.action == "match"]
    sample.retype("; the entry has moved down since\n" + sample.text)
    assert [proposal.action for proposal in sample.plan(rows, edited=edited)] == ["new"]


def test_a_crowd_of_equal_amounts_is_matched_by_name():
    names = [f"{a}{b}{c}son" for a in ("Al", "Be", "Cor", "Dun") for b in ("ma", "ri", "to", "vel") for c in "dklnr"]
    sample = SampleLedger(*(entry(f"03-01 25.00 {name}", "Income:Work") for name in names))
    proposals = sample.plan(statement(*(f"03-02 25.00 DUES {name.upper()}" for name in reversed(names))))
    assert all(f"DUES {payee_cleared_by(p).upper()}" == p.lines[0].description for p in proposals)


def test_a_crowd_of_identical_entries_is_all_cleared():
    sample = SampleLedger(entry("03-01 -2.80 Tram") * 150)
    assert set(sample.actions(statement(*["03-02 -2.80 TRAM"] * 100, *["03-03 -2.80 TRAM"] * 50, LATER))[:-1]) == {
        "match"
    }


class TestFirstUse:
    def test_last_months_payment_does_not_take_this_months_line(self):
        assert SampleLedger(entry("02-03 -812.46 Lettings")).actions(
            statement("03-03 -812.46 LETTINGS", account=GIRO)
        ) == ["new"]

    @pytest.mark.parametrize(("closing", "action"), [("990.90", "match"), ("981.80", "new")])
    def test_the_opening_balance_says_whether_an_entry_had_cleared(self, closing, action):
        sample = SampleLedger(opening("1000.00"), entry("02-26 -9.10 Kiosk"))
        report = sample.report(statement("03-01 -9.10 KIOSK", closing=closing))
        assert ([p.action for p in sample.proposals], report.difference, report.outstanding) == ([action], 0, ())

    def test_an_assertion_says_that_an_entry_had_cleared(self):
        past = opening("1000.00") + monthly("-9.10", "Kiosk") + entry("02-27 -9.10 Kiosk")
        rows = statement("03-01 -9.10 KIOSK", LATER)
        assert SampleLedger(past).actions(rows)[0] == "match"
        assert SampleLedger(past, "2026-02-28 balance Assets:Giro 954.50 EUR\n").actions(rows)[0] == "new"

    def test_an_entry_with_the_banks_own_text_was_made_from_an_earlier_line(self):
        past = monthly("-9.10", "KIOSK 12") + entry("02-27 -9.10 KIOSK 31")
        assert SampleLedger(past).actions(statement("03-01 -9.10 KIOSK 77", LATER))[0] == "new"

    def test_a_fixed_price_links_a_name_to_a_text_that_does_not_show_it(self):
        sample = SampleLedger(monthly("-2.80", "Tram"), entry("03-02 -5.60 Tram"))
        assert sample.actions(statement("03-02 -2.80 VBZ MOBIL", "03-03 -2.80 VBZ MOBIL", LATER)) == ["match", "new"]


class TestOpeningBalance:
    def test_an_account_without_history_gets_one_that_is_held(self):
        sample = SampleLedger(entry("02-27 -9.10 Kiosk"))
        *_, proposal = sample.run(statement("03-01 -9.10 KIOSK", "03-02 -5.00 FEE", closing="485.90"))
        assert (proposal.action, proposal.sure, proposal.findings[0].verdict) == ("opening", False, "hold")
        assert sample.balance("Equity:Opening-Balances") == -500
        assert sample.assertions() == [("03-03", GIRO, "485.90")]

    def test_a_missing_equity_account_is_opened_once(self):
        sample = SampleLedger(chart=CHART.replace("2020-01-01 open Equity:Opening-Balances\n", ""))
        sample.run(
            statement("03-02 -5.00 FEE", closing="95.00"), statement("03-01 -7.00 X", account=VISA, closing="-9.00")
        )
        assert sample.balance("Equity:Opening-Balances") == -98

    def test_it_is_still_proposed_after_the_lines_were_written(self):
        sample, rows = SampleLedger(), statement("03-02 -5.00 FEE", closing="95.00")
        sample.write(sample.plan(rows)[:1])
        assert (sample.balance(GUESS), sample.actions(rows)) == (5, ["opening"])

    @pytest.mark.parametrize(
        "history",
        [
            opening("70.00"),
            entry("03-02 70.00 Start", "Equity:Opening-Balances"),
            "2026-01-01 pad Assets:Giro Equity:Opening-Balances\n2026-03-01 balance Assets:Giro 100.00 EUR\n",
        ],
    )
    def test_an_account_with_history_gets_none(self, history):
        assert SampleLedger(history).actions(statement("03-02 -5.00 FEE", closing="95.00")) == ["new"]
