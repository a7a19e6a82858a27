"""Decides again what other statements took from deleted statements: their lines' identity, and their answers."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from ledger_agents.domain.errors import Ambiguous, Refusal
from ledger_agents.domain.statement import Source, Statement
from ledger_agents.service import readings as kept
from ledger_agents.service.importers import importers_for
from ledger_agents.service.queue import plan_all, replanned, waiting
from ledger_agents.service.readings import KeptReading
from ledger_agents.service.run import Run
from ledger_agents.service.superseded import delete, with_decisions
from ledger_agents.service.workspace import Ledger
from ledger_agents.statements.read import read_source
from ledger_agents.store import answers, statements
from ledger_agents.store.statements import Received, id_of


def carry_on_without(run: Run, gone: Sequence[Received], also: Collection[str] = ()) -> None:
    """Plans what waits as if the deleted statements had never come. `also` names more statements to plan."""
    _identify_again(run.ledger, gone)
    replanned(run, waiting(run.ledger, also))
    for file in read_again(run, {each.reading for each in gone}):
        run.notes.append(f"{file} was read with its answers, and is decided, so it stays. Check it too.")


def _identify_again(ledger: Ledger, gone: Sequence[Received]) -> None:
    """Decides again which lines the later statements repeat or drop, where nothing of theirs is decided yet."""
    store, main = ledger.store, ledger.main
    first = {each.statement.account: each.statement.order for each in sorted(gone, key=lambda e: -e.statement.order)}
    near = [s for s in statements.near(store, main, [each.statement for each in gone]) if s.order > first[s.account]]
    later = statements.received(store, main, map(id_of, near))
    decided = with_decisions(ledger, later)
    if not (again := sorted((each for each in later if each.id not in decided), key=lambda e: e.statement.order)):
        return
    backlog, ids = waiting(ledger).backlog(), {each.id for each in again}
    others = [each for each in backlog.statements if id_of(each) not in ids]
    found: list[Statement] = []
    for each in again:  # one by one, as they came
        earlier = [s for s in statements.near(store, main, [each.statement]) if id_of(s) not in ids]
        active = [s for s in others if s.account == each.statement.account]
        only_earlier = replace(backlog, stored_near=lambda _, earlier=earlier: earlier)  # type: ignore[misc]
        found.append(only_earlier.deduplicate([*active, *found, _as_read(each.statement)], ledger.books()).to_store[-1])
    with store.writing() as session:
        for each, statement in zip(again, found, strict=True):
            statements.receive(session, main, each.replace(statement=statement))


def _as_read(statement: Statement) -> Statement:
    lines = tuple(line.replace(key="", copies=(), repeats=None, revises=False) for line in statement.lines)
    return statement.replace(lines=lines, order=0, relation="first", dropped=(), cleared_earlier=())


def read_again(run: Run, gone: set[str]) -> list[str]:
    """Reads again each undecided file that used an answer of these readings, and plans it anew if it differs.

    Returns the names of the decided files that used one.
    """
    ledger, store, main = run.ledger, run.ledger.store, run.ledger.main
    received, every = waiting(ledger).received, kept.kept_readings(store, main)
    decided = with_decisions(ledger, received)
    relying = {
        reading.file: reading
        for name, reading in sorted(every.items(), key=lambda pair: pair[1].time)
        if name not in gone
        and any(u.statement and (u.statement in gone or u.statement not in every) for u in reading.used)
    }
    staying = []
    for file, reading in relying.items():
        its, source = [each for each in received if each.statement.source == file], kept.source_of(store, reading)
        if not its or any(each.id in decided for each in its):
            if any(used.statement in gone and used.topic != "account" for used in reading.used):
                staying.append(source.name)
            continue
        saved = kept.saved_answers(store, main, [each.reading for each in its])
        with suppress(Refusal):  # it is refused again below, and then kept with the reason
            if _is_same(
                its,
                read_source(source, ledger.books(), saved, importers_for(ledger.settings, ledger.books())).statements,
            ):
                continue
        given = answers.given(store, main)
        with store.writing() as session:
            delete(session, main, its, given)
        run.notes.append(f"{source.name} was read with an answer that is taken back, so it was read again.")
        hand_in_again(replace(run, actor=reading.actor), reading, source)
    return staying


def _is_same(old: Sequence[Received], new: Sequence[Statement]) -> bool:
    def facts(statement: Statement) -> object:
        return statement.account, statement.findings, [(x.date, x.amount, x.currency) for x in statement.lines]

    return all(facts(each.statement) in map(facts, new) for each in old)


def hand_in_again(run: Run, reading: KeptReading, source: Source) -> None:
    """Plans a file whose statements were deleted. If the file is refused, it is kept with the question or reason."""
    try:
        plan_all(run, waiting(run.ledger), [source])
    except Refusal as refusal:
        if refusal.file is None:
            raise
        question = refusal.question if isinstance(refusal, Ambiguous) else None
        unread = reading.replace(source=source, question=question, problem=refusal.message)
        with run.ledger.store.writing() as session:
            kept.put(session, run.ledger.main, unread)
        replanned(run, waiting(run.ledger))
        run.notes.append(f"{source.name} now needs an answer. It is among the ledger's statements.")
