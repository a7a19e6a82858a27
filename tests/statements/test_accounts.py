import pytest

from tests.statements.helpers import BANK, CARD, read, refusal, rules, statement
from tests.statements.samples import MT940, OFX
from tests.support import books_from

SHOPS = ("Larch", "Tidewater", "Orbit", "Cedar", "Northgate", "Juniper", "Harbour", "Meadow")
HEADER = "Date,Text,Amount\n"
OPENS = """
option "operating_currency" "EUR"
2024-01-01 open Assets:Bank
2024-01-01 open Assets:Savings
  iban: "DE00 0000 0000 0055 0000 01"
2024-01-01 open Assets:Dollars USD
2024-01-01 open Assets:Wallet USD,CHF
2024-01-01 open Liabilities:Card
2024-01-01 open Expenses:Food
"""


def entry(day, payee, account, amount):
    return f'2025-03-{day:02} * "{payee}" ""\n  {account}  {amount} EUR\n  Expenses:Food\n'


@pytest.fixture(scope="module")
def books():
    card = [entry(day, shop, CARD, -10 - day) for day, shop in enumerate(SHOPS, 1)]
    return books_from(OPENS + "".join(card + [entry(day, "Landlord", BANK, -500) for day in range(1, 25)]))


def table(month, shops=SHOPS):
    return HEADER + "".join(f"2025-{month:02}-{day:02},{shop} 7,{-10 - day}\n" for day, shop in enumerate(shops, 1))


def test_an_unknown_account_is_refused_with_the_nearest_names(books):
    assert "Did you mean Assets:Bank" in refusal(OFX, "assets:bnak", books).message
    assert "cannot have a statement" in refusal(OFX, "Expenses:Food", books).message


def test_the_account_is_found_by_the_number_in_its_open_entry(books):
    assert statement(OFX.replace("77120034", "55000001"), "", books).account == "Assets:Savings"


def test_the_account_is_needed_only_the_first_time(books):
    assert refusal(OFX, "", books).question.topic == "account"
    read(OFX, BANK, books)
    assert {line.account for line in statement(OFX, "", books).lines} == {BANK}


def test_the_account_is_found_by_its_postings_and_later_by_its_payees(books):
    assert refusal(table(5), "", books).code == "ambiguous"
    assert statement(table(3), "", books).account == CARD
    assert statement(table(5), "", books).account == CARD


def test_a_file_of_several_accounts_is_never_booked_to_one(books):
    both = MT940 + MT940.replace("77120034", "66000002")
    assert "several accounts" in refusal(both, BANK, books).message
    reading = read(both, BANK, books, account_="66000002=skip")
    assert [found.account for found in reading.statements] == [BANK] and "66000002" in reading.warnings[0]
    assert [found.account for found in read(both, "", books).statements] == [BANK]


@pytest.mark.parametrize(
    ("content", "owner"),
    [(OFX.replace("77120034", "55000001"), "Assets:Savings"), (table(3), CARD), (table(5), CARD)],
    ids=["number", "postings", "payees"],
)
def test_a_statement_handed_to_the_wrong_account_is_held(books, content, owner):
    found = statement(content, BANK, books)
    assert rules(found) == ["wrong-account"] and owner in found.findings[0].message
    assert rules(statement(content, owner, books)) == []


def test_new_payees_and_a_new_account_are_normal(books):
    assert rules(statement(table(5, [shop[::-1] for shop in SHOPS]), BANK, books)) == []
    assert rules(statement(table(5), "Assets:Savings", books)) == []


def test_a_number_remembered_by_mistake_can_be_moved(books):
    read(OFX, CARD, books)
    assert rules(statement(OFX, BANK, books)) == ["wrong-account"]
    read(OFX, BANK, books, account_=f"77120034={BANK}")
    assert rules(statement(OFX, BANK, books)) == []


@pytest.mark.parametrize(("account", "currency"), [("Assets:Dollars", "USD"), (BANK, "EUR"), ("Assets:Savings", "EUR")])
def test_a_missing_currency_comes_from_the_ledger(books, account, currency):
    found = statement(HEADER + "2025-05-14,a,-1", account, books)
    assert found.currency == found.lines[0].currency == currency


def test_a_currency_that_the_ledger_leaves_open_is_asked(books):
    asked = refusal(HEADER + "2025-05-14,a,-1", "Assets:Wallet", books)
    assert [choice.value for choice in asked.question.choices] == ["USD", "CHF"]
    assert statement(HEADER + "2025-05-14,a,-1", "Assets:Wallet", books, currency="chf").currency == "CHF"


def test_a_file_in_a_currency_that_its_account_does_not_take_is_refused(books):
    assert "is in EUR" in refusal(OFX, "Assets:Dollars", books).message
