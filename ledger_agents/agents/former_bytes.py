"""Gives a withdrawal the very bytes that the ledger had, where an earlier state says the same as its draft.

A draft that removes entries cannot know which blank lines, or which files, came with them. The commits know.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from io import BytesIO
from itertools import accumulate, takewhile
from typing import Protocol, runtime_checkable

from ledger_agents.domain.books import Books
from ledger_agents.domain.draft import Draft, FileEdit, Splice
from ledger_agents.domain.errors import Conflict
from ledger_agents.ledger import includes
from ledger_agents.ledger.draft import root_options
from ledger_agents.ledger.new_includes import include_line

Reverse = Callable[[str, Mapping[str, bytes]], Draft]


@runtime_checkable
class PastFiles(Protocol):
    def was_created(self, path: str) -> bool: ...

    def versions(self, path: str, content: bytes) -> Iterator[bytes]: ...


def with_former_bytes(draft: Draft, commits: Sequence[str], books: Books, reverse: Reverse, past: PastFiles) -> Draft:
    """Returns a draft with the same words, and without the blank lines and files that came with the entries.

    That is the undo of the commits, which come newest first, unless other statements have a share in those.
    """
    files = books.files
    drafted = {**files, **{edit.path: edit.after for edit in draft.edits}}
    former = _undone(commits, files, reverse)
    if former is None or any(_differ(content, former.get(path, b"")) for path, content in drafted.items()):
        kept = _without_emptied_files(drafted, books, past)
        former = {path: _earlier_version(path, files[path], kept[path], past) for path in files if path in kept}
    edited = [
        FileEdit(p, files[p], _splices(files[p], former[p])) for p in files if former.get(p, files[p]) != files[p]
    ]
    created = [edit for edit in draft.edits if edit.path not in files]
    removed = [FileEdit(p, files[p], (Splice(0, files[p], b""),), remove=True) for p in files if p not in former]
    return Draft((*created, *edited, *removed))  # no include may dangle


def _undone(commits: Sequence[str], files: Mapping[str, bytes], reverse: Reverse) -> dict[str, bytes] | None:
    undone = dict(files)
    try:
        for commit in commits:
            for edit in reverse(commit, undone).edits:
                undone[edit.path] = edit.after
                if edit.remove:
                    del undone[edit.path]
    except Conflict:
        return None
    return undone


def _without_emptied_files(drafted: Mapping[str, bytes], books: Books, past: PastFiles) -> dict[str, bytes]:
    """Returns the files, less those that a commit made and the draft empties, and less the lines that include those."""
    brought_along = {b"", *(line.encode() for line in root_options(books.options))}
    kept = dict(drafted)
    for path, content in books.files.items():
        if drafted[path] == content or any(line.strip() not in brought_along for line in BytesIO(drafted[path])):
            continue
        others = {name: _without_include(name, text, path) for name, text in kept.items() if name != path}
        patterns = [pattern for pattern in books.options.includes if includes.covers(pattern, path)]
        needed = [each for each in patterns if not any(includes.covers(each, other) for other in others)]
        is_named = any(others[name] != kept[name] for name in others)
        if len(needed) == is_named and past.was_created(path):  # an include that finds no file is an error
            kept = others
    return kept


def _without_include(path: str, content: bytes, included: str) -> bytes:
    line = include_line(included, path).encode()
    return b"".join(each for each in BytesIO(content) if each.rstrip() != line) if line in content else content


def _earlier_version(path: str, now: bytes, drafted: bytes, past: PastFiles) -> bytes:
    """Returns the file's latest earlier content that has the drafted words, or else the drafted content."""
    if drafted == now:
        return now
    words = drafted.split()
    return next((version for version in past.versions(path, now) if version.split() == words), drafted)


def _differ(one: bytes, other: bytes) -> bool:
    return one != other and _words(one) != _words(other)


def _words(content: bytes) -> list[bytes]:
    """Returns the words of a file, without the lines that a new file brings along."""
    return [word for line in BytesIO(content) if not line.startswith((b"include", b"option")) for word in line.split()]


def _splices(before: bytes, after: bytes) -> tuple[Splice, ...]:
    old, new = BytesIO(before).readlines(), BytesIO(after).readlines()
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    starts = list(accumulate(map(len, old), initial=0))[head:]
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    return tuple(
        Splice(starts[first], b"".join(old[first:stop]), b"".join(new[new_first:new_stop]))
        for kind, first, stop, new_first, new_stop in SequenceMatcher(None, old, new).get_opcodes()
        if kind != "equal"
    )


def _shared(one: Sequence[bytes], other: Sequence[bytes]) -> int:
    """Returns how many lines the two begin with alike."""
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))
