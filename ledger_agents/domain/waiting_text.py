"""Adds the entries of waiting text proposals to the books, so that bank lines can match those entries."""

from collections.abc import Iterable, Sequence

import msgspec

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Transaction, in_order
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.domain.rebase import rebase

RULE = "waiting-text"
_FILE = "proposal "  # with the text's id, it stands for the file of an entry that waits


def with_waiting_entries(books: Books, texts: Iterable[Proposal]) -> Books:
    """Returns the books with the texts' transactions added, as if they had been typed in."""
    added = [
        change.after.replace(file=_FILE + text.id, line=number)
        for text in texts
        for number, change in enumerate(text.changes, start=1)
        if isinstance(change.after, Transaction)
    ]
    if not added:
        return books
    transactions = in_order([*books.transactions, *added])
    replaced = {id(books.transactions[index]) for index in books.superseded}
    superseded = frozenset(index for index, entry in enumerate(transactions) if id(entry) in replaced)
    typed = msgspec.structs.replace(books, transactions=transactions, superseded=superseded)
    # Text that no one has approved has no say in which accounts are funds.
    typed.known_funds.update({name: books.funds_of(name) for name in books.accounts if books.is_own(name)})
    return typed


def with_awaited(proposals: Sequence[Proposal], typed: Books, texts: Sequence[Proposal]) -> list[Proposal]:
    """Sets `awaits` on each proposal that changes an entry of a text. `typed` are the books with those entries."""
    awaited: dict[str, set[str]] = {}
    for change in rebase(proposals, typed).changes if texts else ():
        if change.before and change.before.file.startswith(_FILE):
            for owner in change.owners:
                awaited.setdefault(owner, set()).add(change.before.file.removeprefix(_FILE))
    return [
        p.replace(awaits=tuple(sorted(awaited.get(p.id, ())))) if p.awaits or p.id in awaited else p for p in proposals
    ]


def finding_on(text: Proposal) -> Finding:
    """Returns the finding that holds a line while its text waits. The finding repeats those on the text."""
    others = len(text.changes) - 1
    more = f" and {others:,} more {'entry' if others == 1 else 'entries'}" if others else ""
    held = "".join(f" The text is held: {finding.message}" for finding in text.findings)
    message = (
        f"Its entry is not in the books yet. It waits as text in proposal {text.id}: {text.changes[0].entry}{more}."
    )
    remedy = "Approving this line writes all of that text too. Rejecting the text frees the line."
    return Finding(RULE, "hold", message + held, remedy)


def together(proposal: Proposal, books: Books, texts: Iterable[Proposal]) -> Proposal:
    """Returns the proposal merged with the texts that it awaits, to show all that approval would write."""
    awaited = [text for text in texts if text.id in proposal.awaits]
    if not awaited:
        return proposal
    changes = rebase([proposal], with_waiting_entries(books, awaited)).changes
    by_place = {(change.before.file, change.before.line): change for change in changes if change.before}
    added = [
        Change(None, found.entry.replace(file="", line=0))
        if (found := by_place.get((_FILE + text.id, number)))
        else change
        for text in awaited
        for number, change in enumerate(text.changes, start=1)
    ]
    written = (change for change in changes if not change.before or not change.before.file.startswith(_FILE))
    return proposal.replace(changes=(*added, *written), awaits=())
