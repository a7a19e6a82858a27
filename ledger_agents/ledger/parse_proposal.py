"""Reads Beancount text that someone proposes, without letting it act on the ledger."""

import re
from collections.abc import Callable, Iterator
from textwrap import dedent

import msgspec

from ledger_agents.domain.books import Books
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Change
from ledger_agents.domain.record import short_id
from ledger_agents.ledger.source_text import KEYWORDS, LedgerText
from ledger_agents.ledger.subprocess_messages import Overlay

MAX_TEXT_BYTES = 2_000_000  # some 15,000 entries. Beancount's time grows with the square of a string's length.
_KEYWORD = re.compile(rb"(?P<lead>^|\r)(?P<line>(?:%b)\b[^\r\n]*)" % b"|".join(KEYWORDS), re.MULTILINE)
_FOUND_LATER = ("ValidationError", "BalanceError", "PadError", "DocumentError")  # only the real ledger can tell
_Load = Callable[[Books, Overlay], Books]


def parse_proposal(proposed: str, text: LedgerText, load_over: _Load) -> tuple[tuple[Change, ...], tuple[Finding, ...]]:
    """Returns the text's entries, booked and with their spelling, and the findings on its syntax."""
    content = _content(proposed)
    # Only Beancount can tell whether a line is inside a string. So each keyword line is first made a comment with a
    # label of its own, and is harmless if that label turns up in an entry.
    stem = short_id(content).encode()
    labels = {found.start("line"): b";%b%d " % (stem, found.start()) for found in _KEYWORD.finditer(content)}
    disarmed = _KEYWORD.sub(lambda found: found["lead"] + labels[found.start("line")] + found["line"], content)
    changes, findings = _entries(disarmed, text, load_over)
    if labels:
        quoted = set(re.findall(rb";\w+ ", msgspec.json.encode([change.after for change in changes])))
        live = [found["line"] for found in _KEYWORD.finditer(content) if labels[found.start("line")] not in quoted]
        if live:
            return changes, (*map(_not_bookkeeping, live), *findings)
        changes, findings = _entries(content, text, load_over)
    return changes, findings or (() if changes else (_syntax("The text holds no entry."),))


def _entries(content: bytes, text: LedgerText, load_over: _Load) -> tuple[tuple[Change, ...], tuple[Finding, ...]]:
    # The sale of a lot can only be booked after the ledger's own entries. Anything else needs just its options.
    main = text[text.books.main]
    options = b"".join(line for n in main.keyword_lines if (line := main.lines(n)).startswith(b"option"))
    prelude = (main.content if b"{" in content else options) + b"\n\n"
    skipped = prelude.count(b"\n")
    try:
        loaded = load_over(text.books, {text.books.main: prelude + content})
    except Refusal as refusal:
        return (), (_syntax(_placed_in_text(refusal.message, text.books.main, skipped)),)
    findings = [
        _syntax(f"Line {error.line - skipped}: {error.message}")
        for error in loaded.errors
        if error.file == loaded.main and error.line > skipped and error.kind not in _FOUND_LATER
    ]
    return tuple(_changes(LedgerText(loaded), skipped + 1)), tuple(findings)


def _content(proposed: str) -> bytes:
    lines = proposed.removeprefix("\ufeff").replace("\r\n", "\n")
    return check_size(dedent(lines).encode(errors="replace")).rstrip() + b"\n"


def check_size(content: bytes) -> bytes:
    if len(content) > MAX_TEXT_BYTES:
        raise Refusal("too-large", f"The text is over {MAX_TEXT_BYTES:,} bytes. Propose it in parts.")
    return content


def _changes(loaded: LedgerText, first: int) -> Iterator[Change]:
    """Yields a change for each entry.

    Comments go with the entry below them, and trailing comments with the last entry.
    """
    file = loaded[loaded.books.main]
    entries = file.entries_between(first, file.end)
    for entry in entries:
        stop = file.end if entry is entries[-1] else file.after_entry(entry.line)
        yield Change(None, entry.replace(file="", line=0), file.lines(first, stop).decode().lstrip("\n"))
        first = stop


def _placed_in_text(message: str, main: str, skipped: int) -> str:
    return re.sub(rf"{re.escape(main)}:(\d+)", lambda found: f"Line {int(found[1]) - skipped}", message)


def _syntax(message: str) -> Finding:
    return Finding("syntax", "block", message, "Correct the text and propose it again.")


def _not_bookkeeping(line: bytes) -> Finding:
    return Finding(
        "not-bookkeeping",
        "block",
        f"`{line.decode().strip()}` changes how the ledger is read, and is not an entry.",
        "Take the line out. Only the ledger's owner can add it, in an editor.",
    )
