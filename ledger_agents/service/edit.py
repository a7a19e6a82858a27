"""A person changes a waiting proposal. The result goes back to the reviewer, and counts for similar lines."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, field_validator

from ledger_agents.agents.wording import subject
from ledger_agents.agents.work import Facts
from ledger_agents.domain.books import Books
from ledger_agents.domain.combined import Combined, spread
from ledger_agents.domain.entries import Directive, Posting, Transaction
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.proposal import Proposal
from ledger_agents.ledger import render
from ledger_agents.ledger.style import Style
from ledger_agents.matching.by_hand import match_by_hand
from ledger_agents.matching.fees import with_fee_account
from ledger_agents.policy.rules_file import load_rules
from ledger_agents.service.backlog import waiting
from ledger_agents.service.current import as_seen, brought_up_to_date, replanned
from ledger_agents.service.decide import approve_in
from ledger_agents.service.documents import DecisionDocument, ProposalDocument
from ledger_agents.service.propose import propose_in
from ledger_agents.service.run import Run, perform
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import audit

_Text = Annotated[str, Field(max_length=1000)]
_MOST_ITEMS = 100
_MOST_DIGITS = 24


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

    account: _Text | None = Field(default=None, description="Books the line to this account, as a new entry.")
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
    meta: dict[_Text, _Text] | None = Field(default=None, max_length=_MOST_ITEMS)
    match: list[_Text] | None = Field(
        default=None, min_length=1, max_length=_MOST_ITEMS, description="Candidates to clear."
    )
    together_with: list[_Text] = Field(
        default=[], max_length=_MOST_ITEMS, description="Proposals whose lines join `match`."
    )
    unmatch: bool = Field(default=False, description="Makes a new entry of each of its lines.")


def edit(ledger: Ledger, name: str, version: str | None, change: Edit, actor: str) -> DecisionDocument:
    """Gives every proposal that the edit has changed, the edited one first."""
    return perform(ledger, "edit", actor, lambda run: _edit(run, name, version, change))


def _edit(run: Run, name: str, version: str | None, change: Edit) -> DecisionDocument:
    chosen, before = as_seen(run, {**dict.fromkeys(change.together_with), name: version})
    item = before.items[name]
    if not all(each.proposal.lines for each in chosen):
        raise Refusal("not-editable", "Only a bank line can be edited. Reject this proposal, and propose other text.")
    books = run.ledger.books()
    if change.match:
        edited = [match_by_hand([line for each in chosen for line in each.proposal.lines], change.match, books)]
    elif item.proposal.needs_account and item.proposal.action != "new" and change.account is not None:
        edited = [with_fee_account(item.proposal, change.account.strip())]
    else:
        edited = _as_new_entries(run, item.proposal, change)
    run.summary = f"Edits {subject(item.proposal)}."
    detail = {"proposal": name, "edit": change.model_dump(mode="json", exclude_unset=True)}
    audit.append(run.ledger.store, run.decision("edit", run.summary, detail))

    replaced = {each.proposal.id for each in chosen} if change.match else {name}
    backlog = [p for p in before.backlog().edited if p.id not in replaced]
    now = replanned(run, replace(before, edited=[*(p.but(edited_by=run.actor, sure=False) for p in edited), *backlog]))
    keys = {line.key for line in item.proposal.lines}
    ours = [each for each in now.items.values() if keys.intersection(line.key for line in each.proposal.lines)]
    others = [i for n, i in now.items.items() if i not in ours and i.version != before.version_of(n)]
    return DecisionDocument(run=run.id, proposals=[ProposalDocument.of(i) for i in (*ours, *others)], notes=run.notes)


def _as_new_entries(run: Run, proposal: Proposal, change: Edit) -> list[Proposal]:
    rebooks = change.account is not None or change.splits is not None
    books, fresh = run.ledger.books(), [proposal]
    if proposal.action != "new" and (change.unmatch or rebooks):
        facts = Facts(run.ledger.session.text(), load_rules(run.ledger.main))
        fresh = run.ledger.learnt.categoriser(facts, proposal.lines).propose(proposal.lines)
        fresh = [new.but(unmatched=True) for new in fresh]
    elif not proposal.new_entry:
        raise Refusal(
            "not-editable", "This line clears an entry that is already written. Unmatch it to make a new one."
        )
    if rebooks and len(fresh) > 1:
        raise Refusal("not-editable", "This proposal has several bank lines. Unmatch it first, then edit each of them.")
    return [_with_fields(each, change, books, run.actor) for each in fresh]


def _with_fields(proposal: Proposal, change: Edit, books: Books, actor: str) -> Proposal:
    entry = proposal.new_entry
    assert entry
    splits = change.splits or ([Split(account=change.account)] if change.account is not None else None)
    splits = [*(splits or ()), *(change.funds or ())]
    tags = entry.tags if change.tags is None else tuple(sorted({tag.strip().lstrip("#") for tag in change.tags} - {""}))
    entry = entry.but(
        payee=entry.payee if change.payee is None else change.payee.strip(),
        narration=entry.narration if change.narration is None else change.narration.strip(),
        tags=tags,
        meta=entry.meta if change.meta is None else tuple(change.meta.items()),
        postings=_legs(entry, splits, books, proposal.lines[0].account) if splits else entry.postings,
    )
    render.entry_lines(entry, Style())  # refuses what cannot be written, while the person is still there
    if splits:
        is_unfinished = len(Combined(books, [proposal.lines[0].account]).entry(entry).postings) < 2
        proposal = proposal.but(needs_account=is_unfinished, confidence=1.0, reason=f"Chosen by {actor}")
    return proposal.with_entry(entry)


def _legs(entry: Transaction, splits: Sequence[Split], books: Books, account: str) -> tuple[Posting, ...]:
    """Splits that name funds of the line's account replace the bank's side, and the others replace the other side."""
    combined = Combined(books, [account])
    bank = combined.entry(entry).postings[0]
    spelt = {name.casefold(): name for name in books.accounts} | {name: name for name in books.accounts}
    names = [split.account.strip() for split in splits]
    named = [(spelt.get(x) or spelt.get(x.casefold(), x), s.amount) for x, s in zip(names, splits, strict=True)]
    funds = _shares([each for each in named if each[0] in combined.banks], bank.number, bank.currency)
    others = _shares([each for each in named if each[0] not in combined.banks], -bank.number, bank.currency)
    own = [leg for leg in entry.postings if leg is entry.postings[0] or leg.account in combined.banks]
    if funds:
        funds = [bank.but(account=funds[0].account)] if len(funds) == 1 else spread(bank.but(marks=()), bank, funds)
    return (*(funds or own), *(others or (leg for leg in entry.postings if leg not in own)))


def _shares(splits: Sequence[tuple[str, Decimal | None]], total: Decimal, currency: str) -> list[Posting]:
    rest = total - sum(amount for _, amount in splits if amount is not None)
    blanks = sum(amount is None for _, amount in splits)
    if splits and (blanks > 1 or (rest and not blanks)):
        raise Refusal("bad-split", f"The legs must sum to {total:f} {currency}. Leave one amount out for the rest.")
    return [Posting(account, rest if amount is None else amount, currency) for account, amount in splits]


def open_account(ledger: Ledger, account: str, date: dt.date | None, actor: str) -> DecisionDocument:
    """Adds an account to the chart, as a step of its own. Without a date, it is early enough for all that waits."""

    def job(run: Run) -> DecisionDocument:
        days = [line.date for item in waiting(ledger).items.values() for line in item.proposal.lines]
        opening = Directive(date or min(days, default=dt.date.today()), "open", account.strip())
        proposed = propose_in(run, render.directive_head(opening, Style()), apply=False)
        if proposed.proposal is None:
            raise Refusal("blocked", " ".join(f"{finding.message} {finding.remedy}" for finding in proposed.findings))
        if ledger.rules().separate_approver:
            return DecisionDocument(run=run.id, proposals=[], notes=["It waits for someone else's approval."])
        document = approve_in(run, {proposed.proposal: None})
        brought_up_to_date(run, waiting(ledger))
        return document

    return perform(ledger, "approve", actor, job)
