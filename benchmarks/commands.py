"""Every command that works on a ledger, as a cold process, in CPU time: on a small ledger, and ten times that."""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.books import ACCOUNT, LAST_DAY, write_sample
from benchmarks.timing import PROGRAM, target, timed

MOST_GROWTH = 11
ENTRY = f'{LAST_DAY} * "Someone new" ""\n  {ACCOUNT}  -12.34 USD\n  Expenses:Cafe\n'


def steps(folder: Path, transactions: int, lines: int) -> Iterator[tuple[str, list[object]]]:
    sample = write_sample(folder / "books", transactions, lines)
    main, text = sample.main, folder / "entry.txt"
    text.write_text(ENTRY)
    yield "read", ["read", sample.argument]
    yield "reconcile", ["reconcile", main, sample.argument]
    yield "review", ["review", main]
    environment = os.environ | {"LEDGER_AGENTS_HOME": str(folder / "home")}
    waiting = json.loads(subprocess.check_output([PROGRAM, "review", main, "--json"], env=environment))["proposals"]
    first, second, *_ = (proposal["id"] for proposal in waiting if proposal["action"] == "new")
    yield "edit", ["edit", main, first, "--narration", "Edited"]
    yield "reject", ["reject", main, second]
    yield "approve one", ["approve", main, first]
    yield "approve --all", ["approve", main, "--all"]
    yield "audit trace", ["audit", "trace", main, main.read_text().count("\n")]
    yield "undo", ["undo", main]
    yield "propose --apply", ["propose", main, text, "--apply"]
    yield "check", ["check", main]
    yield "backtest", ["backtest", main, ACCOUNT]
    for verb in ("show", "search", "verify", "export"):
        yield f"audit {verb}", ["audit", verb]


def seconds_for(transactions: int, lines: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        timed([PROGRAM, "audit", "verify"], folder / "home")
        return {
            name: timed([PROGRAM, *words], folder / "home").cpu_seconds
            for name, words in steps(folder, transactions, lines)
        }


def compare(measure: Callable[[int, int], dict[str, float]]) -> None:
    """Measures at the sizes that the command line gives, and at ten times those."""
    parser = argparse.ArgumentParser()
    parser.add_argument("--transactions", type=int, default=3_000, help="of the smaller ledger")
    parser.add_argument("--lines", type=int, default=100, help="of the smaller statement")
    sizes = parser.parse_args()
    small, large = (measure(times * sizes.transactions, times * sizes.lines) for times in (1, 10))
    for name in small:
        target(f"{name}: {small[name]:.3f} s, then {large[name]:.3f} s", large[name] <= MOST_GROWTH * small[name])


if __name__ == "__main__":
    compare(seconds_for)
