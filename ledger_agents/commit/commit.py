"""The one function that writes to a ledger. docs/internals/writer.md has the protocol and what it promises."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from ledger_agents.commit import database_steps, journal, recovery
from ledger_agents.commit.filesystem import DISK, Disk
from ledger_agents.commit.git import commit_files
from ledger_agents.commit.journal import FilePlan, WritePlan
from ledger_agents.commit.lock import ledger_lock
from ledger_agents.commit.swap import Swap, stale
from ledger_agents.domain.draft import Basis, Draft, FileEdit, Receipt
from ledger_agents.domain.errors import Forbidden, Refusal, Stale
from ledger_agents.domain.review_pass import ReviewPass
from ledger_agents.files import native
from ledger_agents.files.held import retried
from ledger_agents.ledger.changed_files import first_change
from ledger_agents.store import commits
from ledger_agents.store.database import Store

_ANY_WRITE_BIT = 0o222


def commit(
    store: Store,
    draft: Draft,
    review_pass: ReviewPass,
    *,
    run: str,
    actor: str,
    summary: str,
    git: bool = False,
    undoes: str | None = None,
    disk: Disk = DISK,
) -> Receipt:
    """Writes the draft durably, and returns a receipt.

    After a `Refusal` no file is written, unless its message says so.
    """
    if draft.digest != review_pass.draft:
        raise Forbidden("not-cleared", "The reviewer has not passed this draft, so it cannot be written.")
    with ledger_lock(review_pass.ledger):
        notes = recovery.recover(store, review_pass.ledger, disk)
        owners = {edit.path: _check_writable(edit) for edit in draft.edits}
        contents = [edit.after for edit in draft.edits]
        files = list(map(FilePlan.of, draft.edits, contents))
        for edit in draft.attachments:  # a receipt exists for as long as an entry names it
            place = len(files) if edit.remove else 0
            files.insert(place, FilePlan.of_attachment(edit))
            contents.insert(place, edit.after)
        plan = WritePlan.of(review_pass.ledger, tuple(files), undoes)
        swaps = [Swap(disk, tag, file.target, file.old, file.new) for tag, file in plan.tagged()]

        database_steps.prepare(store, plan, review_pass, run=run, actor=actor, summary=summary)
        try:
            _write(disk, plan, swaps, contents, review_pass.basis)
        except BaseException as failure:  # Ctrl-C too
            _give_up(store, disk, plan, swaps, failure)
        notes += _finish(store, disk, plan, swaps) + _changed_owners(owners)
        _remove_emptied_folders(store, disk, plan)
        if git:
            notes += commit_files(plan, f"{summary}\n\nledger-agents commit {plan.id}, run {run}, for {actor}\n")
    return Receipt(plan.id, plan.hashes, tuple(notes))


def _check_writable(edit: FileEdit) -> int | None:
    """Returns the file's owner, and refuses a file that is read-only, hard-linked or held by another program."""
    if edit.before is None:
        return None
    try:
        status = os.stat(edit.path)
    except OSError:
        raise stale(edit.path) from None
    if not status.st_mode & _ANY_WRITE_BIT or not os.access(edit.path, os.W_OK):
        raise Refusal("read-only", f"{edit.path} is read-only. Make it writable, and run the command again.")
    if not os.access(folder := os.path.dirname(os.path.realpath(edit.path)), os.W_OK):
        raise Refusal("read-only", f"{folder} is read-only, and a safe write needs a new file in it. Make it writable.")
    if status.st_nlink > 1:
        raise Refusal(
            "hard-link",
            f"{edit.path} has {status.st_nlink} names (hard links), and a safe write would change only this one. "
            "Turn the others into symbolic links or copies.",
        )
    try:
        retried(lambda: native.require_unheld(edit.path))  # or the link to the old file could not be removed either
    except PermissionError:
        remedy = "Close it there, and run the command again."
        raise Refusal("file-in-use", f"Another program keeps {edit.path} open. {remedy}") from None
    return status.st_uid


