"""Invented ledgers and statements of any size, the same for the same seed."""

import csv
import datetime as dt
import io
import random
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby
from pathlib import Path

ACCOUNT = "Assets:Bank"
LAST_DAY = dt.date(2026, 6, 30)
TRADES = ("Grocer", "Cafe", "Garage", "Chemist", "Books", "Tailor", "Cinema", "Hardware", "Florist", "Kitchen")
TYPED_SHARE = 0.3  # of the statement's lines are in the ledger already


@dataclass(frozen=True)
class Row:
    date: dt.date
    payee: str
    text: str
    amount: Decimal
    account: str
    balance: Decimal


@dataclass(frozen=True)
class Sample:
    main: Path
    statement: Path
    rows: list[Row]  # the statement's

    @property
    def argument(self) -> str:
        return f"{ACCOUNT}={self.statement}"


def bank_rows(count: int, seed: int, days: int = 0) -> list[Row]:
    """Spreads the rows over `days`. By default there are three a day, or as many more as fit them into ten years."""
    rng, days = random.Random(seed), days or min(count // 3 + 1, 3650)
    syllables = [consonant + vowel for consonant in "bdklmnprstv" for vowel in "aeiou"]
    shops = [("".join(rng.choices(syllables, k=3)).title(), rng.choice(TRADES)) for _ in range(20 + count // 40)]
    chosen = rng.choices(shops, [1 / rank for rank in range(1, len(shops) + 1)], k=count)
    rows, balance = [], Decimal(0)
    for index, (name, trade) in enumerate(chosen):
        date = LAST_DAY - dt.timedelta(days=(count - 1 - index) * days // count)
        payee, account, cents = f"{name} {trade}", f"Expenses:{trade}", -rng.randint(300, 12_000)
        if index % 40 == 0:
            payee, account, cents = "Employer", "Income:Salary", 260_000
        balance += (amount := Decimal(cents).scaleb(-2))
        rows.append(Row(date, payee, f"{payee.upper()} {rng.randint(1000, 9999)}", amount, account, balance))
    return rows


def statement_text(rows: Iterable[Row]) -> str:
    out = io.StringIO()
    table = [(row.date, row.text, row.amount, row.balance) for row in rows]
    csv.writer(out).writerows([("date", "description", "amount", "balance"), *table])
    return out.getvalue()


def entry_text(row: Row, account: str = ACCOUNT, *, cleared: bool) -> str:
    marks = f'    date: {row.date}\n    source_desc: "{row.text}"\n' * cleared
    legs = f"  {account:<28}{row.amount:>10} USD\n{marks}  {row.account:<28}{-row.amount:>10} USD\n"
    return f'\n{row.date} * "{row.payee}" ""\n{legs}'


def _investments(rows: list[Row]) -> str:
    """A purchase each month, and a sale each quarter."""
    text = '\n2000-01-01 open Assets:Fund "FIFO"\n2000-01-01 open Assets:Broker\n2000-01-01 open Income:Gains\n'
    for index, month in enumerate(sorted({row.date.replace(day=1) for row in rows})):
        text += f'\n{month} * "Buy"\n  Assets:Fund  4 FUND {{{50 + index}.00 USD}}\n  Assets:Broker\n'
        if index % 3 == 2:
            text += f'\n{month} * "Sell"\n  Assets:Fund  -5 FUND {{}}\n  Assets:Broker  400.00 USD\n  Income:Gains\n'
    return text


def write_sample(
    folder: Path,
    transactions: int,
    lines: int,
    seed: int = 1,
    *,
    monthly_files: bool = False,
    investments: bool = False,
    plugin: str = "",
    named_includes: int = 0,
    more_accounts: int = 0,
) -> Sample:
    """A ledger of cleared transactions, and the statement that follows it.

    The entries are spread over `named_includes` files, and the oldest go to `more_accounts` accounts of their own.
    """
    rows, rng = bank_rows(transactions + lines, seed), random.Random(seed)
    rows[:more_accounts] = [replace(row, account=f"Expenses:Job{n}") for n, row in enumerate(rows[:more_accounts])]
    due = rows[transactions:]
    entries = [(row.date, entry_text(row, cleared=True)) for row in rows[:transactions]]
    entries += [(row.date, entry_text(row, cleared=False)) for row in due if rng.random() < TYPED_SHARE]
    accounts = [ACCOUNT, "Income:Salary", *(f"Expenses:{trade}" for trade in TRADES)]
    accounts += [row.account for row in rows[:more_accounts]]
    head = 'option "operating_currency" "USD"\n' + f'plugin "{plugin}"\n' * bool(plugin)
    head += "".join(f"2000-01-01 open {account} USD\n" for account in accounts) + _investments(rows) * investments
    folder.mkdir(parents=True, exist_ok=True)
    if monthly_files:
        for month, group in groupby(entries, key=lambda entry: f"{entry[0]:%Y-%m}"):
            (folder / f"{month}.beancount").write_text("".join(text for _, text in group))
    body = '\ninclude "????-??.beancount"\n' if monthly_files else "".join(text for _, text in entries)
    if named_includes:
        for number, group in groupby(enumerate(entries), key=lambda each: each[0] * named_includes // len(entries)):
            (folder / f"part-{number}.beancount").write_text("".join(text for _, (_, text) in group))
        body = "".join(f'include "part-{number}.beancount"\n' for number in range(named_includes))
    (folder / "main.beancount").write_text(head + body)
    (folder / "statement.csv").write_text(statement_text(due), newline="")
    return Sample(folder / "main.beancount", folder / "statement.csv", due)
