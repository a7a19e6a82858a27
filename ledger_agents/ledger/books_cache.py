"""Keeps a large ledger's books between commands, in a file in the state folder.

The file has a line with the header's hash, a line with the header as JSON, and the books as MessagePack. The header
says what the books were loaded from. The ledger's bytes are not in the file: they are always read from the ledger.
A file that is outdated, damaged or unreadable counts as missing.
"""

import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO

import msgspec

from ledger_agents.domain.books import Books
from ledger_agents.domain.draft import Basis
from ledger_agents.domain.record import Record, digest, sha256
from ledger_agents.ledger.changed_files import basis_of, first_change, newly_included
from ledger_agents.ledger.load_inputs import document_paths, documents_digest, program_digest

LEAST_BYTES = 2_000_000  # a smaller ledger loads while a command imports its modules
MOST_LEDGERS = 16


class _Header(Record, frozen=True):
    program: str
    main: str
    basis: Basis
    document_paths: tuple[str, ...]
    documents: str  # the digest of those paths at the load
    body: str  # the hash of the encoded books


class BooksCache:
    def __init__(self, home: Path, main: str) -> None:
        self._main = main
        self.path = home.expanduser().absolute() / "books" / sha256(os.fsencode(main))[:32]
        self._saving: threading.Thread | None = None

    def ledger_digest(self) -> str | None:
        """Returns the digest of the ledger's files if the cached books are current. The books are not read."""
        with suppress(OSError, msgspec.DecodeError), self.path.open("rb") as file:
            if (header := self._header(file)) and not first_change(header.basis):
                return digest(header.basis.hashes)
        return None

    def load(self) -> Books | None:
        """Returns the books if they are current."""
        with suppress(OSError, msgspec.DecodeError), self.path.open("rb") as file:
            if not (header := self._header(file)) or newly_included(header.basis):
                return None
            files = {path: Path(path).read_bytes() for path in header.basis.hashes}
            hashes = {path: sha256(content) for path, content in files.items()}
            if hashes == header.basis.hashes and sha256(body := file.read()) == header.body:
                books = msgspec.structs.replace(msgspec.msgpack.decode(body, type=Books), files=files)
                books.__dict__["hashes"] = hashes
                return books
        return None

    def _header(self, file: IO[bytes]) -> _Header | None:
        """Returns the header if it is whole, and of this program, this ledger and the documents as they are now."""
        checksum, line = file.readline(), file.readline()
        if checksum != _checksum(line):
            return None
        header = msgspec.json.decode(line, type=_Header)
        is_ours = (header.program, header.main) == (program_digest(), self._main)
        return header if is_ours and header.documents == documents_digest(header.document_paths) else None

    def save(self, books: Books) -> None:
        """Starts to write the books in the background. Books that cannot be cached remove the earlier file."""
        self.wait()
        if books.options.reads_anything or sum(map(len, books.files.values())) < LEAST_BYTES:
            self.remove()
            return
        self._saving = threading.Thread(target=self._write, args=(books,), daemon=False)  # a command waits at its exit
        self._saving.start()

    def wait(self) -> None:
        if self._saving:
            self._saving.join()

    def _write(self, books: Books) -> None:
        body = msgspec.msgpack.encode(msgspec.structs.replace(books, files={}))
        basis, paths = basis_of(books), document_paths(books)
        header = _Header(program_digest(), self._main, basis, paths, books.documents_digest, sha256(body))
        line = msgspec.json.encode(header) + b"\n"
        temporary = self.path.with_suffix(f".{os.urandom(8).hex()}")
        with suppress(OSError):  # on a full disk, or in a lost race, the next command loads the ledger
            self.path.parent.mkdir(mode=0o700, exist_ok=True)
            self.remove()
            try:
                with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                    file.writelines([_checksum(line), line, body])
                temporary.replace(self.path)  # not flushed: after a power cut, the hashes show any damage
            finally:
                temporary.unlink(missing_ok=True)
            for old in sorted(self.path.parent.iterdir(), key=os.path.getmtime)[:-MOST_LEDGERS]:
                old.unlink()

    def remove(self) -> None:
        """Removes the ledger's file, and any part of one that a killed command left."""
        with suppress(OSError):
            for path in self.path.parent.glob(f"{self.path.name}*"):
                path.unlink(missing_ok=True)


def _checksum(line: bytes) -> bytes:
    return sha256(line).encode() + b"\n"