def _write(disk: Disk, plan: WritePlan, swaps: Sequence[Swap], contents: Sequence[bytes], basis: Basis) -> None:
    """Stages all new files and then swaps them in, so that a full disk stops the write before any file has changed."""
    journal.write(disk, plan)
    for folder in plan.folders:
        disk.make_folder(folder)
        disk.sync_folder(os.path.dirname(folder))
    for swap, content in zip(swaps, contents, strict=True):
        try:
            swap.stage(content, like=swap.target if swap.old else plan.main)
        except FileNotFoundError:  # an editor has moved it away to save it
            raise stale(swap.target) from None
    expected = dict(basis.hashes)

    def require_unchanged() -> None:
        if changed := first_change(basis.replace(hashes=expected)):
            raise stale(changed)

    require_unchanged()
    for swap, file in zip(swaps, plan.files, strict=True):
        swap.publish(recheck=require_unchanged)
        expected[file.path] = file.new.hash if file.new else None


def _give_up(store: Store, disk: Disk, plan: WritePlan, swaps: Sequence[Swap], failure: BaseException) -> NoReturn:
    """Takes a failed write back, and raises the error for the user."""
    paths = ", ".join(file.path for file in plan.files)
    reason = f"{paths} could not be written: {failure.strerror}." if isinstance(failure, OSError) else str(failure)
    try:
        if (journalled := journal.read(disk, plan.main)) and journalled.id == plan.id:
            notes = recovery.take_back(disk, plan)
        else:  # it never began, or the lock was lost and another run has recovered it: what is there is not ours
            notes = [note for swap in swaps for note in swap.clear()]
    except (OSError, Refusal) as second:
        raise Refusal(
            "write-interrupted",
            f"{reason} Clearing up failed too ({second}). Each file is whole, and the next run settles the commit.",
        ) from failure
    with suppress(Refusal):  # the next run's recovery records it
        database_steps.abandoned(store, plan, [reason, *notes])
    if notes and isinstance(failure, OSError | Stale):
        raise Refusal("edit-conflict", " ".join(["The write was given up.", *notes])) from failure
    if isinstance(failure, OSError):
        remedy = "Nothing was changed. Check the disk's space, limits and permissions, and run the command again."
        raise Refusal("write-failed", f"{reason} {remedy}") from failure
    raise failure


def _finish(store: Store, disk: Disk, plan: WritePlan, swaps: list[Swap]) -> list[str]:
    """Removes the spare files and records the commit. The ledger is written, so a failure is only a note."""
    try:
        notes = recovery.tidy(disk, plan, swaps)
    except OSError as error:
        notes = [f"The ledger was written, but its spare files stay until the next run: {error.strerror}."]
    try:
        database_steps.committed(store, plan, notes)
    except Refusal as refusal:
        notes.append(f"The ledger was written, and the next run will record that. {refusal}")
    return notes


def _remove_emptied_folders(store: Store, disk: Disk, plan: WritePlan) -> None:
    """Removes the folders that commits made for the files which this one has removed. The user's own folders stay."""
    if not (removed := [Path(file.target) for file in plan.files if file.new is None]):
        return
    with suppress(Refusal):  # the ledger is written, and an empty folder does no harm
        earlier = map(WritePlan.decode, commits.plans(store, plan.main, commits.State.COMMITTED))
        made = {folder for each in earlier for folder in each.folders}
        for folder in sorted(made & {str(parent) for path in removed for parent in path.parents}, reverse=True):
            with suppress(OSError):  # it holds other files
                disk.remove_folder(folder)


def _changed_owners(owners: dict[str, int | None]) -> list[str]:
    notes = []
    for path, owner in owners.items():
        with suppress(OSError):  # it was removed
            if owner is not None and os.stat(path).st_uid != owner:
                notes.append(f"{path} now belongs to you, as only root can keep another's name on it. Its group stays.")
    return notes
