"""Checks the audit chain from its first row to its head, in constant memory."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ledger_agents.store import audit, audit_heads
from ledger_agents.store.audit import GAP, START, Event
from ledger_agents.store.audit_heads import Head
from ledger_agents.store.database import Store

ACCEPTED = "loss-accepted"
MOST_FAULTS = 100
_KIND, _GIVEN = map(audit.COLUMNS.index, ("kind", "given"))


@dataclass(frozen=True, slots=True)
class Fault:
    code: str  # changed-row, missing-rows, broken-chain or lost-tail
    row: int
    message: str


@dataclass
class Verification:
    rows: int = 0
    head: Head = START
    faults: list[Fault] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def verify(store: Store) -> Verification:
    outside = set(audit_heads.read(store))  # before the rows, so that a writer at work cannot seem to be a loss
    result, unseen, lost = Verification(), set(outside), set[Head]()
    for columns in audit.stream(store):
        if (fault := _fault(columns, result.head)) and len(result.faults) < MOST_FAULTS:
            result.faults.append(fault)
        result.rows += 1
        result.head = Head(columns[0], columns[-1])
        unseen.discard(result.head)
        if columns[_KIND] == GAP and (gap := audit_heads.parse(columns[_GIVEN])):
            unseen.discard(gap)
            lost.add(gap)
        elif columns[_KIND] == ACCEPTED:
            row = audit.Turn(**audit.fields_of(columns))
            result.notes += [f"{_loss(gap)} {row.actor} accepted that on {row.at[:10]}." for gap in sorted(lost)]
            lost.clear()
    remedy = "The database was deleted, restored or cut short. If you did that, run `audit verify --accept-loss`."
    result.faults += [Fault("lost-tail", head.seq, f"{_loss(head)} {remedy}") for head in sorted(lost | unseen)]
    if result.rows and not outside:
        result.notes.append(
            f"{audit_heads.folder(store)} holds no head yet, so a cut-off tail would not show from here."
        )
    return result


def accept_loss(store: Store, actor: str) -> None:
    """Records that the rows lost so far are accepted. `verify` then reports their loss as a note."""
    said = "Accepted that the rows which the log has lost so far are gone."
    audit.append(store, Event(run="", ledger="", agent="person", kind=ACCEPTED, actor=actor, said=said))


def _loss(head: Head) -> str:
    return f"The log once ended with a row {head.seq} (hash {head.hash[:12]}) that the database no longer holds."


def _fault(columns: Sequence[Any], last: Head) -> Fault | None:
    seq, previous, own_hash = columns[0], columns[-2], columns[-1]
    if audit.row_hash(columns[:-1]) != own_hash:
        return Fault("changed-row", seq, f"Row {seq} was changed or moved after it was written.")
    if seq != last.seq + 1:
        which = f"Row {seq - 1} is" if seq == last.seq + 2 else f"Rows {last.seq + 1} to {seq - 1} are"
        return Fault("missing-rows", last.seq + 1, f"{which} missing.")
    if previous != last.hash:
        return Fault("broken-chain", seq, f"Row {seq} does not follow from row {last.seq}: one of them was replaced.")
    return None
