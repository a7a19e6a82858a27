"""An invented ledger for timing and fitting the choice of accounts: many shops, some of them booked to several."""

import datetime as dt
import random
from decimal import Decimal
from itertools import accumulate

from ledger_agents.domain.books import Books, Options
from ledger_agents.domain.entries import Mark, Open, Posting, Transaction

CARD = "Liabilities:Card"
_START = dt.date(2015, 1, 1)
_PREAMBLES = ("", "", "POS ", "CARD PAYMENT TO ", "SQ *")


def _word(rng: random.Random) -> str:
    return "".join(rng.choice("bcdfghklmnprstvw") + rng.choice("aeiou") for _ in range(rng.randint(2, 4))).title()


def invented_books(entries: int, shops: int, accounts: int, years: float, fickle: float, seed: int = 1) -> Books:
    """A few shops have most of the entries. `fickle` is the share of shops whose purchases go to several accounts."""
    rng = random.Random(seed)
    chart = sorted({f"Expenses:{_word(rng)}" for _ in range(accounts)})
    towns = [_word(rng) for _ in range(40)]
    known = []
    for _ in range(shops):
        name = f"{_word(rng)} {_word(rng)}"
        text = f"{rng.choice(_PREAMBLES)}{name} {{}} {rng.choice(towns)}".upper()
        booked_to = rng.sample(chart, 3 if rng.random() < fickle else 1)
        known.append((name, text, booked_to, rng.lognormvariate(3.3, 1), rng.choice([0, 0.4, 0.6])))
    popularity = list(accumulate(1 / rank for rank in range(1, shops + 1)))
    transactions = []
    for number, (name, text, booked_to, price, spread) in enumerate(
        rng.choices(known, cum_weights=popularity, k=entries)
    ):
        date = _START + dt.timedelta(days=years * 365 * number // entries)
        amount = Decimal(f"{1 + price * rng.lognormvariate(0, spread):.2f}")
        (account,) = rng.choices(booked_to, [6, 2, 1][: len(booked_to)])
        mark = Mark(date, text.format(rng.randrange(10**8)))
        legs = Posting(CARD, -amount, "USD", (mark,)), Posting(account, amount, "USD")
        transactions.append(Transaction(date, "*", name, "", legs))
    opens = tuple(Open(_START, account) for account in [CARD, *chart])
    return Books("invented", {}, Options(), tuple(transactions), opens)
