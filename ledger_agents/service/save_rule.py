"""Saves a proposal's account as a `categorize` rule."""

import glob
import re

from ledger_agents.domain.category_rule import CategoryRule
from ledger_agents.domain.errors import Refusal
from ledger_agents.matching.rebook import other_sides
from ledger_agents.rules_file.load import add_category_rule
from ledger_agents.service.queue import as_seen, replanned
from ledger_agents.service.run import Run, perform
from ledger_agents.service.schemas import DecisionDocument, ProposalDocument
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import audit

_REFERENCE = re.compile(r"(?:\s*[^\s*]*\d[^\s*]*)+\s*")


def pattern_for(description: str) -> str:
    """Returns the bank's text as a glob. Words with digits become `*`, because they differ from line to line."""
    words = _REFERENCE.split(description)
    return "*".join(map(glob.escape, words)) if any(map(str.isalpha, "".join(words))) else glob.escape(description)


def save_rule(
    ledger: Ledger, name: str, version: str | None, actor: str, pattern: str | None = None
) -> DecisionDocument:
    """Adds the rule to the rules file, and returns the waiting proposals that it changes."""

    def job(run: Run) -> DecisionDocument:
        (item,), before = as_seen(run, {name: version})
        sides = other_sides(item.proposal, ledger.books()) if item.proposal.is_editable else []
        accounts = list({posting.account for side in sides for posting in side.postings})
        if item.proposal.is_transfer or len(accounts) != 1:
            raise Refusal("no-rule", "A rule is saved from a line with one account. Choose the account first.")
        entry = sides[0].entry
        description = pattern or pattern_for(item.proposal.lines[0].description)
        if not description.strip("*? "):
            raise Refusal("no-rule", "That pattern would match every line. Give some of the bank's text.")
        payee = {"payee": entry.payee} if item.proposal.edited_by and item.proposal.new_entry and entry.payee else {}
        rule = CategoryRule.model_validate({"description": description, "account": accounts[0], **payee})
        run.summary = f'From now on, "{description}" goes to {accounts[0]}.'
        audit.append(ledger.store, run.decision("rule", run.summary, {"proposal": name}))
        add_category_rule(ledger.main, rule)
        now = replanned(run, before).items
        changed = [ProposalDocument.of(each) for key, each in now.items() if each != before.items.get(key)]
        return DecisionDocument(run=run.id, proposals=changed, notes=[run.summary, *run.notes])

    return perform(ledger, "edit", actor, job)
