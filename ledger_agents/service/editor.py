"""Gives a proposal's entries as text for an editor, and has the reviewer judge that text while it is typed."""

from collections.abc import Iterable

from pydantic import Field

from ledger_agents.agents.edit import Edit, EditOrder
from ledger_agents.agents.requests import TryEdit
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Proposal
from ledger_agents.ledger.entry_text import editable_text, has_own_spelling
from ledger_agents.service.edit import require_editable
from ledger_agents.service.review import find
from ledger_agents.service.run import try_edit
from ledger_agents.service.schemas import Document, EntryDocument
from ledger_agents.service.workspace import Ledger

_MOST_WORDS = 2000


class EntryText(Document):
    text: str = Field(description="The proposal's transactions, without the bank's marks. An edit's `text` takes it.")
    version: str
    entries: list[EntryDocument]
    plain: bool = Field(description="`entries` has all that the text says: no comment, and only strings as metadata.")
    findings: tuple[Finding, ...]


def entry_text(ledger: Ledger, name: str) -> EntryText:
    item = find(ledger, name)
    require_editable(item.proposal)
    return _document(item.proposal, item.version, item.findings)


def tried_text(ledger: Ledger, name: str, text: str, actor: str) -> EntryText:
    """Returns the entries and findings that this edit would give. The checks that need a trial load are left out."""
    item = find(ledger, name)
    require_editable(item.proposal)
    order = EditOrder(name, Edit(text=text), actor)
    proposal, findings = try_edit(ledger, TryEdit(said="Try this text.", proposal=item.proposal, edit=order))
    return _document(proposal, item.version, tuple(findings))


def _document(proposal: Proposal, version: str, findings: tuple[Finding, ...]) -> EntryText:
    text = editable_text(proposal)
    entries = EntryDocument.after([change for change in proposal.changes if isinstance(change.after, Transaction)])
    return EntryText(text=text, version=version, entries=entries, plain=not has_own_spelling(text), findings=findings)


def words_of(books: Books) -> dict[str, list[str]]:
    """Returns the ledger's payees, tags, links, currencies and metadata keys for completion, latest first."""
    entries = books.transactions[::-1]
    postings = [posting for entry in entries for posting in entry.postings]
    words: dict[str, Iterable[str]] = {
        "payees": (entry.payee for entry in entries),
        "tags": (tag for entry in entries for tag in entry.tags),
        "links": (link for entry in entries for link in entry.links),
        "currencies": (posting.currency for posting in postings),
        "keys": (key for meta in (*(e.meta for e in entries), *(p.meta for p in postings)) for key, _ in meta),
    }
    return {kind: list(dict.fromkeys(filter(None, found)))[:_MOST_WORDS] for kind, found in words.items()}
