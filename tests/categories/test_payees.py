import pytest

from ledger_agents.categories.tidy import tidy
from tests.categories.helpers import HABITS, entry, line, propose, weekly


def texts(history, text, **details):
    made = propose(history, line(text, **details)).new_entry
    return made.payee, made.narration


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("SQ *KITE LOFT 4471 LEEDS", "Kite Loft"),
        ("POS DEBIT 03/14 MARLOW DEPOT #12", "Marlow Depot"),
        ("CARD PAYMENT TO o'dowd's yard", "O'dowd's Yard"),
        ("Kartenzahlung Bäckerei Öhm 2024-03-01", "Bäckerei Öhm"),
        ("OMNISTORE*8F3K2 BILL", "Omnistore"),
        ("RIDEO *TRIP", "Rideo Trip"),
        ("BXT 24", "BXT"),
        ("7 SEAS DELI", "7 Seas Deli"),
        ("POSY CORNER", "Posy Corner"),
        ("88231 5521 KITE LOFT", "Kite Loft"),
        ("by debit card-OTHPG 447122099 KITE LOFT", "Kite Loft"),
        ("TRANSFER TO 4471 SAVINGS", "Transfer to Savings"),
        ("TRANSFER TO 88231", "Transfer to 88231"),
        ("Kortköp 250310 ORMEN LIVS", "Ormen Livs"),
        ("BEA NR:AB1234 22.05.11/13.45 KITE LOFT", "Kite Loft"),
        ("CARD FACTORY 112", "Card Factory"),
        ("PAYPAL *KITELOFT", "Kiteloft"),
        ("PAYPAL INST XFER 220803", "Paypal Inst Xfer"),
        ("CARD PAYMENT THANK YOU", "Card Payment Thank You"),
        ("000123", "000123"),
        ("青空書店 0042", "青空書店"),
    ],
)
def test_the_name_is_taken_out_of_the_banks_text(text, name):
    assert tidy(text) == name


def test_the_payee_is_the_users_name_for_it():
    history = weekly(3, "BRKWL EST SO {}", "-10.00", "Expenses:House", payee="Old Tom", narration="Rent")
    assert texts(history, "BRKWL EST SO 9") == ("Old Tom", "Rent")


def test_a_narration_that_changes_is_not_repeated():
    history = "".join(entry("2024-06-01", "", "-5", "Expenses:Hobby", payee="Kite Loft", narration=n) for n in "ab")
    assert texts(history, "KITE LOFT 12 LEEDS") == ("Kite Loft", "")


@pytest.mark.parametrize(("text", "payee"), [("FENWICK MOTORS 7", "Fenwick Motors"), ("QUAYSIDE", "Quayside")])
def test_a_stranger_does_not_get_a_known_payees_name(text, payee):
    assert texts(HABITS.replace("Fenwick's", "Fenwick Larder"), text) == (payee, "")


@pytest.mark.parametrize(
    ("known", "text"),
    [
        ("Anna Schmidt", "HANNA SCHMIDT"),
        ("Thomas Meyer", "THOMAS MAYER"),
        ("Maria Braun", "MARA BRAUN"),
        ("Hotel Adler", "HOTEL ADRIA"),
        ("Stadtwerke Ulm", "STADTWERKE UNNA"),
        ("City of Leeds", "CITY OF YORK"),
        ("Spring", "KITE LOFT SPRINGFIELD"),
        ("Portland Water", "KITE LOFT PORTLAND WA"),
        ("Shell", "SHELL BEACH CAFE"),
        ("Orange", "MARLOW PIZZA ORANGE CA"),
        ("Target", "ON TARGET ARCHERY"),
        ("Shell", "THE SHELL SHACK"),
        ("Apple", "CRISPY APPLE WORKSHOP"),
        ("Fern Ltd", "FERN HILL CAFE"),
    ],
)
def test_a_name_that_is_nearly_a_known_payees_stays_its_own(known, text):
    history = weekly(3, known.upper() + " {}", "-10.00", "Expenses:House", payee=known)
    assert texts(history, text)[0] == tidy(text)


