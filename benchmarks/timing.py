"""What the benchmarks share: whole processes, timed, and a line for each target."""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

PROGRAM = str(Path(sys.executable).with_name("ledger-agents"))
_LOAD = "import sys; from beancount import loader; loader.load_file(sys.argv[1])"
_SAMPLE_SECONDS, _SAMPLES = 0.05, 40  # ever rarer in a long run, so that watching takes no core from it


@dataclass(frozen=True)
class Timed:
    seconds: float
    megabytes: float  # the peak over the process and its children
    cpu_seconds: float  # of the process, and of the children that it has waited for


def timed(command: Sequence[object], home: Path | None = None) -> Timed:
    """Runs a command, which must succeed."""
    environment = (
        os.environ | {"BEANCOUNT_DISABLE_LOAD_CACHE": "1"} | ({"LEDGER_AGENTS_HOME": str(home)} if home else {})
    )
    start, used, peak = time.perf_counter(), sum(os.times()[2:4]), 0
    process = subprocess.Popen(
        list(map(str, command)), env=environment, stdout=subprocess.DEVNULL, stdin=subprocess.DEVNULL
    )
    family = psutil.Process(process.pid)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(member.memory_info().rss for member in [family, *family.children(recursive=True)]))
        _wait_briefly(process, max(_SAMPLE_SECONDS, (time.perf_counter() - start) / _SAMPLES))
    if process.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} exited with {process.returncode}")
    return Timed(time.perf_counter() - start, peak / 1e6, sum(os.times()[2:4]) - used)


def _wait_briefly(process: "subprocess.Popen[bytes]", seconds: float) -> None:
    """`Popen.wait` backs off to 50 ms between looks, which would blur short timings."""
    until = time.perf_counter() + seconds
    while process.poll() is None and time.perf_counter() < until:
        time.sleep(seconds / 25)


def bare_load(main: Path, repeats: int = 3) -> float:
    """Seconds for a new process to load the ledger with Beancount alone."""
    return statistics.median(timed([sys.executable, "-c", _LOAD, main]).seconds for _ in range(repeats))


def drop_operator_settings() -> None:
    for name in "DATABASE_URL", "NOTIFY":  # the operator's own database and chat must hear nothing of this
        os.environ.pop(f"LEDGER_AGENTS_{name}", None)


def run_parts(parser: argparse.ArgumentParser, parts: Mapping[str, Callable[[argparse.Namespace], list[bool]]]) -> None:
    """Runs each part, or the part that `--only` names, and exits with status 1 if a target is missed."""
    parser.add_argument("--only", choices=parts)
    sizes = parser.parse_args()
    drop_operator_settings()
    met = [result for name, part in parts.items() if sizes.only in (None, name) for result in part(sizes)]
    raise SystemExit(not all(met))


def target(what: str, met: bool) -> bool:
    print(f"{'met   ' if met else 'MISSED'} {what}", flush=True)
    return met
