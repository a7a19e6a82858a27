"""What an edit says, and the proposal that results from it."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, field_validator

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Posting, Transaction, successors
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.domain.rebase import rebase
from ledger_agents.history.combined_funds import Combined
from ledger_agents.ledger import render
from ledger_agents.ledger.render import Style
from ledger_agents.matching.clear import weight_of
from ledger_agents.matching.rebook import Share, other_sides, rebooked, with_funds
from ledger_agents.matching.uncleared import CandidateIds, UnclearedPosting


class Restater:
    def __init__(self, books: Books) -> None:
        self._books = books
        self._ids: dict[int, CandidateIds] = {}

    def as_edit(self, proposal: Proposal) -> dict[str, Any]:
        """The fields of an `Edit`. They say nothing of the booking where no single edit could make it."""
        sides = other_sides(proposal, self._books) if proposal.is_editable else []
        if not sides:
            return {}
        entry, line = sides[0].entry, proposal.lines[0]
        fields = self._match(proposal) if proposal.new_entry is None and len(proposal.lines) == 1 else {}
        if len(sides) == 1 or proposal.new_entry:
            fields |= {"payee": entry.payee, "narration": entry.narration, "tags": entry.tags, "meta": dict(entry.meta)}
        if len(sides) > 1:
            return fields
        combined = Combined(self._books, [line.account])
        if combined.funded and len(proposal.lines) == 1:
            fields["funds"] = _splits(leg for leg in entry.postings if leg.account in combined.banks)
        legs = sides[0].legs
        if legs and all(weight_of(leg).currency == line.currency and not leg.cost for leg in legs):
            fields["splits"] = _splits(legs)
        return fields

    def _match(self, proposal: Proposal) -> dict[str, Any]:
        account = proposal.lines[0].account
        combined = Combined(self._books, [account])
        ids = self._ids.setdefault(id(combined.books), CandidateIds(combined.books))
        cleared = [
            ids.candidate(UnclearedPosting.of(change.before, index)).id
            for change in rebase([combined.proposal(proposal)], combined.books).changes
            if isinstance(change.before, Transaction) and isinstance(change.after, Transaction)
            for index, (was, now) in enumerate(
                zip(change.before.postings, successors(change.before, change.after)[0], strict=True)
            )
            if now and was.account == account and was.marks != now.marks
        ]
        return {"match": cleared} if cleared else {}


def _splits(legs: Iterable[Posting]) -> list[dict[str, str]]:
    return [{"account": leg.account, "amount": f"{weight_of(leg).number:f}"} for leg in legs]


_Text = Annotated[str, Field(max_length=1000)]
_MOST_ITEMS = 100
_MOST_DIGITS = 24
_ABOUT_ACCOUNT = re.compile(r"\. (?:Chosen by|Choose an account)")


class Split(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    account: _Text
    amount: Decimal | None = Field(
        default=None,
        max_digits=_MOST_DIGITS,
        description="Signed as the posting, so an expense is positive. One leg may leave it out.",
    )

    @field_validator("amount")
    @classmethod
    def _can_be_written_out(cls, amount: Decimal | None) -> Decimal | None:
        """`max_digits` does not count trailing zeros, and 0e-999999999 has a gigabyte of them."""
        if amount is not None and abs(int(amount.as_tuple().exponent)) > _MOST_DIGITS:
            raise ValueError(f"write the amount with at most {_MOST_DIGITS} decimal places")
        return amount


class Edit(BaseModel):
    """What is left out stays as it is."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    account: _Text | None = Field(
        default=None, description="Books the line to this account. An entry that it clears is changed."
    )
    splits: list[Split] | None = Field(default=None, min_length=1, max_length=_MOST_ITEMS, description="Or to several.")
    funds: list[Split] | None = Field(
        default=None,
        min_length=1,
        max_length=_MOST_ITEMS,
        description="The funds that the line moves, where its account has some. `account` may also name a fund.",
    )
    payee: _Text | None = None
    narration: _Text | None = None
    tags: list[_Text] | None = Field(default=None, max_length=_MOST_ITEMS)
    meta: dict[_Text, _Text] | None = Field(
        default=None,
        max_length=_MOST_ITEMS,
        description="A written entry keeps its other keys. An empty value removes a key.",
    )
    match: list[_Text] | None = Field(
        default=None, min_length=1, max_length=_MOST_ITEMS, description="Candidates to clear."
    )
    together_with: list[_Text] = Field(
        default=[], max_length=_MOST_ITEMS, description="Proposals whose lines join `match`."
    )
    unmatch: bool = Field(default=False, description="Makes a new entry of each of its lines.")
    reset: bool = Field(default=False, description="Alone: drops its edits, so that it is planned afresh.")

    @property
    def words(self) -> bool:
        """Whether the edit gives a payee, a narration, tags or metadata."""
        return any(field is not None for field in (self.payee, self.narration, self.tags, self.meta))

    def shares(self, books: Books) -> list[Share]:
        """Returns the accounts and amounts, with each account spelt as the chart has it."""
        splits = self.splits or ([Split(account=self.account)] if self.account is not None else [])
        splits = [*splits, *(self.funds or ())]
        spelt = {name.casefold(): name for name in books.accounts}
        names = [split.account.strip() for split in splits]
        accounts = [name if name in books.accounts else spelt.get(name.casefold(), name) for name in names]
        return [(account, split.amount) for account, split in zip(accounts, splits, strict=True)]


def with_fields(proposal: Proposal, change: Edit, books: Books, actor: str) -> Proposal:
    """Returns the proposal with the edit's accounts and words."""
    if shares := change.shares(books):
        proposal = _with_accounts(proposal, shares, books, actor)
    changes = tuple(_with_words(each, change) for each in proposal.changes)
    for entry in (each.after for each in changes if isinstance(each.after, Transaction) and not each.before):
        render.entry_lines(entry, Style())  # refuses what cannot be written, while the person is still there
    return proposal.replace(changes=changes)


def _with_accounts(proposal: Proposal, named: list[Share], books: Books, actor: str) -> Proposal:
    """Shares that name funds of the line's account replace the bank's side, and the others replace the other side."""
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
        directions = {leg.number > 0 for entry in entries for leg in entry.postings if leg.account in accounts}
        parts.add("shares")
        if len(directions) > 1:  # so the bank's amount does not bound them
            parts.add("amounts")
    found = [] if proposal.is_new else _ABOUT_ACCOUNT.split(proposal.reason)[:1]
    return edited.replace(
        needs_account=proposal.needs_account and not shares,
        confidence=1.0,
        reason=". ".join([*found, f"Chosen by {actor}"]),
        edited_parts=tuple(sorted(parts)),
    )


def _with_words(change: Change, edit: Edit) -> Change:
    entry = change.after
    if not isinstance(entry, Transaction) or not edit.words:
        return change
    tags = entry.tags if edit.tags is None else tuple(sorted({tag.strip().lstrip("#") for tag in edit.tags} - {""}))
    meta = dict(entry.meta) if edit.meta is None or change.before else {}  # the ledger's own goes only when named
    meta = {key: value for key, value in (meta | (edit.meta or {})).items() if value or key not in (edit.meta or {})}
    entry = entry.replace(
        payee=entry.payee if edit.payee is None else edit.payee.strip(),
        narration=entry.narration if edit.narration is None else edit.narration.strip(),
        tags=tags,
        meta=tuple(meta.items()),
    )
    render.entry_lines(entry.replace(postings=(), meta=tuple((edit.meta or {}).items())), Style())
    return change.replace(after=entry)
