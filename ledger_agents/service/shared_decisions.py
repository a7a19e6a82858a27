"""Keeps the database's rejections and answers the same as those in the decisions file beside the ledger.

Both are compared with what the file held last time. A decision that either side has gained or lost since then is
added to or removed from the other. So a new database, a renamed folder and a second person all start from the file.
"""

from collections.abc import Collection, Iterable, Sequence

from ledger_agents.commit.git import commit_paths
from ledger_agents.domain.plural import counted
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.service import decisions_file
from ledger_agents.service.decisions_file import Decision, GivenAnswer, Rejection
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import answers, audit, queue, statements
from ledger_agents.store.answers import StoredAnswer
from ledger_agents.store.queue import Queued
from ledger_agents.store.shared_decisions import last_shared, set_shared


def file_has_changed(ledger: Ledger) -> bool:
    """Whether someone else has changed the decisions file since the last job."""
    return decisions_file.read(ledger.main).keys() != last_shared(ledger.store, ledger.main)


def share(ledger: Ledger, run: str) -> tuple[list[str], list[str] | None]:
    """Brings the file and the database into step. The caller holds the ledger's lock.

    Returns notes and, if the file has lost decisions, the ids of the statements to plan again.
    """
    in_file, stored, last = decisions_file.read(ledger.main), _stored(ledger), last_shared(ledger.store, ledger.main)
    notes: list[str] = []
    to_plan = None
    if in_file.keys() != last:
        gained = [each for name, each in in_file.items() if name not in last and name not in stored]
        lost = [each for name, each in stored.items() if name in last and name not in in_file]
        affected = _take_over(ledger, run, gained, lost, set(in_file))
        if lost:
            file, to_plan = decisions_file.path_of(ledger.main).name, affected
            notes.append(f"{file} has lost {counted(len(lost), 'decision')}. The lines concerned wait again.")
        stored = _stored(ledger)
    if stored.keys() != in_file.keys():
        notes += _write(ledger, [in_file.get(name, each) for name, each in stored.items()])
    return notes, to_plan


def _stored(ledger: Ledger) -> dict[str, Decision]:
    """Returns the database's decisions by name. Rejected text is left out, since nothing proposes it again."""
    store, main = ledger.store, ledger.main
    decisions: list[Decision] = [
        Rejection(item.proposal.id, item.decided_by or "", item.proposal.action, item.proposal.lines)
        for item in queue.with_status(store, main, ["rejected"])
        if not item.proposal.is_text
    ]
    decisions += [GivenAnswer(a.proposal, a.actor, a.key, a.answer, a.statements) for a in answers.given(store, main)]
    return {decision.name: decision for decision in decisions}


def _write(ledger: Ledger, decisions: Sequence[Decision]) -> list[str]:
    """Writes the file, and returns notes on what went wrong. The next job tries again."""
    path = decisions_file.path_of(ledger.main)
    try:
        decisions_file.write(ledger.main, decisions)
    except OSError as error:
        return [
            f"{path} cannot be written: {error.strerror}. Until it can, only this database has the latest decisions."
        ]
    with ledger.store.writing() as session:
        set_shared(session, ledger.main, {decision.name for decision in decisions})
    failure = ledger.rules().git_commit and commit_paths({str(path): bool(decisions)}, "Record decisions on bank lines")
    return [f"{path.name} was written, but git did not commit it: {failure}"] if failure else []


def _take_over(
    ledger: Ledger, run: str, gained: Sequence[Decision], lost: Sequence[Decision], names: set[str]
) -> list[str]:
    """Makes the file's changes in the database, and returns the ids of the statements of the lost decisions."""
    store, main, file = ledger.store, ledger.main, decisions_file.path_of(ledger.main).name
    rejected = [each for each in gained if isinstance(each, Rejection)]
    reopened = [each.proposal for each in lost if isinstance(each, Rejection)]
    known = queue.by_ids(store, main, [*(each.proposal for each in rejected), *reopened])
    to_plan = statements_of(ledger, [known[name] for name in reopened])
    to_plan += [name for each in lost if isinstance(each, GivenAnswer) for name in each.statements]
    with store.writing() as session:
        queue.put(session, main, [_rejected(each, known.get(each.proposal), run) for each in rejected])
        queue.decide(session, main, reopened, "waiting", None)
        answers.forget(session, main, _answers(lost))
        answers.keep(session, main, _answers(gained))
        set_shared(session, main, names)
        queue.set_planned_for(session, main, "")
        for event in _events(main, run, file, gained, lost):
            audit.append_in(store, session, event)
    return to_plan


def _rejected(rejection: Rejection, known: Queued | None, run: str) -> Queued:
    proposal = Proposal(rejection.proposal, rejection.action, rejection.lines, (), f"Rejected by {rejection.by}")
    return (known or Queued(proposal, (), "", run, ())).replace(status="rejected", decided_by=rejection.by)


def _answers(decisions: Iterable[Decision]) -> list[StoredAnswer]:
    given = (each for each in decisions if isinstance(each, GivenAnswer))
    return [StoredAnswer(each.question, each.answer, each.proposal, each.statements, each.by) for each in given]


def _events(main: str, run: str, file: str, gained: Iterable[Decision], lost: Iterable[Decision]) -> list[audit.Event]:
    """Returns the audit rows of the file's changes. They name the file, since it proves nothing about who decided."""
    groups: dict[tuple[str, str], list[str]] = {}
    for each in gained:
        kind = "reject" if isinstance(each, Rejection) else "answer"
        groups.setdefault((kind, f"{each.by} (says {file})"), []).append(each.proposal)
    for each in lost:
        groups.setdefault(("reopen", file), []).append(each.proposal)
    return [
        audit.Event(
            run=run,
            ledger=main,
            agent="person",
            kind=kind,
            actor=actor,
            said=f"{kind.title()}s {counted(len(ids), 'proposal')}.",
            detail={"proposals": ids},
        )
        for (kind, actor), ids in groups.items()
    ]


def statements_of(ledger: Ledger, items: Collection[Queued]) -> list[str]:
    """Returns the ids of the stored statements with the items' lines. A rejection from the file names none itself."""
    lines = [line for item in items for line in item.proposal.lines]
    near = statements.near(ledger.store, ledger.main, [Statement("", x.account, x.currency, (x,)) for x in lines])
    keys = _keys(lines)
    return [statements.id_of(statement) for statement in near if keys & _keys(statement.lines)]


def _keys(lines: Iterable[Line]) -> set[str]:
    return {key for line in lines for key in (line.key, *line.copies)}