@pytest.mark.parametrize(
    ("known", "text"),
    [
        ("Kite Loft", "PAYPAL *KITELOFT 4471"),
        ("Kite Loft Ltd", "KITE LOFT LEEDS"),
        ("Bäckerei Öhm", "BAECKEREI OEHM 12 BONN"),
        ("Marlow & Finch", "MARLOW AND FINCH LEEDS"),
        ("Fenwick's", "FENWICK 12 LEEDS"),
        ("Marlow Foods", "MARLOWFDS 12 LEEDS"),
        ("Marlow Insurance", "MARLOW INSU 4471 LEEDS"),
        ("Marlow Depot", "MARLOWDEPOTLEEDS"),
        ("Dr Anna Schmidt", "ANNA SCHMIDT"),
        ("Quaver", "XFR PUR QUAVER.COM"),
        ("Luigi", "LUIGI PIZZERIA LEEDS"),
        ("Target", "KORTTIOSTO TARGET LEEDS"),
        ("Target", "CARD PAYMENT AT TARGET LEEDS"),
        ("Gap", "THE GAP 4471 LEEDS"),
    ],
)
def test_a_known_payee_is_found_as_banks_spell_it(known, text):
    assert texts(weekly(3, "", "-10.00", "Expenses:Food", payee=known), text)[0] == known


def test_a_cheque_does_not_get_the_last_cheques_payee():
    history = weekly(4, "CHEQUE {}", "-80.00", "Expenses:House", payee="Old Tom")
    assert texts(history, "CHEQUE 9", amount="-12.00") == ("Cheque", "")
    assert texts(history, "CHEQUE 9", amount="-80.00") == ("Old Tom", "")


def test_the_banks_counterparty_names_a_new_payee():
    assert texts(HABITS, "INVOICE 2291", counterparty="NORTH PIER JOINERY") == ("North Pier Joinery", "")


def test_a_ledger_of_bank_texts_gets_the_banks_text():
    assert texts(weekly(3, "", "-5", "Expenses:Food", narration="ALDER 0012"), "KITE LOFT 4") == ("", "KITE LOFT 4")


def test_a_ledger_without_payees_gets_a_narration():
    history = weekly(3, "", "-5", "Expenses:Food", narration="Alder Stores")
    assert texts(history, "KITE LOFT 4") == ("", "Kite Loft")
    assert texts(history, "ALDER STORES 4") == ("", "Alder Stores")


BOILERPLATE = "KD4471 LEEDS CARD TURNOVER {}"


@pytest.mark.parametrize("payee", ["Alder Stores", "VISA K2X"])
def test_a_text_that_many_merchants_share_does_not_outweigh_the_counterparty(payee):
    history = weekly(3, BOILERPLATE, "-5", "Expenses:Food", payee=payee)
    assert texts(history, BOILERPLATE.format(9), counterparty="VISA KITE LOFT")[0] == "Kite Loft"


def test_a_long_preamble_does_not_make_two_merchants_one():
    preamble = "PURCHASE AUTHORIZED ON 03/04 RECURRING CARD PAYMENT INTERNATIONAL SERVICES DEPARTMENT"
    history = weekly(3, f"{preamble} 4471 OAK", "-5", "Expenses:Food", payee="Old Tom")
    assert texts(history, f"{preamble} 4471 ELM")[0] != "Old Tom"


def test_a_counterparty_keeps_the_users_name_for_it():
    history = weekly(3, "BRKWL EST RENT {}", "-10.00", "Expenses:House", payee="Old Tom")
    assert texts(history, "BRKWL EST RENT 9", counterparty="BRKWL EST")[0] == "Old Tom"


def test_a_name_of_one_word_is_not_taken_from_inside_another_in_a_typed_ledger():
    history = weekly(3, "", "-10.00", "Expenses:House", payee="Target")
    assert texts(history, "ON TARGET ARCHERY")[0] == "On Target Archery"


@pytest.mark.parametrize(("text", "amount"), [("OSTO TARGET YORK", "-10.00"), ("PALAUTUS TARGET YORK", "4.00")])
def test_the_banks_own_word_before_a_name_makes_no_other_name(text, amount):
    history = weekly(3, "OSTO TARGET LEEDS {}", "-10.00", "Expenses:House", payee="Target")
    assert texts(history, text, amount=amount)[0] == "Target"
