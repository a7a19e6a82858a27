import datetime as dt
import re
from itertools import permutations

import pytest

from ledger_agents.ledger.file_names import moved_to
from tests.ledger.helpers import CHART, lay_out, purchase, written
from tests.ledger.test_new_entries import old, order_in
from tests.service.conftest import client  # noqa: F401
from tests.service.helpers import statement
from tests.support import books_from

CARD = "Liabilities:Card"
PAYMENT = '\n2025-01-20 * "paid"\n  Assets:Bank  -1.00 USD\n  Liabilities:Card  1.00 USD\n'


def file_for(folder, files, change):
    main = CHART + "2024-01-01 open Assets:Cash\n2024-01-01 open Assets:Old:Card\n"
    books = lay_out(folder, {"main.beancount": main + "".join(f'include "{name}"\n' for name in files), **files})
    return next(name for name, text in written(books, change).items() if "Juniper" in text)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ('"insert-entry" "Expenses:Food"', '"insert-entry" ".*"', "a.bean"),
        ('"insert_entry" "Assets"', '"insert_entry" "Expenses"', "b.bean"),
        ('"default-file"', '"default-file"', "b.bean"),
    ],
)
def test_favas_options_of_one_date_count_in_favas_order(tmp_path, first, second, expected):
    option = '2020-01-01 custom "fava-option"'
    files = {"a.bean": f"{option} {first}\n", "b.bean": f"\n{option} {second}\n"}
    assert file_for(tmp_path, files, purchase("2025-02-01")) == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"generated/rent.bean": old("2025-01-05")}, "main.beancount"),
        ({"bank/2025.bean": old("2025-01-05") + PAYMENT}, "main.beancount"),
        ({"old/card.bean": old("2025-01-05", "Assets:Old:Card")}, "main.beancount"),
        ({"journal/2025.bean": old("2025-01-05"), "rent.bean": old("2025-01-09")}, "journal/2025.bean"),
        ({"daily.bean": old("2025-01-05") + old("2025-01-06", "Assets:Cash")}, "daily.bean"),
        ({"bank.bean": old("2025-01-05") + PAYMENT, "card.bean": ""}, "card.bean"),
        ({"card/2025.bean": PAYMENT}, "card/2025.bean"),
    ],
)
def test_a_first_entry_goes_only_to_the_accounts_file_or_to_anyones(tmp_path, files, expected):
    assert file_for(tmp_path, files, purchase("2025-02-01", account=CARD)) == expected


@pytest.mark.parametrize(
    ("path", "was", "now", "expected"),
    [
        ("bank/2025-01-31.bean", "2025-01-20", "2025-02-03", "bank/2025-02-28.bean"),
        ("2025-02-01_2025-02-28.bean", "2025-02-20", "2025-03-03", "2025-03-01_2025-03-31.bean"),
        ("2025/01/30.bean", "2025-01-20", "2025-02-03", "2025/02/28.bean"),
        ("29.02.2024.bean", "2024-02-20", "2025-02-03", "28.02.2025.bean"),
        ("2025/01-January.bean", "2025-01-20", "2025-02-03", "2025/02-February.bean"),
        ("2024-dec.bean", "2024-12-20", "2025-01-03", "2025-jan.bean"),
        ("bank/2025Q1.bean", "2025-03-20", "2025-04-03", "bank/2025Q2.bean"),
        ("jan.bean", "2025-01-20", "2025-02-03", "jan.bean"),
    ],
)
def test_a_new_files_name_has_a_date_that_exists(path, was, now, expected):
    assert moved_to(path, dt.date.fromisoformat(was), dt.date.fromisoformat(now)) == expected


@pytest.mark.parametrize(("amount", "shown"), [("1234.5", "1,234.50"), ("1234.5000", "1,234.50"), ("4.125", "4.125")])
def test_numbers_are_grouped_and_padded_like_the_ledgers_however_long_ago(amount, shown):
    large = '\n2025-01-01 * "large"\n  Assets:Bank  -2,000.00 USD\n  Expenses:Food\n'
    books = books_from(CHART + large + old("2025-01-02") * 40)
    assert written(books, purchase("2025-02-01", amount))["main.beancount"].endswith(f" {shown} USD\n")


@pytest.mark.parametrize("step", [1, -1], ids=["oldest first", "newest first"])
def test_a_days_entries_keep_the_banks_order(client, step):  # noqa: F811
    rows = ["2025-06-02,COMET FUEL,-9.00", *(f"2025-06-03,{n} JUNIPER COFFEE,-4.00" for n in ("ZED", "ABE", "MOE"))]
    client.reconcile(statement(*rows[::step]))
    client.approve(*client.waiting())
    assert order_in(client.text, "ZED JUNIPER", "ABE JUNIPER", "MOE JUNIPER")


@pytest.mark.parametrize("order", list(permutations(range(3)))[1::2])
def test_a_days_entries_keep_the_banks_order_when_they_are_approved_one_by_one(client, order):  # noqa: F811
    names = ["ZED JUNIPER", "ABE JUNIPER", "MOE JUNIPER"]
    client.reconcile(statement("2025-06-02,COMET FUEL,-9.00", *(f"2025-06-03,{name} COFFEE,-4.00" for name in names)))
    for at in order:
        client.approve(next(each for each in client.waiting() if names[at] in each.lines[0].description))
    assert order_in(client.text, *names)


@pytest.mark.parametrize(
    ("listed", "expected"),
    [
        ("03 05", "01 02 03 04 05 06 07"),
        ("05 03", "07 06 05 04 03 02 01"),
        ("03 card-03 05 card-05", "01 02 03 card-03 04 05 card-05 06 07"),
    ],
)
def test_new_months_are_included_in_the_order_of_the_list(tmp_path, listed, expected):
    files = {
        f"{name[:-2]}2025-{name[-2:]}.bean": old(f"2025-{name[-2:]}-05", *[CARD] * ("card" in name))
        for name in listed.split()
    }
    books = lay_out(tmp_path, {"main.beancount": CHART + "".join(f'include "{name}"\n' for name in files), **files})
    main = written(books, *(purchase(f"2025-0{month}-09") for month in (1, 2, 4, 6, 7)))["main.beancount"]
    assert " ".join(re.findall(r'include "(.*)\.bean"', main)).replace("2025-", "") == expected
