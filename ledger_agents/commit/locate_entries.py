"""Finds a commit's entries by their content, in a file that has been edited since, and takes them back."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from io import BytesIO
from typing import NamedTuple

from ledger_agents.commit.outline import Block, Outline, fingerprint, squeezed
from ledger_agents.domain.draft import Splice
from ledger_agents.domain.errors import Conflict
from ledger_agents.domain.record import Record
from ledger_agents.ledger.source_text import FileText, with_newlines

_LEAD = 160


class Trace(Record, frozen=True):
    """The record of a commit's change to one entry, by which the entry can be found again."""

    day: bytes
    old: bytes  # empty: the commit added the entry
    new: bytes  # empty: the commit removed it
    lead: bytes  # the text above it
    rank: int = 0  # its place among the identical entries of its file
    above: bytes = b""  # the blank lines and comments that came or went with it
    below: bytes = b""


class Traces(Record, frozen=True):
    entries: tuple[Trace, ...]
    days: dict[bytes, list[str]]  # the fingerprints of every entry on those days, as the commit left them


class _Placed(NamedTuple):
    block: Block
    above: bytes = b""
    below: bytes = b""


def inverse(splices: Sequence[Splice]) -> tuple[Splice, ...]:
    """Returns the splices that undo these splices."""
    shift, reversed_splices = 0, []
    for splice in splices:
        reversed_splices.append(Splice(splice.start + shift, splice.new, splice.old))
        shift += len(splice.new) - len(splice.old)
    return tuple(reversed_splices)


def traces_of(before: bytes, splices: Sequence[Splice], after: bytes) -> Traces:
    """Returns the traces of the entries that the splices add, change or remove."""
    undone, outline = inverse(splices), Outline(after)
    olds, news = dict(_touched(Outline(before), splices)), dict(_touched(outline, undone))
    changed = [(olds.get(key), new) for key, new in news.items()]
    changed = [(old, new) for old, new in changed if old is None or old.block.fingerprint != new.block.fingerprint]
    removed = [(key[0], old) for key, old in olds.items() if key not in news]
    days = outline.on_days([new.block.day for _, new in changed] + [old.block.day for _, old in removed])

    seen: Counter[str] = Counter()
    ranks = {}
    for block in (block for blocks in days.values() for block in blocks):
        ranks[block.start] = seen[block.fingerprint]
        seen[block.fingerprint] += 1

    def lead(offset: int) -> bytes:
        return after[max(offset - _LEAD, 0) : offset]

    entries = [
        Trace(block.day, old.block.text if old else b"", block.text, lead(block.start), ranks[block.start], *padding)
        for old, (block, *padding) in changed
    ]
    entries += [
        Trace(old.block.day, old.block.text, b"", lead(undone[max(index, 0)].start), 0, old.above, old.below)
        for index, old in removed
    ]
    return Traces(tuple(entries), {day: [block.fingerprint for block in blocks] for day, blocks in days.items()})


def _touched(outline: Outline, splices: Sequence[Splice]) -> Iterator[tuple[tuple[int, Hashable], _Placed]]:
    """Yields the blocks that the splices reach, under keys that are the same before and after the splices are made."""
    starts, ends = [s.start for s in splices], [s.start + len(s.old) for s in splices]
    blocks = sorted({block for start, end in zip(starts, ends, strict=True) for block in outline.around(start, end)})
    ordinals: Counter[tuple[int, bytes]] = Counter()
    for position, block in enumerate(blocks):
        index = bisect_right(starts, block.start) - 1
        end = ends[index] if index >= 0 else 0
        if block.start >= end:
            yield (index, block.start - end), _Placed(block)
            continue
        above = outline.content[max(starts[index], blocks[position - 1].end if position else 0) : block.start]
        is_last = position + 1 == len(blocks) or blocks[position + 1].start >= end
        padding = (above, outline.content[block.end : end] if is_last else b"")
        if splices[index].new:  # the splice rewrites lines too, so a comment in it may be the user's
            padding = (_if_blank(padding[0]), _if_blank(padding[1]))
        ordinals[index, block.day] += 1
        yield (index, (block.day, ordinals[index, block.day])), _Placed(block, *padding)


