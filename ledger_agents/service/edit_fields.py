"""Works out the fields of the edit that would reproduce a proposal, so that the web page can restore it."""

from collections.abc import Iterable
from typing import Any

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Posting, Transaction, successors
from ledger_agents.domain.lots import Cost
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.rebase import rebase
from ledger_agents.history.combined_funds import Combined
from ledger_agents.matching.clear import weight_of
from ledger_agents.matching.rebook import other_sides
from ledger_agents.matching.uncleared import CandidateIds, UnclearedPosting


class EditFields:
    def __init__(self, books: Books) -> None:
        self._books = books
        self._ids: dict[int, CandidateIds] = {}

    def as_edit(self, proposal: Proposal) -> dict[str, Any]:
        """Returns the fields of an `Edit`. Accounts and amounts are left out where no single edit could set them."""
        if proposal.asks_for_cost:
            lot = proposal.given_lot or Cost()
            return {"cost": lot.total and f"{lot.total:f}", "bought": lot.date and str(lot.date)}
        sides = other_sides(proposal, self._books) if proposal.is_editable else []
        if not sides:
            return {}
        entry, line = sides[0].entry, proposal.lines[0]
        cleared = self.cleared(proposal) if proposal.new_entry is None and len(proposal.lines) == 1 else []
        fields: dict[str, Any] = {"match": cleared} if cleared else {}
        if len(sides) == 1 or proposal.new_entry:
            fields |= {"payee": entry.payee, "narration": entry.narration, "tags": entry.tags, "meta": dict(entry.meta)}
            fields |= {"links": entry.links} if entry.links else {}
        if len(sides) > 1:
            return fields
        combined = Combined(self._books, [line.account])
        if combined.funded and len(proposal.lines) == 1:
            fields["funds"] = _splits(posting for posting in entry.postings if posting.account in combined.banks)
        postings = sides[0].postings
        if postings and all(weight_of(posting).currency == line.currency and not posting.cost for posting in postings):
            fields["splits"] = _splits(postings)
        return fields

    def cleared(self, proposal: Proposal) -> list[str]:
        """Returns the candidate ids of the written postings that the proposal clears in its first line's account."""
        account = proposal.lines[0].account
        combined = Combined(self._books, [account])
        ids = self._ids.setdefault(id(combined.books), CandidateIds(combined.books))
        return [
            ids.candidate(UnclearedPosting.of(change.before, index)).id
            for change in rebase([combined.proposal(proposal)], combined.books).changes
            if isinstance(change.before, Transaction) and isinstance(change.after, Transaction)
            for index, (was, now) in enumerate(
                zip(change.before.postings, successors(change.before, change.after)[0], strict=True)
            )
            if now and was.account == account and was.marks != now.marks
        ]


def _splits(postings: Iterable[Posting]) -> list[dict[str, str]]:
    return [{"account": posting.account, "amount": f"{weight_of(posting).number:f}"} for posting in postings]
