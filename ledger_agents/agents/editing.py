"""How the reconciler applies a person's edit: it matches, unmatches or rebooks the proposal's lines."""

from collections.abc import Sequence
from dataclasses import replace

from ledger_agents.agents.edit import EditOrder
from ledger_agents.agents.edit_attachments import with_attachments
from ledger_agents.agents.edit_entries import chosen_by, is_relinked, with_fields, with_item_links
from ledger_agents.agents.edit_text import with_text
from ledger_agents.agents.planning import CategoriserCache
from ledger_agents.agents.work import Facts
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.rebase import rebase
from ledger_agents.matching.by_hand import match_by_hand


def with_edit(facts: Facts, order: EditOrder, categorisers: CategoriserCache) -> Facts:
    """Returns the facts with the edit among the backlog's edited proposals, in place of those that it replaces."""
    change, waiting = order.edit, {each.id: each for each in facts.backlog.waiting}
    proposal = waiting[order.proposal]
    names = dict.fromkeys([*change.together_with, order.proposal]) if change.match else [order.proposal]
    replaced = [waiting[name] for name in names]
    edited = _edited(proposal, replaced, order, facts, categorisers)
    # The lines of an unmatched transfer come together again after a reset, or when either names the other's account.
    rejoins = change.reset or any(map(_moves_parted_account, edited))
    parted = {line.key for line in proposal.parted_from if rejoins}
    replaced += [each for each in waiting.values() if parted.intersection(line.key for line in each.lines)]
    if edited and parted - {line.key for each in replaced for line in each.lines}:
        raise Refusal(
            "not-editable",
            "This line was unmatched from a transfer whose other line is decided, so that account would get the money "
            "twice. Undo or reopen the other line first.",
        )
    if rejoins:
        edited = [p.replace(unmatched=False, parted_from=(), edited_parts=("accounts",)) for p in edited]
    if not change.match and not change.unmatch:
        _require_no_clash(edited, facts)
    kept = [each for each in facts.backlog.edited if each not in replaced]
    edited = [each.replace(edited_by=order.actor, sure=False) for each in edited]
    return replace(facts, backlog=replace(facts.backlog, edited=[*edited, *kept]))


def _edited(
    proposal: Proposal, joined: Sequence[Proposal], order: EditOrder, facts: Facts, categorisers: CategoriserCache
) -> list[Proposal]:
    """Returns the proposals that replace `proposal` after the edit. A reset gives none."""
    change, books = order.edit, facts.typed_books
    rebooks = bool(change.shares(books))
    if change.reset:
        if rebooks or change.words or change.match or change.unmatch or order.typed or order.attachments:
            raise Refusal("bad-edit", "A reset drops every edit, so it goes alone. Make the new edit after it.")
        return []
    if order.typed and (change.match or change.unmatch):
        raise Refusal("bad-edit", "The text is that of the present entry. Match or unmatch first, and then edit it.")
    unmatches_trade = change.unmatch and any(line.moves_units for line in proposal.lines)
    if (proposal.books_lots or unmatches_trade) and not order.typed and not (change.match and proposal.lines):
        from ledger_agents.agents.trades import edited_trade

        return [with_attachments(edited_trade(proposal, order, books), order.attachments, books)]
    if change.cost or change.bought:
        raise Refusal("bad-edit", "Only a proposal that books units of a security has a cost or a date of purchase.")
    if order.typed:
        proposals = [retyped(proposal, order)]
    elif change.match:
        proposals = [match_by_hand([line for each in joined for line in each.lines], change.match, books)]
    elif not proposal.is_new and (change.unmatch or (rebooks and _is_only_paired(proposal, books))):
        proposals = _unmatched(proposal, Facts(facts.text, facts.rules_file), categorisers, order.actor)
    else:
        proposals = [proposal]
    if rebooks and len(proposals) > 1:
        raise Refusal("not-editable", "This proposal has several bank lines. Unmatch it first, then edit each of them.")
    first, *others = (with_fields(each, change, books, order.actor) for each in proposals)
    first = (
        with_item_links(first, proposal, facts.backlog.waiting, books) if rebooks and change.links is None else first
    )
    # Receipts follow their lines into a match or out of it.
    carried = [each for old in joined for each in old.attachments if not first.attachments]
    return [with_attachments(first, [*carried, *order.attachments], books), *others]


def retyped(proposal: Proposal, order: EditOrder) -> Proposal:
    """Returns the proposal with the entries of the edit's text."""
    if not proposal.lines:
        raise Refusal("not-editable", "Give this lot's cost and date, or type its lots in the ledger.")
    edited = with_text(proposal, order.typed).replace(lots_by_hand=proposal.books_lots or proposal.lots_by_hand)
    is_chosen = is_relinked(proposal, edited) or {"accounts", "shares"}.intersection(edited.edited_parts)
    return chosen_by(edited, order.actor) if is_chosen else edited


def _is_only_paired(proposal: Proposal, books: Books) -> bool:
    """Whether a single line is taken for the second side of a transfer that no written entry has booked to its account.

    Another account makes such a line a new entry, and the first side stays as it is written.
    """
    written = [c.before for c in proposal.changes if isinstance(c.before, Transaction)]
    own = proposal.lines[0].account
    is_booked = any(posting.account in (own, *books.funds_of(own)) for entry in written for posting in entry.postings)
    return proposal.is_transfer and len(proposal.lines) == 1 and not is_booked and not proposal.needs_account


def _unmatched(proposal: Proposal, facts: Facts, categorisers: CategoriserCache, actor: str) -> list[Proposal]:
    """Returns a new entry for each line. None uses the transfer's accounts, which would book it twice."""
    entries = [change.entry for change in proposal.changes if isinstance(change.entry, Transaction)]
    own = frozenset(
        posting.account for entry in entries for posting in entry.postings if facts.books.is_own(posting.account)
    )
    avoid = {line.key: own - {line.account, *facts.books.funds_of(line.account)} for line in proposal.lines}
    proposals = categorisers.get(facts, proposal.lines).propose(proposal.lines, avoid=avoid)
    return [
        new.replace(
            reason=f"Unmatched by {actor}" + "".join(f". {best.reason}" for best in new.suggestions[:1]),
            unmatched=True,
            edited_parts=("occurrence",),
            parted_from=tuple(line for line in proposal.lines if line not in new.lines),
        )
        for new in proposals
    ]


def _moves_parted_account(proposal: Proposal) -> bool:
    """Whether the new entry posts to the account of a line that was unmatched from it."""
    others = {line.account for line in proposal.parted_from} - {line.account for line in proposal.lines[:1]}
    return bool(proposal.new_entry and any(posting.account in others for posting in proposal.new_entry.postings))


def _require_no_clash(edited: Sequence[Proposal], facts: Facts) -> None:
    """Refuses an edit that changes a posting which another waiting line clears."""
    if not any(change.before for proposal in edited for change in proposal.changes):
        return
    ours = {proposal.id for proposal in edited}
    others = [proposal for proposal in facts.backlog.waiting if proposal.id not in ours and proposal.lines]
    if any(proposal.id in ours for proposal in rebase([*others, *edited], facts.typed_books).lost):
        raise Refusal(
            "not-editable",
            "Another waiting line clears or changes the same part of this entry. Unmatch or reset that line first.",
        )
