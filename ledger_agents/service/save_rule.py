"""Saves a proposal's account as a `categorize` rule, and shows beforehand which lines the rule would take."""

import datetime as dt
import glob
import re
from collections.abc import Iterator
from itertools import groupby

from pydantic import Field

from ledger_agents.domain.books import Books
from ledger_agents.domain.category_rule import CategoryRule
from ledger_agents.domain.errors import Refusal
from ledger_agents.matching.rebook import other_sides
from ledger_agents.rules_file.load import add_category_rule
from ledger_agents.service.queue import as_seen, replanned, waiting
from ledger_agents.service.review import find
from ledger_agents.service.run import Run, perform
from ledger_agents.service.schemas import Amount, DecisionDocument, Document, ProposalDocument, other_accounts
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import audit, queue
from ledger_agents.store.queue import Queued

_MOST_LISTED = 20
_REFERENCE_DIGITS = 4


class TakenLine(Document):
    date: dt.date
    description: str
    amount: Amount
    accounts: list[str] = Field(description="Where it is booked or proposed now.")
    waits: bool


class RulePreview(Document):
    pattern: str
    account: str
    payee: str | None = Field(description="Only a payee that a person chose for this line is saved.")
    lines: list[TakenLine] = Field(description="Up to 20 that it matches. Those that went elsewhere come first.")
    past: int
    waiting: int
    elsewhere: int = Field(description="How many of all these have another account now.")


def pattern_for(description: str) -> str:
    """Returns the bank's text as a glob, with `*` for its reference numbers. Names with digits in them stay."""
    parts, named = [], False
    for word in re.findall(r"\s+|\*|[^\s*]+", description):
        parts.append("\0" if _is_reference(word, named) else glob.escape(word))
        named = named or (parts[-1] != "\0" and any(map(str.isalpha, word)))
    return re.sub(r"(?:\s*\0)+\s*", "*", "".join(parts)) if named else glob.escape(description)


def _is_reference(word: str, after_name: bool) -> bool:
    """Whether the word will differ from line to line, unlike `7-ELEVEN`, `O2`, `1AND1` or the `76` of `76 GAS`."""
    digits = sum(map(str.isdigit, word))
    if not digits or re.search(r"[^\W\d_]{5}", word):
        return digits > _REFERENCE_DIGITS
    if not any(map(str.isalpha, word)):
        return after_name or digits > _REFERENCE_DIGITS or not word.isdigit()
    return digits >= _REFERENCE_DIGITS or len(list(groupby(word, str.isdigit))) > _REFERENCE_DIGITS


def _rule_from(ledger: Ledger, item: Queued, pattern: str | None) -> CategoryRule:
    """Returns the rule, or refuses one that would miss its own line or lead to a block."""
    proposal, books = item.proposal, ledger.books()
    sides = other_sides(proposal, books) if proposal.is_editable else []
    accounts = list({posting.account for side in sides for posting in side.postings})
    if proposal.is_transfer or len(accounts) != 1 or item.status == "rejected":
        raise Refusal("no-rule", "A rule is saved from a line with one account. Choose the account first.")
    account, entry, line = accounts[0], sides[0].entry, proposal.lines[0]
    blocks = [f.message for f in item.findings if f.verdict == "block" and f.account == account]
    if not ledger.rules().postable(account) or ((known := books.accounts.get(account)) and known.closed):
        blocks.append("It is closed, or takes no postings.")
    if blocks:
        raise Refusal("no-rule", f"The reviewer blocks {account}. {blocks[0]} Choose another account first.")
    description = pattern or pattern_for(line.description)
    if not description.strip("*? "):
        raise Refusal("no-rule", "That pattern would match every line. Give some of the bank's text.")
    payee = {"payee": entry.payee} if "words" in proposal.edited_parts and proposal.new_entry and entry.payee else {}
    rule = CategoryRule.model_validate({"description": description, "account": account, **payee})
    if not rule.matches(line):
        remedy = "A pattern covers the whole text, and `*` stands for any part of it."
        raise Refusal("no-rule", f'"{description}" does not match this line, "{line.description}". {remedy}')
    return rule


def preview_rule(ledger: Ledger, name: str, pattern: str | None = None) -> RulePreview:
    """Returns the rule that `save_rule` would add, with the past and waiting lines that it matches."""
    rule = _rule_from(ledger, find(ledger, name), pattern)
    lines = [
        TakenLine(date=x.date, description=x.description, amount=x.amount, accounts=other_accounts(item), waits=True)
        for item in queue.with_status(ledger.store, ledger.main, queue.OPEN)
        for x in item.proposal.lines
        if rule.matches(x)
    ]
    count = len(lines)
    lines += _past_lines(ledger.books(), rule)
    elsewhere = [line for line in lines if line.accounts not in ([], [rule.account])]
    rest = [line for line in lines if line.accounts in ([], [rule.account])]
    return RulePreview(
        pattern=rule.description or "",
        account=rule.account,
        payee=rule.payee,
        lines=[*elsewhere, *rest][:_MOST_LISTED],
        past=len(lines) - count,
        waiting=count,
        elsewhere=len(elsewhere),
    )


def _past_lines(books: Books, rule: CategoryRule) -> Iterator[TakenLine]:
    for entry in reversed(books.transactions):
        for posting in entry.postings:
            for mark in posting.marks:
                if rule.matches_text(mark.text):
                    others = list(dict.fromkeys(p.account for p in entry.postings if p.account != posting.account))
                    date = mark.date or entry.date
                    yield TakenLine(
                        date=date, description=mark.text, amount=posting.number, accounts=others, waits=False
                    )


def save_rule(
    ledger: Ledger, name: str, version: str | None, actor: str, pattern: str | None = None
) -> DecisionDocument:
    """Adds the rule to the rules file, and returns the waiting proposals that it changes."""

    def job(run: Run) -> DecisionDocument:
        if (item := find(ledger, name)).status == "applied":
            before = waiting(ledger)
        else:
            (item,), before = as_seen(run, {name: version})
        rule = _rule_from(ledger, item, pattern)
        run.summary = f'From now on, "{rule.description}" goes to {rule.account}.'
        audit.append(ledger.store, run.decision("rule", run.summary, {"proposal": name}))
        add_category_rule(ledger.main, rule)
        now = replanned(run, before).items if before.items else {}
        changed = [ProposalDocument.of(each) for key, each in now.items() if each != before.items.get(key)]
        return DecisionDocument(run=run.id, proposals=changed, notes=[run.summary, *run.notes])

    return perform(ledger, "edit", actor, job)
