"""Reads the ledger's past transfers between the user's own accounts, and the words that banks have for a transfer."""

import re
from collections import defaultdict
from collections.abc import Sequence

from ledger_agents.domain.books import Books
from ledger_agents.history.postings import GUESS_FLAG, Example, example_of
from ledger_agents.history.text import folded

_LATEST = 1_000  # postings
_TRANSFER = re.compile(
    r"tran?sf|trasf|xfer|\btfr\b|\btrf\b|\bwire\b|standing order|umbuch|ubertrag|uberweis|dauerauftrag|virement|"
    r"\bvir\b|traspaso|overboek|overschrijv|overfor|giroconto|bonifico|przelew|prevod|siirto|перевод|振替|转账|"
    r"top.?up|autopay|thank you|exchange|conver|credit card|card payment$"
)


def says_transfer(text: str) -> bool:
    return bool(_TRANSFER.search(folded(text)))


def past_by_account(books: Books, account: str, incoming: bool) -> dict[str, list[Example]]:
    """Returns an account's latest confirmed entries in one direction, by their main account and newest first."""
    found = defaultdict(list)
    for entry, at in books.postings.get(account, [])[: -_LATEST - 1 : -1]:
        bank = entry.postings[at]
        if (bank.number > 0) == incoming and entry.flag != GUESS_FLAG and (example := example_of(entry, bank)):
            found[example.account].append(example)
    return dict(found)


def own_words(transfers: Sequence[Example]) -> tuple[str, str] | None:
    """Returns the payee and narration that the latest transfers share, unless the narration is a bank's text."""
    latest = [example.entry for example in transfers[:2]]
    texts = {mark.text for entry in latest for posting in entry.postings for mark in posting.marks}
    words = {(entry.payee, entry.narration) for entry in latest}
    if len(words) != 1 or (latest[0].narration and latest[0].narration in texts):
        return None
    return words.pop() if latest[0].payee or latest[0].narration else None
