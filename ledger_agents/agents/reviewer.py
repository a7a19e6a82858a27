"""The reviewer agent, which judges proposals by the rules and a trial load, and checks what was written."""

import datetime as dt
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from ledger_agents.agents.base import Agent, Log, Message
from ledger_agents.agents.messages import (
    Confirmed,
    Drafted,
    EditJudged,
    EditMade,
    Objections,
    Passed,
    Planned,
    Verdicts,
    Written,
)
from ledger_agents.agents.proving import line_findings, without_unproved_assertions
from ledger_agents.agents.requests import ApproveReviewed
from ledger_agents.agents.transcript import about_errors, finding_lines, findings_detail, listed
from ledger_agents.agents.work import Findings, Plan, Review
from ledger_agents.checks.levels import graded
from ledger_agents.checks.run import screen
from ledger_agents.checks.trial import verify, verify_undo
from ledger_agents.domain.books import Books
from ledger_agents.domain.draft import Draft
from ledger_agents.domain.errors import Conflict, Refusal
from ledger_agents.domain.findings import Finding, verdict_of
from ledger_agents.domain.plural import counted
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.rebase import rebase
from ledger_agents.domain.review_pass import ReviewPass
from ledger_agents.ledger.changed_files import hash_on_disk
from ledger_agents.ledger.source_text import LedgerText
from ledger_agents.reconciliation.assertion_corrections import corrections_for_undo
from ledger_agents.rules_file.load import complete

Trial = Callable[[LedgerText, Draft], Books]
MOST_ROUNDS = 10  # the reconciler's revisions, and then drafts without what it gave up


class Reviewer(Agent):
    """Gives each proposal a verdict."""

    def __init__(self, log: Log, trial: Trial) -> None:
        super().__init__("reviewer", log)
        self._trial = trial

    async def reply(self, message: Message) -> Message:
        if isinstance(message, Written):
            return _confirmation(message)
        if isinstance(message, ApproveReviewed):
            return _pass_or_redraft(message)
        if isinstance(message, EditMade):
            (found,) = screen([message.proposal], message.facts.books, message.facts.rules, dt.date.today()).values()
            return EditJudged(said="Has judged the text.", proposal=message.proposal, findings=found)
        assert isinstance(message, Drafted)
        if message.plan.withdraws:
            return self._review_withdrawal(message)
        return self._review_undo(message) if message.plan.undoes else self._review(message)

    def _review(self, drafted: Drafted) -> Message:
        plan, facts = drafted.plan, drafted.plan.facts
        entries = [proposal for proposal in plan.live if not proposal.is_assertions_only]
        waiting = [p for p in facts.backlog.waiting if plan.approved is not None and p.id not in plan.approved]
        findings = _joined(screen(entries, facts.books, facts.rules, dt.date.today(), waiting), drafted.findings)
        held = {p.id: graded(p.findings, complete(facts.rules)) for p in plan.live if p.is_assertions_only}
        findings = _joined(findings, held)
        after = facts.books
        if not _objections(plan, findings) or _deserves_all_findings(drafted):
            try:
                after = self._trial(facts.text, drafted.draft)
            except Refusal as refusal:
                findings = _joined(findings, _unverified(plan, refusal.message))
            else:
                # What was meant is worked out again here, and not taken from the writer.
                meant = [*rebase(plan.to_write, facts.books).changes, *drafted.assertions]
                findings = _joined(findings, verify(meant, facts.books, after, facts.rules))
        if objections := _objections(plan, findings):
            return _objecting(plan, objections)
        if unasserted := without_unproved_assertions(drafted, after):
            return Planned(said=listed("Stops what is not proved.", unasserted.notes), plan=unasserted)
        findings = _joined(findings, line_findings(plan, after))
        if objections := _objections(plan, {p.id: findings[p.id] for p in plan.live if p.id in findings}):
            return _objecting(plan, objections)  # the ledger's rules make a finding of the proof block
        return _final_review(drafted, {**findings, **plan.given_up}, after)

    def _review_withdrawal(self, drafted: Drafted) -> Message:
        """Judges a withdrawal as an undo, and proves that exactly the entries that were meant have changed."""
        plan, facts = drafted.plan, drafted.plan.facts
        after = self._trial(facts.text, drafted.draft)
        of_draft = verify(rebase(plan.to_write, facts.books).changes, facts.books, after, facts.rules)
        # As with an undo, a ledger that goes back to the very bytes it had may lose a file and get old errors back.
        restores = after.digest in plan.earlier_states
        unmeant = [f for found in of_draft.values() for f in found if f.rule == "unintended-change" and not restores]
        findings = verify_undo(facts.books, after, facts.rules)
        blocks = [f for f in findings if f.verdict == "block" and (not restores or f.rule == "locked-period")]
        if blocks := [*(f for found in drafted.findings.values() for f in found), *unmeant, *blocks]:
            reasons = " ".join(dict.fromkeys(f"{finding.message} {finding.remedy}" for finding in blocks))
            raise Conflict("cannot-withdraw", f"The statement's entries cannot be taken back. {reasons}")
        notes = [f"Without the statement: {finding.message}" for finding in findings]
        return _final_review(drafted.model_copy(update={"plan": replace(plan, notes=notes)}), {}, after)

    def _review_undo(self, drafted: Drafted) -> Message:
        plan, facts = drafted.plan, drafted.plan.facts
        after = self._trial(facts.text, drafted.draft)
        # A ledger that goes back to the very bytes it had may get its old errors back with them.
        restores = after.digest in plan.earlier_states
        corrections = [] if restores or plan.proposals else corrections_for_undo(facts.books, after, facts.rules)
        if corrections:
            proposal = Proposal("assertions", "balance", (), tuple(corrections), "Follows the undo")
            said = listed("Later assertions must follow the undo.", (str(change.after) for change in corrections))
            return Planned(said=said, plan=replace(plan, proposals=[proposal]))
        findings = verify_undo(facts.books, after, facts.rules)
        if blocks := [f for f in findings if f.verdict == "block" and (not restores or f.rule == "locked-period")]:
            reasons = " ".join(f"{finding.message} {finding.remedy}" for finding in blocks)
            raise Conflict("cannot-undo", f"Commit {plan.undoes} cannot be undone. {reasons}")
        notes = [f"With this undo: {finding.message}" for finding in findings]
        return _final_review(drafted.model_copy(update={"plan": replace(plan, notes=notes)}), {}, after)


