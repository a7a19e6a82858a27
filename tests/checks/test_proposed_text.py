"""What the reviewer says of typed text, with no rules file."""

import pytest

from tests.checks.helpers import BOOKS, CHART, GIRO, entry, findings_on, verdicts_on

AUTO = 'plugin "beancount.plugins.auto_accounts"\n'
DOLLARS = "2023-05-01 price USD 0.91 EUR\n"
RENT = ("Lindenhof Lettings", "860.00", "Expenses:Flat", "Assets:Giro")
LOTS = """
2023-05-10 * "Buy"
  Assets:Depot  2 KELP {40.00 EUR}
  Assets:Giro
"""
DAILY_ROLL = "".join(entry(f"05-{day}", "Kiosk", "1.20") for day in range(20, 26))
TWO_REFUNDS = [("01", "14.00"), ("06", "-14.00"), ("11", "14.00"), ("16", "-14.00")]
FOLIO = ("Expenses:Books 9.00 EUR", "Assets:Giro")
DRAWINGS = "".join(entry(f"0{month}-28", "Me", "100.00", "Equity:Drawings", "Assets:Giro") for month in (3, 4, 5))


def postings(*postings, head='2023-06-05 * "Quayside Market" ""'):
    return "\n  ".join([head, *postings]) + "\n"


