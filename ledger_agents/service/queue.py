"""Loads the queue for a chat, stores the chat's result in it, and keeps it up to date with the ledger."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from ledger_agents.agents.work import Backlog, Review, state_of
from ledger_agents.domain import waiting_text
from ledger_agents.domain.dependencies import declared_by
from ledger_agents.domain.errors import Conflict, NotFound
from ledger_agents.domain.findings import Finding, verdict_of
from ledger_agents.domain.proposal import Answer, Proposal
from ledger_agents.domain.record import short_id
from ledger_agents.domain.statement import Period, Source, Statement
from ledger_agents.domain.trades import NEW_SECURITY
from ledger_agents.rules_file.load import load_rules
from ledger_agents.service import readings
from ledger_agents.service.confirmed_layouts import released
from ledger_agents.service.superseded import damaged, delete, misplaced, superseded
from ledger_agents.service.workspace import Ledger
from ledger_agents.statements.scoring.confirmation import lifts_when_confirmed
from ledger_agents.store import answers, queue, statements
from ledger_agents.store.answers import StoredAnswer
from ledger_agents.store.queue import Queued
from ledger_agents.store.statements import Received, id_of

if TYPE_CHECKING:  # reading the queue needs no agents
    from ledger_agents.agents.edit import EditOrder
    from ledger_agents.service.run import Outcome, Run


@dataclass(frozen=True)
class Waiting:
    """A ledger's open proposals, and the statements that they came from."""

    items: Mapping[str, Queued]
    received: Sequence[Received] = ()
    rejected: Sequence[Proposal] = ()
    answers: Mapping[str, Answer] = field(default_factory=dict)
    stored_near: Callable[[Sequence[Statement]], Sequence[Statement]] = lambda _: ()
    written_keys: Callable[[Period], Collection[str]] = lambda _: ()

    def backlog(self) -> Backlog:
        proposals = [item.proposal for item in self.items.values()]
        edited = [proposal for proposal in proposals if proposal.edited_by]
        received = [each.statement for each in self.received]
        return Backlog(
            received, self.rejected, edited, proposals, self.answers, self.stored_near, self.texts(), self.written_keys
        )

    def texts(self) -> list[Proposal]:
        """Returns the proposed text that can still be approved, with the reviewer's findings on it."""
        texts = (item for item in self.items.values() if item.proposal.is_text and item.status == "waiting")
        return [item.proposal.replace(findings=item.findings) for item in texts]

    def without(self, gone: Sequence[Received]) -> "Waiting":
        """Returns the queue as if the statements had never been handed in. Its proposals stay."""
        files = {(each.statement.source, each.statement.account, each.statement.currency) for each in gone}

        def stays(statement: Statement) -> bool:
            return (statement.source, statement.account, statement.currency) not in files

        return replace(
            self,
            received=[each for each in self.received if stays(each.statement)],
            stored_near=lambda near: list(filter(stays, self.stored_near(near))),
        )

    def version_of(self, name: str) -> str | None:
        return self.items[name].version if name in self.items else None


def waiting(ledger: Ledger, also: Iterable[str] = ()) -> Waiting:
    """Loads the open proposals. `also` names more statements to plan again, although none of their lines waits."""
    store, main = ledger.store, ledger.main
    items = queue.with_status(store, main, queue.OPEN)
    received = statements.received(store, main, [*also, *(name for item in items for name in item.statements)])
    return Waiting(
        {item.proposal.id: item for item in items},
        released(store, main, received),
        [item.proposal for item in queue.with_status(store, main, ["rejected"])],
        answers={each.key: each.answer for each in answers.given(store, main)},
        stored_near=partial(statements.evidence_near, store, main),
        written_keys=partial(_written_keys, ledger),
    )


def _written_keys(ledger: Ledger, period: Period) -> set[str]:
    written = (item for item in queue.spanning(ledger.store, ledger.main, *period) if item.status == "applied")
    return {key for item in written for line in item.proposal.lines for key in (line.key, *line.copies)}


