"""Withdraws a statement with all that came of it, has it read again, or plans its lines again."""

from collections.abc import Mapping, Sequence

from ledger_agents.agents.requests import Withdraw
from ledger_agents.commit.file_history import FileHistory
from ledger_agents.domain.errors import Conflict
from ledger_agents.domain.plural import counted
from ledger_agents.domain.statement import Source
from ledger_agents.reconciliation.take_back import take_back
from ledger_agents.service import forget
from ledger_agents.service.consequences import Consequences
from ledger_agents.service.importers import importers_for
from ledger_agents.service.queue import replanned, waiting
from ledger_agents.service.readings import saved_answers, source_of
from ledger_agents.service.run import Outcome, Run, perform
from ledger_agents.service.schemas import DecisionDocument, ProposalDocument
from ledger_agents.service.statement_list import Listed, find, listed
from ledger_agents.service.superseded import delete
from ledger_agents.service.workspace import Ledger
from ledger_agents.statements.read import read_source
from ledger_agents.store import answers, audit, commits, queue, readings
from ledger_agents.store.statements import Received


def withdraw(ledger: Ledger, name: str, actor: str, *, written: bool = False) -> DecisionDocument:
    """Takes back all that came of a statement. If that changes the ledger, `written` must confirm it."""

    def job(run: Run) -> DecisionDocument:
        statement = find(ledger, name)
        run.summary = f"Withdraws {statement.file} from {statement.account}."
        outcome, also = _take_back(run, [statement], written)
        forget.carry_on_without(run, statement.received, also)
        return _document(run, outcome, [])

    return perform(ledger, "withdraw", actor, job)


def withdraw_together(
    ledger: Ledger, accounts: Sequence[Sequence[Received]], what: str, actor: str, *, written: bool
) -> DecisionDocument:
    """Takes back several statements for each account in one commit. The caller holds the ledger's lock."""

    def job(run: Run) -> DecisionDocument:
        gone = [Listed(parts[0].reading, what, parts[0].statement.account, parts, None) for parts in accounts]
        run.summary = f"Withdraws {what} from {', '.join(each.account for each in gone)}."
        outcome, also = _take_back(run, gone, written)
        forget.carry_on_without(run, [each for parts in accounts for each in parts], also)
        return _document(run, outcome, [])

    return perform(ledger, "withdraw", actor, job)


def reread(
    ledger: Ledger,
    name: str,
    actor: str,
    account: str,
    given: Mapping[str, str],
    *,
    written: bool = False,
    password: str = "",
) -> DecisionDocument:
    """Withdraws a statement's file, and hands it in again with another account or other answers.

    An empty `account` keeps the account, and an empty answer takes back the answer that was given on its topic.
    """

    def job(run: Run) -> DecisionDocument:
        statement = find(ledger, name)
        if not (reading := statement.kept):
            raise Conflict(
                "file-not-kept",
                f"{statement.file} was handed in before files were kept. Withdraw it, and hand the file in again.",
            )
        together = [e for e in listed(ledger) if e.kept and (e.kept.file, e.kept.run) == (reading.file, reading.run)]
        source = _changed(source_of(ledger.store, reading), statement, together, account, given).replace(
            password=password
        )
        saved = saved_answers(ledger.store, ledger.main, [each.id for each in together])
        read_source(
            source, ledger.books(), saved, importers_for(ledger.settings, ledger.books())
        )  # a refusal here has changed nothing
        run.summary = f"Reads {statement.file} again."
        outcome, also = _take_back(run, together, written)
        forget.hand_in_again(run, reading, source)
        forget.carry_on_without(run, [received for each in together for received in each.received], also)
        now = [each for each in waiting(ledger).received if each.statement.source == reading.file]
        return _document(run, outcome, now)

    return perform(ledger, "reconcile", actor, job)


def repair(ledger: Ledger, name: str, actor: str) -> DecisionDocument:
    """Proposes what the ledger lacks of a statement: corrections of changed entries, and lines that are gone."""

    def job(run: Run) -> DecisionDocument:
        statement = find(ledger, name)
        run.summary = f"Compares {statement.file} with the ledger again."
        replanned(run, waiting(ledger, [each.id for each in statement.received]))
        return _document(run, None, statement.received)

    return perform(ledger, "replan", actor, job)


