"""The first page with ten years of monthly statements on ten accounts: warm, and after a hand edit."""

import argparse
import datetime as dt
import random
import statistics
import tempfile
import time
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import httpx
import psutil

from benchmarks.timing import target
from ledger_agents.domain.statement import Source
from ledger_agents.service.reconcile import reconcile
from ledger_agents.service.workspace import Workspace
from ledger_agents.settings import Settings
from tests.server import serving

WARM_SECONDS, LOADS = 0.3, 11
ACCOUNTS = [f"Assets:Bank:N{number}" for number in range(10)]
SHOPS = ("LINDEN GROCER", "TRAM TICKET", "DA VITO", "COMET FUEL", "WREN BAKERY")


def write_books(main: Path, years: int, lines: int) -> list[list[Source]]:
    """Writes a ledger in which every line has cleared, and returns each month's statements."""
    rng, balances = random.Random(1), dict.fromkeys(ACCOUNTS, Decimal(900_000))
    text = [f"2015-12-01 open {name} USD\n" for name in (*ACCOUNTS, "Expenses:Living", "Equity:Opening")]
    text += [f'\n2015-12-01 * "Opening"\n  {name}  {balances[name]} USD\n  Equity:Opening\n' for name in ACCOUNTS]
    months: list[list[Source]] = []
    for month in range(12 * years):
        first = dt.date(2016 + month // 12, month % 12 + 1, 1)
        months.append([])
        for account in ACCOUNTS:
            rows = ["date,description,amount,balance"]
            for day in sorted(first.replace(day=rng.randint(1, 28)) for _ in range(lines)):
                shop, amount = rng.choice(SHOPS), Decimal(-rng.randint(100, 9999)).scaleb(-2)
                balances[account] += amount
                rows.append(f"{day},{shop},{amount},{balances[account]}")
                mark = f'    date: {day}\n    source_desc: "{shop}"\n'
                text.append(f'\n{day} * "{shop.title()}"\n  {account}  {amount} USD\n{mark}  Expenses:Living\n')
            months[-1].append(Source(f"{first:%Y-%m}-{account[-2:]}.csv", "\n".join(rows).encode(), account))
    main.write_text("".join(text))
    return months


def load(client: httpx.Client, server: psutil.Process) -> tuple[float, float, str]:
    """Returns the seconds on the clock, the server's CPU seconds, and the page."""

    def cpu() -> float:
        return sum(sum(each.cpu_times()[:2]) for each in (server, *server.children(recursive=True)))

    start, used = time.perf_counter(), cpu()
    page = client.get("/").raise_for_status().text
    return time.perf_counter() - start, cpu() - used, page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--years", type=int, default=10)
    parser.add_argument("--lines", type=int, default=15, help="in each statement")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        ledger = Path(folder, "books.beancount")
        *past, latest = write_books(ledger, options.years, options.lines)
        with closing(Workspace.open(Settings(home=Path(folder, "home"), database_url=None))) as workspace:
            sources, start = [source for month in past for source in month], time.process_time()
            reconcile(workspace.at(ledger), sources, "none", "benchmark")
            print(f"       {len(sources):,} files in one run: {time.process_time() - start:.1f} s of CPU")
            reconcile(workspace.at(ledger), latest, "none", "benchmark")
        with serving(folder, ledger) as server:
            client, process = server.client(path=""), psutil.Process(server.process.pid)
            seconds, cpu, page = load(client, process)
            proved = page.count('<li class="proved"')
            print(f"       cold: {seconds:.1f} s ({cpu:.1f} s of CPU), showing {proved} proved months")
            warm, cpu = map(statistics.median, zip(*(load(client, process)[:2] for _ in range(LOADS)), strict=True))
            met = target(f"warm: {warm:.3f} s ({cpu:.3f} s of CPU), under {WARM_SECONDS}", warm < WARM_SECONDS)
            ledger.write_text(
                ledger.read_text() + f'\n2016-01-01 * "Typed"\n  {ACCOUNTS[0]}  -1 USD\n  Expenses:Living\n'
            )
            seconds, cpu, _ = load(client, process)
            print(f"       after an edit in one account's first month: {seconds:.1f} s ({cpu:.1f} s of CPU)")
            raise SystemExit(not met)


if __name__ == "__main__":
    main()
