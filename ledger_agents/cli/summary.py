"""Prints runs and decisions: what needs a person comes first, and the rest is counted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from ledger_agents.cli.display import (
    Shown,
    answer_hint,
    finding_lines,
    proposal_lines,
    reconciliation_lines,
    say,
    show_diff,
)
from ledger_agents.cli.entry_lines import Part
from ledger_agents.domain.findings import Finding, repeated, without_entry
from ledger_agents.domain.plural import counted
from ledger_agents.domain.reconciliation import Reconciliation
from ledger_agents.service.proposal_state import RANKS, state_of_document
from ledger_agents.service.schemas import DecisionDocument, LineOutcome, RunDocument

_MOST_LISTED = 3  # a decision on more proposals than this is summed up
_MOST_READ = 20  # lines with the same finding
_MOST_SHOWN = 50  # proposals, and findings that several share
_MOST_OUTSTANDING = 4


def _is_routine(item: Shown) -> bool:
    return item.sure or item.status in ("known", "rejected")


def listing(items: Sequence[Shown], *, fold: bool) -> Iterator[Sequence[Part]]:
    """Yields the items' lines, most in need of attention first.

    With `fold`, routine items are only counted, and so are all after the first few dozen.
    """
    shared = repeated(item.findings for item in items if not item.question)
    is_folded = [fold and (_is_routine(item) or _is_only_held_by(item, shared)) for item in items]
    listed = [item for item, folded in zip(items, is_folded, strict=True) if not folded]
    listed.sort(key=lambda item: RANKS[state_of_document(item)])
    most = _MOST_SHOWN if fold else None
    for finding, count in islice(shared.items(), most):
        yield [(f"On {counted(count, 'line')}:", "bold")]
        yield from finding_lines([finding])
    said = dict(islice(shared.items(), most))
    for item in listed[:most]:
        yield from proposal_lines(item, said=said)
    if left_off := listed[len(listed[:most]) :]:
        yield [(f"And {len(left_off):,} more, which are counted below. --verbose lists them all.", "bold")]
    if listed or shared:
        yield []
    yield from _counts([item for item, folded in zip(items, is_folded, strict=True) if folded] + left_off)


def _is_only_held_by(item: Shown, shared: dict[Finding, int]) -> bool:
    """Whether the item's only findings are on more lines than anyone would read, such as a statement's hold."""
    return (
        bool(item.findings)
        and not item.question
        and all(shared.get(without_entry(finding), 0) > _MOST_READ for finding in item.findings)
    )


def _counts(items: Sequence[Shown]) -> Iterator[Sequence[Part]]:
    states = Counter(map(state_of_document, items))
    for state in sorted(states, key=RANKS.__getitem__):
        actions = Counter(item.action for item in items if state_of_document(item) == state)
        kinds = ", ".join(f"{count:,} {action}" for action, count in actions.most_common())
        if state in ("cleared", "rejected"):
            yield [(f"{states[state]:,} {state}{' earlier' * isinstance(items[0], LineOutcome)}", "dim")]
        else:
            yield [(f"{states[state]:,} {state}", "green" if state in ("sure", "written") else "yellow"), f": {kinds}"]


def _once_each(lines: Sequence[LineOutcome]) -> list[LineOutcome]:
    """Returns the lines, with the entries and reason of a proposal only on the first of its lines."""
    seen: set[str | None] = set()
    kept = []
    for line in lines:
        kept.append(line.model_copy(update={"entries": [], "reason": ""}) if line.proposal in seen else line)
        seen |= {line.proposal} - {None}
    return kept


def show_run(run: RunDocument, ledger: str, *, diff: bool = False, verbose: bool = False) -> None:
    lines = _once_each([line for line in run.lines if line.status != "known" or not verbose])
    say(*listing([*lines, *run.other_proposals], fold=not verbose))
    if diff and run.diff:
        say("", [("Written:" if run.commit else "Approving everything would write:", "bold")])
        show_diff(run.diff)
    say("")
    waiting = {line.account for line in run.lines if line.status == "waiting"}
    for each in run.accounts:
        if each.proved and not verbose and not each.hints and not any(item.stale for item in each.outstanding):
            say(_reconciled(each, each.account in waiting))
        else:
            say(*reconciliation_lines(each, each.account in waiting, None if verbose else _MOST_OUTSTANDING))
    say("", *run.notes)
    if skipped := ", ".join(f"{count:,} {kind}" for kind, count in run.skipped.items()):
        say(f"Rows that are not booked lines: {skipped}.")
    say(*_next_steps(run, ledger))
    if run.unread:
        say([(f"Not read, so none of their lines is in this run: {', '.join(run.unread)}", "bold red")])


def _reconciled(account: Reconciliation, some_wait: bool) -> list[Part]:
    outstanding = sum(item.amount for item in account.outstanding)
    return [
        (f"{account.account} ({account.currency}) at {account.end}", "bold"),
        ": ",
        (f"Reconciled{' once what waits is approved' * some_wait}.", "green"),
        f" Bank {account.bank_balance:,f}" if account.bank_balance is not None else "",
        f", {len(account.outstanding):,} outstanding {outstanding:,f}" if account.outstanding else "",
        f", books {account.book_balance:,f}.",
    ]


def _next_steps(run: RunDocument, ledger: str) -> list[str]:
    statuses = Counter(line.status for line in run.lines)
    tally = ", ".join(f"{count:,} {status}" for status, count in statuses.items())
    undecided = {"waiting", "blocked"} & {*statuses, *(proposal.status for proposal in run.other_proposals)}
    steps = [f"Lines: {tally or 'none'}. Transcript: ledger-agents audit show {run.run}"]
    steps.append(
        f"Written. To take it back: ledger-agents undo {ledger} {run.commit}"
        if run.commit
        else "Nothing was written. --verbose lists every line, and --diff shows the exact edits."
    )
    steps += answer_hint([*run.lines, *run.other_proposals], ledger)
    if undecided:
        steps.append(f"To decide what waits: ledger-agents review {ledger}")
    return steps


def show_decision(decision: DecisionDocument, *, diff: bool = False) -> None:
    proposals = decision.proposals
    say(*(listing(proposals, fold=False) if len(proposals) <= _MOST_LISTED else _counts(proposals)))
    if diff:
        show_diff(decision.diff)
    say(*decision.notes)
    if decision.commit:
        say(f"Written as commit {decision.commit}.")
    if not (proposals or decision.notes or decision.commit):
        say("Nothing to do.")
