"""Shows a draft as a unified diff. The diff is made from the splices, so its cost does not grow with the ledger."""

import os
from collections.abc import Iterator
from io import BytesIO
from pathlib import PurePath

from ledger_agents.domain.draft import Draft, FileEdit, Splice
from ledger_agents.ledger.source_text import FileText, LedgerText

_CONTEXT = 3


def unified(draft: Draft, text: LedgerText) -> str:
    folder = os.path.dirname(text.books.main)
    return "".join(line for edit in draft.edits for line in _file_diff(edit, text[edit.path], folder))


def _file_diff(edit: FileEdit, file: FileText, folder: str) -> Iterator[str]:
    name = PurePath(os.path.relpath(edit.path, folder)).as_posix()
    yield f"--- {'/dev/null' if edit.before is None else 'a/' + name}\n"
    yield f"+++ {'/dev/null' if edit.remove else 'b/' + name}\n"
    growth = 0
    for hunk in _hunks(edit, file):
        first = max(file.line_at(hunk[0].start) - _CONTEXT, 1)
        body, done = [], first
        for splice in hunk:
            body += _marked(" ", file.lines(done, file.line_at(splice.start)))
            body += [*_marked("-", splice.old), *_marked("+", splice.new)]
            done = _stop(splice, file)
        body += _marked(" ", file.lines(done, done + _CONTEXT))
        old, new = (sum(line[0] in kinds for line in body) for kinds in (" -", " +"))
        yield f"@@ -{first if old else first - 1},{old} +{first + growth if new else first + growth - 1},{new} @@\n"
        yield from body
        growth += new - old


def _stop(splice: Splice, file: FileText) -> int:
    return file.line_at(splice.start + len(splice.old))


def _hunks(edit: FileEdit, file: FileText) -> list[list[Splice]]:
    hunks: list[list[Splice]] = []
    for splice in edit.splices:
        if not hunks or file.line_at(splice.start) > _stop(hunks[-1][-1], file) + 2 * _CONTEXT:
            hunks.append([])
        hunks[-1].append(splice)
    return hunks


def _marked(sign: str, lines: bytes) -> list[str]:
    texts = (line.decode(errors="replace") for line in BytesIO(lines))
    return [sign + text + ("" if text.endswith("\n") else "\n\\ No newline at end of file\n") for text in texts]
