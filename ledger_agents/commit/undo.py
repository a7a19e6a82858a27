"""Drafts the undo of a commit. The draft is reviewed and committed like any other."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ledger_agents.commit.journal import FilePlan, WritePlan
from ledger_agents.commit.locate_entries import EntryLocator, Trace, inverse
from ledger_agents.commit.swap import is_version
from ledger_agents.domain.draft import Draft, FileEdit, Splice
from ledger_agents.domain.errors import Conflict
from ledger_agents.store import commits
from ledger_agents.store.commits import Commit, State
from ledger_agents.store.database import Store


def reversal(store: Store, commit_id: str, files: Mapping[str, bytes]) -> Draft:
    """Returns the draft that undoes a commit in the ledger's current `files`. Later edits and commits stay."""
    commit = commits.get(store, commit_id)
    check_undoable(commit)
    plan, *later = map(WritePlan.decode, commits.plans(store, commit.ledger, State.COMMITTED, since=commit.seq))
    receipts = [edit for file in plan.files if file.is_attachment for edit in _removal(file)]
    plan = plan.replace(files=tuple(file for file in plan.files if not file.is_attachment))
    for file in plan.files:
        if file.path not in files:
            raise Conflict(
                "cannot-undo",
                f"Commit {commit_id} changed {file.path}, which is no longer a part of this ledger. "
                "Include it again, or edit the ledger by hand.",
            )
    # A file that the commit created stays if more has been put in it, and so must the line that includes it.
    created = {f.path: reverse_file(f, files[f.path], later) for f in plan.files if f.old is None}
    keep_includes = not all(edit.remove for edit in created.values())
    edits = (created.get(f.path) or reverse_file(f, files[f.path], later, keep_includes) for f in reversed(plan.files))
    draft = Draft(tuple(edit for edit in edits if edit.splices or edit.remove))
    left = [*{**files, **{edit.path: edit.after for edit in draft.edits}}.values()] if receipts else []
    unnamed = (e for e in receipts if not any(os.path.basename(e.path).encode() in content for content in left))
    return draft.replace(attachments=tuple(unnamed))


def _removal(receipt: FilePlan) -> list[FileEdit]:
    """Returns the edit that removes a filed receipt. A receipt that has been changed or moved since is left alone."""
    content = Path(receipt.path).read_bytes() if os.path.isfile(receipt.path) else None
    if content is None or not is_version(content, receipt.new):
        return []
    return [FileEdit(receipt.path, content, (Splice(0, content, b""),), remove=True)]


def check_undoable(commit: Commit) -> None:
    if commit.undone_by:
        raise Conflict("already-undone", f"Commit {commit.id} was undone already, by commit {commit.undone_by}.")
    if commit.undoes:
        raise Conflict(
            "cannot-undo",
            f"Commit {commit.id} is itself an undo. To book the entries again, reconcile or propose them again.",
        )


def reverse_file(
    file: FilePlan, content: bytes | None, later: Sequence[WritePlan] = (), keep_includes: bool = False
) -> FileEdit:
    if is_version(content, file.new) and not keep_includes:
        return FileEdit(file.path, content, inverse(file.splices), remove=file.old is None)
    locator = EntryLocator(file.path, content or b"", file.traces, *_work_since(file, later))
    edit = FileEdit(file.path, content, locator.splices(keep_includes))
    if file.old is not None:
        return edit
    if not edit.after.strip():
        return FileEdit(file.path, content, (Splice(0, content or b"", b""),), remove=True)
    return edit.replace(splices=tuple(s for s in edit.splices if not s.old.lstrip().startswith(b"option")))


def _work_since(file: FilePlan, later: Sequence[WritePlan]) -> tuple[list[Trace], list[Trace]]:
    """Returns the traces of later commits that still stand, and of later undos of earlier commits."""
    ids, undone = {plan.id for plan in later}, {plan.undoes for plan in later}

    def traces(plans: Iterator[WritePlan]) -> list[Trace]:
        return [trace for plan in plans for f in plan.files if f.path == file.path for trace in f.traces.entries]

    return (
        traces(plan for plan in later if not plan.undoes and plan.id not in undone),
        traces(plan for plan in later if plan.undoes and plan.undoes not in ids),
    )
