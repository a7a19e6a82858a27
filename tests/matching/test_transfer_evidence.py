"""Transfers with the real categoriser, whose guesses the evidence has to overcome."""

from decimal import Decimal

import pytest

from ledger_agents.categories.categorize import Categoriser
from tests.matching.helpers import CHART, GIRO, RESERVE, VISA, SampleLedger, day, entry, statement

FEES = "Expenses:Bankgebuehren"
WITH_FEES = CHART + f"2020-01-01 open Expenses:School:Fees\n2020-01-01 open {FEES}\n"
PAST = [
    entry(f"01-{n:02} {amount} {payee}", other, account, cleared=f"01-{n:02}")
    for n in (3, 10, 17)
    for amount, payee, other, account in (
        (f"-2{n}.15", "Fennel Kitchen", "Expenses:Restaurants", VISA),
        (f"-4{n}.80", "Marlow Hardware", "Expenses:Home", GIRO),
        (f"9{n}.00", "Quill Press", "Income:Work", GIRO),
    )
]
ORDERS = pytest.mark.parametrize("order", ["together", "sender first", "receiver first"])


class LearningDesk(SampleLedger):
    def __init__(self, *texts, chart=WITH_FEES, **options):
        super().__init__(*PAST, *texts, chart=chart, **options)
        self.before = {account: self.balance(account) for account in self.books.accounts}

    def fresh(self, line):
        (proposal,) = Categoriser(self.books, self.rules).propose([line])
        if proposal.needs_account:
            return super().fresh(line)
        return proposal if proposal.sure else proposal.with_entry(proposal.new_entry.replace(flag="!"))

    def hand_in(self, order, sent, received):
        runs = {"together": [(sent, received)], "sender first": [(sent,), (received,)]}
        return [p for run in runs.get(order, [(received,), (sent,)]) for p in self.run(*run)]

    def moved(self):
        moves = {account: self.balance(account) - before for account, before in self.before.items()}
        return {account: move for account, move in moves.items() if move}


def sides(sent, received):
    return statement(*sent), statement(*received, account=RESERVE)


@ORDERS
@pytest.mark.parametrize(("paid_from", "shop"), [(VISA, "FENNEL KITCHEN"), (GIRO, "MARLOW HARDWARE 12")])
@pytest.mark.parametrize(
    "credit", ["TRANSFER FROM ODA BRINK", "Überweisung Jana Roth", "VIREMENT RECU M PETIT", "TRANSFER IN", "BIZUM"]
)
def test_a_known_purchase_and_a_credit_of_its_amount_are_no_transfer(order, paid_from, shop, credit):
    bought = statement(f"02-10 -71.35 {shop}", account=paid_from)
    proposals = LearningDesk().hand_in(order, bought, statement(f"02-11 71.35 {credit}", account=RESERVE))
    assert [proposal.action for proposal in proposals] == ["new", "new"]


@ORDERS
def test_a_known_receipt_that_is_passed_on_to_someone_else_is_no_transfer(order):
    passed_on = statement("02-11 -812.40 TRANSFER TO ODA BRINK", account=RESERVE)
    proposals = LearningDesk().hand_in(order, passed_on, statement("02-10 812.40 QUILL PRESS"))
    assert [proposal.action for proposal in proposals] == ["new", "new"]


@ORDERS
@pytest.mark.parametrize(
    ("sent", "received", "meta"),
    [
        ("Sweep Reserve", "Sweep Giro", ""),
        ("Maksu ****5518", "Pano", 'number: "88205518"'),
        ("Zahlung DE02 1203 0000 0000 2020 51", "Gutschrift", 'iban: "DE02120300000000202051"'),
        ("Havale Rainy Day", "Gelen Giro", 'name: "Rainy day"'),
        ("Scheduled payment to 3390", "Scheduled payment from 8114", ""),
        ("Overboeking naar spaarrekening", "Overboeking van betaalrekening", ""),
        ("Virement vers livret", "Virement depuis compte courant", ""),
        ("Kimeno 73019924", "Bejovo 73019924", ""),
    ],
)
def test_weekly_lines_that_name_each_other_are_transfers(order, sent, received, meta):
    sample = LearningDesk(chart=WITH_FEES.replace(f"open {RESERVE}\n", f"open {RESERVE}\n  {meta}\n"))
    weeks = range(2, 28, 7)
    out = [f"02-{n:02} -75.00 {sent}" for n in weeks]
    sample.hand_in(order, *sides(out, [f"02-{n + 1:02} 75.00 {received}" for n in weeks]))
    assert sample.moved() == {GIRO: -300, RESERVE: 300}
    cleared = [sorted(p.marks[0].date for p in t.postings) for t in sample.books.transactions[len(PAST) :]]
    assert cleared == [[day(f"02-{n:02}"), day(f"02-{n + 1:02}")] for n in weeks]


def test_a_statements_own_number_picks_the_account_among_two_with_equal_credits():
    sent = statement("02-10 -75.00 TRANSFER 4410")
    named = statement("02-12 75.00 TRANSFER", account=RESERVE, number="NL20INGB0001234410")
    other = statement("02-10 75.00 TRANSFER", account="Assets:Zurich", number="5520-7781")
    (transfer,) = (p for p in LearningDesk().plan(sent, named, other) if p.action == "transfer")
    assert [line.account for line in transfer.lines] == [GIRO, RESERVE]


