"""The ledger as Beancount alone reads it, and the edits that a person makes to it by hand."""

from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from beancount import loader
from beancount.core.data import Balance, Transaction

from tests.months.model.bank import BANK, OPENING, SAVINGS, SHOPS

_SHOPS = (*SHOPS, "SERVICE CHARGE", "TRAM TICKET", "CITY CINEMA", "JUNIPER COFFEE", "DA VITO")
ACCOUNT_OF = {shop: f"Expenses:{shop.title().replace(' ', '')}" for shop in _SHOPS}
ACCOUNT_OF |= {"TRANSFER TO SAVINGS": SAVINGS, "TRANSFER FROM CHECKING": BANK}
# Rules make every line's account sure, so that only its identity can keep a line from being written unattended.
RULES = "categorize:\n" + "".join(f'  - {{description: "{s}*", account: "{a}"}}\n' for s, a in ACCOUNT_OF.items())
LEDGER = "".join(
    f"2025-01-01 open {account} USD\n"
    for account in sorted({*OPENING, *ACCOUNT_OF.values(), "Equity:Opening", "Expenses:Other"})
) + "".join(
    f'\n2025-01-01 * "Opening"\n  {account}  {amount} USD\n  Equity:Opening\n'
    for account, amount in OPENING.items()
    if amount
)


class Posting(NamedTuple):
    """A posting on an account of the bank. The date and the text are its mark's."""

    account: str
    date: date | None
    amount: Decimal
    text: str
    line: int  # where its entry starts


@lru_cache(8)
def read(text):
    """The postings after the opening balances, and Beancount's errors."""
    entries, errors, _ = loader.load_string(text)
    return [
        Posting(p.account, p.meta.get("date"), p.units.number, p.meta.get("source_desc", ""), entry.meta["lineno"])
        for entry in entries
        if isinstance(entry, Transaction) and entry.narration != "Opening"
        for p in entry.postings
        if p.account in OPENING
    ], errors


def cut_out(text, line):
    """The text without the entry that starts on a line, and that entry."""
    lines = text.splitlines(keepends=True)
    end = next((i for i in range(line, len(lines)) if not lines[i].startswith(" ")), len(lines))
    return "".join(lines[: line - 1] + lines[end:]), "".join(lines[line - 1 : end])


def without_failing_assertions(text):
    failing = {error.entry.meta["lineno"] for error in read(text)[1] if isinstance(error.entry, Balance)}
    for line in sorted(failing, reverse=True):
        text = cut_out(text, line)[0]
    return text


def unpaired(choices):
    """Gives each position one of its choices, no choice twice, and returns the positions that are left without."""
    taken = {}

    def place(position, tried):
        for choice in choices[position]:
            if choice not in tried:
                tried.add(choice)
                if choice not in taken or place(taken[choice], tried):
                    taken[choice] = position
                    return True
        return False

    return [position for position in range(len(choices)) if not place(position, set())]
