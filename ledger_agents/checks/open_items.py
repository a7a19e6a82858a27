"""Holds a bank line that books income or an expense while an open item fits it, which would count that twice."""

from collections.abc import Sequence

from ledger_agents.checks.levels import about, hold
from ledger_agents.domain.books import Books
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Proposal
from ledger_agents.history.open_items import OpenItems
from ledger_agents.history.postings import main_account
from ledger_agents.history.settlements import Settlements


def unsettled(proposals: Sequence[Proposal], books: Books) -> dict[str, list[Finding]]:
    """Returns the findings by proposal. An item that another of the proposals settles fits no further line."""
    new = [(p, entry) for p in proposals if p.is_new and not p.needs_account and (entry := p.new_entry)]
    if not new or not any(items := OpenItems(books)):
        return {}
    suspects = []
    for proposal, entry in new:
        account = main_account(entry, entry.postings[0].account)
        if account in items.accounts:
            items.post(entry)
        elif not books.is_own(account):
            suspects.append((proposal, entry, account))
    settlements = Settlements(items).of([proposal.lines[0] for proposal, _, _ in suspects])
    found = {}
    for proposal, entry, account in suspects:
        if settlement := settlements.get(proposal.lines[0].key):
            owed = settlement.parts[0][0].account
            if all(posting.account != owed for posting in entry.postings):
                message = f"It seems to pay {settlement}, which is open. {account} would count that a second time."
                remedy = f"Book it to {owed}, or approve it if it is something else."
                found[proposal.id] = about(entry, [hold("open-item", message, remedy, account)])
    return found
