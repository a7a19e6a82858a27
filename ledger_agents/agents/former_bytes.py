"""Gives a withdrawal the very bytes that the ledger had, where undoing its commits says the same as its draft.

A draft that removes entries cannot know which blank lines, or which files, came with them. The commits know.
"""

from collections.abc import Callable, Mapping, Sequence
from difflib import SequenceMatcher
from io import BytesIO
from itertools import accumulate, takewhile

from ledger_agents.domain.draft import Draft, FileEdit, Splice
from ledger_agents.domain.errors import Conflict

Reverse = Callable[[str, Mapping[str, bytes]], Draft]


def with_former_bytes(draft: Draft, commits: Sequence[str], files: Mapping[str, bytes], reverse: Reverse) -> Draft:
    """Returns the undo of the commits, which come newest first, if it has the draft's words. Otherwise the draft."""
    undone = dict(files)
    try:
        for commit in commits:
            for edit in reverse(commit, undone).edits:
                undone[edit.path] = edit.after
                if edit.remove:
                    del undone[edit.path]
    except Conflict:
        return draft
    drafted = {**files, **{edit.path: edit.after for edit in draft.edits}}
    changed = [path for path in drafted if drafted[path] != undone.get(path)]
    if any(_words(drafted[path]) != _words(undone.get(path, b"")) for path in changed):
        return draft
    edited = [FileEdit(p, files[p], _splices(files[p], undone[p])) for p in undone if undone[p] != files[p]]
    removed = [FileEdit(p, files[p], (Splice(0, files[p], b""),), remove=True) for p in files if p not in undone]
    return Draft((*edited, *removed))  # no include may dangle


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
