"""A download that overlaps lines which an earlier reading dated by its other column of dates."""

import datetime as dt
import random

import pytest

from ledger_agents.domain.statement import Source
from tests.service.helpers import BANK

RULES = 'categorize:\n  - {description: "*", account: Expenses:Gifts}\n'
HEADER = "Transaction date,Booking date,Description,Memo,Amount"


def purchases(seed, fares_only=False):
    """Returns (bought, booked, shop, amount) in the order of booking, with a fare on most days."""
    rng, found = random.Random(seed), []
    for offset in range(18):
        day = dt.date(2025, 6, 2) + dt.timedelta(offset)
        if fares_only or rng.random() < 0.7:
            found.append((day, day + dt.timedelta(2 if fares_only else rng.randint(0, 3)), "CITY TRAM", "-2.80"))
        if not fares_only and rng.random() < 0.6:
            shop, amount = rng.choice(["ELM BISTRO", "COMET FUEL"]), f"-{rng.randint(1100, 9000) / 100:.2f}"
            found.append((day, day + dt.timedelta(rng.choice([1, 2, 4, 12])), shop, amount))
    return sorted(found, key=lambda each: each[1])


def booked_in(rows, first, last):
    return [row for row in rows if first <= (row[1] - dt.date(2025, 5, 31)).days <= last]


def download(rows):
    text = "\n".join([HEADER, *(f"{bought},{booked},{shop},card {shop[0]}1,{x}" for bought, booked, shop, x in rows)])
    return Source("june.csv", text.encode(), BANK)


def cleared(client, rows, text=lambda shop: shop):
    """Writes entries with marks and no stored statement. Each row starts with its mark's date."""
    for date, _, shop, amount in rows:
        marks = f'    date: {date}\n    source_desc: "{text(shop)}"\n'
        client.type_in(f'\n{date} * "{shop}" ""\n  {BANK}  {amount} USD\n{marks}  Expenses:Gifts\n')


def written(client):
    postings = client.ledger.books().postings[BANK]
    return sorted(str(entry.postings[index].number) for entry, index in postings if entry.date.month >= 6)


@pytest.mark.parametrize(("seed", "stored"), [(1, True), (24, False), (33, True), (38, False)])
def test_lines_that_were_dated_by_the_other_column_are_written_once(client, seed, stored):
    client.set_rules(RULES)
    rows = purchases(seed)
    if stored:
        earlier = ["Date,Description,Amount", *(f"{x[0]},{x[2]},{x[3]}" for x in booked_in(rows, 1, 15))]
        client.reconcile(Source("earlier.csv", "\n".join(earlier).encode(), BANK), apply="all")
    else:
        cleared(client, booked_in(rows, 1, 15))
    client.reconcile(download(booked_in(rows, 9, 40)), apply="all")
    assert written(client) == sorted(row[3] for row in rows)
    client.reconcile(download(rows), apply="all")  # meets lines of both datings
    assert written(client) == sorted(row[3] for row in rows)


def test_a_daily_fare_is_not_taken_for_the_fare_that_was_booked_on_its_day_of_purchase(client):
    client.set_rules(RULES)
    rows = purchases(0, fares_only=True)
    cleared(client, [(row[1], *row[1:]) for row in booked_in(rows, 1, 12)], lambda shop: f"{shop} card {shop[0]}1")
    client.reconcile(download(booked_in(rows, 13, 40)), apply="all")
    assert len(written(client)) == len(rows)


@pytest.mark.parametrize("seed", [24, 38])
def test_lines_that_were_read_with_less_text_are_written_once(client, seed):
    client.set_rules(RULES)
    rows = purchases(seed)
    cleared(client, [(row[1], *row[1:]) for row in booked_in(rows, 1, 15)])
    client.reconcile(download(booked_in(rows, 9, 40)), apply="all")
    assert written(client) == sorted(row[3] for row in rows)