HARMLESS = {
    "a purchase": (entry("06-05", "Quayside Market", "61.20"), ""),
    "a snack at a big shop": (entry("06-05", "Quayside Market", "5.80"), ""),
    "a big shop": (entry("06-05", "Quayside Market", "190.45"), ""),
    "a known payee in another account": (entry("06-05", "Quayside Market", "12.00", "Expenses:Books"), ""),
    "a new payee in another script": (entry("06-05", "کتاب\u200cفروشی 👩\u200d🏫", "12.00", "Expenses:Books"), ""),
    "next month's rent": (entry("06-02", *RENT), ""),
    "two months' rent": (entry("06-02", *RENT) + entry("07-02", *RENT), ""),
    "a roll on each of two days": (entry("06-05", "Kiosk", "1.20") + entry("06-06", "Kiosk", "1.20"), ""),
    "a purchase abroad": (postings("Expenses:Food:Market 66.00 CHF @@ 61.00 EUR", "Liabilities:Visa"), ""),
    "rent a few days early": (entry("05-28", *RENT), ""),
    "a rent rise": (entry("06-02", "Lindenhof Lettings", "905.00", "Expenses:Flat", "Assets:Giro"), ""),
    "a bonus": (entry("06-15", "Tramways Ltd", "-6000.00", "Income:Wages", "Assets:Giro"), ""),
    "a whole refund": (entry("06-05", "Quayside Market", "-58.66"), ""),
    "a small refund": (entry("06-05", "Quayside Market", "-7.99"), ""),
    "two purchases with their refunds": (
        "".join(entry(f"06-{day}", "Folio", n, "Expenses:Books") for day, n in TWO_REFUNDS),
        "",
    ),
    "a narration with a line like an include": (postings(*FOLIO, head='2023-06-05 * "Prices\ninclude VAT"'), ""),
    "a note with lines like options": ('2023-06-05 note Assets:Giro "Asked for an\noption, and a\nplugin too"', ""),
    "three months at once": (
        "".join(entry(f"0{n}-02", *RENT) + entry(f"0{n}-09", "Quayside Market", f"6{n}.15") for n in (6, 7, 8)),
        "",
    ),
    "an assertion for this morning": (f"2023-06-20 balance Assets:Giro {GIRO} EUR", ""),
    "a purchase with its refund": (
        entry("06-05", "Folio", "14.00", "Expenses:Books") + entry("06-07", "Folio", "-14.00", "Expenses:Books"),
        "",
    ),
    "a voucher within a purchase": (
        postings("Expenses:Food:Market 60.00 EUR", "Expenses:Books -5.00 EUR", "Liabilities:Visa"),
        "",
    ),
    "a parent beside its child": (
        postings("Expenses:Food:Market 60.00 EUR", "Expenses:Food 5.00 EUR", "Assets:Giro"),
        "",
    ),
    "a move between categories": (entry("06-05", "Recode", "20.00", "Expenses:Books", "Expenses:Food:Market"), ""),
    "a card payment": (entry("06-05", "Visa payment", "300.00", "Liabilities:Visa", "Assets:Giro"), ""),
    "most of the money moved to savings": (entry("06-05", "Saving", "9000.00", "Assets:Reserve", "Assets:Giro"), ""),
    "an equal amount at another known shop": (entry("05-12", "Quayside Market", "3.50", "Expenses:Books"), ""),
    "the same roll every day": (entry("05-26", "Kiosk", "1.20"), DAILY_ROLL),
    "another invoice for the same amount": (
        entry("06-06", "Folio 2207", "30.00", "Expenses:Books"),
        entry("06-05", "Folio 2206", "30.00", "Expenses:Books"),
    ),
    "an exchange whose rate does not end": (postings("Assets:Abroad 30.00 USD @@ 28.00 EUR", "Assets:Giro"), DOLLARS),
    "a price that rounds": (postings("Assets:Abroad 33.33 USD @ 0.9137 EUR", "Assets:Giro -30.45 EUR"), DOLLARS),
    "a first share": (postings("Assets:Depot 1.2345 KELP {40.00 EUR}", "Assets:Giro"), ""),
    "a sale at a loss": (
        postings("Assets:Depot -1 KELP {} @ 31.00 EUR", "Assets:Giro 31.00 EUR", "Income:Gains"),
        LOTS,
    ),
    "the owner's usual drawing": (entry("06-18", "Me", "100.00", "Equity:Drawings", "Assets:Giro"), DRAWINGS),
    "a receipt from last quarter": (entry("02-17", "Folio", "9.00", "Expenses:Books"), ""),
    "a payment that is due soon": (entry("07-02", *RENT), ""),
    "an account's last day": (entry("03-31", "Choir", "9.00", "Expenses:Choir"), ""),
    "a true assertion": (f"2023-06-01 balance Assets:Giro {GIRO} EUR", ""),
    "a price, a note and an event": (
        '2023-06-01 price USD 0.93 EUR\n2023-06-01 note Expenses:Choir "Left"\n2023-06-01 event "city" "Ghent"',
        DOLLARS,
    ),
    "a budget": ('2023-06-01 custom "budget" Expenses:Books "monthly" 20.00 EUR', ""),
    "a receipt beside the ledger": (entry("06-05", "Folio", "9.00", more='  receipt: "receipts/a.pdf"\n'), ""),
    "a used account under auto_accounts": (entry("06-05", "Quayside Market", "61.20"), AUTO),
    "an earlier use of an account that a plugin opened": (
        entry("05-03", "Vet", "40.00", "Expenses:Cat"),
        AUTO + entry("05-20", "Vet", "35.00", "Expenses:Cat"),
    ),
}

