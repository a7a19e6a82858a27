"""The text of a proposal's entries, for a person to edit. The bank's marks are left out, and put back afterwards."""

import re
from itertools import groupby

from ledger_agents.domain.books import Books
from ledger_agents.domain.draft import FileEdit
from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.ledger import render
from ledger_agents.ledger.amend import amendment
from ledger_agents.ledger.amend_heading import STRING
from ledger_agents.ledger.parse_proposal import parse_proposal
from ledger_agents.ledger.session import LedgerSession
from ledger_agents.ledger.source_text import FileText, LedgerText
from ledger_agents.ledger.style import Style
from ledger_agents.ledger.subprocess_messages import Overlay

_STYLE = Style()
_POSTING = re.compile(r"[ \t]+(?:[^\s;][ \t]+)?[^\s;:a-z#^][^\s;:]*:")
# A comment, metadata that is no string, a posting's flag, or a rare flag on the entry.
_UNRENDERED = re.compile(
    r';|^[ \t]+[a-z][\w-]*:(?![ \t]*"")|^[ \t]+\S[ \t]+\S+:|^[\d/-]+[ \t]+(?![*!\s]|txn)', re.MULTILINE
)


def has_own_spelling(text: str) -> bool:
    """Whether the text says something that printing its entry again would lose."""
    return bool(_UNRENDERED.search(re.sub(rf"(;.*)|{STRING}", lambda found: ";" if found[1] else '""', text)))


def editable_text(proposal: Proposal) -> str:
    return "\n".join(_without_marks(change) for change in proposal.changes if isinstance(change.after, Transaction))


def _without_marks(change: Change) -> str:
    entry = change.after
    assert isinstance(entry, Transaction)
    bare = entry.replace(postings=tuple(posting.replace(marks=()) for posting in entry.postings))
    if change.text:
        return respelt(change, bare).text
    return "".join(f"{line}\n" for line in render.entry_lines(bare, _STYLE))


def respelt(change: Change, after: Transaction) -> Change:
    """Returns the change with another entry. A new entry's own spelling is edited to match, so that comments stay."""
    if not change.text or change.after == after:
        return change.replace(after=after)
    file = FileText(change.text.encode(), [])
    first = next(line for line in range(1, file.end) if file.lines(line)[:1].isdigit())
    splices = amendment(file, change.entry.replace(line=first), after, _STYLE)
    content = FileEdit("", file.content, tuple(sorted(splices, key=lambda s: (s.start, len(s.old))))).after
    file = FileText(content, [])
    rows = [line - first for line, _ in file.logical_lines(first, file.end) if _POSTING.match(file.text(line))]
    written = groupby(
        enumerate(after.postings), key=lambda each: each[1].row or -1 - each[0]
    )  # a sale has several lots
    postings = (posting.replace(row=row) for row, (_, group) in zip(rows, written, strict=True) for _, posting in group)
    return change.replace(after=after.replace(postings=tuple(postings)), text=content.decode())


def parse_edit(typed: str, proposal: Proposal, text: LedgerText, session: LedgerSession) -> tuple[Change, ...]:
    """Returns the entries of an edited text, or refuses with the lines that Beancount cannot read."""
    replaced = [c.before for c in proposal.changes if c.before and c.before.file in text.books.files]

    def load_without_replaced(books: Books, overlay: Overlay) -> Books:
        """A written sale would otherwise have used up the lots that its edited text sells."""
        files = dict(overlay)
        for entry in replaced if "{" in typed else ():
            source = text.source(entry).encode()
            content = files.get(entry.file) or books.files[entry.file]
            files[entry.file] = content.replace(source, b"\n" * source.count(b"\n"), 1)
        return session.load_over(books, files)

    changes, findings = parse_proposal(typed, text, load_without_replaced)
    if findings:
        raise Refusal("syntax", "\n".join(dict.fromkeys(finding.message for finding in findings)))
    return changes
