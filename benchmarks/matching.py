"""Times matching and the proof, in CPU seconds: `python -m benchmarks.matching`. Fails if a crowd is too slow."""

import datetime as dt
import gc
import random
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from ledger_agents.checks.proof.holds import holds
from ledger_agents.checks.proof.reconciled import Evidence, proved
from ledger_agents.domain.books import Books, Options
from ledger_agents.domain.entries import Posting, Transaction
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.domain.rebase import rebase
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.matching.deduplicate import deduplicate
from ledger_agents.matching.match import plan
from ledger_agents.reconciliation.report import reconciliations

BANK, START = "Assets:Bank", dt.date(2026, 1, 1)
CROWD_LIMIT, PROOF_LIMIT = 2.0, 0.6  # seconds


@dataclass(frozen=True)
class Job:
    name: str
    lines: int
    days: int
    history: int  # transactions, over ten years
    one_amount: int = 0
    typed: float = 0.4
    marked: bool = True
    one_name: bool = False  # for all the lines of one amount


JOBS = [
    Job("a quarter", 250, 92, 10_000),
    Job("a quarter, first use", 250, 92, 10_000, marked=False),
    Job("two busy months", 1_600, 62, 100_000),
    Job("two busy months, first use", 1_600, 62, 100_000, marked=False),
    Job("crowd over a year", 10_000, 365, 10_000, one_amount=2_000),
    Job("crowd in a month, all typed", 10_000, 31, 10_000, one_amount=2_000, typed=1),
    Job("crowd in a month, one name", 10_000, 31, 10_000, one_amount=2_000, one_name=True),
]


def invent(job: Job) -> tuple[Books, Statement, int]:
    """The books, the statement, and how many of its lines were typed in."""
    rng = random.Random(job.name)
    shops = ["".join(rng.choice("bdfgklmnprstv") + rng.choice("aeiou") for _ in range(4)) for _ in range(2_000)]

    def purchase(day: int, fixed: bool = False) -> Line:
        shop = shops[0 if fixed and job.one_name else int(len(shops) * rng.random() ** (1 if fixed else 3))]
        amount = Decimal(-2500 if fixed else -int(rng.lognormvariate(8, 1)) - 1).scaleb(-2)
        return Line(START + dt.timedelta(day), amount, "EUR", f"{shop.upper()} {rng.randrange(10**4)}", BANK)

    past = [purchase(-rng.randrange(1, 3650)) for _ in range(job.history)]
    lines = sorted(
        (purchase(rng.randrange(job.days), n < job.one_amount) for n in range(job.lines)), key=lambda x: x.date
    )
    typed = [line for line in lines if rng.random() < job.typed]
    entries = [entry_of(line, 0, job.marked) for line in past] + [entry_of(x, rng.randrange(4), False) for x in typed]
    entries = [entry.replace(file="main", line=n) for n, entry in enumerate(sorted(entries, key=lambda e: e.date), 1)]
    closing = sum((line.amount for line in past + lines), Decimal(0))
    statement = Statement("statement", BANK, "EUR", tuple(lines), closing_balance=closing)
    return Books("main", {}, Options(), tuple(entries), ()), statement, len(typed)


def entry_of(line: Line, lag: int, marked: bool) -> Transaction:
    shop = line.description.split()[0].title()
    legs = (
        Posting(BANK, line.amount, "EUR", (line.mark(),) * marked),
        Posting(f"Expenses:{shop[:2]}", -line.amount, "EUR"),
    )
    return Transaction(line.date - dt.timedelta(lag), "*", shop, "", legs)


def measure(job: Job) -> tuple[float, float]:
    """The seconds to match, and to prove."""
    books, statement, typed = invent(job)
    books.balance(BANK, "EUR", START)  # these indexes are shared with the other agents
    gc.collect()
    gc.freeze()
    lap = stopwatch()
    found = deduplicate([statement], books)
    identifying = lap()
    fresh = [Proposal(x.key, "new", (x,), (Change(None, entry_of(x, 0, True)),), "") for x in found.open]
    lap()
    proposals = plan(found, fresh, books, Rules())
    planning = lap()
    (report,) = reconciliations(found, books, proposals)
    reconciling = lap()
    held = holds(proposals, Evidence([statement]), books)
    holding = lap()
    changes = rebase(proposals, books).changes  # the reviewer has these already
    lap()
    report = proved(report, Evidence([statement]), books, changes)
    proving = holding + lap()
    matched = sum(len(proposal.changes) for proposal in proposals if proposal.action == "match")
    print(
        f"{job.name:28} {job.lines:6,} lines on {job.history:7,}: identity {identifying:.3f}, plan {planning:.3f}, "
        f"reconcile {reconciling:.3f}, proof {proving:.3f}; {matched:,} of {typed:,} typed entries matched, "
        f"{len(held):,} held, difference {report.difference}, {'proved' if report.proved else 'not proved'}"
    )
    return identifying + planning, proving


def measure_again(job: Job, other_format: bool) -> float:
    """The seconds to recognise the job's lines once they have all cleared."""
    _, statement, _ = invent(job)
    entries = tuple(entry_of(line, 0, True).replace(file="main", line=n) for n, line in enumerate(statement.lines, 1))
    if other_format:
        later = (x.replace(date=x.date + dt.timedelta(1), description=f"POS {x.description}") for x in statement.lines)
        statement = statement.replace(lines=tuple(x.replace(bank_id=f"T{n:07}") for n, x in enumerate(later)))
    lap = stopwatch()
    found = deduplicate([statement], Books("main", {}, Options(), entries, ()))
    took, how = lap(), "in another format" if other_format else "to the letter"
    print(f"{job.name:28} again, {how}: {took:.3f}; {len(found.known):,} known, {len(found.open):,} new")
    assert not found.open, "lines that have cleared were called new"
    return took


def stopwatch() -> Callable[[], float]:
    times = [time.process_time()]

    def lap() -> float:
        times.append(time.process_time())
        return times[-1] - times[-2]

    return lap


if __name__ == "__main__":
    seconds = {job: measure(job) for job in JOBS}
    crowds = [took for job, took in seconds.items() if job.one_amount]
    for job in (job for job in JOBS if job.one_amount):
        crowds.append((measure_again(job, other_format=False), 0))
        measure_again(job, other_format=True)
    sys.exit(any(matching >= CROWD_LIMIT or proving >= PROOF_LIMIT for matching, proving in crowds))
