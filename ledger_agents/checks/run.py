"""Runs the checks that need no trial load on a batch of proposals.

To add a check, write a function from a `ProposedChange` to findings, and list it in `CHECKS` or `TYPED_CHECKS`.
"""

import datetime as dt
from collections.abc import Iterator, Sequence

from ledger_agents.checks import directives, typed_text, unusual_account, unusual_date, validity
from ledger_agents.checks.authorship import typed_metadata, typed_parts, typed_strings
from ledger_agents.checks.context import Context, ProposedChange
from ledger_agents.checks.documents import check_documents
from ledger_agents.checks.levels import about, graded, hold
from ledger_agents.checks.locked_period import check_lock, figures, only_clears
from ledger_agents.checks.open_items import unsettled
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Directive, Document, Transaction
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.rules import Rules
from ledger_agents.rules_file.load import complete

REVISABLE = frozenset({"closed-account", "not-yet-open", "unknown-account", "wrong-currency", "not-postable"})
"""The rules that the reconciler may answer with another account. Their findings name the account to replace."""

_NO_ACCOUNT = Finding("no-account", "hold", "There is no suggestion for the other account.", "Choose an account.")
_TYPED_STATEMENT = Finding(
    "typed-statement",
    "hold",
    "An assistant typed this line, so it is not the bank's word.",
    "Compare it with the bank's statement and approve it, or hand in the bank's own file.",
)
_OPENING = hold("opening-balance", "It books an opening balance.", "Approve it if the account had that balance.")


def screen(
    proposals: Sequence[Proposal], books: Books, rules: Rules, today: dt.date, waiting: Sequence[Proposal] = ()
) -> dict[str, list[Finding]]:
    """Returns the findings on each proposal, by its id. `waiting` are others that may settle open items."""
    context = Context(proposals, books, complete(rules), today)
    held = unsettled([*proposals, *waiting], books)
    return {p.id: graded([*_check_proposal(p, context), *held.get(p.id, ())], context.rules) for p in proposals}


def _check_proposal(proposal: Proposal, context: Context) -> Iterator[Finding]:
    yield from proposal.findings
    if any(line.typed for line in proposal.lines):
        yield _TYPED_STATEMENT
    if proposal.needs_account:
        if not proposal.books_lots:  # its own finding says what it needs
            yield _NO_ACCOUNT
        return
    if proposal.is_opening and all(found.rule != _OPENING.rule for found in proposal.findings):
        yield _OPENING
    changes = context.changes_of(proposal)
    for change in changes:
        before, after = change.edit.before, change.edit.after
        if not (before and after and only_clears(before, after)):
            yield from about(before or change.entry, (finding for check in CHECKS for finding in check(change)))
    for change in changes if typed_parts(proposal) else ():
        yield from about(
            change.edit.before or change.entry, (found for check in TYPED_CHECKS for found in check(change))
        )


def locked_period(change: ProposedChange) -> Iterator[Finding]:
    return check_lock(change.entry, change.context.rules)


def forged_location(change: ProposedChange) -> Iterator[Finding]:
    if change.edit.after:
        yield from validity.forged_location(typed_metadata(change.edit))


def future_date(change: ProposedChange) -> Iterator[Finding]:
    if change.is_new:
        yield from unusual_date.check_future(change.entry, change.context.today, change.context.rules)


def directive_accounts(change: ProposedChange) -> Iterator[Finding]:
    if isinstance(change.edit.after, Directive):
        yield from directives.check_accounts(change.edit.after, change.chart)


def unbalanced(change: ProposedChange) -> Iterator[Finding]:
    if change.after and (not change.before or validity.residual(change.before) != validity.residual(change.after)):
        yield from validity.check_sum(change.after, change.context.books)


def chart_rules(change: ProposedChange) -> Iterator[Finding]:
    if change.after:
        yield from change.context.limits.check(change.after, change.before)


