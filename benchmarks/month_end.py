"""A month end as separate commands on a large ledger, beside a bare Beancount load."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

from benchmarks.books import write_sample
from benchmarks.timing import PROGRAM, bare_load, target, timed

MOST_LOADS = 2  # for the preview, the edit and the approval together
MOST_LOADS_TO_REVIEW = 0.2
DECIDING = ("reconcile", "edit", "approve --all")
REVIEWS = ("review", "review --json, the first", "review --json, again")  # the first works out each account's status


def month_end(transactions: int, lines: int) -> dict[str, float]:
    """Returns the seconds that each command takes. No books are cached at the start."""
    with tempfile.TemporaryDirectory() as scratch:
        sample, home = write_sample(Path(scratch, "books"), transactions, lines), Path(scratch, "home")
        main, seconds = sample.main, {"bare load": bare_load(sample.main, repeats=1)}

        def run(name: str, *words: object) -> None:
            seconds[name] = timed([PROGRAM, *words], home).seconds

        timed([PROGRAM, "audit", "verify"], home)  # creates the database, which happens once
        run("reconcile", "reconcile", main, sample.argument)
        for name, options in zip(REVIEWS, ([], ["--json"], ["--json"]), strict=True):
            run(name, "review", main, *options)
        environment = os.environ | {"LEDGER_AGENTS_HOME": str(home)}
        waiting = json.loads(subprocess.check_output([PROGRAM, "review", main, "--json"], env=environment))["proposals"]
        run("edit", "edit", main, next(p["id"] for p in waiting if p["action"] == "new"), "--narration", "Edited")
        run("approve --all", "approve", main, "--all")
        run("review, after the write", "review", main)
        text = main.read_text()
        assert (text.count("source_desc:"), text.count('"Edited"')) == (transactions + lines, 1), "the job was not done"
    return seconds


def report(runs: list[dict[str, float]]) -> list[bool]:
    """Prints the medians. Each ratio is taken within a run, since a machine's speed drifts."""

    def loads(*names: str) -> float:
        return statistics.median(sum(run[name] for name in names) / run["bare load"] for run in runs)

    for name in runs[0]:
        print(f"       {name}: {statistics.median(run[name] for run in runs):.2f} s")
    limits = {DECIDING: MOST_LOADS} | {(name,): MOST_LOADS_TO_REVIEW for name in REVIEWS}
    return [
        target(f"{' + '.join(names)}: {loads(*names):.2f} bare loads (under {most})", loads(*names) < most)
        for names, most in limits.items()
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--transactions", type=int, default=100_000)
    parser.add_argument("--lines", type=int, default=1_600)
    parser.add_argument("--runs", type=int, default=3)
    sizes = parser.parse_args()
    os.environ.pop("LEDGER_AGENTS_DATABASE_URL", None)
    raise SystemExit(not all(report([month_end(sizes.transactions, sizes.lines) for _ in range(sizes.runs)])))
