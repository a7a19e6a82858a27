"""Drafts and review passes made by hand, so that commits can be tested without the agents."""

import os
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

from ledger_agents.commit import commit as commit_module
from ledger_agents.commit.undo import reversal
from ledger_agents.domain.draft import Basis, Draft, FileEdit, Splice
from ledger_agents.domain.record import sha256
from ledger_agents.domain.review_pass import ReviewPass
from ledger_agents.store.database import Store


def review_pass_for(main, draft, files, includes=(), proposals=()):
    hashes = {path: sha256(content) for path, content in files.items()}
    return ReviewPass(str(main), draft.digest, Basis(hashes, includes), proposals)


def lines(text):
    return dedent(text).lstrip("\n").encode()


def tea(name="Tea", day=5):
    return f'2030-01-{day:02} * "{name}"\n  Expenses:Tea  3.00 EUR\n  Assets:Bank  -3.00 EUR\n'.encode()


def appending(path, text):
    before = path.read_bytes() if path.exists() else None
    return FileEdit(str(path), before, (Splice(len(before or b""), b"", text),))


def inserting(path, text, *, below):
    before = path.read_bytes()
    return FileEdit(str(path), before, (Splice(before.index(below) + len(below), b"", text),))


def replacing(path, old, new):
    before = path.read_bytes()
    return FileEdit(str(path), before, (Splice(before.index(old), old, new),))


@dataclass
class Shelf:
    """A ledger's folder and a store."""

    store: Store
    main: Path

    def files(self):
        paths = self.main.parent.rglob("[!.]*.beancount")
        return {str(path): path.read_bytes() for path in paths}

    def names(self):
        return sorted(str(path.relative_to(self.main.parent)) for path in self.main.parent.rglob("*"))

    def review(self, *edits, **more):
        draft = Draft(edits)
        return draft, review_pass_for(self.main, draft, self.files(), **more)

    def write(self, draft, review_pass, **options):
        return commit_module.commit(
            self.store, draft, review_pass, run="run", actor="ada", summary="Book tea", **options
        )

    def commit(self, *edits, **options):
        return self.write(*self.review(*edits), **options)

    def undo(self, receipt, **options):
        draft = reversal(self.store, receipt.commit, self.files())
        return self.commit(*draft.edits, undoes=receipt.commit, **options)

    def edit(self, old, new):
        assert old in self.main.read_bytes()
        self.main.write_bytes(self.main.read_bytes().replace(old, new, 1))


@contextmanager
def as_user(uid, groups=()):
    """For tests that run as root."""
    before = os.getgroups()
    os.setgroups(groups)
    os.setresgid(uid, uid, 0)
    os.setresuid(uid, uid, 0)
    try:
        yield
    finally:
        os.setresuid(0, 0, 0)
        os.setresgid(0, 0, 0)
        os.setgroups(before)
