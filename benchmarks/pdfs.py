"""Reads generated PDFs, whole and spoilt, or times long ones.

python -m benchmarks.pdfs [--seeds N] [--only WORD] [--surrounded] [--keep DIR]
python -m benchmarks.pdfs --pages 10
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.statements.pdfs.fifth_batch import FIFTH_BATCH
from tests.statements.pdfs.fourth_batch import FOURTH_BATCH
from tests.statements.pdfs.generator import invent, printed, spoilt
from tests.statements.pdfs.judge import judged
from tests.statements.pdfs.layouts import LAYOUTS
from tests.statements.pdfs.second_batch import SECOND_BATCH
from tests.statements.pdfs.surroundings import surrounded
from tests.statements.pdfs.third_batch import THIRD_BATCH

_ROWS_A_PAGE = 55
# Read only when named.
_BATCHES = {
    "second_batch": SECOND_BATCH,
    "third_batch": THIRD_BATCH,
    "fourth_batch": FOURTH_BATCH,
    "fifth_batch": FIFTH_BATCH,
}


def accuracy(seeds: int, only: str, keep: Path | None, around: bool) -> bool:
    whole, damaged = Counter(), Counter()
    for index, layout in enumerate(_BATCHES.get(only) or [each for each in LAYOUTS if only in each.name]):
        for seed in range(seeds):
            producer, months = layout.producers[seed % len(layout.producers)], invent(layout, seed)
            how = ("dropped", "changed")[seed // 2 % 2]
            drawn = surrounded(layout, index + seed) if around else layout
            for counts, its, expected in (
                (whole, months, {"right"}),
                (damaged, spoilt(layout, months, how, seed), {"held", "refused"}),
            ):
                outcome, why = judged(layout, months, data := printed(drawn, its, producer))
                counts[outcome] += 1
                if outcome not in expected:
                    name = f"{layout.name} {seed} {'whole' if its is months else how}"
                    print(f"{name}: {outcome}: {why}")
                    if keep:
                        (keep / f"{name}.pdf").write_bytes(data)
    print(f"whole: {dict(whole)}\nspoilt: {dict(damaged)}")
    return not whole["misread"] and not damaged["misread"]


def speed(pages: int) -> None:
    """Prints the CPU time of a first reading in a new process, with its imports of the PDF reader and its child."""
    layout = next(layout for layout in LAYOUTS if layout.name == "signed")
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "long.pdf").write_bytes(printed(layout, invent(layout, 0, pages * _ROWS_A_PAGE)))
        subprocess.run([sys.executable, "-m", "benchmarks.pdfs", "--time", path], check=True)


def timed(path: Path) -> None:
    from ledger_agents.domain.statement import Source
    from ledger_agents.statements.read import read_source
    from ledger_agents.statements.saved_answers import SavedAnswers

    before = os.times()
    reading = read_source(Source(path.name, path.read_bytes(), "Assets:Bank"), None, SavedAnswers(path.parent, ""))
    own, child = (sum(os.times()[part]) - sum(before[part]) for part in (slice(2), slice(2, 4)))
    peaks = [resource.getrusage(who).ru_maxrss // 1024 for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    lines = reading.statements[0].lines
    print(f"{lines[-1].place.page} pages, {len(lines)} lines, {reading.assessment.outcome}")
    print(f"CPU {own + child:.2f} s, of which the child {child:.2f} s; peak {peaks[0]} MB, the child {peaks[1]} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=4)
    parser.add_argument("--only", default="", help=f"the layouts with this in their name, or {' or '.join(_BATCHES)}")
    parser.add_argument("--keep", type=Path, help="a folder for the files that went wrong")
    parser.add_argument("--surrounded", action="store_true", help="with addresses, notices and the like around")
    parser.add_argument("--pages", type=int)
    parser.add_argument("--time", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.time:
        timed(options.time)
    elif options.pages:
        speed(options.pages)
    else:
        sys.exit(not accuracy(options.seeds, options.only, options.keep, options.surrounded))
