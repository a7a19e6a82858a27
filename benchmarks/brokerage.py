"""Times ten years of trades, and replays the last six months of `bean-example`'s two investment accounts.

python -m benchmarks.brokerage speed 500 5000
python -m benchmarks.brokerage example 1 2 3
"""

import datetime as dt
import os
import random
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from decimal import Decimal
from pathlib import Path

from beancount import loader
from beancount.core.data import Balance, Transaction
from beancount.parser import printer

HEADER = "Date,Action,Symbol,Quantity,Price,Fees,Amount"
CUT = dt.date(2025, 7, 1)
BROKERS = ("Assets:US:ETrade:Cash", "Assets:US:Vanguard:Cash")
PROGRAMS = Path(sys.executable).parent


def reconcile(folder: Path, *files: str) -> float:
    """Reconciles the files with `--apply all`, and returns the CPU seconds that it took."""
    return cpu_of(folder, "ledger-agents", "reconcile", "main.beancount", *files, "--apply", "all", "--json")


def cpu_of(folder: Path, program: str, *arguments: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [str(PROGRAMS / program), *arguments]
    environment = os.environ | {"LEDGER_AGENTS_HOME": str(folder / "home")}
    subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def trades(count: int) -> str:
    rng, rows = random.Random(count), [HEADER]
    held = {f"ST{first}{second}": 0 for first in "ABCDE" for second in "VWXYZ"}
    for number in range(count):
        date, symbol = dt.date(2015, 1, 1) + dt.timedelta(3650 * number // count), rng.choice([*held])
        price, fee = Decimal(rng.randint(2000, 9000)) / 100, Decimal("4.95")
        units = -rng.randint(1, min(held[symbol], 60)) if held[symbol] and rng.random() < 0.35 else rng.randint(1, 40)
        held[symbol] += units
        rows.append(f"{date},{'Buy' if units > 0 else 'Sell'},{symbol},{units},{price},{fee},{-units * price - fee}")
    return "\n".join([*rows, ""])


def speed(count: int, folder: Path) -> None:
    (folder / "main.beancount").write_text("2014-01-01 open Assets:Broker:Cash USD\n")
    (folder / "trades.csv").write_text(trades(count))
    seconds = reconcile(folder, "Assets:Broker:Cash=trades.csv")
    written = (folder / "main.beancount").read_text().count("source_desc")
    load = cpu_of(folder, "bean-check", "--no-cache", "main.beancount")
    print(f"{count:,} trades: {seconds:.1f} s of CPU, {written:,} written. A bare load of the result: {load:.1f} s")


def row_of(entry: Transaction, cash: str) -> str:
    amount = sum(p.units.number for p in entry.postings if p.account == cash and p.units and p.units.number)
    for posting in entry.postings:
        if posting.cost and posting.units and posting.units.number:
            fees = sum(p.units.number or 0 for p in entry.postings if p.units and "Commissions" in p.account)
            units, price = posting.units.number, (posting.price or posting.cost).number  # type: ignore[union-attr]
            action = "Buy" if units > 0 else "Sell"
            return f"{entry.date},{action},{posting.units.currency},{abs(units)},{price},{fees},{amount}"
        if posting.account.endswith(":Dividend"):
            return f"{entry.date},Dividend,{posting.account.split(':')[-2]},,,,{amount}"
    return f"{entry.date},{'Employer contribution' if 'match' in str(entry.narration) else 'Deposit'},,,,,{amount}"


def totals(path: Path) -> Counter[object]:
    entries, errors, _ = loader.load_file(str(path))
    found: Counter[object] = Counter({"errors": len(errors)})
    for posting in (posting for entry in entries for posting in getattr(entry, "postings", ())):
        found[posting.account, posting.units.currency, posting.cost] += posting.units.number
    return found


def example(seed: int, folder: Path) -> None:
    """Takes out the entries that only a broker reports. Payslips and the bank's transfers stay, to be matched."""
    whole = folder / "whole.beancount"
    dates = ["--date-begin", "2023-01-01", "--date-end", "2025-12-31"]
    subprocess.run(
        [PROGRAMS / "bean-example", "--seed", str(seed), *dates, "-o", whole], check=True, capture_output=True
    )
    kept, rows = [], {cash: [HEADER] for cash in BROKERS}
    for entry in loader.load_file(str(whole))[0]:
        accounts = [posting.account for posting in entry.postings] if isinstance(entry, Transaction) else []
        cash = next((name for name in BROKERS if name in accounts and entry.date >= CUT), None)
        if cash and isinstance(entry, Transaction):
            rows[cash].append(row_of(entry, cash))
        if not cash or "Assets:US:BofA:Checking" in accounts or isinstance(entry, Balance):
            kept.append(printer.format_entry(entry))
    (folder / "main.beancount").write_text("\n".join(['option "operating_currency" "USD"', *kept]))
    for number, cash in enumerate(BROKERS):
        (folder / f"{number}.csv").write_text("\n".join([*rows[cash], ""]))
    reconcile(folder, *(f"{cash}={number}.csv" for number, cash in enumerate(BROKERS)))
    ours, theirs = totals(folder / "main.beancount"), totals(whole)
    wrong = [f"  {key}: {ours[key]}, not {theirs[key]}" for key in {*ours, *theirs} if ours[key] != theirs[key]]
    print(f"seed {seed}: {sum(map(len, rows.values())) - 2} rows, {len(wrong)} differences", *wrong, sep="\n")


if __name__ == "__main__":
    loader.initialize(use_cache=False)
    for argument in sys.argv[2:]:
        with tempfile.TemporaryDirectory() as scratch:
            {"speed": speed, "example": example}[sys.argv[1]](int(argument), Path(scratch))