INVALID = {
    "unbalanced": [
        postings("Expenses:Books 12.00 EUR", "Assets:Giro -21.00 EUR"),
        postings("Expenses:Books 10.54 EUR", "Assets:Giro -10.5 EUR"),
        postings("Expenses:Books 10.5 EUR", "Expenses:Flat 1.04 EUR", "Assets:Giro"),
        postings("Expenses:Books 12.00 EUR"),
        postings(f"Assets:Giro {10**30} EUR", "Expenses:Books 12.00 EUR", f"Assets:Giro -{10**30} EUR"),
        postings("Assets:Abroad 10.00 USD @ 0.90 EUR", "Assets:Giro -9.01 EUR"),
        postings("Expenses:Books 12.00 USD", "Assets:Giro -12.00 EUR"),
    ],
    "no-postings": [postings()],
    "unknown-account": [
        entry("06-05", "Folio", "9.00", "Expenses:Boks"),
        entry("06-05", "Folio", "9.00", "Expenses:Bo\u200boks"),
        "2023-06-01 pad Assets:Giro Equity:Nowhere",
    ],
    "closed-account": [
        entry("04-01", "Choir", "9.00", "Expenses:Choir"),
        "2023-06-01 close Expenses:Books\n" + entry("06-05", "Folio", "9.00", "Expenses:Books"),
    ],
    "not-yet-open": [entry("06-05", "Seeds", "9.00", "Expenses:Allotment")],
    "wrong-currency": [entry("06-05", "Folio", "9.00 USD"), "2023-06-01 balance Assets:Giro 0 USD"],
    "forged-location": [
        entry("06-05", "Folio", "9.00", more='  filename: "elsewhere"\n'),
        postings("Expenses:Books 9.00 EUR", "  lineno: 1", "Assets:Giro"),
        '2023-06-01 note Assets:Giro "x"\n  filename: "elsewhere"',
    ],
    "not-bookkeeping": [
        '2023-06-01 custom "fava-extension" "anything"',
        '2023-06-01 custom "fava-option" "import-config" "anything.py"',
        'option "title" "Mine"',
        '* A heading with one "\ninclude "other.beancount"\n' + postings(*FOLIO),
        '; A comment with one "\nplugin "os"\n' + postings(*FOLIO),
        postings(*FOLIO, head='2023-06-05 * "Prices\ninclude VAT"') + "pushtag #mine",
    ],
    "broken-assertion": ["2023-06-01 balance Assets:Giro 1.00 EUR"],
    "ledger-error": ["2023-06-01 open Assets:Giro", "2023-02-01 close Expenses:Flat"],
}

