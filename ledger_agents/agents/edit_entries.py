"""Puts an edit's accounts, payee, narration, tags, links and metadata into a proposal's entries."""

import re
from collections.abc import Sequence

from ledger_agents.agents.edit import Edit
from ledger_agents.domain.attachment import DOCUMENT_KEY
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.history.open_items import OpenItems
from ledger_agents.history.settlements import Settlements
from ledger_agents.ledger import render
from ledger_agents.ledger.entry_text import respelt
from ledger_agents.ledger.style import Style
from ledger_agents.matching.rebook import Share, rebooked, with_funds

_ABOUT_ACCOUNT = re.compile(r"\. (?:Chosen by|Choose an account)")
_NUMBER = re.compile(r"\d+(?:[-/]\d+)*")


def with_fields(proposal: Proposal, change: Edit, books: Books, actor: str) -> Proposal:
    """Returns the proposal with the edit's accounts and words."""
    olds = proposal.changes
    if shares := change.shares(books):
        if len(shares) > 1 and (empty := next((account for account, amount in shares if amount == 0), None)):
            raise Refusal("bad-split", f"The part for {empty} is zero. Give it an amount, or leave it out.")
        proposal = _with_accounts(proposal, shares, books, actor)
    changes = tuple(_with_words(each, change) for each in proposal.changes)
    if any(old.text for old in olds):
        pairs = zip(olds, changes, strict=True)
        changes = tuple(respelt(old, new.after) if isinstance(new.after, Transaction) else new for old, new in pairs)
    if change.payee is not None:
        proposal = proposal.replace(edited_parts=tuple(sorted({*proposal.edited_parts, "words"})))
    for entry in (
        each.after for each in changes if isinstance(each.after, Transaction) and not (each.before or each.text)
    ):
        render.entry_lines(entry, Style())  # refuses what cannot be written, while the person is still there
    edited = proposal.replace(changes=changes)
    return chosen_by(edited, actor) if change.links is not None and is_relinked(proposal, edited) else edited


def is_relinked(before: Proposal, edited: Proposal) -> bool:
    """Whether a new entry has lost a link, and so no longer pays the item that its reason names."""
    was, now = before.new_entry, edited.new_entry
    return bool(before.is_new and was and now and not set(was.links) <= set(now.links))


def chosen_by(proposal: Proposal, actor: str) -> Proposal:
    """Returns the proposal with a reason and a confidence that say that a person chose its accounts."""
    found = [] if proposal.is_new else _ABOUT_ACCOUNT.split(proposal.reason)[:1]
    return proposal.replace(confidence=1.0, reason=". ".join([*found, f"Chosen by {actor}"]))


def with_item_links(edited: Proposal, before: Proposal, waiting: Sequence[Proposal], books: Books) -> Proposal:
    """Returns a new entry that was moved to the account of an open item with the links of the items that it pays."""
    if not edited.is_new or not (entry := edited.new_entry) or any(change.text for change in edited.changes):
        return edited
    had = {posting.account for posting in before.new_entry.postings} if before.new_entry else set()
    items = OpenItems(books)
    if not (added := items.accounts.keys() & {posting.account for posting in entry.postings} - had):
        return edited
    for other in waiting:
        if other.id != before.id and other.new_entry:
            items.post(other.new_entry)
    line = edited.lines[0]
    settlement = Settlements(items).of([line]).get(line.key)
    if not settlement or any(item.account not in added for item, _ in settlement.parts):
        return edited
    return edited.with_entry(entry.replace(links=tuple(sorted({*entry.links, *settlement.links}))))


def _with_accounts(proposal: Proposal, named: list[Share], books: Books, actor: str) -> Proposal:
    """Returns the proposal with the named accounts. The bank account's own funds replace the bank's side."""
    own = proposal.lines[0].account
    in_bank = {own, *books.funds_of(own)} if books.funds_of(own) else set()
    funds, shares = ([share for share in named if (share[0] in in_bank) == side] for side in (True, False))
    edited = with_funds(proposal, funds, books) if funds else proposal
    edited = rebooked(edited, shares, books) if shares else edited
    for account, _ in named:
        render.word("account", account)
    if edited.changes == proposal.changes and not proposal.is_new:
        return proposal
    parts = set(proposal.edited_parts)
    if shares:
        parts = (parts - {"shares", "amounts"}) | {"accounts"}
    for side in (side for side in (funds, shares) if len(side) > 1):
        accounts = {account for account, _ in side}
        entries = [c.after for c in edited.changes if isinstance(c.after, Transaction)]
        directions = {
            posting.number > 0 for entry in entries for posting in entry.postings if posting.account in accounts
        }
        parts.add("shares")
        if len(directions) > 1:  # so the bank's amount does not bound them
            parts.add("amounts")
    return chosen_by(edited, actor).replace(
        needs_account=proposal.needs_account and not shares, edited_parts=tuple(sorted(parts))
    )


def _with_words(change: Change, edit: Edit) -> Change:
    entry = change.after
    if not isinstance(entry, Transaction) or not edit.words:
        return change
    # The ledger's own metadata, and a receipt's link, go only when they are named.
    meta = {k: v for k, v in entry.meta if edit.meta is None or change.before or k.startswith(DOCUMENT_KEY)}
    meta = {key: value for key, value in (meta | (edit.meta or {})).items() if value or key not in (edit.meta or {})}
    links = entry.links if edit.links is None else _labels(edit.links, "^")
    narration = entry.narration if change.before else _renumbered(entry, links)
    entry = entry.replace(
        payee=entry.payee if edit.payee is None else edit.payee.strip(),
        narration=narration if edit.narration is None else edit.narration.strip(),
        tags=entry.tags if edit.tags is None else _labels(edit.tags, "#"),
        links=links,
        meta=tuple(meta.items()),
    )
    render.entry_lines(entry.replace(postings=(), meta=tuple((edit.meta or {}).items())), Style())
    return change.replace(after=entry)


def _renumbered(entry: Transaction, links: Sequence[str]) -> str:
    """Returns the narration with the new links' numbers in place of the old links'. A bank's text stays as it is."""
    old, new = (", ".join(found[0] for link in its if (found := _NUMBER.search(link))) for its in (entry.links, links))
    is_banks = any(mark.text == entry.narration for posting in entry.postings for mark in posting.marks)
    if not old or not new or is_banks or ", ".join(_NUMBER.findall(entry.narration)) != old:
        return entry.narration
    return entry.narration.replace(old, new)


def _labels(given: Sequence[str], sign: str) -> tuple[str, ...]:
    return tuple(sorted({label.strip().lstrip(sign) for label in given} - {""}))
