"""The lines that go when entries are removed. Comments inside an entry go with it, and comments around it stay."""

from collections.abc import Iterable

from ledger_agents.ledger.text import FileText


def removed_lines(file: FileText, firsts: Iterable[int]) -> list[range]:
    """The entries that begin on these lines, each with a blank line if two blank lines would otherwise meet."""
    runs: list[range] = []
    for first in sorted(firsts):
        start = runs.pop().start if runs and not file.lines(runs[-1].stop, first).strip() else first
        runs.append(range(start, file.after_entry(first)))
    return [_with_blank_line(file, run) for run in runs]


def _with_blank_line(file: FileText, run: range) -> range:
    if file.lines(run.stop).strip():
        return run
    if run.start == 1:
        return range(1, min(run.stop + 1, file.end))
    return run if file.lines(run.start - 1).strip() else range(run.start - 1, run.stop)
