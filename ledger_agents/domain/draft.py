"""Exact byte edits to a ledger's files, and the receipt for writing them."""

from functools import cached_property

from ledger_agents.domain.record import Record, digest, sha256


class Splice(Record, frozen=True):
    """A replacement of whole lines: `old` stands at byte `start` of the unedited file."""

    start: int
    old: bytes
    new: bytes


class FileEdit(Record, frozen=True):
    path: str  # absolute, as the ledger includes it; it may be a symbolic link
    before: bytes | None  # None: the file is created
    splices: tuple[Splice, ...]  # in order, and never overlapping
    remove: bool = False  # undo takes away a file that the commit created

    @property
    def after(self) -> bytes:
        before, parts, done = self.before or b"", [], 0
        for splice in self.splices:
            parts += [before[done : splice.start], splice.new]
            done = splice.start + len(splice.old)
        return b"".join([*parts, before[done:]])


class Draft(Record, frozen=True, dict=True, gc=True):
    edits: tuple[FileEdit, ...]  # in an order that keeps the ledger as valid as possible between files
    attachments: tuple[FileEdit, ...] = ()  # receipts that are filed or removed; Beancount never parses them

    @cached_property
    def digest(self) -> str:
        edits = [(e.path, e.before is not None and sha256(e.before), e.splices, e.remove) for e in self.edits]
        return digest([*edits, *((e.path, sha256(e.before or e.after), e.remove) for e in self.attachments)])


class Basis(Record, frozen=True):
    """The state of the files on which a verdict was given."""

    hashes: dict[str, str | None]  # the ledger's files and the rules file; None where a file must not exist
    includes: tuple[str, ...]  # glob patterns that must match no other file


class Receipt(Record, frozen=True):
    commit: str
    hashes: dict[str, str | None]  # of each file as written; None where it was removed
    notes: tuple[str, ...] = ()  # anything the user must be told, such as a failed git commit
