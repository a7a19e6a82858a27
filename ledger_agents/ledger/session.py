"""Keeps one ledger loaded, and runs trial loads of drafts. It never writes to the ledger."""

import os
import threading
import weakref
from pathlib import Path

from ledger_agents.domain.books import Books
from ledger_agents.domain.draft import Draft
from ledger_agents.domain.errors import Refusal
from ledger_agents.ledger.attachments import as_if_filed
from ledger_agents.ledger.books_cache import BooksCache
from ledger_agents.ledger.changed_files import is_current
from ledger_agents.ledger.incremental_load import load_incrementally
from ledger_agents.ledger.source_text import LedgerText
from ledger_agents.ledger.subprocess import BeancountProcess
from ledger_agents.ledger.subprocess_messages import Load, Overlay

_MOST_RELOADS = 5


def main_path(path: str | os.PathLike[str]) -> str:
    """Returns the path that identifies a ledger.

    A linked file is not followed: Beancount resolves includes beside the link.
    """
    folder, name = os.path.split(os.path.abspath(path))
    main = os.path.join(os.path.realpath(folder), name)
    if (shown := main.encode(errors="replace").decode()) != main:
        raise Refusal("bad-path", f"The path {shown} is not UTF-8, which Beancount needs. Rename it.")
    return main


class LedgerSession:
    def __init__(self, main: str, home: Path) -> None:
        self.main = main
        self._cache = BooksCache(home, main)
        self._process, self._confirming = BeancountProcess(), BeancountProcess()
        for process in self._process, self._confirming:
            weakref.finalize(self, process.close).atexit = False  # at exit, a child ends when its pipe closes
        self._lock = threading.RLock()
        self._text: LedgerText | None = None
        self._tried: tuple[str, Books] | None = None  # the last draft's digest, and what it made of the ledger
        self._saved = False  # the cache has been offered the books of `_text`
        self._will_write = False

    def preload(self, *, to_write: bool = False) -> None:
        """Starts the first load without waiting for it. Cached books need a load only to be confirmed for a write."""
        self._will_write = to_write
        if not self._cache.ledger_digest():
            self._process.ask(Load(self.main))
        elif to_write:
            self._confirming.ask(Load(self.main, fingerprint=True))

    def digest(self) -> str:
        """Returns the digest of the ledger's files, without a load if the cache knows which files they are."""
        with self._lock:
            return (not self._text and self._cache.ledger_digest()) or self.text().books.digest

    def books(self) -> Books:
        with self._lock:
            text = self.text()
            self._finish_checking()
            return text.books

    def text(self) -> LedgerText:
        """Returns the ledger as it is on disk now.

        Beancount may still be looking for errors; a trial waits for them.
        """
        with self._lock:
            for _ in range(_MOST_RELOADS):
                if self._text and is_current(self._text.books):
                    return self._text
                self._text = self._reloaded()
        raise Refusal("ledger-busy", f"{self.main} keeps changing while it is read. Try again when it is at rest.")

    def _reloaded(self) -> LedgerText:
        self._finish_checking()
        if self._text:
            self._confirming.close()  # it loads the earlier bytes
        self._text, self._tried, self._saved = None, None, False  # frees the memory first
        if not self._process.busy:
            if books := self._cache.load():
                self._saved = True
                return LedgerText(books, from_cache=True)
            self._confirming.close()
            self._process.ask(Load(self.main))
        return LedgerText(self._process.books(), checked=False)

    def _finish_checking(self) -> None:
        if (text := self._text) and not text.checked:
            self._text = None  # should Beancount crash now, the ledger is not loaded
            text.books, text.checked = text.books.with_errors(self._process.errors()), True
            self._text = text
            if not self._will_write:  # the write would outdate the cache at once
                self.save()

    def save(self) -> None:
        """Caches the loaded books, unless that has been done."""
        with self._lock:
            if self._text and self._text.checked and not self._saved:
                self._saved = True
                self._cache.save(self._text.books)

    def written(self, after: Books) -> None:
        """Takes the trial load of a draft that has just been written as the loaded and the cached books."""
        with self._lock:
            if not self._process.busy:  # or else another thread is loading the new bytes already
                self._text, self._tried, self._saved = LedgerText(after), None, False
                self.save()

    def confirm(self, text: LedgerText) -> bool:
        """Whether the books are those of a full load. No write may rest on the cache, so cached books need one."""
        with self._lock:
            if not text.from_cache:
                return True
            if not self._confirming.busy:
                self._confirming.ask(Load(self.main, fingerprint=True))
            if text.books.fingerprint() == self._confirming.fingerprint():
                text.from_cache = False
                return True
            self._text = self._tried = None
            self._cache.remove()
            return False

    def trial(self, text: LedgerText, draft: Draft) -> Books:
        """Returns the books as they would be with the draft written."""
        with self._lock:
            self._finish_checking()
            if not text.checked:
                raise Refusal("ledger-crashed", f"Beancount crashed while checking {self.main}. Run bean-check on it.")
            if not draft.edits:
                return text.books
            key = text.books.digest + draft.digest
            if not self._tried or self._tried[0] != key:
                quick = load_incrementally(text, draft, lambda overlay: self.load_over(text.books, overlay))
                edited = {edit.path: None if edit.remove else edit.after for edit in draft.edits} if not quick else {}
                self._tried = key, as_if_filed(quick or self.load_over(text.books, edited), draft)
            return self._tried[1]

    def load_over(self, books: Books, overlay: Overlay) -> Books:
        """Loads `books` again with some files replaced. No plugin runs that `books` does not have."""
        with self._lock:
            self._finish_checking()
            return self._process.load(Load(self.main, {**books.files, **overlay}, books.options.plugins))

    def close_if_idle(self) -> None:
        """Closes the session unless a load is under way.

        A job that is between two steps starts another child process.
        """
        if self._lock.acquire(blocking=False):
            try:
                if not self._process.busy:
                    self.close()
            finally:
                self._lock.release()

    def close(self) -> None:
        with self._lock:
            self._process.close()
            self._confirming.close()
            self._cache.wait()
            self._text = self._tried = None
