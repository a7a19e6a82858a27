"""Simulated months against the model bank: `python -m benchmarks.months [MONTHS] [--first N] [--erring] [--keep DIR]`.

It exits 1 if a promise is broken. `--erring` makes the reconciler call seen lines new, and `--keep` saves the story,
the files and the ledger of each month that fails.
"""

import argparse
import math
import shutil
import sys
import tempfile
import traceback
from contextlib import closing, nullcontext
from pathlib import Path

from hypothesis import HealthCheck, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.months.helpers import Office
from tests.months.model.machines import Attended, Erring, erring_reconciler, steps

MONTHS_PER_SEED, STEPS = 5, 14


def keep(month, folder):
    shutil.copytree(month.office.folder, folder, dirs_exist_ok=True)
    (folder / "story.txt").write_text("\n".join([*month.story, traceback.format_exc()]))
    for download in month.downloads.files:
        (folder / download.name).write_text(download.text)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("months", type=int, nargs="?", default=500)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--erring", action="store_true")
    parser.add_argument("--keep", type=Path)
    given = parser.parse_args()
    settings.register_profile("long", database=None, deadline=None, suppress_health_check=list(HealthCheck))
    settings.load_profile("long")
    played, failed = [], 0
    with (
        tempfile.TemporaryDirectory() as root,
        closing(Office(Path(root))) as office,
        erring_reconciler() if given.erring else nullcontext(),
    ):

        def machine():
            played.append((Erring if given.erring else Attended)(office))
            return played[-1]

        for number in range(given.first, given.first + math.ceil(given.months / MONTHS_PER_SEED)):
            try:
                run_state_machine_as_test(seed(number)(machine), settings=steps(MONTHS_PER_SEED, STEPS))
            except Exception as error:
                failed += 1
                print(f"seed {number}: {type(error).__name__}: {error}"[:300], flush=True)
                if given.keep:
                    keep(played[-1].month, given.keep / str(number))
    print(f"{len(played):,} months played, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