DOUBTFUL = {
    "duplicate": [
        (entry("05-09", "Quayside Market", "58.66"), ""),
        (entry("05-11", "QUAYSIDE MKT 0071", "58.66", "Expenses:Books"), ""),
        (entry("05-09", "Weekly shop", "58.66"), ""),
        (entry("05-09", *RENT), ""),
        (entry("06-05", "Folio", "9.00") * 2, ""),
        (entry("05-25", "Kiosk", "1.20"), DAILY_ROLL),
        (DOLLARS, DOLLARS),
        (entry("05-09", "Quayside Market", "58.66", source="Assets:Purse"), ""),
        (entry("06-02", *RENT) + entry("06-05", *RENT), ""),
        ("".join(entry("06-02", f"Lindenhof Lettings {n}", *RENT[1:]) for n in (1001, 1002)), ""),
        (entry("06-05", "Folio", "9.00") + entry("06-05", "FOLIO", "9.00"), ""),
    ],
    "swapped-sign": [
        (entry("06-15", "Tramways Ltd", "2150.00", "Income:Wages", "Assets:Giro"), ""),
        (entry("06-02", "Lindenhof Lettings", "-860.00", "Expenses:Flat", "Assets:Giro"), ""),
        (entry("06-02", "Lindenhof Lettings", "860.00", "Income:Gains", "Assets:Giro"), ""),
        (entry("06-05", "Quayside Market", "-61.20"), ""),
        (entry("06-05", "Folio", "-9.00", "Expenses:Books"), ""),
        (entry("06-05", "Refund of a novel", "-14.00", "Expenses:Books"), ""),
        (entry("06-02", "Lindenhof Lettings, no refund", "-860.00", "Expenses:Flat", "Assets:Giro"), ""),
        (entry("06-15", "Quayside Market", "-58.66"), entry("05-20", "Quayside Market", "-58.66")),
        (entry("06-15", "Quayside Market", "-61.20"), entry("06-14", "Quayside Market", "-1.00")),
        (entry("06-05", "Visa payment", "-300.00", "Liabilities:Visa", "Assets:Giro"), ""),
    ],
    "slipped-decimal": [
        (entry("06-05", "Crumb", "320.00", "Expenses:Food:Bakery"), ""),
        (entry("06-05", "Quayside Market", "612.00"), ""),
        (entry("06-05", "Quayside Market", "0.61"), ""),
        (entry("06-05", "QUAYSIDE MARKET GENT 12", "612.00"), ""),
        (entry("06-05", "Quayside Market refund", "-586.60"), ""),
        (postings(*["Expenses:Food:Market 61.20 EUR"] * 10, "Liabilities:Visa"), ""),
        (postings("Expenses:Food:Market 670.00 USD @@ 612.00 EUR", "Liabilities:Visa"), ""),
        (entry("06-02", "Lindenhof Lettings", "86.00", "Expenses:Flat", "Assets:Giro"), ""),
    ],
    "unusual-amount": [
        (entry("06-05", "Another bakery", "410.00", "Expenses:Food:Bakery"), ""),
        (entry("06-05", "Folio", "1900000.00", "Expenses:Books"), ""),
        (postings("Assets:Abroad 110.00 USD @ 100.10 EUR", "Assets:Giro"), ""),
    ],
    "unusual-account": [
        (entry("06-02", "Lindenhof Lettings", "860.00", "Expenses:Books", "Assets:Giro"), ""),
        (entry("06-02", "Lindenhof Lettings", "860.00", "Assets:Reserve", "Assets:Giro"), ""),
        (entry("06-05", "Folio", "9.00", "Expenses:Books", "Income:Wages"), ""),
    ],
    "unusual-currency": [
        (entry("06-05", "Folio", "9.00 EURO", "Expenses:Books", "Assets:Purse"), ""),
        (postings("Assets:Depot 1 KEPL {40.00 EUR}", "Assets:Giro"), LOTS),
    ],
    "unusual-price": [
        (postings("Assets:Abroad 10.00 USD @ 9.10 EUR", "Assets:Giro"), DOLLARS),
        ("2023-06-01 price USD 91 EUR", DOLLARS),
        ("2023-06-01 price USD 0 EUR", ""),
        (postings("Expenses:Food:Market 51.00 EUR @@ 61.00 EUR", "Assets:Giro"), ""),
        (postings("Assets:Depot -1 KELP {} @ 41.00 EUR", "Assets:Giro 4100.00 EUR", "Income:Gains"), LOTS),
    ],
    "excess-precision": [(entry("06-05", "Quayside Market", "61.205"), "")],
    "far-date": [
        (entry("2032-06-05", "Folio", "9.00"), ""),
        (entry("9999-12-31", "Folio", "9.00"), ""),
        (entry("2022-06-05", "Folio", "9.00"), ""),
        (entry("2022-12-05", "Folio", "9.00"), ""),
        (f"2023-06-21 balance Assets:Giro {GIRO} EUR", ""),
        (f"2024-06-01 balance Assets:Giro {GIRO} EUR", ""),
    ],
    "no-effect": [(entry("06-05", "Fee", "4.00", "Assets:Giro", "Assets:Giro"), "")],
    "equity-plug": [
        (entry("06-05", "Whatever", "77.00", "Equity:Opening-Balances", "Assets:Giro"), ""),
        (entry("06-05", "Whatever", "77.00", "Equity:Drawings", "Assets:Giro"), ""),
    ],
    "placeholder": [(entry("06-05", "Folio", "9.00", "Expenses:Uncategorized"), "")],
    "parent-account": [(entry("06-05", "Crumb", "3.00", "Expenses:Food"), "")],
    "new-account": [(entry("06-05", "Vet", "40.00", "Expenses:Cat"), AUTO)],
    "look-alike-account": [
        (entry("06-05", "Folio", "9.00", "Expenses:Boosk"), AUTO),
        (entry("06-05", "Folio", "9.00", "Expenses:B\u043eoks"), AUTO),
        ("2023-06-01 open Expenses:BOOKS", ""),
    ],
    "chart-change": [
        ("2023-06-01 open Expenses:Cat\n" + entry("06-05", "Vet", "40.00", "Expenses:Cat"), ""),
        ("2023-06-01 close Assets:Giro", ""),
        ("2023-06-01 commodity KELP", ""),
    ],
    "pad": [("2023-06-01 pad Assets:Giro Expenses:Books\n2023-06-02 balance Assets:Giro 5.00 EUR", "")],
    "loose-assertion": [("2023-06-01 balance Assets:Giro 9000.00 ~ 500 EUR", "")],
    "custom-directive": [('2023-06-01 custom "autobean.share.policy" "all"', "")],
    "file-reference": [
        (f'2023-06-01 document Assets:Giro "{__file__.replace(chr(92), "/")}"', ""),
        (entry("06-05", "Folio", "9.00", more='  document: "../../private.txt"\n'), ""),
    ],
    "claims-cleared": [(postings("Expenses:Books 9.00 EUR", "Assets:Giro", '  source_desc: "FOLIO"'), "")],
    "hidden-text": [
        ("; \x1b[8m" + entry("06-05", "Folio", "9.00"), ""),
        (entry("06-05", "Folio", "9.00") + "! Expenses:Books 5.00 EUR", ""),
        (entry("06-05", "Folio \u202e00.9", "900.00", "Expenses:Books"), ""),
        (entry("06-05", "Folio\n  Expenses:Flat 1.00 EUR", "9.00"), ""),
    ],
}


