"""Searches the ledger for the reader, when the language model asks for more history."""

from collections.abc import Sequence
from itertools import islice

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Transaction
from ledger_agents.history.postings import GUESS_FLAG

ENTRIES_PER_SEARCH = 5


def search_history(books: Books, wanted: Sequence[str]) -> list[Transaction]:
    """Returns, for each search, the latest entries whose payee, narration or bank text hold all its words."""
    found: dict[Transaction, None] = {}
    for search in wanted:
        if words := search.casefold().split():
            hits = (t for t in reversed(books.transactions) if t.flag != GUESS_FLAG and _mentions(t, words))
            found.update(dict.fromkeys(islice(hits, ENTRIES_PER_SEARCH)))
    return list(found)


def _mentions(entry: Transaction, words: list[str]) -> bool:
    bank_texts = [mark.text for posting in entry.postings for mark in posting.marks]
    text = " ".join([entry.payee, entry.narration, *bank_texts]).casefold()
    return all(word in text for word in words)
