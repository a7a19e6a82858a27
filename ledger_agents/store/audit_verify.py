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
_AT, _KIND, _ACTOR, _GIVEN = map(audit.COLUMNS.index, ("at", "kind", "actor", "given"))
_REMEDY = "If you deleted or restored the database yourself, run `audit verify --accept-loss`."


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
    lost: list[Head] = field(default_factory=list)  # heads in the state folder that the chain does not reach


def verify(store: Store, since: int | None = None) -> Verification:
    """Checks the whole chain, or its part from row `since`, which is all that vouches for that row."""
    outside = audit_heads.read(store)  # before the rows, so that a writer at work cannot seem to be a loss
    result = Verification()
    losses: dict[Head, str] = {}  # what each gap row records
    accepted: dict[Head, str] = {}
    last_kept = (0, "")  # the number and time of the latest row that is no gap row
    for columns in audit.stream(store, since=since):
        if since and not result.rows:
            result.head = Head(columns[0] - 1, columns[-2])
        if (fault := _fault(columns, result.head)) and len(result.faults) < MOST_FAULTS:
            result.faults.append(fault)
        result.rows += 1
        result.head = Head(columns[0], columns[-1])
        if columns[_KIND] == GAP and (gap := audit_heads.parse(str(columns[_GIVEN]))):
            losses[gap] = _loss(gap, *last_kept)
            continue
        last_kept = (columns[0], str(columns[_AT]))
        if columns[_KIND] == ACCEPTED:
            by = f"{columns[_ACTOR]} accepted that on {last_kept[1][:10]}."
            accepted |= {gap: by for gap in losses if gap not in accepted}
    with store.reading() as session:
        result.lost = [head for head in outside if not audit.holds(session.connection(), head)]
    for head in sorted({*losses, *result.lost}):
        loss = losses.get(head) or _loss(head, *last_kept)
        if head in accepted and head not in result.lost:
            result.notes.append(f"{loss} {accepted[head]}")
        else:
            claim = " A row says that this was accepted, but not from this state folder." if head in accepted else ""
            result.faults.append(Fault("lost-tail", head.seq, f"{loss}{claim} {_REMEDY}"))
    if result.rows and not outside:
        result.notes.append(
            f"{audit_heads.folder(store)} holds no head yet, so a cut-off tail would not show from here."
        )
    return result


def accept_loss(store: Store, actor: str, lost: Sequence[Head]) -> None:
    """Records that the rows lost so far are accepted, in the log and by removing their heads from the state folder."""
    said = "Accepted that the rows which the log has lost so far are gone."
    audit.append(store, Event(run="", ledger="", agent="person", kind=ACCEPTED, actor=actor, said=said))
    audit_heads.remove(store, lost)


def _loss(head: Head, kept: int, kept_at: str) -> str:
    """Says which rows are gone. `kept` is the row with which the log ended when the loss was noticed."""
    once = f"The log once ended with a row {head.seq} (hash {head.hash[:12]}) that the database no longer holds."
    if kept >= head.seq:
        return f"{once} Another row has its number, so that row and any before it may have been rewritten."
    rows = f"Row {head.seq} was" if kept + 1 == head.seq else f"Rows {kept + 1} to {head.seq} were"
    after = f", written after {kept_at[:10]} {kept_at[11:19]} UTC" if kept else ""
    return f"{once} {rows} lost{after}."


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
