"""Ends a commit that was interrupted. If it reached all of its files it stands; otherwise it is taken back.

It never writes the rest, because the review that allowed it may no longer hold. Any step may be interrupted again.
"""

import os
from contextlib import suppress

from ledger_agents.commit import database_steps, journal
from ledger_agents.commit.filesystem import DISK, Disk
from ledger_agents.commit.journal import FilePlan, WritePlan
from ledger_agents.commit.locate_entries import EntryLocator
from ledger_agents.commit.lock import ledger_lock
from ledger_agents.commit.swap import Swap, Version, is_version
from ledger_agents.commit.undo import reverse_file
from ledger_agents.domain.errors import Conflict, Refusal, Stale
from ledger_agents.store import audit, commits
from ledger_agents.store.commits import State
from ledger_agents.store.database import Store

_ATTEMPTS = 5  # to take a file back while an editor keeps saving it


def recover(store: Store, main: str, disk: Disk = DISK) -> list[str]:
    """Ends any interrupted commit, and returns notes for the user. Without such a commit, the cost is one query."""
    prepared = {plan.id: plan for plan in map(WritePlan.decode, commits.plans(store, main, State.PREPARED))}
    if not prepared and not os.path.lexists(journal.path_of(main)):
        return []
    with ledger_lock(main):
        try:
            notes = _from_journal(store, main, disk)
            # These have no journal: the crash came before or after it, or a run with another database recovered them.
            for plan in map(WritePlan.decode, commits.plans(store, main, State.PREPARED)):
                notes += _conclude(store, plan, all(_is_written(disk, file) for file in plan.files), [])
        except OSError as error:
            raise Refusal(
                "recovery-failed",
                f"An interrupted write to {main} cannot be cleared up: {error.filename or main}: {error.strerror}. "
                "Put that right, and run the command again.",
            ) from error
    return notes


def _from_journal(store: Store, main: str, disk: Disk) -> list[str]:
    if (plan := journal.read(disk, main)) is None:
        return []
    state = database_steps.state_of(store, plan)
    swaps = _left_behind(disk, plan)
    if state == State.COMMITTED and plan.main == os.path.realpath(main):
        return tidy(disk, plan, swaps)
    for swap in swaps:
        if swap.raced():
            swap.put_back()
    stands = len(_written(disk, plan, swaps)) == len(plan.files)
    notes = tidy(disk, plan, swaps) if stands else take_back(disk, plan)
    if plan.id in {own.id for own in map(WritePlan.decode, commits.plans(store, main, State.PREPARED))}:
        return _conclude(store, plan, stands, notes)
    notes = [_outcome(plan, stands), *notes]
    said = "\n".join(["This database had no such commit under way.", *notes])
    audit.append(store, audit.Event(run=plan.id, ledger=main, agent="writer", kind="recovery", said=said))
    return notes


def _conclude(store: Store, plan: WritePlan, stands: bool, notes: list[str]) -> list[str]:
    notes = [_outcome(plan, stands), *notes]
    (database_steps.committed if stands else database_steps.abandoned)(store, plan, notes)
    return notes


def _outcome(plan: WritePlan, stands: bool) -> str:
    if stands:
        return f"An earlier run was interrupted after it had written commit {plan.id}. Its entries are in the ledger."
    return f"An earlier run was interrupted, and its commit {plan.id} is not in the ledger. It can be run again."


def tidy(disk: Disk, plan: WritePlan, swaps: list[Swap]) -> list[str]:
    """Removes the spare files, and then the journal, by which the spare files are found."""
    notes = [note for swap in swaps for note in swap.clear()]
    for folder in sorted({os.path.dirname(file.target) for file in plan.files}):
        if os.path.isdir(folder):
            disk.sync_folder(folder)
    journal.remove(disk, plan.main)
    return notes


def take_back(disk: Disk, plan: WritePlan) -> list[str]:
    """Undoes the files in reverse order, so that the ledger passes through the same states as in the commit."""
    swaps, notes = _left_behind(disk, plan), []
    written = _written(disk, plan, swaps)
    for tag, file in reversed(plan.tagged()):
        own = [swap for swap in swaps if swap.tag == tag]
        for swap in own:
            if _is_first_swap(swap, file):
                swap.put_back()  # it needs no space on the disk
            notes += swap.clear()
        if tag in written:
            notes += _reverse_by_content(disk, plan, tag, file)
    for folder in reversed(plan.folders):
        with suppress(OSError):  # it was never made, or is in use by now
            disk.remove_folder(folder)
    return notes + tidy(disk, plan, swaps)


def _reverse_by_content(disk: Disk, plan: WritePlan, tag: str, file: FilePlan) -> list[str]:
    notes: list[str] = []
    for _ in range(_ATTEMPTS):
        content = disk.read(file.target)
        if not _shows(file, content):
            return notes
        try:
            edit = reverse_file(file, content)
        except Conflict:
            break
        swap = Swap(disk, tag, file.target, Version.of(content), Version.of(None if edit.remove else edit.after))
        swap.stage(edit.after, like=plan.main if content is None else file.target)
        try:
            swap.publish()
        except Stale:
            swap.put_back()
            notes += swap.clear()
        else:
            notes += swap.clear()
            disk.sync_folder(swap.folder)
            return notes
    return [
        *notes,
        f"Commit {plan.id} was not finished, but its entries in {file.path} have been edited, so they stay.",
    ]


def _left_behind(disk: Disk, plan: WritePlan) -> list[Swap]:
    return [swap for tag, file in plan.tagged() for swap in Swap.left_behind(disk, tag, file.target)]


def _is_first_swap(swap: Swap, file: FilePlan) -> bool:
    """Whether the swap wrote the commit, rather than took it back."""
    return swap.spare == Swap(swap.disk, swap.tag, file.target, file.old, file.new).spare


def _written(disk: Disk, plan: WritePlan, swaps: list[Swap]) -> set[str]:
    """Returns the tags of the files that the commit reached. The same text in any other file was typed by a person."""
    waiting = {swap.spare: swap.still_waiting() for swap in swaps}
    written: set[str] = set()
    for index, (tag, file) in enumerate(plan.tagged()):
        spare = Swap(disk, tag, file.target, file.old, file.new).spare
        possible = not waiting[spare] if spare in waiting else len(written) == index  # files are published in order
        if possible and _is_written(disk, file):
            written.add(tag)
    return written


def _is_written(disk: Disk, file: FilePlan) -> bool:
    return _shows(file, disk.read(file.target))


def _shows(file: FilePlan, content: bytes | None) -> bool:
    if is_version(content, file.new):
        return True
    if content is None or file.is_attachment or is_version(content, file.old):
        return False
    return EntryLocator(file.path, content, file.traces).shows_commit()
