"""Times learning from a ledger and proposing accounts for a statement, on invented books with many distinct payees.

    python -m benchmarks.categories

Exits 1 if a size misses its target.
"""

import gc
import os
import sys
import time
import tracemalloc

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the program does

import msgspec

from benchmarks.invented_spending import CARD, invented_books
from ledger_agents.categories.backtest import PastPeriod, examples_on
from ledger_agents.categories.categorize import Categoriser
from ledger_agents.domain.rules import Rules

TARGETS = ((1_000, 90, 0.04), (10_000, 250, 0.2), (100_000, 1_600, 1.5))  # transactions, lines, seconds
MAX_MEGABYTES = 200
REPEATS = 3


def period_of(entries: int, lines: int) -> PastPeriod:
    books = invented_books(entries + lines, shops=entries // 4, accounts=int(entries**0.5), years=10, fickle=0.2)
    known = msgspec.structs.replace(books, transactions=books.transactions[:entries])
    return PastPeriod(known, examples_on(CARD, books, Rules())[entries:])


def cpu_seconds(period: PastPeriod) -> float:
    lines, started = period.lines, time.process_time()
    Categoriser(period.books, Rules()).propose(lines)
    return time.process_time() - started


def megabytes(period: PastPeriod) -> float:
    tracemalloc.start()
    cpu_seconds(period)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    gc.set_threshold(200_000, 20, 20)  # as the program does
    missed = False
    for entries, lines, target in TARGETS:
        period = period_of(entries, lines)
        seconds, memory = min(cpu_seconds(period) for _ in range(REPEATS)), megabytes(period)
        missed |= seconds > target or memory > MAX_MEGABYTES
        print(f"{entries:7,} transactions, {lines:5,} lines: {seconds:.3f} s of CPU (target {target}), {memory:.0f} MB")
    sys.exit(missed)


if __name__ == "__main__":
    main()