def _pass_or_redraft(request: ApproveReviewed) -> Passed | Planned:
    """Passes the reviewed draft without a second trial if exactly its proposals are approved, with all their holds.

    Any other approval needs a new draft. In either case, the commit checks that no file has changed since the review.
    """
    review = request.review
    plan = replace(review.plan, proposals=request.proposals, approved=request.approved, given_up={}, round=1)
    is_same = set(request.approved) == set(review.review_pass.proposals) and bool(review.draft.edits)
    if is_same and not any(plan.stops(name, review.findings.get(name, ())) for name in request.approved):
        said = "Passes the draft that it has just tried, which is exactly what is approved."
        return Passed(said=said, hashes=_hashes(plan, review.draft, review.after), review=review)
    return Planned(said="Asks for a draft of only what is approved.", plan=plan)


def _hashes(plan: Plan, draft: Draft, after: Books) -> dict[str, str]:
    return {"draft": draft.digest, "ledger": plan.facts.books.digest, "ledger after": after.digest}


def _joined(first: Findings, second: Findings) -> Findings:
    """Merges two sets of findings without repeats. The rules and the trial load may report the same thing."""
    return {name: [*dict.fromkeys([*first.get(name, ()), *second.get(name, ())])] for name in {**first, **second}}


def _objections(plan: Plan, findings: Findings) -> Findings:
    """Returns the findings that stop a proposal, and any on the assertions (owner ""), which no one approves."""
    return {owner: found for owner, found in findings.items() if found and (not owner or plan.stops(owner, found))}


def _objecting(plan: Plan, objections: Findings) -> Objections:
    if plan.round >= MOST_ROUNDS:
        objections = {**_unverified(plan, f"The draft had faults after {plan.round} rounds."), **objections}
    said = listed(f"Objects to {counted(len(objections), 'proposal')}.", finding_lines(plan.live, objections))
    return Objections(said=said, detail=findings_detail(objections), plan=plan, findings=objections)


def _deserves_all_findings(drafted: Drafted) -> bool:
    """Whether to try a blocked draft all the same. Proposed text gets no second round to show more findings."""
    return not drafted.findings and all(p.is_text and not p.findings for p in drafted.plan.live)


def _unverified(plan: Plan, why: str) -> Findings:
    finding = Finding("cannot-verify", "block", why, "Run bean-check on the ledger, or hand in fewer lines at once.")
    return {proposal.id: [finding] for proposal in plan.live}


def _final_review(drafted: Drafted, findings: Findings, after: Books) -> Message:
    """Returns the final verdicts, or `Passed` if the draft is approved and has something to write."""
    plan, draft = drafted.plan, drafted.draft
    written = () if plan.undoes else tuple(proposal.id for proposal in plan.to_write)
    review_pass = ReviewPass(plan.facts.books.main, draft.digest, plan.facts.basis, written)
    verdicts = Counter(verdict_of(findings.get(proposal.id, ())) for proposal in plan.proposals)
    summary = f"Passes {verdicts['pass']:,}, holds {verdicts['hold']:,} and blocks {verdicts['block']:,}."
    tried = ["The trial load shows what was meant, and no new error."] if draft.edits else []
    if after.errors:
        tried.append(about_errors(after))
    kind = Passed if plan.approved is not None and draft.edits else Verdicts
    return kind(
        said=listed(
            "Passes the undo." if plan.undoes else summary,
            [*tried, *plan.notes, *finding_lines(plan.proposals, findings)],
        ),
        detail=findings_detail(findings),
        hashes=_hashes(plan, draft, after),
        review=Review(plan, findings, draft, review_pass, after),
    )


def _confirmation(written: Written) -> Confirmed:
    """Compares the files on disk with the trial load, and notes each file that differs."""
    review, receipt = written.review, written.receipt
    differing = [e.path for e in review.draft.edits if hash_on_disk(e.path) != review.after.hashes.get(e.path)]
    notes = tuple(f"{path} was edited again just after the write. Check it with bean-check." for path in differing)
    return Confirmed(
        said="\n".join(notes) or "The bytes on disk are the ones that were passed.",
        hashes={"ledger": review.after.digest},
        review=review,
        receipt=receipt.replace(notes=receipt.notes + notes),
    )