def each(cases):
    return [pytest.param(rule, case, id=f"{rule}-{n}") for rule in cases for n, case in enumerate(cases[rule], 1)]


@pytest.mark.parametrize("name", HARMLESS)
def test_harmless_text_passes(name):
    assert findings_on(*HARMLESS[name]) == []


@pytest.mark.parametrize(("rule", "text"), each(INVALID))
def test_invalid_text_is_blocked(rule, text):
    assert verdicts_on(text).get(rule) == "block"


@pytest.mark.parametrize(("rule", "case"), each(DOUBTFUL))
def test_valid_but_doubtful_text_is_held(rule, case):
    found = verdicts_on(*case)
    assert rule in found
    assert set(found.values()) == {"hold"}


def test_all_findings_come_at_once_each_with_its_entry_and_remedy():
    findings = findings_on(entry("06-05", "Folio", "9.00", "Expenses:Boks") + entry("06-06", "Crumb", "330.00 USD"))
    assert {(f.rule, f.entry) for f in findings} >= {
        ("unknown-account", '2023-06-05 "Folio"'),
        ("wrong-currency", '2023-06-06 "Crumb"'),
    }
    assert findings[0].remedy == "Did you mean Expenses:Books?"


def test_text_that_was_cut_short_passes_only_where_it_still_says_the_same():
    text = postings("Liabilities:Visa -61.25 EUR", "Expenses:Food:Market 61.25 EUR")
    passing = {text[:end].strip().split()[-1] for end in range(1, len(text)) if not findings_on(text[:end])}
    assert passing <= {"Expenses:Food:Market", "61.25", "EUR"}
    assert "EUR" in passing


def test_a_ledgers_first_entry_may_come_from_equity():
    assert findings_on(entry("01-01", "Start", "30.00", "Assets:Giro", "Equity:Opening-Balances"), base=CHART) == []


def test_a_long_rest_of_the_ledger_holds_only_dates_that_are_far_from_today_too():
    old = BOOKS.replace("2022-", "2018-").replace("2023-0", "2019-0")
    assert verdicts_on(entry("06-05", "Folio", "9.00"), base=old) == {}
    assert verdicts_on(entry("2020-06-05", "Folio", "9.00"), base=old) == {"far-date": "hold"}
    catching_up = entry("2019-12-05", "Folio", "8.00") + entry("2020-06-05", "Folio", "9.00")
    assert verdicts_on(catching_up, base=old) == {}


def test_a_ledgers_own_tolerance_applies_to_prices_only():
    loose = 'option "inferred_tolerance_default" "EUR:0.05"\n'
    assert verdicts_on(postings("Assets:Abroad 10 USD @ 0.903 EUR", "Assets:Giro -9 EUR"), loose) == {}
    assert verdicts_on(postings("Expenses:Books 9.03 EUR", "Assets:Giro -9 EUR"), loose) == {"unbalanced": "block"}


def test_renamed_roots_keep_their_meaning():
    german = 'option "name_income" "Ertrag"\n' + BOOKS.replace("Income:", "Ertrag:")
    assert verdicts_on(entry("06-15", "Oma", "50.00", "Ertrag:Gains", "Assets:Giro"), base=german) == {
        "swapped-sign": "hold"
    }
