"""A person's edit of a waiting proposal, as the front ends take it."""

import datetime as dt
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, field_validator

from ledger_agents.domain.attachment import Attachment
from ledger_agents.domain.books import Books
from ledger_agents.domain.proposal import Change
from ledger_agents.matching.rebook import Share

_Text = Annotated[str, Field(max_length=1000)]
_MOST_ITEMS = 100
_MOST_DIGITS = 24
_LONGEST_TEXT = 100_000


class Split(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    account: _Text
    amount: Decimal | None = Field(
        default=None,
        max_digits=_MOST_DIGITS,
        description="Signed as the posting, so an expense is positive. One posting may leave it out.",
    )

    @field_validator("amount")
    @classmethod
    def _can_be_written_out(cls, amount: Decimal | None) -> Decimal | None:
        """`max_digits` does not count trailing zeros, and 0e-999999999 has a gigabyte of them."""
        if amount is not None and abs(int(amount.as_tuple().exponent)) > _MOST_DIGITS:
            raise ValueError(f"write the amount with at most {_MOST_DIGITS} decimal places")
        return amount


class Edit(BaseModel):
    """Changes to a waiting proposal. A field that is left out stays as it is."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    text: str | None = Field(
        default=None,
        max_length=_LONGEST_TEXT,
        description="The whole entry as Beancount text, as `GET …/entry` gives it. The other fields apply after it.",
    )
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
    links: list[_Text] | None = Field(
        default=None, max_length=_MOST_ITEMS, description="A payment settles the invoices that have its links."
    )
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
    cost: Decimal | None = Field(
        default=None, gt=0, lt=10**12, decimal_places=8, description="What an opening or transferred lot cost, in all."
    )
    bought: dt.date | None = Field(default=None, description="When that lot was bought, or the lot that a sale takes.")
    unmatch: bool = Field(default=False, description="Makes a new entry of each of its lines.")
    reset: bool = Field(default=False, description="Alone: drops its edits, so that it is planned afresh.")

    @property
    def words(self) -> bool:
        """Whether the edit gives a payee, a narration, tags, links or metadata."""
        return any(field is not None for field in (self.payee, self.narration, self.tags, self.links, self.meta))

    def shares(self, books: Books) -> list[Share]:
        """Returns the accounts and amounts, with each account spelt as the chart has it."""
        splits = self.splits or ([Split(account=self.account)] if self.account is not None else [])
        splits = [*splits, *(self.funds or ())]
        spelt = {name.casefold(): name for name in books.accounts}
        names = [split.account.strip() for split in splits]
        accounts = [name if name in books.accounts else spelt.get(name.casefold(), name) for name in names]
        return [(account, split.amount) for account, split in zip(accounts, splits, strict=True)]


@dataclass(frozen=True)
class EditOrder:
    """An edit, with the id of the proposal that it changes and the name of the person who makes it."""

    proposal: str
    edit: Edit
    actor: str
    attachments: tuple[Attachment, ...] = ()
    typed: tuple[Change, ...] = ()  # the entries of the edit's text, once the reader has parsed it