def _changed(
    source: Source, statement: Listed, together: Sequence[Listed], account: str, given: Mapping[str, str]
) -> Source:
    """Returns the file with the new account and answers. A proposer's answers that stay do not count yet."""
    said = {topic: value for topic, value in {**source.answers, **given}.items() if value}
    by_proposer = source.by_proposer and bool(said.keys() - given.keys())
    if "=" in account:
        return source.replace(account="", answers=said | {"account": account}, by_proposer=by_proposer)
    if len(together) > 1 or "=" in said.get("account", ""):
        named = [f"{each.statement.number}={account}" for each in statement.received if account]
        said["account"] = ",".join(filter(None, [said.get("account"), *named]))
        return source.replace(answers=said, by_proposer=by_proposer)
    said.pop("account", None)
    unchanged = statement.account if statement.received else source.account or source.answers.get("account", "")
    return source.replace(account=account or unchanged, answers=said, by_proposer=by_proposer)


def _take_back(run: Run, gone: Sequence[Listed], confirmed: bool) -> tuple[Outcome | None, set[str]]:
    """Takes the statements out of the ledger and the database. Returns the write, and more statements to plan."""
    ledger, outcome = run.ledger, None
    store, main = ledger.store, ledger.main
    found = [Consequences.of(ledger, each.received) for each in gone if each.received]
    written = [each.written for each in found]
    taken = take_back(written, ledger.books(), ledger.rules())
    if taken.changes and not confirmed:
        entries = counted(len(taken.changes), "entry", "entries")
        raise Conflict(
            "written",
            f"Taking {gone[0].file} back changes {entries} in the ledger. Confirm that first.",
        )
    files = {part.reading: part.statement.file for each in gone for part in each.received}
    files |= {each.id: each.file for each in gone if not each.received}
    detail = {"statements": [*files], "files": [*files.values()]}
    audit.append(store, run.decision("withdraw", run.summary, detail))
    if taken.changes:
        outcome = run.chat(_request(run, found))
    also: set[str] = set()
    ids = {received.id for each in gone for received in each.received}
    ended = {i.proposal.id for i in waiting(ledger).items.values() if i.statements and ids.issuperset(i.statements)}
    for each in gone:  # in turn, since a transfer may be between two of them
        its = Consequences.of(ledger, each.received) if each.received else None
        removed, changed = its.afterwards(taken.left) if its else ([], [])
        also |= _also_to_plan(its) if its else set()
        ended |= its.ended if its else set()
        given = answers.given(store, main)
        with store.writing() as session:
            queue.remove(session, main, removed)
            queue.put(session, main, changed)
            delete(session, main, each.received, given)
            readings.remove(session, main, [each.id])
    # A row of its own, since the reviewer may refuse after the first row.
    said = f"Has taken back {counted(len(ended), 'proposal')}."
    audit.append(store, run.decision("withdrawn", said, {"proposals": sorted(ended)}))
    return outcome, also


def _also_to_plan(found: Consequences) -> set[str]:
    """Returns the ids of statements that get a line back, or lose a rejection or the opening balance before them."""
    ids = {
        name for item, _ in found.own if item.status == "rejected" and item.proposal.lines for name in item.statements
    }
    if any(part.is_opening for part in found.written.proposals):
        ids |= {each.id for each in found.staying[:1]}
    return (ids | found.contradicted) - found.ids


def _request(run: Run, found: Sequence[Consequences]) -> Withdraw:
    store = run.ledger.store
    names = {item.commit for each in found for item, _ in each.own if item.commit}
    wrote = sorted((commits.get(store, name) for name in names), key=lambda commit: commit.seq or 0, reverse=True)
    turns = (turn for name in {commit.run for commit in wrote} for turn in audit.turns(store, name))
    return Withdraw(
        said=run.summary,
        written=[each.written for each in found],
        commits=tuple(commit.id for commit in wrote),
        past_files=FileHistory(store, run.ledger.main),
        earlier_states=frozenset(state for t in turns if t.agent == "reader" and (state := t.hashes.get("ledger"))),
    )


def _document(run: Run, outcome: Outcome | None, received: Sequence[Received]) -> DecisionDocument:
    ids = {each.id for each in received}
    items = [item for item in waiting(run.ledger).items.values() if ids.intersection(item.statements)]
    return DecisionDocument(
        run=run.id,
        proposals=[ProposalDocument.of(item) for item in items],
        diff=outcome.diff if outcome else "",
        commit=outcome.commit if outcome else None,
        notes=[run.summary, *run.notes],
    )
