"""The whole job as a cold process beside a bare Beancount load, and one approval on a loaded ledger."""

import argparse
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from benchmarks.books import ACCOUNT, Sample, write_sample
from benchmarks.timing import PROGRAM, Timed, bare_load, target, timed
from ledger_agents.domain.statement import Source
from ledger_agents.service import approve as decide
from ledger_agents.service import review
from ledger_agents.service.reconcile import reconcile
from ledger_agents.service.workspace import Workspace
from ledger_agents.settings import Settings

JOBS: list[tuple[str, int, int, dict[str, Any]]] = [
    ("plain", 1_000, 100, {}),
    ("plain", 10_000, 250, {}),
    ("plain", 100_000, 1_600, {}),
    ("a file for each month", 10_000, 250, {"monthly_files": True}),
    ("investments at cost", 10_000, 250, {"investments": True}),
    ("a plugin that needs a full trial load", 10_000, 250, {"plugin": "beancount.plugins.leafonly"}),
    ("500 named includes", 10_000, 250, {"named_includes": 500}),
    ("5,000 named includes", 10_000, 250, {"named_includes": 5_000}),
    ("800 accounts", 10_000, 250, {"more_accounts": 800}),
    ("8,000 accounts", 10_000, 250, {"more_accounts": 8_000}),
    ("one year of statements at once", 1_000, 1_100, {}),
    ("ten years of statements at once", 1_000, 11_000, {}),
]
MOST_MEGABYTES = 1000
HELP_SECONDS = 0.2


def whole_job(sample: Sample, home: Path) -> Timed:
    timed([PROGRAM, "audit", "verify"], home)  # creates the database, which happens once
    return timed([PROGRAM, "reconcile", sample.main, sample.argument, "--apply", "all", "--json"], home)


def cold(name: str, transactions: int, lines: int, options: dict[str, Any]) -> None:
    runs = []
    for _ in range(3 if transactions < 100_000 else 1):
        with tempfile.TemporaryDirectory() as scratch:
            sample, home = write_sample(Path(scratch, "books"), transactions, lines, **options), Path(scratch, "home")
            load = bare_load(sample.main, repeats=1)
            job = whole_job(sample, home)
            text = "".join(path.read_text() for path in sample.main.parent.glob("*.beancount"))
            assert text.count("source_desc:") == transactions + lines, "the job was not done"
            runs.append((job.seconds, job.cpu_seconds, load, job.megabytes))
    seconds, cpu, load, megabytes = map(statistics.median, zip(*runs, strict=True))
    figures = (
        f"{seconds:.2f} s ({cpu:.2f} s of CPU), bare load {load:.2f} s, {megabytes:.0f} MB (at most {MOST_MEGABYTES})"
    )
    target(f"{transactions:,} transactions, {lines:,} lines, {name}: {figures}", megabytes <= MOST_MEGABYTES)


def warm_approval() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        sample, times = write_sample(Path(scratch, "books"), 10_000, 100), []
        load = bare_load(sample.main)
        with closing(Workspace.open(Settings(home=Path(scratch, "home")))) as workspace:
            ledger = workspace.at(sample.main)
            reconcile(ledger, [Source("statement.csv", sample.statement.read_bytes(), ACCOUNT)], "none", "benchmark")
            for proposal in review.list_proposals(ledger, "benchmark").proposals[:15]:
                start = time.perf_counter()
                assert decide.approve(ledger, {proposal.id: None}, "benchmark").commit
                times.append(time.perf_counter() - start)
    seconds = statistics.median(times)
    target(f"one approval, warm: {seconds:.3f} s (under a third of a bare load, {load:.2f} s)", seconds < load / 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", metavar="TEXT", help="only the jobs with this in their name")
    if not (only := parser.parse_args().only):
        helping = statistics.median(timed([PROGRAM, "--help"]).seconds for _ in range(9))
        target(f"--help: {helping:.3f} s (under {HELP_SECONDS})", helping < HELP_SECONDS)
        warm_approval()
    for each in JOBS:
        if only in each[0]:
            cold(*each)


if __name__ == "__main__":
    main()
