"""What a year of nights leaves on the disk, whether its nights get slower, and what one large run adds.

python -m benchmarks.storage [--nights 365] [--days 90] [--files 1] [--lines 20000] [--keep DIR] [--only year|run]
"""

import argparse
import datetime as dt
import gc
import os
import shutil
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from benchmarks.books import ACCOUNT, LAST_DAY, TRADES, Row, bank_rows, entry_text, statement_text, write_sample
from benchmarks.timing import run_parts, target
from ledger_agents.domain.statement import Source
from ledger_agents.nightly.night import run_night
from ledger_agents.nightly.settings import NightSettings
from ledger_agents.service.approve import approve_every
from ledger_agents.service.ledgers import add_ledger
from ledger_agents.service.reconcile import reconcile
from ledger_agents.service.workspace import Workspace
from ledger_agents.settings import Settings
from ledger_agents.store.audit_verify import verify
from ledger_agents.store.database import SQLITE_FILE

MOST_MEGABYTES = 10
MOST_SLOWING = 1.25  # the ledger itself grows by half
LINES_A_YEAR = {"Assets:Checking": 600, "Liabilities:Card": 780, "Assets:Joint": 120}
EARLIER_YEARS = 2
FIRST_NIGHT = LAST_DAY - dt.timedelta(days=364)
WEEK = 7


def household(main: Path) -> dict[str, list[Row]]:
    """Writes the cleared years before the first night, and returns all of each account's lines."""
    years = EARLIER_YEARS + 1
    rows = {name: bank_rows(count * years, count, days=365 * years) for name, count in LINES_A_YEAR.items()}
    accounts = [*rows, "Income:Salary", *(f"Expenses:{trade}" for trade in TRADES)]
    past = sorted(
        (row.date, entry_text(row, name, cleared=True)) for name in rows for row in rows[name] if row.date < FIRST_NIGHT
    )
    main.parent.mkdir()
    main.write_text("".join([*(f"2000-01-01 open {name} USD\n" for name in accounts), *(text for _, text in past)]))
    return rows


def download(inbox: Path, rows: dict[str, list[Row]], today: dt.date, days: int) -> None:
    """Leaves each account's last days in the inbox, whether or not there is a new line."""
    for account, its in rows.items():
        path = inbox.joinpath(*account.split(":"), f"download-{today}.csv")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(statement_text(row for row in its if 0 <= (today - row.date).days < days), newline="")
        os.utime(path, (0, 0))


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def by_table(home: Path) -> str:
    """Lists the largest tables with their megabytes, indexes included."""
    query = (
        "SELECT tbl_name, sum(pgsize) / 1e6 AS size FROM dbstat JOIN sqlite_master USING (name) "
        "GROUP BY tbl_name HAVING size > 0.05 ORDER BY size DESC"
    )
    with closing(sqlite3.connect(home / SQLITE_FILE)) as database:
        return ", ".join(f"{name} {size:.2f}" for name, size in database.execute(query))


@contextmanager
def scratch(keep: Path | None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)
        if keep:
            shutil.copytree(name, keep, dirs_exist_ok=True)


@contextmanager
def opened(home: Path) -> Iterator[Workspace]:
    """Closes the database too, so that its write-ahead log is gone as it is after a command."""
    with closing(Workspace.open(Settings(home=home))) as workspace, closing(workspace.store):
        yield workspace


def year(sizes: argparse.Namespace) -> list[bool]:
    """Each night writes what is sure, and a person approves the rest once a week."""
    with scratch(sizes.keep) as folder:
        main, home, seconds = folder / "books" / "main.beancount", folder / "home", []
        rows = household(main)
        with opened(home) as workspace:
            add_ledger(workspace.store, "home", str(main))
            for night in range(sizes.nights):
                today, is_last = FIRST_NIGHT + dt.timedelta(days=night), night == sizes.nights - 1
                due = [*rows] if sizes.files > 1 or is_last else [[*rows][night % len(rows)]]
                download(main.with_name("inbox"), {name: rows[name] for name in due}, today, sizes.days)
                start = time.process_time()
                (report,) = run_night(workspace, NightSettings.read(), "sure").ledgers
                seconds.append(time.process_time() - start)
                if report.state != "done":
                    raise SystemExit(f"The night of {today} failed: {report}")
                if night % WEEK == WEEK - 1 or is_last:
                    approve_every(workspace.at(main), "all", "benchmark")
            log = verify(workspace.store)
        lines = sum(row.date <= today for its in rows.values() for row in its)
        if log.faults or (marks := main.read_text().count("source_desc:")) != lines:
            raise SystemExit(log.faults or f"The ledger has {marks} of {lines} lines.")
        state, filed = megabytes(home), megabytes(main.with_name("archive")) + megabytes(main.with_name("inbox"))
        print(f"       {log.rows:,} audit rows verify. MB by table: {by_table(home)}")
    early, late = (statistics.mean(seconds[:end][-2 * WEEK :]) for end in (30 + WEEK, sizes.nights))
    return [
        target(
            f"{sizes.nights} nights of {sizes.files} x {sizes.days} days leave {state + filed:.1f} MB: "
            f"{state:.1f} in the state folder and {filed:.1f} in the archive (under {MOST_MEGABYTES})",
            state + filed < MOST_MEGABYTES,
        ),
        target(
            f"a night takes {early:.2f} s of CPU around the 30th, and {late:.2f} s in the last two weeks",
            late < early * MOST_SLOWING,
        ),
    ]


def large_run(sizes: argparse.Namespace) -> list[bool]:
    with scratch(sizes.keep) as folder:
        sample, home = write_sample(folder / "large", 1000, sizes.lines), folder / "large-home"
        with opened(home) as workspace:
            source, start = Source("statement.csv", sample.statement.read_bytes(), ACCOUNT), time.process_time()
            assert reconcile(workspace.at(sample.main), [source], "all", "benchmark").commit
        took = time.process_time() - start
        print(f"       one run of {sizes.lines:,} lines adds {megabytes(home):.1f} MB, in {took:.1f} s of CPU")
        print(f"       MB by table: {by_table(home)}")
    return []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nights", type=int, default=365)
    parser.add_argument("--days", type=int, default=90, help="that each download covers")
    parser.add_argument("--files", type=int, choices=(1, 3), default=1, help="each night; with 1, accounts take turns")
    parser.add_argument("--lines", type=int, default=20_000, help="of the large run")
    parser.add_argument("--keep", type=Path, help="a folder for a copy of what is left")
    gc.set_threshold(200_000, 20, 20)  # as the command line does
    run_parts(parser, {"year": year, "run": large_run})


if __name__ == "__main__":
    main()
