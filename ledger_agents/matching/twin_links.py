"""Keeps identical new entries apart for the Beancount plugins that refuse duplicates."""

from collections import Counter
from collections.abc import Hashable

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.proposal import Proposal
from ledger_agents.matching.uncleared import entries_on

_STRICT_PLUGINS = {"beancount.plugins.noduplicates", "beancount.plugins.pedantic"}


def with_twins_linked(proposals: list[Proposal], books: Books) -> list[Proposal]:
    """Gives each new entry that has an identical twin a link of its own. The plugins ignore metadata."""
    if _STRICT_PLUGINS.isdisjoint(books.options.plugins):
        return proposals
    new = [entry for proposal in proposals if (entry := proposal.new_entry)]
    written = [entry for date in {entry.date for entry in new} for entry in entries_on(books, date)]
    counts = Counter(map(_twin_key, [*new, *written]))
    return [
        proposal.with_entry(entry.replace(links=tuple(sorted({*entry.links, f"line-{proposal.id}"}))))
        if (entry := proposal.new_entry) and counts[_twin_key(entry)] > 1
        else proposal
        for proposal in proposals
    ]


def _twin_key(entry: Transaction) -> Hashable:
    return (
        entry.date,
        entry.payee,
        entry.narration,
        frozenset((posting.account, posting.number) for posting in entry.postings),
    )