def _if_blank(text: bytes) -> bytes:
    return b"" if text.strip() else text


_FURTHER_MARK = re.compile(rb"\s+(?:date|source_desc|ofx_fitid|bank_id)_\d+:")


class EntryLocator:
    """Finds a commit's entries in one file.

    `since` are the traces of later commits, and `gone` those of undone earlier commits.
    """

    def __init__(
        self, path: str, content: bytes, traces: Traces, since: Iterable[Trace] = (), gone: Iterable[Trace] = ()
    ) -> None:
        self._path, self._content, self._traces = path, content, traces
        self._newline = FileText(content, []).newline
        self._outline = Outline(content)
        self._days = self._outline.on_days(traces.days)
        self._known = Counter(mark for marks in traces.days.values() for mark in marks)
        replaced = {fingerprint(trace.old) for trace in traces.entries}
        self._by_fingerprint: dict[str, list[Block]] = defaultdict(list)
        self._known_lines: dict[bytes, set[bytes]] = defaultdict(set)
        self._unknown_blocks: dict[bytes, list[tuple[Block, set[bytes]]]] = defaultdict(list)
        for block in (block for blocks in self._days.values() for block in blocks):
            self._by_fingerprint[block.fingerprint].append(block)
            if block.fingerprint in self._known:
                self._known_lines[block.day].update(_squeezed_lines(block.text))
            elif block.fingerprint not in replaced:
                self._unknown_blocks[block.day].append((block, set(_squeezed_lines(block.text))))
        made_from = [(fingerprint(trace.new), fingerprint(trace.old)) for trace in since]
        self._expected = self._known + Counter(new for new, _ in made_from)
        self._expected -= Counter(fingerprint(trace.old) for trace in gone)
        self._origins = dict(made_from)
        self._taken: set[int] = set()

    def shows_commit(self) -> bool:
        """Whether the file has any of the commit's changes."""
        return any(map(self._shows, self._traces.entries))

    def splices(self, keep_includes: bool = False) -> tuple[Splice, ...]:
        """Returns the splices that undo the commit.

        Raises `Conflict` if an entry is ambiguous, or a later edit would be lost.
        """
        traces = [trace for trace in self._traces.entries if not (keep_includes and trace.day == b"include")]
        return tuple(_without_overlap(sorted(map(self._reverse, traces), key=lambda s: (s.start, len(s.old)))))

    def _shows(self, trace: Trace) -> bool:
        if not trace.new:
            return len(self._by_fingerprint[fingerprint(trace.old)]) <= self._known[fingerprint(trace.old)]
        if self._unedited(trace):
            return True
        if trace.old:
            return any(_unmerged(trace, block.text, self._newline) for block in self._edited(trace))
        return len(self._days[trace.day]) >= len(self._traces.days[trace.day]) and bool(self._edited(trace))

    def _unedited(self, trace: Trace) -> Block | None:
        """Returns the commit's entry if it is unchanged.

        Returns None if an identical entry is missing, which may be the commit's.
        """
        identical = self._by_fingerprint[fingerprint(trace.new)]
        if len(identical) < self._expected[fingerprint(trace.new)]:
            return None
        free = [(rank, block) for rank, block in enumerate(identical) if block.start not in self._taken]

        def distance(candidate: tuple[int, Block]) -> tuple[bool, int]:
            return not self._content.endswith(trace.lead, 0, candidate[1].start), abs(candidate[0] - trace.rank)

        return min(free, key=distance)[1] if free else None

    def _edited(self, trace: Trace) -> list[Block]:
        """Returns the blocks that may be edited versions of the entry: new to the day, with most of its lines and a
        line unique to it.
        """
        lines, own = set(_squeezed_lines(trace.new)), fingerprint(trace.new)
        telling = lines - self._known_lines[trace.day]
        return [
            block
            for block, its_lines in self._unknown_blocks[trace.day]
            if 2 * len(lines & its_lines) > len(lines)
            and telling & its_lines
            and block.start not in self._taken
            and self._origins.get(block.fingerprint, own) == own
        ]

    def _reverse(self, trace: Trace) -> Splice:
        if not trace.new:
            return self._reinsertion(trace)
        unedited = self._unedited(trace)
        if unedited and not trace.old:
            self._taken.add(unedited.start)
            return self._removal(trace, unedited)
        candidates = [unedited] if unedited else self._edited(trace) if trace.old else []
        merged = [(block, text) for block in candidates if (text := _unmerged(trace, block.text, self._newline))]
        if len(merged) != 1:
            raise Conflict(
                "cannot-undo",
                f"{self._path}: the entry `{_head(trace.new)}`, or one just like it, has been edited, moved or removed "
                "since the commit. Undo the later commit that changed it first, or edit the file by hand.",
            )
        block, text = merged[0]
        self._taken.add(block.start)
        return Splice(block.start, block.text, text)

    def _removal(self, trace: Trace, block: Block) -> Splice:
        start, end = block.start, block.end
        if self._content.endswith(b"\n" + trace.above, 0, start) or (
            start == len(trace.above) and self._content.startswith(trace.above)
        ):
            start -= len(trace.above)
        if self._content.startswith(trace.below, end):
            end += len(trace.below)
        return Splice(start, self._content[start:end], b"")

    def _reinsertion(self, trace: Trace) -> Splice:
        """Returns the splice that restores a removed entry: in its old place if that can be found, and otherwise by
        date.
        """
        if not self._shows(trace):
            raise Conflict(
                "cannot-undo", f"{self._path}: the entry `{_head(trace.old)}` is in the ledger again already."
            )
        above, below = trace.above, trace.below
        start = self._content.find(trace.lead) + len(trace.lead)
        is_found = not trace.lead or self._content.count(trace.lead) == 1
        if not is_found or self._content[start : start + 1] in (b" ", b"\t"):
            start, above, below = self._outline.after_day(trace.day), above or below, b""
        text = with_newlines(above + trace.old + below, self._newline)
        open_line = self._content[self._content.rfind(b"\n", 0, start) + 1 : start]  # a last line without a line end
        return Splice(start - len(open_line), open_line, open_line + self._newline + text if open_line else text)


