"""The reconciler's first plan and its revisions, made by matching and categorising."""

from collections.abc import Sequence
from dataclasses import replace

from ledger_agents.agents.imported_others import with_other_entries
from ledger_agents.agents.work import Facts, Findings, Plan, state_of
from ledger_agents.categories.categorize import Categoriser
from ledger_agents.checks.levels import graded
from ledger_agents.checks.run import REVISABLE
from ledger_agents.domain.dependencies import NEEDS_BLOCKED, left_behind
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.rebase import rebase
from ledger_agents.domain.record import short_id
from ledger_agents.domain.statement import Line
from ledger_agents.domain.waiting_text import finding_on, with_awaited
from ledger_agents.history.combined_funds import Combined
from ledger_agents.matching.funds import plan_with_funds, with_fund_findings
from ledger_agents.matching.identity.questions import hold_for
from ledger_agents.reconciliation.assertion_corrections import held_corrections
from ledger_agents.reconciliation.assertions import assertion_changes

MOST_REVISIONS = 3


class CategoriserCache:
    """Keeps a ledger's trained categoriser for as long as the books and rules stay the same."""

    def __init__(self) -> None:
        self._kept: tuple[str, Categoriser] | None = None

    def get(self, facts: Facts, lines: Sequence[Line] = ()) -> Categoriser:
        """Returns a categoriser for the accounts of the facts' statements and of `lines`."""
        accounts = {*(account for account, _ in facts.statement_lines.by_account), *(line.account for line in lines)}
        funded = Combined(facts.books, accounts).funded
        state = " ".join([state_of(facts.books.digest, facts.rules_file), *funded])
        if not self._kept or self._kept[0] != state:
            self._kept = state, Categoriser(facts.books, facts.rules, funded)
        return self._kept[1]


def first_plan(facts: Facts, categorisers: CategoriserCache) -> list[Proposal]:
    """Returns the proposals for the open lines, the bank's corrections and the balance assertions that are due."""
    edited = _edits_that_still_apply(facts)
    # An edited new entry is offered to matching again, in case the user has typed it in since.
    fixed = [proposal for proposal in edited if not proposal.is_new or proposal.unmatched]
    edited_keys = {line.key for proposal in edited for line in proposal.lines}
    lines = [line for line in facts.statement_lines.open if line.key not in edited_keys]
    trades = None
    if any(statement.is_brokerage for statement in facts.statement_lines.statements):
        from ledger_agents.agents.trades import Trades, without_idle_opens

        trades = Trades(facts, lines)
        edited, lines = list(map(without_idle_opens, edited)), trades.other_lines
        fixed += trades.proposals
    hints, added_words = [p for p in facts.backlog.edited if not p.books_lots], facts.statement_lines.added_words
    new_entries = categorisers.get(facts).propose(lines, corrections=hints, added_words=added_words) if lines else []
    new_entries = trades.with_habits(new_entries) if trades else new_entries
    new_entries += [proposal for proposal in edited if proposal.is_new and not proposal.unmatched]
    proposals = [*plan_with_funds(facts.statement_lines, new_entries, facts.typed_books, facts.rules, fixed), *fixed]
    proposals = with_awaited(proposals, facts.typed_books, facts.backlog.texts)
    proposals = with_other_entries(proposals, facts.imported)
    if due := assertion_changes(facts.statement_lines, facts.books, (), facts.rules):
        reason = "; ".join(f"{'Corrects' if change.before else 'Asserts'} {change.after}" for change in due)
        # This proposal lets due assertions be written alone. The writer works out their changes with each draft.
        proposals.append(Proposal(short_id(reason), "balance", (), (), reason, sure=True, confidence=1.0))
    proposals += held_corrections(facts.books, proposals, facts.rules)
    dismissed = {proposal.id for proposal in facts.backlog.rejected if not proposal.lines}
    proposals = [_with_question(p, facts) for p in proposals if p.id not in dismissed]
    corrections = [p for p in facts.statement_lines.corrections if p.lines[0].key not in edited_keys]
    proposals = _with_line_findings([*proposals, *corrections], facts)
    return with_fund_findings(proposals, facts.statement_lines, facts.books)


def set_aside(proposals: Sequence[Proposal], facts: Facts) -> Findings:
    """Returns the findings on proposals that await text. They are drafted and reviewed once the text is written."""
    held = {text.id: finding_on(text) for text in facts.backlog.texts}
    return {p.id: [*graded(p.findings, facts.rules), *(held[name] for name in p.awaits)] for p in proposals if p.awaits}


