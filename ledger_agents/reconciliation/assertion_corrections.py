"""Keeps the product's earlier assertions true, unless a correction would hide a mistake."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import SIGNATURE, Balance
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.domain.rebase import rebase
from ledger_agents.domain.record import short_id
from ledger_agents.domain.rules import Rules
from ledger_agents.history.clearing import CLEARING_DAYS, OUTSTANDING_DAYS, has_cleared_near
from ledger_agents.matching.projected_books import ProjectedBooks
from ledger_agents.matching.uncleared import Place, UnclearedPosting
from ledger_agents.reconciliation.assertion_gaps import uncleared_causes

_IF_OUTSTANDING = "Delete the entry if it is a copy. Approve this by its id if the entry has yet to reach the bank."


def corrections(projected: ProjectedBooks, proposals: Sequence[Proposal], rules: Rules) -> Iterator[Change]:
    """Yields the corrections that are due when exactly these proposals are written."""
    books = projected.books
    accepts_unlisted = any(proposal.is_held_correction for proposal in proposals)
    for assertion in _own(books, rules):
        excess = _excess(books, assertion)
        moved = projected.moved(assertion.account, assertion.amount.currency, assertion.date, children=True)
        if not excess + moved:  # it will hold as it stands, also where the proposals mend what broke it
            continue
        causes = uncleared_causes(books, assertion, excess)
        follows = causes is not None and (accepts_unlisted or not _unlisted(causes, assertion, books, proposals))
        if by := moved + (excess if follows else 0):
            yield _corrected(assertion, by)


def held_corrections(books: Books, proposals: Sequence[Proposal], rules: Rules) -> list[Proposal]:
    """Returns a held proposal for the assertions that fail by postings which the statements should have listed.

    `corrections` corrects those assertions only when it is given that proposal.
    """
    reasons = []
    findings: dict[Place, Finding] = {}
    for assertion in _own(books, rules):
        excess = _excess(books, assertion)
        if unlisted := _unlisted(uncleared_causes(books, assertion, excess) or (), assertion, books, proposals):
            reasons.append(f"Corrects {_corrected(assertion, excess).after}")
            findings |= {posting.place: _finding_on(posting) for posting in unlisted}
    reason = "; ".join(reasons)
    held = Proposal(short_id(["held", reason]), "balance", (), (), reason, sure=True, findings=(*findings.values(),))
    return [held] if reasons else []


def corrections_for_undo(before: Books, after: Books, rules: Rules) -> list[Change]:
    """Returns corrections for what an undo does to the product's assertions. One that failed before keeps its gap."""
    gaps = {(each.date, each.account, each.amount.currency): _excess(before, each) for each in _own(before, rules)}
    changes = []
    for assertion in _own(after, rules):
        excess = _excess(after, assertion)
        if excess and (by := excess - gaps.get((assertion.date, assertion.account, assertion.amount.currency), 0)):
            changes.append(_corrected(assertion, by))
    return changes


def _unlisted(
    causes: Sequence[UnclearedPosting], assertion: Balance, books: Books, proposals: Sequence[Proposal]
) -> list[UnclearedPosting]:
    """Returns the postings that are too old to be outstanding, or whose amount has cleared on another entry.

    A posting that one of the proposals clears is listed after all.
    """
    doubted = [
        posting
        for posting in causes
        if not posting.written.marks
        and (
            (assertion.date - posting.date).days > (CLEARING_DAYS if posting.cheque is None else OUTSTANDING_DAYS)
            or has_cleared_near(books, posting.account, posting.amount, posting.date)
        )
    ]
    if not doubted:
        return []
    changes = rebase((proposal for proposal in proposals if proposal.lines), books).changes
    matched = {(change.before.file, change.before.line) for change in changes if change.before}
    return [posting for posting in doubted if (posting.entry.file, posting.entry.line) not in matched]


def _finding_on(posting: UnclearedPosting) -> Finding:
    entry = posting.entry
    message = (
        f"The assertion would count {entry} ({entry.file}:{entry.line}), of {posting.amount:f}, "
        "which the statements should have listed and did not."
    )
    return Finding("moved-assertion", "hold", message, _IF_OUTSTANDING)


def _own(books: Books, rules: Rules) -> Iterator[Balance]:
    """Yields the assertions that the product wrote and may still change."""
    for assertion in books.of_kind(Balance):
        if SIGNATURE in assertion.meta and assertion.file and not is_locked(assertion, rules):
            yield assertion


def _excess(books: Books, assertion: Balance) -> Decimal:
    asserted = assertion.amount
    return books.balance(assertion.account, asserted.currency, assertion.date, children=True) - asserted.number


def _corrected(assertion: Balance, by: Decimal) -> Change:
    asserted = assertion.amount
    return Change(assertion, assertion.replace(amount=asserted.replace(number=asserted.number + by)))


def is_locked(assertion: Balance, rules: Rules) -> bool:
    return rules.locked_through is not None and assertion.date <= rules.locked_through