def _head(entry: bytes) -> str:
    return squeezed(entry.partition(b"\n")[0]).decode(errors="replace")


def _without_overlap(splices: Iterable[Splice]) -> Iterator[Splice]:
    """Trims splices that overlap, since two entries may both claim the blank line between them."""
    done = 0
    for splice in splices:
        shared = max(done - splice.start, 0)
        yield Splice(splice.start + shared, splice.old[shared:], splice.new)
        done = max(done, splice.start + len(splice.old))


def _squeezed_lines(text: bytes) -> list[bytes]:
    return [squeezed(line) for line in BytesIO(text)]


def _unmerged(trace: Trace, current: bytes, newline: bytes) -> bytes | None:
    """Returns the current entry without the commit's change, or None if a later edit touches the same lines."""
    old, new, lines = (BytesIO(text).readlines() for text in (trace.old, trace.new, current))
    matcher = SequenceMatcher(None, _squeezed_lines(trace.new), _squeezed_lines(current), autojunk=False)
    now = {block.a + step: block.b + step for block in matcher.get_matching_blocks() for step in range(block.size)}
    for kind, first, stop, old_first, old_stop in SequenceMatcher(None, new, old, autojunk=False).get_opcodes():
        if kind == "equal":
            continue
        own = range(first, stop) or range(first - 1, first)  # lines that were removed go back below this one
        if any(index not in now for index in own):
            return None
        added_below, restored = lines[now[own[-1]] + 1 : now.get(stop, len(lines))], old[old_first:old_stop]
        if any(map(_FURTHER_MARK.match, added_below)):  # a posting's second mark cannot be read without its first
            return None
        if set(map(squeezed, added_below)).intersection(map(squeezed, restored)):  # they are back already
            return None
        for index in range(first, stop):
            lines[now[index]] = b""
        if restored and lines[now[own[0]]]:
            lines[now[own[0]]] = lines[now[own[0]]].rstrip(b"\r\n") + newline  # a file's last line may lack one
        lines[now[own[0]]] += b"".join(line.rstrip(b"\r\n") + newline for line in restored)
    return b"".join(lines)
