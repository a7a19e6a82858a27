"""Links a proposal's receipts to its entry as Fava does, and works out where each is filed."""

import os
from collections.abc import Sequence
from itertools import count

from ledger_agents.domain.attachment import DOCUMENT_KEY, Attachment
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Document, Transaction
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.ledger.entry_text import respelt

DEFAULT_FOLDER = "documents"


def with_attachments(proposal: Proposal, added: Sequence[Attachment], books: Books) -> Proposal:
    """Returns the proposal with the added receipts linked. A receipt whose link was taken out is dropped."""
    if not added and not proposal.attachments:
        return proposal
    changes = [c for c in proposal.changes if not (isinstance(c.after, Document) and not c.before)]
    place, entry = next((i, c.after) for i, c in enumerate(changes) if isinstance(c.after, Transaction))
    linked = {value for key, value in entry.meta if key.startswith(DOCUMENT_KEY)}
    first = {each.hash: each for each in reversed([*(a for a in proposal.attachments if a.name in linked), *added])}
    added = [first[each.hash] for each in added]  # the same file under another name is no second receipt
    for attachment in added:
        entry = _linked(entry, attachment.name)
    changes[place] = respelt(changes[place], entry)
    named = {value for key, value in entry.meta if key.startswith(DOCUMENT_KEY)}
    account = _filing_account(entry, proposal, books)
    root = next(iter(books.options.documents), os.path.join(os.path.dirname(books.main), DEFAULT_FOLDER))
    attachments = tuple(
        each.replace(path=os.path.join(root, *account.split(":"), name))
        for name, each in {each.name: each for each in (*proposal.attachments, *added)}.items()
        if name in named
    )
    if not books.options.documents:  # Beancount does not look into the folder, so Fava needs a directive
        changes += [Change(None, Document(entry.date, account, each.path)) for each in attachments]
    return proposal.replace(changes=tuple(changes), attachments=attachments)


def _linked(entry: Transaction, name: str) -> Transaction:
    meta = dict(entry.meta)
    if any(key.startswith(DOCUMENT_KEY) and value == name for key, value in meta.items()):
        return entry
    keys = (DOCUMENT_KEY if number == 1 else f"{DOCUMENT_KEY}-{number}" for number in count(1))
    return entry.replace(meta=(*entry.meta, (next(key for key in keys if key not in meta), name)))


def _filing_account(entry: Transaction, proposal: Proposal, books: Books) -> str:
    """Returns the account of the largest posting that says what the money was for, or else the bank's."""
    others = [posting for posting in entry.postings if not posting.marks and posting.account in books.accounts]
    largest = max(others, key=lambda posting: abs((posting.weight or posting).number), default=None)
    return largest.account if largest else proposal.lines[0].account
