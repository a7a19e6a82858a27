"""A ledger file as lines, and where each entry begins and ends. Line numbers start at 1."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from io import BytesIO
from itertools import accumulate

from ledger_agents.domain.books import Books
from ledger_agents.domain.draft import Splice
from ledger_agents.domain.entries import Entry

# A string may hold line breaks, and a comment may hold quotes.
_LOGICAL_LINE = re.compile(rb'(?:[^";\n]+|"(?:[^"\\]+|\\.)*+"|;[^\n]*|")*+\n?', re.DOTALL)
KEYWORDS = (b"option", b"plugin", b"include", b"pushtag", b"poptag", b"pushmeta", b"popmeta")
_MAYBE_KEYWORD = re.compile(rb"\n[opi]")


class FileText:
    def __init__(self, content: bytes, entries: list[Entry]) -> None:
        self.content = content
        self.entries = sorted(entries, key=lambda entry: entry.line)
        self.starts = [entry.line for entry in self.entries]

    @cached_property
    def _offsets(self) -> list[int]:
        return list(accumulate(map(len, BytesIO(self.content)), initial=0))

    @property
    def end(self) -> int:
        """The number that a line added at the end would have."""
        return len(self._offsets)

    @cached_property
    def newline(self) -> bytes:
        return b"\r\n" if 2 * self.content.count(b"\r\n") > self.content.count(b"\n") else b"\n"

    def offset(self, line: int) -> int:
        return self._offsets[min(line, self.end) - 1]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._offsets, offset)

    def lines(self, first: int, stop: int | None = None) -> bytes:
        return self.content[self.offset(first) : self.offset(first + 1 if stop is None else stop)]

    def text(self, first: int, stop: int | None = None) -> str:
        return self.lines(first, stop).decode(errors="surrogateescape")  # a comment may be in any encoding

    def after_logical_line(self, line: int) -> int:
        """Returns the next line that does not continue a string from this line."""
        found = _LOGICAL_LINE.match(self.content, self.offset(line))
        assert found
        return max(self.line_at(found.end()), line + 1)

    def logical_lines(self, first: int, stop: int) -> Iterator[tuple[int, int]]:
        """Yields each logical line's first line and the line that follows it."""
        while first < stop:
            yield first, (first := self.after_logical_line(first))

    def above_comments(self, first: int, stop: int) -> int:
        """Returns the line after the range's last line that is neither blank nor a comment."""
        lines = self.logical_lines(first, stop)
        return max(after for line, after in lines if self.lines(line).lstrip()[:1] not in (b";", b""))

    def after_entry(self, first: int) -> int:
        """Returns the line after the entry's last indented line."""
        stop = line = self.after_logical_line(first)
        while line < self.end:
            text = self.lines(line)
            if text.strip() and text[:1] not in b" \t;":
                break
            line = self.after_logical_line(line)
            if text.strip() and text[:1] != b";":
                stop = line
        return stop

    def entries_between(self, first: int, stop: int) -> list[Entry]:
        return self.entries[bisect_left(self.starts, first) : bisect_left(self.starts, stop)]

    @cached_property
    def keyword_lines(self) -> list[int]:
        """The undated lines: options, plugins, includes, and pushed tags and metadata."""
        return [line for line in self._line_starts_like_keywords() if not self._inside_entry(line)]

    def _line_starts_like_keywords(self) -> Iterator[int]:
        for offset in (0, *(found.start() + 1 for found in _MAYBE_KEYWORD.finditer(self.content))):
            if self.content.startswith(KEYWORDS, offset):
                yield self.line_at(offset)

    def _inside_entry(self, line: int) -> bool:
        earlier = bisect_left(self.starts, line)
        return earlier > 0 and line < self.after_entry(self.starts[earlier - 1])

    def replacing(self, first: int, stop: int, new: bytes) -> Splice:
        return Splice(self.offset(first), self.lines(first, stop), new)

    def rewriting(self, first: int, stop: int, text: str) -> Splice:
        return self.replacing(first, stop, text.encode(errors="surrogateescape"))


class LedgerText:
    """The text of the files of one load."""

    def __init__(self, books: Books, *, checked: bool = True, from_cache: bool = False) -> None:
        self.books = books
        self.checked = checked  # until then, `books` lacks its errors
        self.from_cache = from_cache  # until a full load has confirmed the books
        self._files: dict[str, FileText] = {}

    @cached_property
    def _entries(self) -> dict[str, list[Entry]]:
        by_file: dict[str, list[Entry]] = defaultdict(list)
        for entry in self.books.entries():
            by_file[entry.file].append(entry)
        return by_file

    def __getitem__(self, path: str) -> FileText:
        """Returns a file's text, which is empty if the file does not exist yet."""
        if path not in self._files:
            self._files[path] = FileText(self.books.files.get(path, b""), self._entries[path])
        return self._files[path]

    def source(self, entry: Entry) -> str:
        """Returns the entry as its author wrote it."""
        file = self[entry.file]
        return file.lines(entry.line, file.after_entry(entry.line)).decode(errors="replace")


def with_newlines(text: bytes, newline: bytes) -> bytes:
    """Returns whole lines with another line end. Line breaks inside strings are content, and stay."""
    lines = (found.group() for found in _LOGICAL_LINE.finditer(text))
    return b"".join(line.rstrip(b"\r\n") + newline for line in lines if line)
