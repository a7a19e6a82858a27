"""Adds the `include` lines for new files, in the order of the periods that the neighbouring lines have."""

import datetime as dt
import glob
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import PurePath

from ledger_agents.domain.draft import Splice
from ledger_agents.ledger import includes, render
from ledger_agents.ledger.file_names import words_of
from ledger_agents.ledger.source_text import LedgerText

_Month = tuple[int, int]


def include_line(path: str, parent: str) -> str:
    """Returns the line with which the file `parent` includes the file `path`."""
    relative = PurePath(os.path.relpath(path, os.path.dirname(parent))).as_posix()
    return f"include {render.quoted(glob.escape(relative))}"


def new_includes(text: LedgerText, new: Mapping[str, tuple[str, dt.date]]) -> Iterator[tuple[str, Splice]]:
    """Yields each splice with its file. `new` has, for each new file, the file that it continues and its first date."""
    added: dict[tuple[str, int], list[tuple[int, str]]] = defaultdict(list)
    for path, (model, date) in new.items():
        if not any(includes.covers(pattern, path) for pattern in text.books.options.includes):
            parent, line, step = _place(text, model, (date.year, date.month))
            added[parent, line].append((date.toordinal() * step, path))
    for (parent, line), paths in added.items():
        lines = render.encoded([include_line(path, parent) for _, path in sorted(paths)], text[parent].newline)
        yield parent, text[parent].replacing(line, line, lines)


def _place(text: LedgerText, model: str, month: _Month) -> tuple[str, int, int]:
    """Returns the including file, the line that the new line goes before, and -1 if the list is newest first."""
    found = ((path, line) for path in text.books.files for line in text[path].keyword_lines)
    place = next((each for each in found if includes.covers(_named(text, *each), model)), None)
    if not place:
        return text.books.main, 1, 1
    parent, line = place
    own = _month_at(text, parent, line) or month
    above, below = (_month_at(text, parent, line + side, like=model) or own for side in (-1, 1))
    step = -1 if above >= own >= below and above != below else 1
    side = step if month >= own else -step
    while _month_at(text, parent, line + side) == own:  # other accounts' files of the same month
        line += side
    return parent, line + (side > 0), step


def _named(text: LedgerText, parent: str, line: int) -> str:
    """Returns the path or pattern that a line includes, or an empty string."""
    written = text[parent].lines(line).decode(errors="replace") if line > 0 else ""
    names = written.split('"')[1:2] if written.startswith("include") else []
    return "".join(os.path.normpath(os.path.join(os.path.dirname(parent), name)) for name in names)


def _month_at(text: LedgerText, parent: str, line: int, like: str = "") -> _Month | None:
    """Returns the month in which the file that a line includes begins. It must be of one series with `like`."""
    path = _named(text, parent, line)
    if path not in text.books.files or (like and words_of(path) != words_of(like)):
        return None
    first = min((entry.date for entry in text[path].entries), default=None)
    return (first.year, first.month) if first else None