def answered(item: Queued, answer: Answer, actor: str) -> StoredAnswer:
    """Returns the record of an answer to the proposal's question."""
    assert item.proposal.question
    return StoredAnswer(item.proposal.question.key, answer, item.proposal.id, item.statements, actor)


def is_outdated(ledger: Ledger) -> bool:
    """Whether the ledger or its rules have changed since the waiting lines were planned."""
    if not queue.has_planned(ledger.store, ledger.main):
        return False
    return queue.planned_for(ledger.store, ledger.main) != state_of(ledger.session.digest(), load_rules(ledger.main))


def plan_all(
    run: "Run",
    before: Waiting,
    sources: Sequence[Source] = (),
    *,
    flag_guesses: bool = False,
    edit: "EditOrder | None" = None,
) -> tuple["Outcome", Waiting]:
    """Plans the new files together with all that waits, and leaves the result in the queue."""
    from ledger_agents.agents.requests import Reconcile

    said = f"Reconcile {', '.join(source.name for source in sources) or 'what waits'}."
    ignoring = [each.reading for each in misplaced(run.ledger, before.received, sources)]

    def planned(backlog: Backlog) -> "Outcome":
        request = Reconcile(said=said, sources=sources, backlog=backlog, flag_guesses=flag_guesses, edit=edit)
        return run.chat(request, ignoring=ignoring)

    outcome = planned(before.backlog())
    facts, main = outcome.review.plan.facts, run.ledger.main
    earlier = [*(each.statement for each in before.received), *facts.statement_lines.earlier]
    if gone := damaged(run.ledger, earlier, facts.handed_in):  # that is known only once the new files are read
        run.notes += [f"{each.statement.file} replaces the earlier file that did not add up." for each in gone]
        before = before.without(gone)
        outcome = planned(before.backlog())
        facts = outcome.review.plan.facts
    handed_in = facts.statement_lines.to_store[len(facts.statement_lines.to_store) - facts.new_statements :]
    new = [Received(id_of(statement), statement, run.id, run.actor) for statement in handed_in]
    received = {each.id: each for each in (*before.received, *new)}
    items = {name: item for name, item in before.items.items() if item.proposal.is_text}
    items |= {item.proposal.id: _as_shown(item, before) for item in _queued(outcome.review, received, run)}
    store = run.ledger.store
    replaced = [*gone, *superseded(run.ledger, before.received, new, any(source.answers for source in sources))]
    given = answers.given(store, main) if replaced else []
    keep_readings = readings.keeping(store, main, [*zip(sources, facts.readings, strict=True)], run.id, run.actor)
    with store.writing() as session:
        if replaced:
            delete(session, main, replaced, given, {each.reading for each in new} | _staying(before, replaced))
        keep_readings(session)
        for each in new:
            statements.receive(session, main, each)
        queue.remove(session, main, [name for name in before.items if name not in items])
        queue.put(session, main, [item for name, item in items.items() if item != before.items.get(name)])
        queue.set_planned_for(session, main, state_of(facts.books.digest, facts.rules_file))
    used = {name for item in items.values() for name in item.statements}
    return outcome, replace(before, items=items, received=[each for each in received.values() if each.id in used])


def _staying(before: Waiting, gone: Sequence[Received]) -> set[str]:
    """Returns the readings that keep a waiting statement, as a file with several currencies may."""
    ids = {each.id for each in gone}
    return {each.reading for each in before.received if each.id not in ids}


def _queued(review: Review, received: Mapping[str, Received], run: "Run") -> list[Queued]:
    """Returns the review's proposals as queue items, each with its statements and the people who proposed it."""
    holding: dict[str, list[Received]] = defaultdict(list)
    merged = [(received[id_of(statement)], statement) for statement in review.plan.facts.statement_lines.statements]
    for origin, statement in merged:
        for key in (*(line.key for line in statement.lines), *(doubt.key for doubt in statement.dropped)):
            holding[key].append(origin)
    items = []
    for proposal in review.plan.proposals:
        origins = [origin for line in proposal.lines for origin in holding[line.key]] or [o for o, _ in merged]
        people = {origin.actor for origin in origins} | {proposal.edited_by}
        item = judged(proposal, review.findings.get(proposal.id, ()), origins[-1].run if origins else run.id)
        items.append(
            item.replace(proposers=tuple(sorted(people - {""})), statements=tuple(sorted({o.id for o in origins})))
        )
    return items


