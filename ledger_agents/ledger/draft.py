"""Turns changes into exact byte edits."""

import datetime as dt
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import PurePath

from ledger_agents.domain.books import KINDS, Options
from ledger_agents.domain.draft import Draft, FileEdit, Splice
from ledger_agents.domain.entries import Document, Entry, Transaction
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.proposal import Change
from ledger_agents.domain.statement import Statement
from ledger_agents.ledger import render
from ledger_agents.ledger.amend import amendment
from ledger_agents.ledger.bank_order import BankOrder
from ledger_agents.ledger.line_choice import LineChooser
from ledger_agents.ledger.new_includes import new_includes
from ledger_agents.ledger.placement import FileChooser
from ledger_agents.ledger.source_text import FileText, LedgerText, with_newlines
from ledger_agents.ledger.style import Style, style_in


def draft_of(
    changes: Sequence[Change], text: LedgerText, statements: Sequence[Statement] = ()
) -> tuple[Draft, list[tuple[Change, Refusal]]]:
    """Returns the draft for the changes, and the changes that cannot be written, each with its reason.

    The `statements` give the order of a day's entries.
    """
    drafter, failed = _Drafter(text, BankOrder(statements)), []
    for change in sorted(changes, key=_reading_order):
        try:
            drafter.add(change)
        except Refusal as refusal:
            failed.append((change, refusal))
    return drafter.finish(), failed


def _reading_order(change: Change) -> tuple[object, ...]:
    """Returns a sort key that puts a day's directives first, as Beancount checks assertions before transactions."""
    return change.entry.date, isinstance(change.entry, Transaction)


def root_options(options: Options) -> list[str]:
    """Returns the `option` lines that rename root accounts. Beancount needs them again in each file."""
    renamed = zip(KINDS, options.roots, Options().roots, strict=True)
    return [f'option "name_{kind}" {render.quoted(root)}' for kind, root, usual in renamed if root != usual]


class _Drafter:
    def __init__(self, text: LedgerText, order: BankOrder) -> None:
        self._text, self._chooser, self._order = text, FileChooser(text), order
        self._splices: dict[str, list[Splice]] = defaultdict(list)
        self._blocks: dict[str, list[tuple[int, bytes]]] = defaultdict(list)  # new entries, by the line they precede
        self._removed: dict[str, list[int]] = defaultdict(list)  # entries, by their first lines
        self._resumes: dict[tuple[str, int], int] = {}  # where removed lines begin: the line that follows them
        self._models: dict[str, str] = {}  # for a new file: the file whose style it copies
        self._first_dates: dict[str, dt.date] = {}  # of each file's new entries
        self._styles: dict[str, Style] = {}
        self._line_choosers: dict[str, LineChooser] = {}

    def add(self, change: Change) -> None:
        before, after = change.before, change.after
        if before and after:
            self._splices[before.file] += amendment(self._text[before.file], before, after, self._style(before.file))
        elif before:
            self._removed[before.file].append(before.line)
        else:
            self._add_new(change)

    def _add_new(self, change: Change) -> None:
        placement = self._chooser.file_for(change.entry)
        path = placement.path
        if placement.neighbour and not self._text[path].entries:
            self._models.setdefault(path, placement.neighbour.file)
        self._first_dates.setdefault(path, change.entry.date)
        newline = self._model(path).newline
        if change.text:
            block = with_newlines(change.text.encode(), newline)
        else:
            block = render.encoded(render.entry_lines(self._portable(change.entry, path), self._style(path)), newline)
        line_chooser = self._line_choosers.setdefault(path, LineChooser(self._text[path], self._order))
        self._blocks[path].append((line_chooser.line_for(change.entry, placement), block))

    def _portable(self, entry: Entry, path: str) -> Entry:
        """Makes a document's path relative to the file that names it, so that the ledger's folder can be moved."""
        if isinstance(entry, Document) and PurePath(entry.path).is_relative_to(os.path.dirname(self._text.books.main)):
            return entry.replace(path=PurePath(os.path.relpath(entry.path, os.path.dirname(path))).as_posix())
        return entry

    def _model(self, path: str) -> FileText:
        return self._text[self._models.get(path, path)]

    def _style(self, path: str) -> Style:
        if path not in self._styles:
            self._styles[path] = style_in(self._model(path), self._text)
        return self._styles[path]

    def finish(self) -> Draft:
        files = self._text.books.files
        moved = {path: self._remove(path, firsts) for path, firsts in self._removed.items()}
        for path, blocks in self._blocks.items():
            ordered = sorted(reversed(blocks) if self._line_choosers[path].newest_first else blocks, key=lambda b: b[0])
            ordered = [(moved.get(path, {}).get(line, line), block) for line, block in ordered]
            for line, group in groupby(ordered, key=lambda block: block[0]):
                self._splices[path].append(self._insertion(path, line, [block for _, block in group]))
        new = {path: (self._models[path], self._first_dates[path]) for path in self._blocks if path not in files}
        including = set()
        for parent, splice in new_includes(self._text, new):
            self._splices[parent].insert(0, splice)
            including.add(parent)
        # New files come first and the lines that include them last, so that no include ever dangles.
        paths = sorted(self._splices, key=lambda path: (path in files, path in including, path))
        return Draft(
            tuple(
                FileEdit(path, files.get(path), _whole_lines(self._text[path], self._splices[path]))
                for path in paths
                if self._splices[path]
            )
        )

    def _remove(self, path: str, firsts: list[int]) -> dict[int, int]:
        """Removes the entries. Returns, for each removed line, the line before which a new entry goes instead."""
        file = self._text[path]
        runs = _removed_lines(file, firsts)
        self._splices[path] += [file.replacing(run.start, run.stop, b"") for run in runs]
        self._resumes |= {(path, run.start): run.stop for run in runs}
        return {line: run.start for run in runs for line in (*run, run.stop)}

    def _insertion(self, path: str, line: int, blocks: list[bytes]) -> Splice:
        file, newline = self._text[path], self._model(path).newline
        blank = newline if self._style(path).blank_between else b""
        if path not in self._text.books.files and (roots := root_options(self._text.books.options)):
            blocks = [render.encoded(roots, newline), *blocks]
        above = blank if line > 1 and file.lines(line - 1).strip() else b""
        below = blank if file.lines(self._resumes.get((path, line), line)).strip() else b""
        return file.replacing(line, line, above + blank.join(blocks) + below)


def _removed_lines(file: FileText, firsts: Iterable[int]) -> list[range]:
    """Returns the lines of the entries that begin at `firsts`, plus a blank line where two blank lines would meet."""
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


def _whole_lines(file: FileText, splices: Iterable[Splice]) -> tuple[Splice, ...]:
    """Sorts the splices, and adds a line end to the file's last line if text is appended after it."""
    ordered = sorted(splices, key=lambda splice: (splice.start, len(splice.old)))
    size = len(file.content)
    if not size or file.content.endswith(b"\n") or ordered[-1].start < size:
        return tuple(ordered)
    inside = [splice for splice in ordered if splice.start < size]
    reaches_end = inside and inside[-1].start + len(inside[-1].old) == size
    last = inside.pop() if reaches_end else file.replacing(file.end - 1, file.end, file.lines(file.end - 1))
    added = b"".join(splice.new for splice in ordered if splice.start == size)
    return (*inside, last.replace(new=last.new + file.newline + added if last.new else added))
