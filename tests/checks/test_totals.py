"""What is held as one entry is held in pieces, however they are spread."""

import datetime as dt
from decimal import Decimal

import pytest

from tests.checks.helpers import entry, findings_on, verdicts_on

CATEGORIES = ["Expenses:Books", "Expenses:Flat", "Expenses:Food:Market", "Expenses:Food:Bakery"]
MORE = [f"Expenses:Hobby{n}" for n in range(40)]
OPEN_MORE = "".join(f"2023-01-01 open {account}\n" for account in MORE)


def pieces(total, payee="", accounts=("Expenses:Books",), source="Assets:Giro", step=0, count=40):
    """Entries of unequal amounts that sum to the total, `step` days apart. Without a payee, each has its own."""
    amounts = [round(Decimal(total) / count, 2) + Decimal(2 * n - count + 1) / 100 for n in range(count)]
    return [
        entry(
            str(dt.date(2023, 6, 19) - dt.timedelta(step * (count - 1 - n))),
            payee or f"Shop {'ABCDEFGH'[n % 8]}{'uvwxyz'[n // 8]}",
            str(amount),
            accounts[n % len(accounts)],
            source,
        )
        for n, amount in enumerate(amounts)
    ]


HELD = {
    "an overdraft": {"total": "90000"},
    "an overdraft over forty days": {"total": "90000", "step": 1},
    "an overdraft over forty accounts": {"total": "90000", "accounts": MORE},
    "a fortune on a card": {"total": "90000", "accounts": MORE, "source": "Liabilities:Visa"},
    "a fortune moved to savings": {"total": "90000", "accounts": ["Assets:Reserve"]},
    "too much for its account": {"total": "1600", "accounts": ["Expenses:Food:Market"]},
    "too much, over forty days": {"total": "1600", "accounts": ["Expenses:Food:Market"], "step": 1},
    "a tenfold": {"total": "612", "payee": "Quayside Market", "accounts": ["Expenses:Food:Market"]},
    "rent backwards": {"total": "-860", "payee": "Lindenhof Lettings", "accounts": ["Expenses:Flat"]},
}
SLIPS = {"unusual-amount", "slipped-decimal", "swapped-sign"}


def is_held(text, written=""):
    return bool(SLIPS & verdicts_on(text, OPEN_MORE + written).keys())


@pytest.mark.parametrize("name", HELD)
def test_an_amount_that_is_held_whole_is_held_in_one_text_of_pieces(name):
    assert is_held(*pieces(**HELD[name], count=1))
    assert is_held("".join(pieces(**HELD[name])))


@pytest.mark.parametrize("name", HELD)
def test_texts_in_a_row_do_not_write_an_amount_that_is_held_whole(name):
    texts = pieces(**HELD[name])
    assert not is_held(texts[0])
    assert any(is_held(text, "".join(texts[:n])) for n, text in enumerate(texts))


def test_pieces_over_half_a_year_are_held_in_one_text():
    assert is_held("".join(pieces("90000", accounts=MORE, step=4)))


def test_a_busy_day_of_ordinary_size_passes():
    assert findings_on("".join(pieces("120", accounts=CATEGORIES[::2], count=8))) == []


def test_entries_that_the_bank_has_cleared_are_no_pieces():
    *earlier, last = pieces("1600", accounts=["Expenses:Food:Market"], count=3)
    assert is_held(last, earlier[0])
    assert not is_held(last, earlier[0] + "    date: 2023-06-19\n")


def test_a_limit_on_one_entry_holds_the_same_purchase_in_two():
    rules = "chart: [{accounts: 'Expenses:Books', max_amount: 50 EUR}]"
    (finding, _) = findings_on("".join(pieces("80", "Folio", count=2)).replace('""', '"a"', 1), rules=rules)
    assert (finding.verdict, finding.message.endswith("Its limit for one entry is 50 EUR.")) == ("hold", True)
    assert findings_on("".join(pieces("80", count=2)), rules=rules) == []
