"""Reconciles statements with a ledger, and reports the outcome for each bank line."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence, Set
from functools import partial

from ledger_agents.agents.transcript import about_errors
from ledger_agents.agents.work import Facts
from ledger_agents.domain.entries import within
from ledger_agents.domain.statement import Line, Source
from ledger_agents.service.describe import corrections
from ledger_agents.service.forget import read_again
from ledger_agents.service.missing_months import missing_months
from ledger_agents.service.planned_accounts import planned_accounts
from ledger_agents.service.queue import Waiting, plan_all, waiting
from ledger_agents.service.run import Outcome, Run, perform
from ledger_agents.service.schemas import (
    Apply,
    EntryDocument,
    LineOutcome,
    ProposalDocument,
    QuestionDocument,
    RunDocument,
    is_sure,
    other_accounts,
)
from ledger_agents.service.workspace import Ledger
from ledger_agents.service.write import (
    awaited_by,
    is_chosen,
    require_second_person,
    without_unmet_needs,
    write,
    write_texts,
)
from ledger_agents.statements.formats.registry import sole_member
from ledger_agents.store.queue import Queued
from ledger_agents.store.statements import reading_id


def reconcile(
    ledger: Ledger,
    sources: Sequence[Source],
    apply: Apply,
    actor: str,
    run_id: str | None = None,
    progress: Callable[[str], object] = str,
    taken_back: Set[str] = frozenset(),
    *,
    unattended: bool = False,
) -> RunDocument:
    """Plans the statements' lines, and writes those that `apply` allows.

    `taken_back` holds proposal ids and line keys that only a person may write. An `unattended` run also leaves the
    lines that await proposed text.
    """
    # A zipped file is the same statement as the file itself. An inbox knows its files by their own bytes.
    sources = [each if each.in_place else each.replace(data=sole_member(each.name, each.data)) for each in sources]
    job = partial(
        _reconcile, sources=_without_copies(sources), apply=apply, taken_back=taken_back, unattended=unattended
    )
    return perform(ledger, "reconcile", actor, job, run_id, progress)


def _without_copies(sources: Sequence[Source]) -> list[Source]:
    """Returns the first of the files that have the same bytes and account, as a sync client's copy has."""
    first: dict[tuple[bytes, str], Source] = {}
    for source in sources:
        first.setdefault((source.data, source.account), source)
    return list(first.values())


def _reconcile(
    run: Run, sources: Sequence[Source], apply: Apply, taken_back: Set[str], unattended: bool
) -> RunDocument:
    if apply != "none":
        require_second_person(run.ledger.rules(), run.actor, [run.actor])
    outcome, planned = plan_all(run, waiting(run.ledger), sources, flag_guesses=apply == "all")
    texts = _write_awaited(run, outcome.review.plan.facts, planned) if apply == "all" and not unattended else []
    if texts:
        outcome, planned = plan_all(run, waiting(run.ledger), sources, flag_guesses=True)
    facts, items = outcome.review.plan.facts, planned.items
    keys = {line.key for statement in facts.handed_in for line in statement.lines}
    accounts = {statement.account for statement in facts.handed_in}
    with_dropped = keys | {doubt.key for statement in facts.handed_in for doubt in statement.dropped}
    ours = [name for name, item in items.items() if _belongs(item, with_dropped, accounts)]
    due = [items[name] for name in ours if is_chosen(items[name], apply) and not items[name].proposal.awaits]
    chosen = [item for item in due if taken_back.isdisjoint(_names(item))]
    if len(chosen) < len(due):
        run.notes.append("Some lines were taken out or rejected once. Only a person can write them.")
    if chosen := without_unmet_needs(chosen, items):
        outcome, items = write(run, chosen, planned, outcome.review)

    by_key = {line.key: item for item in items.values() for line in item.proposal.lines}
    lines = [_outcome(line, by_key, facts) for line in facts.statement_lines.lines if line.key in keys]
    run.summary = ", ".join(f"{count:,} {status}" for status, count in Counter(line.status for line in lines).items())
    names = list(dict.fromkeys(reading_id(each.source, each.account) for each in facts.handed_in))
    if any(source.answers for source in sources):  # waiting files may have been read with these files' earlier answers
        read_again(run, set(names))
    books = run.ledger.books()  # the proof is of the ledger as it is after the write
    reconciled = planned_accounts(facts.statement_lines, facts.books, books, [*items.values()], facts.backlog.texts)
    return RunDocument(
        run=run.id,
        statements=names,
        lines=lines,
        other_proposals=[ProposalDocument.of(items[name]) for name in ours if _is_beside(items[name], keys)],
        accounts=[each for each in reconciled if each.account in accounts],
        skipped=dict(facts.skipped),
        unread=[reading.unread for reading in facts.readings if reading.unread],
        diff="".join(each.diff for each in (*texts, outcome)),
        commit=outcome.commit,
        notes=[
            *facts.warnings,
            *missing_months(facts.handed_in),
            *run.notes,
            *filter(None, [about_errors(outcome.review.after)]),
        ],
    )


