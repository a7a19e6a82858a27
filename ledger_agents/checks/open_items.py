"""Holds an entry that books income or an expense while an open item fits it, which would count that twice."""

from collections.abc import Iterator, Sequence

from ledger_agents.checks.levels import about, hold
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.statement import Line
from ledger_agents.history.open_items import OpenItems
from ledger_agents.history.postings import main_account
from ledger_agents.history.settlements import Settlements


def unsettled(proposals: Sequence[Proposal], books: Books) -> dict[str, list[Finding]]:
    """Returns the findings by proposal. An item that another of the proposals settles fits no further line."""
    new = [(proposal, entry) for proposal in proposals for entry in _new_entries(proposal)]
    if not new or not any(items := OpenItems(books)):
        return {}
    suspects = []
    for at, (proposal, entry) in enumerate(new):
        line = proposal.lines[0] if proposal.lines else _as_line(entry, f"typed-{at}", items)
        account = line and main_account(entry, entry.postings[0].account if proposal.lines else line.account)
        if not line or not account or account in items.accounts:
            items.post(entry)
        elif not books.is_own(account):
            suspects.append((proposal, entry, line, account))
    settlements = Settlements(items).of([line for _, _, line, _ in suspects])
    found: dict[str, list[Finding]] = {}
    for proposal, entry, line, account in suspects:
        # Typed text says what it is for, so an equal amount alone is no reason to doubt it.
        if (settlement := settlements.get(line.key)) and (proposal.lines or settlement.is_named):
            owed = settlement.parts[0][0].account
            if all(posting.account != owed for posting in entry.postings):
                message = f"It seems to pay {settlement}, which is open. {account} would count that a second time."
                remedy = f"Book it to {owed}, or approve it if it is something else."
                found.setdefault(proposal.id, []).extend(about(entry, [hold("open-item", message, remedy, account)]))
    return found


def _new_entries(proposal: Proposal) -> Iterator[Transaction]:
    """Yields the entry of a new line, or the transactions of proposed text."""
    if not proposal.lines:
        yield from (c.after for c in proposal.changes if not c.before and isinstance(c.after, Transaction))
    elif proposal.is_new and not proposal.needs_account and proposal.new_entry:
        yield proposal.new_entry


def _as_line(entry: Transaction, key: str, items: OpenItems) -> Line | None:
    """Returns the line that a bank would show for a typed entry, unless the entry is an invoice or pays one."""
    if any(items.accounts.get(posting.account) == "items" for posting in entry.postings):
        return None
    money = (p for p in entry.postings if items.books.is_own(p.account) and p.account not in items.accounts)
    if not (bank := max(money, key=lambda posting: abs(posting.number), default=None)):
        return None
    text = " ".join([entry.payee, entry.narration, *entry.links])
    return Line(entry.date, bank.number, bank.currency, text, account=bank.account, key=key)
