"""Tells which parts of a proposed entry were typed, and so are checked for slips. A bank's parts are facts.

In a bank's file no part is typed. In an edit, the words are, and whatever else the edit has changed. In Beancount text,
and in a statement that an assistant typed, every part is.
"""

from typing import get_args

from ledger_agents.checks.validity import metadata
from ledger_agents.domain.entries import Entry, Transaction
from ledger_agents.domain.proposal import Change, Part, Proposal

_ALL: frozenset[Part] = frozenset(get_args(Part))


def typed_parts(proposal: Proposal) -> frozenset[Part]:
    if proposal.is_text or proposal.action == "imported" or any(line.typed for line in proposal.lines):
        return _ALL
    return frozenset(("words", *proposal.edited_parts)) if proposal.edited_by else frozenset()


def typed_strings(change: Change, proposal: Proposal) -> list[str]:
    """Returns the entry's texts that come neither from the ledger nor from a bank's file."""
    given = {*(_strings(change.before) if change.before else ()), *(x.description for x in proposal.lines)}
    in_marks = [text for line in proposal.lines if line.typed for text in (line.description, line.bank_id, line.cheque)]
    return [*(text for text in _strings(change.entry) if text not in given), *in_marks]


def typed_metadata(change: Change) -> list[tuple[str, str]]:
    written = set(metadata(change.before)) if change.before else set()
    return [pair for pair in metadata(change.entry) if pair not in written]


def _strings(entry: Entry) -> list[str]:
    texts = [entry.payee, entry.narration] if isinstance(entry, Transaction) else entry.strings
    return [*texts, *(value for _, value in metadata(entry))]