def _edits_that_still_apply(facts: Facts) -> list[Proposal]:
    """Returns the edited proposals with their current lines. An edit lapses if the bank changes the amount."""
    current = {key: line for line in facts.statement_lines.open for key in (line.key, *line.copies)}
    edited_marks = {line.mark() for p in facts.backlog.edited if p.corrects_a_mark for line in p.lines}
    corrected = (p.lines[0] for p in facts.statement_lines.corrections if not p.question)
    current |= {line.key: line for line in corrected if line.mark() in edited_marks}
    kept = []
    for proposal in (proposal for proposal in facts.backlog.edited if not proposal.books_lots):
        if all(line.key in current and current[line.key].amount == line.amount for line in proposal.lines):
            lines = tuple(current.pop(line.key) for line in proposal.lines)
            name = proposal.id if proposal.corrects_a_mark else min(line.key for line in lines)
            kept.append(proposal.replace(id=name, lines=lines))
    lost = rebase(kept, facts.typed_books).lost
    return [proposal for proposal in kept if proposal not in lost]


def _with_question(proposal: Proposal, facts: Facts) -> Proposal:
    question = next(filter(None, (facts.statement_lines.questions.get(line.key) for line in proposal.lines)), None)
    return proposal.replace(question=question) if question or proposal.question else proposal


def _with_line_findings(proposals: list[Proposal], facts: Facts) -> list[Proposal]:
    """Returns the proposals with their questions' holds and the findings on their lines and statements."""
    by_line: dict[str, tuple[Finding, ...]] = {}
    for statement in facts.statement_lines.statements:
        for line in statement.lines if statement.findings else ():
            by_line[line.key] = (*by_line.get(line.key, ()), *statement.findings)

    def held(proposal: Proposal) -> Proposal:
        asked = [hold_for(proposal.question)] if proposal.question else []
        read = [finding for line in proposal.lines for finding in (*by_line.get(line.key, ()), *line.findings)]
        is_stale = proposal.edited_by and not proposal.books_lots  # it has the findings of an earlier plan
        own = () if is_stale else proposal.findings
        return proposal.replace(findings=tuple(dict.fromkeys([*asked, *own, *read])), sure=proposal.sure and not asked)

    return [held(proposal) if proposal.lines else proposal for proposal in proposals]


def revised(plan: Plan, objections: Findings, categorisers: CategoriserCache) -> Plan:
    """Returns the next round's plan: unusable accounts are replaced, and other stopped proposals are given up."""
    may_revise = plan.approved is None and plan.round <= MOST_REVISIONS
    mendable = [p for p in plan.live if may_revise and p.id in objections and _is_mendable(p, objections[p.id])]
    avoided = dict(plan.avoided)
    for proposal in mendable:
        blamed = {finding.account for finding in objections[proposal.id] if finding.verdict == "block"}
        avoided[proposal.id] = avoided.get(proposal.id, frozenset()) | blamed
    lines = [proposal.lines[0] for proposal in mendable]
    again = categorisers.get(plan.facts).propose(lines, avoid=avoided) if lines else []
    mended = {
        old.id: new.replace(sure=False, findings=old.findings, runners_up=old.runners_up, question=old.question)
        for old, new in zip(mendable, again, strict=True)
    }
    objections = {**{name: [NEEDS_BLOCKED] for name in left_behind(plan.live, objections)}, **objections}
    unasserted = [f"No balance assertion is written: {finding.message}" for finding in objections.get("", ())]
    return replace(
        plan,
        proposals=[mended.get(proposal.id, proposal) for proposal in plan.proposals],
        given_up={**plan.given_up, **{name: f for name, f in objections.items() if name and name not in mended}},
        avoided=avoided,
        assertions=plan.assertions and not unasserted,
        round=plan.round + 1,
        notes=(*plan.notes, *unasserted),
    )


def _is_mendable(proposal: Proposal, findings: Sequence[Finding]) -> bool:
    """Whether choosing another account could remove every block on the proposal."""
    if not proposal.is_new or proposal.edited_by or proposal.lines[0].trade or proposal.is_imported_whole:
        return False
    own = proposal.lines[0].account
    return all(f.rule in REVISABLE and f.account not in ("", own) for f in findings if f.verdict == "block")