def posting_accounts(change: ProposedChange) -> Iterator[Finding]:
    if not change.after:
        return
    old = change.before.postings if change.before else ()
    for posting in change.after.postings:
        if not any(figures(posting) == figures(other) for other in old):
            yield from change.chart.check_use(posting.account, change.after.date, posting.currency)
            yield from change.context.limits.check_spelling(posting.account)
        if not any(posting.account == other.account for other in old) and change.chooses(posting.account):
            yield from change.context.accounts.check(posting.account, change.after)


def no_effect(change: ProposedChange) -> Iterator[Finding]:
    if change.after and not change.before and all(line.amount for line in change.proposal.lines):
        yield from unusual_account.check_effect(change.after)


CHECKS = (
    locked_period,
    forged_location,
    future_date,
    directive_accounts,
    unbalanced,
    chart_rules,
    posting_accounts,
    no_effect,
)
"""The checks on every change that does more than clear an entry. An amendment is judged only on what it changes."""


def wording(change: ProposedChange) -> Iterator[Finding]:
    edit = change.edit
    return typed_text.check_wording(edit.text, typed_strings(edit, change.proposal), typed_metadata(edit))


def claimed_marks(change: ProposedChange) -> Iterator[Finding]:
    if not change.proposal.lines:
        yield from typed_text.check_marks(change.entry)


def duplicate(change: ProposedChange) -> Iterator[Finding]:
    if change.is_new and change.has_typed("occurrence"):
        yield from change.typed.check_occurrence(change.entry)


def amounts(change: ProposedChange) -> Iterator[Finding]:
    if change.has_typed("amounts"):
        yield from change.typed.check_amounts(change.entry)


def directive_kind(change: ProposedChange) -> Iterator[Finding]:
    filed = [attachment.path for attachment in change.proposal.attachments]
    if isinstance(change.entry, Directive) and not (isinstance(change.entry, Document) and change.entry.path in filed):
        yield from directives.check_kind(change.entry, change.chart)


def missing_documents(change: ProposedChange) -> Iterator[Finding]:
    if change.after:
        attached = [attachment.name for attachment in change.proposal.attachments]
        yield from check_documents(change.after, typed_metadata(change.edit), change.context.books, attached)


def currencies(change: ProposedChange) -> Iterator[Finding]:
    if isinstance(change.entry, Transaction) and change.has_typed("shares"):
        yield from change.typed.currencies.check(change.entry)


def usual_accounts(change: ProposedChange) -> Iterator[Finding]:
    if isinstance(change.entry, Transaction) and change.has_typed("accounts"):
        yield from change.typed.amounts.check_accounts(change.entry)


def extra_bank_postings(change: ProposedChange) -> Iterator[Finding]:
    """Holds a typed posting to a line's own account that no bank line shows, since it may book the line twice."""
    if not change.after or not change.has_typed("shares"):
        return
    own = {(line.account, line.currency) for line in change.proposal.lines}
    written = [figures(posting) for posting in (change.before.postings if change.before else ()) if not posting.marks]
    for posting in change.after.postings:
        if (posting.account, posting.currency) in own and not posting.marks and figures(posting) not in written:
            moves = f"{posting.account} by {posting.number:f} {posting.currency}"
            remedy = "Take that posting out, unless another line of the bank will clear it."
            yield hold("extra-bank-posting", f"It also moves {moves}, which the bank's line does not show.", remedy)


def far_date(change: ProposedChange) -> Iterator[Finding]:
    if change.after and change.is_new and change.has_typed("date"):
        yield from change.context.dates(change.typed).check(change.after.date)


TYPED_CHECKS = (
    wording,
    claimed_marks,
    duplicate,
    amounts,
    directive_kind,
    missing_documents,
    currencies,
    usual_accounts,
    extra_bank_postings,
    far_date,
)
"""The checks for slips, on proposals of which a person, script or model typed a part."""
