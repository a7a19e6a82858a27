"""Reads each layout for several months, whole and damaged. Exits 1 if a file is misread, or damaged and proved."""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path
from types import ModuleType

from benchmarks.tables import held_out, layouts, second_batch, third_batch
from benchmarks.tables.judge import RESULTS, damaged, layouts_in, outcome, result
from benchmarks.tables.month import invent

MONTHS = 10
SETS = {"layouts": layouts, "held_out": held_out, "second_batch": second_batch, "third_batch": third_batch}


def report(module: ModuleType, home: Path) -> bool:
    results, whole, copies = Counter[str](), Counter[str](), Counter[str]()
    for layout in layouts_in(module):
        reasons = {}
        for seed in range(MONTHS):
            month = invent(layout, seed)
            found, reasons[found] = result(layout, month, home)
            results[found] += 1
            if layout.balances:
                whole[outcome(layout, month, home)] += 1
                copies.update(outcome(layout, copy, home) for copy in damaged(layout, month, seed))
        for found in reasons.keys() - {"right"}:
            print(f"  {layout.name}: {found}: {reasons[found]}")
    print(f"{module.__name__}: {len(layouts_in(module))} layouts:", ", ".join(f"{results[x]} {x}" for x in RESULTS))
    print(f"  with balances or totals: {dict(whole)}; their damaged copies: {dict(copies)}")
    return not results["misread"] and not copies["proved"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=SETS, help="one set of layouts; a batch is read only when it is named")
    only = parser.parse_args().only
    modules = [SETS[only]] if only else [layouts, held_out]
    with tempfile.TemporaryDirectory() as folder:
        passed = [report(module, Path(folder)) for module in modules]
    sys.exit(not all(passed))