def test_a_known_text_with_the_number_of_another_own_account_is_not_sure():
    chart = CHART.replace(f"open {RESERVE}\n", f'open {RESERVE}\n  number: "88205518"\n')
    sample = SampleLedger(chart=chart, known={"PAYMENT": "Expenses:Home"})
    assert [p.sure for p in sample.plan(statement("02-10 -75.00 PAYMENT 1207", "02-11 -80.00 PAYMENT 5518"))] == [
        True,
        False,
    ]


TYPED = {
    "not typed": "",
    "typed as sent": entry("02-09 -900.00 Saving up", RESERVE),
    "typed as received": entry("02-09 -887.50 Saving up", RESERVE),
    "typed with the fee": f'2026-02-09 * "Saving up"\n  {GIRO} -900.00 EUR\n  {RESERVE} 887.50 EUR\n  {FEES}\n',
    "typed with another": f'2026-02-09 * "Saving up"\n  {GIRO} -900.00 EUR\n  {RESERVE} 890.00 EUR\n  {FEES}\n',
}


@ORDERS
@pytest.mark.parametrize("typed", TYPED)
@pytest.mark.parametrize("texts", [("WIRE TO RESERVE", "WIRE FROM GIRO"), ("Traspaso enviado", "Traspaso recibido")])
def test_a_transfer_arrives_less_a_fee(order, typed, texts):
    sample = LearningDesk()
    sample.type_in(TYPED[typed])
    proposals = sample.hand_in(order, *sides([f"02-10 -900.00 {texts[0]}"], [f"02-12 887.50 {texts[1]}"]))
    assert sample.moved() == {GIRO: -900, RESERVE: Decimal("887.50"), FEES: Decimal("12.50")}
    assert len(sample.books.transactions) == len(PAST) + 1
    assert typed == "typed with the fee" or not all(proposal.sure for proposal in proposals)


@ORDERS
def test_a_fee_is_taken_out_of_the_transit_account(order):
    sample = SampleLedger(chart=WITH_FEES, known={"WIRE": "Assets:Underway"})
    LearningDesk.hand_in(sample, order, *sides(["02-10 -900.00 WIRE OUT"], ["02-12 887.50 WIRE IN"]))
    assert [sample.balance(account) for account in ("Assets:Underway", FEES)] == [0, Decimal("12.50")]


@ORDERS
@pytest.mark.parametrize("amount", ["885.00", "915.00"])
def test_a_typed_transfer_at_a_wrong_amount_leaves_no_fee(order, amount):
    sample = LearningDesk()
    sample.type_in(entry("02-09 -900.00 Saving up", RESERVE))
    sample.hand_in(order, *sides([f"02-10 -{amount} WIRE TO RESERVE"], [f"02-12 {amount} WIRE FROM GIRO"]))
    assert sample.moved() == {GIRO: -Decimal(amount), RESERVE: Decimal(amount)}


def test_a_fee_waits_for_an_account_where_the_ledger_has_none_for_bank_fees():
    sample = LearningDesk(chart=CHART + "2020-01-01 open Expenses:School:Fees\n")
    (transfer,) = sample.plan(*sides(["02-10 -900.00 WIRE TO RESERVE"], ["02-12 887.50 WIRE FROM GIRO"]))
    assert (transfer.action, transfer.needs_account, transfer.sure) == ("transfer", True, False)


def test_lines_of_nearly_one_amount_are_no_transfer_unless_their_texts_hint_at_it():
    assert LearningDesk().actions(*sides(["02-10 -900.00 ELM LETTINGS"], ["02-11 885.00 TAX OFFICE"])) == ["new", "new"]


@ORDERS
@pytest.mark.parametrize("arrival", ["02-24", "03-12"])
@pytest.mark.parametrize("habit", ["none", "rule", "typed", "monthly"])
def test_a_slow_transfer_on_short_statements_is_booked_once(order, arrival, habit):
    rules = [
        {"description": "*TO RESERVE*", "account": RESERVE},
        {"description": "*FROM GIRO*", "account": GIRO},
    ]
    sample = LearningDesk(categorize=rules if habit == "rule" else [])
    if habit == "typed":
        sample.type_in(entry("02-10 -400.00 Saving up", RESERVE))
    if habit == "monthly":
        earlier = day(arrival) - (day("02-10") - day("01-02"))
        sample.run(*sides(["01-02 -400.00 TRANSFER TO RESERVE"], [f"{earlier:%m-%d} 400.00 TRANSFER FROM GIRO"]))
    sent, received = sides(["02-10 -400.00 TRANSFER TO RESERVE"], [f"{arrival} 400.00 TRANSFER FROM GIRO"])
    sample.hand_in(order, sent, received)
    total = 800 if habit == "monthly" else 400
    assert sample.moved() == {GIRO: -total, RESERVE: total}
    assert all(entry.postings[index].marks for entry, index in sample.books.postings[RESERVE])
