"""Calls the reviewer's proof, and gives it only the statements, the books and the claims to check."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ledger_agents.agents.work import Findings, Plan
from ledger_agents.checks.levels import graded
from ledger_agents.checks.proof.holds import holds, holds_while_unloaded
from ledger_agents.checks.proof.reconciled import Evidence, proved
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Balance
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.domain.rebase import rebase
from ledger_agents.domain.reconciliation import Reconciliation
from ledger_agents.matching.deduplicate import StatementLines
from ledger_agents.reconciliation.report import reconciliations
from ledger_agents.rules_file.load import complete

if TYPE_CHECKING:  # a status is proved without a chat
    from ledger_agents.agents.messages import Drafted


def _evidence(statement_lines: StatementLines) -> Evidence:
    rejected = [line for line in statement_lines.lines if line.key in statement_lines.rejected]
    return Evidence(statement_lines.statements, statement_lines.earlier, rejected)


def line_findings(plan: Plan, after: Books) -> Findings:
    """Returns the proof's findings on a plan's bank lines. `after` is the trial load, with Beancount's errors.

    An approval is not judged again. It names a part of a plan that was judged on the same books, and the lines that
    it leaves out would make their postings look unaccounted for.
    """
    if plan.approved is not None:
        return {}
    found = holds(
        plan.proposals, _evidence(plan.facts.statement_lines), plan.facts.books, plan.facts.statement_lines.answered
    )
    unloaded, rules = holds_while_unloaded(plan.proposals, after), complete(plan.facts.rules)
    return {name: graded([*unloaded.get(name, ()), *found.get(name, ())], rules) for name in found | unloaded}


def with_proof(
    reports: Sequence[Reconciliation], statement_lines: StatementLines, books: Books, unwritten: Sequence[Proposal] = ()
) -> list[Reconciliation]:
    """Returns the reports, each with the outcome of its proof. `unwritten` proposals count as written."""
    evidence, changes = _evidence(statement_lines), rebase(unwritten, books).changes
    return [proved(report, evidence, books, changes) for report in reports]


def without_unproved_assertions(drafted: "Drafted", after: Books) -> Plan | None:
    """Returns the plan without the new assertions whose statements are not proved, or None if all are proved."""
    plan, facts = drafted.plan, drafted.plan.facts
    asserted = set(filter(None, map(newly_asserted, drafted.assertions)))
    if not asserted:
        return None
    reports = reconciliations(facts.statement_lines, facts.books, plan.to_write)
    reports = with_proof(
        [each for each in reports if (each.account, each.currency) in asserted], facts.statement_lines, after
    )
    failed = {(each.account, each.currency): each.unproved[0] for each in reports if not each.proved}
    if not failed:
        return None
    any_left = any(newly_asserted(change) not in failed for change in drafted.assertions)
    return replace(
        plan,
        proposals=[proposal for proposal in plan.proposals if any_left or not proposal.is_assertions_only],
        unasserted=plan.unasserted.union(failed),
        notes=(
            *plan.notes,
            *(f"No balance assertion is written for {name}. {why}" for (name, _), why in failed.items()),
        ),
    )


def newly_asserted(change: Change) -> tuple[str, str] | None:
    """Returns the account and currency of the assertion that the change adds, if it adds one."""
    added = change.after
    if change.before or not isinstance(added, Balance):
        return None
    return added.account, added.amount.currency
