"""Checks that nothing changes in the period that `locked_through` closes. Clearing an entry is no change."""

from collections.abc import Iterator

from ledger_agents.checks.levels import hold
from ledger_agents.domain.entries import Entry, Posting, Transaction
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.rules import Rules


def check_lock(entry: Entry, rules: Rules) -> Iterator[Finding]:
    if rules.locked_through and entry.date <= rules.locked_through:
        message = f"{entry.date} is in the period that is locked through {rules.locked_through}."
        yield hold("locked-period", message, "Book a correction after that date, or move locked_through back.")


def only_clears(was: Entry, entry: Entry) -> bool:
    """Returns whether a change does no more than add marks and turn `!` into `*`."""
    if not isinstance(was, Transaction) or not isinstance(entry, Transaction):
        return False
    flag_is_fine = entry.flag == was.flag or (was.flag, entry.flag) == ("!", "*")
    return (
        flag_is_fine
        and [figures(posting) for posting in was.postings] == [figures(posting) for posting in entry.postings]
        and was.replace(flag="", postings=(), file="", line=0) == entry.replace(flag="", postings=(), file="", line=0)
    )


def figures(posting: Posting) -> tuple[object, ...]:
    """Returns all that a posting adds to the books. Metadata is left out, since a mark replaces a typed `check`."""
    return posting.account, posting.number, posting.currency, posting.weight, posting.lot