def _as_shown(item: Queued, before: Waiting) -> Queued:
    """Keeps a line's version when its awaited text is written or its layout confirmed, so it can be approved next."""
    old = before.items.get(item.proposal.id)
    if old and old.version != item.version and _only_declares_less(item, old):
        return item.replace(version=old.version)
    if not old or old.version == item.version or not set(item.proposal.awaits) <= set(old.proposal.awaits):
        return item
    findings = [each for each in old.findings if each in item.findings or not lifts_when_confirmed(each)]
    is_same = judged(old.proposal.replace(awaits=item.proposal.awaits), findings, old.run).version == item.version
    return item.replace(version=old.version) if is_same else item


def _only_declares_less(item: Queued, old: Queued) -> bool:
    """Whether a trade or an importer's entry is as it was shown, except that another has since opened its accounts."""
    if not any(line.trade or line.imported for line in item.proposal.lines) and not item.proposal.books_lots:
        return False
    kept = tuple(c for c in old.proposal.changes if not declared_by(c) or c in item.proposal.changes)
    rules = {finding.rule for finding in item.findings}
    findings = [finding for finding in old.findings if finding.rule != NEW_SECURITY or NEW_SECURITY in rules]
    return judged(old.proposal.replace(changes=kept), findings, old.run).version == item.version


def judged(proposal: Proposal, findings: Sequence[Finding], run: str) -> Queued:
    """Returns the proposal as a queue item. Its version covers its entries and findings, but not its wording."""
    entries = [(c.before and c.before.content(), c.after and c.after.content()) for c in proposal.changes]
    asked = [proposal.question.key] if proposal.question else []
    against = sorted({(f.rule, f.verdict) for f in findings if f.rule != waiting_text.RULE})
    version = short_id([proposal.action, entries, against, *asked, *proposal.awaits])
    status: queue.Status = "blocked" if verdict_of(findings) == "block" else "waiting"
    return Queued(proposal, tuple(findings), version, run, (), status=status)


Seen = Mapping[str, str | None]
"""Proposal ids, each with the version that the caller saw. None stands for the one that is in the queue."""


def replanned(run: "Run", before: Waiting, edit: "EditOrder | None" = None) -> Waiting:
    """Plans all waiting lines again, and returns the new queue."""
    return plan_all(run, before, edit=edit)[1]


def brought_up_to_date(run: "Run", before: Waiting) -> Waiting:
    """Returns the queue, planned again if the ledger or its rules have changed."""
    return replanned(run, before) if is_outdated(run.ledger) else before


def as_seen(run: "Run", seen: Seen) -> tuple[list[Queued], Waiting]:
    """Returns the named proposals and the current queue. Refuses if a proposal changed since the person saw it."""
    before = waiting(run.ledger)
    if missing := [name for name in seen if name not in before.items]:
        raise _not_waiting(run, missing[0])
    now = brought_up_to_date(run, before)
    for name, version in seen.items():
        if now.version_of(name) != (version or before.version_of(name)):
            raise Conflict("changed", f"Proposal {name} has changed since it was shown. Review it again.")
    return [now.items[name] for name in seen], now


def _not_waiting(run: "Run", name: str) -> Exception:
    if item := queue.by_ids(run.ledger.store, run.ledger.main, [name]).get(name):
        return Conflict("already-decided", f"Proposal {name} was already {item.status} by {item.decided_by}.")
    return unknown_proposal(name)


def unknown_proposal(name: str) -> NotFound:
    return NotFound("unknown-proposal", f"No proposal {name!r} waits in this ledger. It may be decided or withdrawn.")
