"""Deletes statements, and finds those that a file replaces when it is handed in again."""

from collections import Counter
from collections.abc import Sequence, Set

from sqlmodel import Session

from ledger_agents.domain.errors import Conflict
from ledger_agents.domain.record import sha256
from ledger_agents.domain.statement import Source, Statement, period_of
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import answers, queue, readings, statements
from ledger_agents.store.answers import StoredAnswer
from ledger_agents.store.statements import Received, id_of


def delete(
    session: Session,
    main: str,
    gone: Sequence[Received],
    given: Sequence[StoredAnswer],
    sparing: Set[str] = frozenset(),
) -> None:
    """Deletes the statements, the line answers about them, and their readings apart from the ids in `sparing`."""
    ids = {each.id for each in gone}
    answers.forget(session, main, [each for each in given if ids.intersection(each.statements)])
    statements.remove(session, main, ids)
    readings.remove(session, main, {each.reading for each in gone} - sparing)
    queue.set_planned_for(session, main, "")


def with_decisions(ledger: Ledger, received: Sequence[Received], *, only_written: bool = False) -> set[str]:
    """Returns the ids of statements with a written or rejected line. An undo or a reopen still needs them."""
    periods = {period_of(each.statement) for each in received}
    items = (item for period in periods for item in queue.spanning(ledger.store, ledger.main, *period))
    statuses = ("applied",) if only_written else ("applied", "rejected")
    return {
        name
        for item in items
        if item.status in statuses and (item.proposal.lines or item.proposal.is_opening)
        for name in item.statements
    }


def misplaced(ledger: Ledger, waiting: Sequence[Received], sources: Sequence[Source]) -> list[Received]:
    """Returns the undecided statements of the files that now come for another account."""
    accounts = {sha256(source.data): source.account for source in sources if source.account}
    moved = [e for e in waiting if accounts.get(e.statement.source, e.statement.account) != e.statement.account]
    decided = with_decisions(ledger, moved)
    return [each for each in moved if each.id not in decided]


def superseded(ledger: Ledger, waiting: Sequence[Received], new: Sequence[Received], answered: bool) -> list[Received]:
    """Returns the stored statements that the new readings of their files replace.

    Refuses an `answered` file whose lines are written as they were read before: they would be in the books twice.
    """
    store, main, names = ledger.store, ledger.main, {each.reading for each in new}
    files = {each.statement.source for each in new} - {""}
    kept = names.intersection(name for file in files for name in readings.of_file(store, main, file))
    accounts = {each.statement.account for each in new if each.reading in kept}
    stored = [each for account in accounts for each in statements.every(store, main, account) if each.reading in kept]
    earlier = {each.id: each for each in (*stored, *waiting) if each.statement.source in files}.values()
    differing = [
        e
        for e in earlier
        if e.reading in names and not any(_amounts(e.statement) == _amounts(n.statement) for n in new)
    ]
    written = with_decisions(ledger, differing, only_written=True) if answered else set()
    if clash := next((each for each in differing if each.id in written), None):
        raise Conflict(
            "already-written",
            f"{clash.statement.file} is statement {clash.reading}, and its lines are written as it was first read. "
            "Have that statement read again, which takes them back first.",
        )
    others = [each for each in earlier if all(each.id != fresh.id for fresh in new)]
    decided = with_decisions(ledger, others)
    return [each for each in others if each.id not in decided]


def damaged(ledger: Ledger, earlier: Sequence[Statement], new: Sequence[Statement]) -> list[Received]:
    """Returns the undecided statements that did not add up, and that a whole download of their name replaces."""
    ids = [id_of(old) for old in earlier if not _adds_up(old) and any(_is_whole_copy(each, old) for each in new)]
    found = statements.received(ledger.store, ledger.main, ids) if ids else []
    decided = with_decisions(ledger, found)
    return [each for each in found if each.id not in decided]


def _adds_up(statement: Statement) -> bool:
    return all(finding.rule != "statement-balance" for finding in statement.findings)


def _is_whole_copy(new: Statement, old: Statement) -> bool:
    """Whether the new statement adds up, and has the old statement's name and days and at least half of its lines."""
    if (new.file, new.account, new.currency) != (old.file, old.account, old.currency) or new.source == old.source:
        return False
    if new.opening_balance is None or new.closing_balance is None or new.typed or new.broken_off or not _adds_up(new):
        return False
    (first, last), (old_first, old_last) = period_of(new), period_of(old)
    shared = (_amounts(new) & _amounts(old)).total()  # a bank may give every download the same name
    return first <= old_first and old_last <= last and 2 * shared >= len(old.lines)


def _amounts(statement: Statement) -> Counter[object]:
    return Counter((line.date, line.amount, line.currency) for line in statement.lines)
