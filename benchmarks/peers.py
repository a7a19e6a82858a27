"""The whole job as a cold process, beside other tools that do it on the same ledger and statement.

uv installs each script of `peer_scripts` in an environment of its own. The tools take turns, each on a new copy of
the books, without Beancount's load cache. The exit status is 1 if a goal is missed or a tool did not do the job.
"""

import argparse
import compileall
import statistics
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from beancount import loader
from beancount.core.data import filter_txns

import ledger_agents
from benchmarks.books import ACCOUNT, Sample, write_sample
from benchmarks.job import JOBS, whole_job
from benchmarks.timing import Timed, bare_load, drop_operator_settings, target, timed

Tool = Callable[[Sample], Timed]

OURS = "ledger-agents"
PEERS = {"beangulp + smart_importer": "run_beangulp.py", "beancount-import": "run_beancount_import.py"}
GOALS = {1_000: 2, 10_000: 2.3, 100_000: 5}  # times as fast as the fastest peer, by the ledger's transactions
LINES = {transactions: lines for name, transactions, lines, _ in JOBS if name == "plain"}
PEER_WRONG_SHARE = 0.1  # of the lines: a peer may take a new line for a duplicate of a neighbour with the same amount


def install(script: Path) -> Tool:
    """Installs a peer for the Python that runs ledger-agents. The peer then starts without uv."""
    subprocess.run(
        ["uv", "sync", "--quiet", "--script", script, "--python", sys.executable, "--compile-bytecode"], check=True
    )
    python = subprocess.check_output(["uv", "python", "find", "--script", script], text=True).strip()
    return lambda sample: timed([python, script, sample.main, sample.statement, ACCOUNT])


def wrong_lines(sample: Sample, transactions: int) -> int:
    """Counts the lines that the ledger lacks or left without an account, and the bank postings that it has too many."""
    entries, errors, _ = loader.load_file(str(sample.main))
    if errors:
        raise SystemExit(f"The ledger no longer loads: {errors[0].message}")
    booked = Counter(
        (posting.meta.get("date", entry.date), posting.units.number)
        for entry in filter_txns(entries)
        if not any("FIXME" in posting.account for posting in entry.postings)
        for posting in entry.postings
        if posting.account == ACCOUNT
    )
    due = Counter((row.date, row.amount) for row in sample.rows)
    return (due - booked).total() + abs((booked - due).total() - transactions)


def run_checked(name: str, tool: Tool, sample: Sample, transactions: int) -> tuple[Timed, int]:
    """Returns the tool's time and its count of wrong lines. Too many wrong lines end the benchmark."""
    took = tool(sample)
    wrong, lines = wrong_lines(sample, transactions), len(sample.rows)
    if wrong > (0 if name == OURS else PEER_WRONG_SHARE * lines):
        raise SystemExit(f"{name} did not do the job: {wrong:,} of {lines:,} lines are missing or doubled")
    return took, wrong


def compare(tools: Mapping[str, Tool], transactions: int, runs: int) -> bool:
    print(f"{transactions:,} transactions, {LINES[transactions]:,} lines, median of {runs}", flush=True)
    new_sample = partial(write_sample, transactions=transactions, lines=LINES[transactions])
    loads, results = [], defaultdict(list)
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as scratch:
            loads.append(bare_load(new_sample(Path(scratch, "bare")).main, repeats=1))
            for number, (name, tool) in enumerate(tools.items()):
                took, wrong = run_checked(name, tool, new_sample(Path(scratch, str(number), "books")), transactions)
                results[name].append((took.seconds, took.cpu_seconds, wrong))
    print(f"  {'bare Beancount load':<26}{statistics.median(loads):7.2f} s")
    seconds = {}
    for name, figures in results.items():
        seconds[name], cpu, wrong = map(statistics.median, zip(*figures, strict=True))
        print(f"  {name:<26}{seconds[name]:7.2f} s ({cpu:.2f} s of CPU), {wrong:.0f} lines missing or doubled")
    fastest = min(PEERS, key=seconds.__getitem__)
    ratio, goal = seconds[fastest] / seconds[OURS], GOALS[transactions]
    return target(f"{ratio:.2f} times as fast as {fastest} (at least {goal})", ratio >= goal)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", choices=GOALS, default=[1_000, 10_000], help="in transactions")
    parser.add_argument("--runs", type=int, default=3, help="of each tool at each size")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    drop_operator_settings()
    compileall.compile_dir(Path(ledger_agents.__file__).parent, quiet=1)  # uv does not compile an editable install
    tools: dict[str, Tool] = {OURS: lambda sample: whole_job(sample, sample.main.parent.with_name("home"))}
    tools |= {name: install(Path(__file__).with_name("peer_scripts") / script) for name, script in PEERS.items()}
    met = [compare(tools, size, options.runs) for size in options.sizes]
    raise SystemExit(not all(met))


if __name__ == "__main__":
    main()