def _write_awaited(run: Run, facts: Facts, planned: Waiting) -> list[Outcome]:
    """Writes the texts that the new files' lines await. Text that is held is left to a person."""
    keys = {line.key for statement in facts.handed_in for line in statement.lines}
    lines = [
        i for i in planned.items.values() if i.proposal.awaits and is_chosen(i, "all") and _belongs(i, keys, set())
    ]
    passing = [item for item in lines if not any(text.findings for text in awaited_by([item], planned))]
    return [outcome for outcome in write_texts(run, passing, planned) if outcome.commit]


def _belongs(item: Queued, keys: set[str], accounts: set[str]) -> bool:
    """Whether the proposal concerns this run's files. Other files' lines keep waiting, whatever `--apply` says."""
    proposal = item.proposal
    if proposal.account:
        return proposal.account in accounts
    if proposal.is_opening:
        return bool(
            proposal.new_entry and any(within(p.account, a) for p in proposal.new_entry.postings for a in accounts)
        )
    asks = proposal.question is not None and proposal.question.key in keys
    has_line = any(line.key in keys for line in proposal.lines)
    return proposal.is_assertions_only or has_line or asks


def _is_beside(item: Queued, keys: set[str]) -> bool:
    """Whether the proposal has none of this run's lines, and so must be listed separately."""
    return all(line.key not in keys for line in item.proposal.lines)


def _names(item: Queued) -> list[str]:
    return [item.proposal.id, *(key for line in item.proposal.own_lines for key in (line.key, *line.copies))]


def _outcome(line: Line, by_key: Mapping[str, Queued], facts: Facts) -> LineOutcome:
    if line.key in facts.statement_lines.known:
        reason = "The bank took it back" if line.key in facts.statement_lines.withdrawn else "Cleared earlier"
        return LineOutcome.of(line, action="known", status="known", reason=reason)
    if line.key in facts.statement_lines.rejected:
        keys, reason = {line.key, *line.copies}, "Rejected earlier; reopen it to take that back"
        name = next((p.id for p in facts.backlog.rejected if any(each.key in keys for each in p.own_lines)), None)
        return LineOutcome.of(line, action="new", status="rejected", reason=reason, proposal=name)
    item = by_key[line.key]
    return LineOutcome.of(
        line,
        action=item.proposal.action,
        status=item.status,
        sure=is_sure(item),
        confidence=item.proposal.confidence,
        reason=item.proposal.reason,
        accounts=[account for account in other_accounts(item) if account != line.account],
        entries=EntryDocument.after(item.proposal.changes),
        suggestions=item.proposal.suggestions,
        runners_up=item.proposal.runners_up,
        findings=item.findings,
        corrections=corrections(item.proposal),
        question=QuestionDocument.of(item),
        proposal=item.proposal.id,
        version=item.version,
    )
