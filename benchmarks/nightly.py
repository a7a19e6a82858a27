"""A firm's night against separate commands, its memory, and what a second worker adds.

python -m benchmarks.nightly [--ledgers 200] [--transactions 2000] [--lines 30] [--sample 20] [--only night|workers]
"""

import argparse
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.books import ACCOUNT, Sample, write_sample
from benchmarks.timing import PROGRAM, Timed, run_parts, target, timed
from ledger_agents.nightly.digest import Digest, last_digest
from ledger_agents.service.ledgers import add_ledger
from ledger_agents.settings import Settings
from ledger_agents.store.database import Store
from tests.postgres import empty_database, running_server

MOST_SHARE = 0.25  # of the separate commands' time
MOST_GROWTH = 1.15  # of memory, with five times the ledgers
LEAST_SPEED_UP = 1.7


@dataclass(frozen=True)
class Firm:
    home: Path
    store: Store
    samples: list[Sample]

    def night(self, *options: str) -> Timed:
        """Every line must have been dealt with, or the time would mean nothing."""
        took = timed([PROGRAM, "nightly", "--apply", "all", *options], self.home)
        booked = sum(ledger.booked for ledger in self.digest().ledgers)
        if booked != (lines := sum(len(sample.rows) for sample in self.samples)):
            raise SystemExit(f"The night booked {booked} of {lines} lines.")
        return took

    def digest(self) -> Digest:
        digest = last_digest(self.store)
        assert digest
        return digest


@contextmanager
def new_firm(ledgers: int, sizes: argparse.Namespace) -> Iterator[Firm]:
    """Different ledgers, each with a statement in its inbox."""
    with tempfile.TemporaryDirectory(prefix="ledger-agents-nightly-") as name:
        folder = Path(name)
        store = Store.open(Settings(home=folder / "home"))
        samples = [write_sample(folder / str(n), sizes.transactions, sizes.lines, seed=n) for n in range(ledgers)]
        for number, sample in enumerate(samples):
            inbox = sample.main.parent.joinpath("inbox", *ACCOUNT.split(":"))
            inbox.mkdir(parents=True)
            os.utime(shutil.copy(sample.statement, inbox), (0, 0))
            add_ledger(store, f"client-{number}", str(sample.main))
        yield Firm(folder / "home", store, samples)
        store.close()


def night_against_commands(sizes: argparse.Namespace) -> list[bool]:
    with new_firm(min(sizes.sample, sizes.ledgers), sizes) as firm:
        commands = [[PROGRAM, "reconcile", each.main, each.argument, "--apply", "all"] for each in firm.samples]
        each = sum(timed(command, firm.home).seconds for command in commands) / len(commands)
    print(f"One reconcile command: {each:.2f} s, the mean of {len(commands)}")
    with new_firm(max(sizes.ledgers // 5, 2), sizes) as few:
        small = few.night()
    with new_firm(sizes.ledgers, sizes) as firm:
        night = firm.night()
        quiet = timed([PROGRAM, "nightly", "--apply", "all"], firm.home)
        loaded = sum(ledger.loaded for ledger in firm.digest().ledgers)
    separate = each * sizes.ledgers
    return [
        target(
            f"{sizes.ledgers} ledgers in {night.seconds:.1f} s: {night.seconds / separate:.0%} of the {separate:.0f} s "
            f"that as many commands would take (under {MOST_SHARE:.0%})",
            night.seconds < separate * MOST_SHARE,
        ),
        target(
            f"flat memory: {small.megabytes:.0f} MB for {len(few.samples)} ledgers, "
            f"{night.megabytes:.0f} MB for {sizes.ledgers}",
            night.megabytes <= small.megabytes * MOST_GROWTH,
        ),
        target(f"a night with nothing new loads {loaded} ledgers, in {quiet.seconds:.1f} s", not loaded),
    ]


@contextmanager
def worker(home: Path) -> Iterator[None]:
    environment = os.environ | {"LEDGER_AGENTS_HOME": str(home), "LEDGER_AGENTS_SCHEDULE": "off"}
    with subprocess.Popen([PROGRAM, "worker"], env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr
            if "is ready" not in (said := process.stderr.readline()):
                raise SystemExit(f"A worker did not start: {said}")
            yield
        finally:
            process.terminate()


def two_workers_against_one(sizes: argparse.Namespace) -> list[bool]:
    seconds = []
    with running_server() as server:
        for count in 1, 2:
            with empty_database(server) as url, ExitStack() as stack:
                os.environ["LEDGER_AGENTS_DATABASE_URL"] = url
                firm = stack.enter_context(new_firm(sizes.ledgers, sizes))
                for _ in range(count):
                    stack.enter_context(worker(firm.home))
                seconds.append(firm.night("--on-workers").seconds)
    one, two = seconds
    said = f"on PostgreSQL one worker takes {one:.1f} s and two take {two:.1f} s: {one / two:.2f} times the work"
    return [target(f"{said} (at least {LEAST_SPEED_UP})", one / two >= LEAST_SPEED_UP)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ledgers", type=int, default=200)
    parser.add_argument("--transactions", type=int, default=2000)
    parser.add_argument("--lines", type=int, default=30)
    parser.add_argument("--sample", type=int, default=20, help="how many of the separate commands are timed")
    run_parts(parser, {"night": night_against_commands, "workers": two_workers_against_one})


if __name__ == "__main__":
    main()
